#include "ir/interpreter/Tensor.h"

#include <cmath>

namespace lanesmith {

Tensor::Tensor(mlir::Type T) : Type(T) {
  auto Shaped = llvm::dyn_cast<mlir::RankedTensorType>(T);
  Elements.resize(Shaped ? Shaped.getNumElements() : 1);
}

bool Tensor::admits(size_t Index, uint64_t Found) const {
  if (auto Bound = Inexact.find(Index); Bound != Inexact.end())
    return std::abs(Type.asDouble(Found) - Bound->second.Center) <= Bound->second.Radius;
  const Element &Wanted = Elements[Index];
  return Found == Wanted.Value || (Wanted.EitherZero && Type.isZero(Found)) ||
         (Type.isNan(Wanted.Value) && Type.isNan(Found));
}

std::string Tensor::describe(size_t Index) const {
  if (auto Bound = Inexact.find(Index); Bound != Inexact.end())
    return llvm::formatv("{0:e16} +/- {1:e2}", static_cast<double>(Bound->second.Center),
                         static_cast<double>(Bound->second.Radius));
  const Element &Wanted = Elements[Index];
  if (Wanted.EitherZero)
    return "a zero";
  return Type.isNan(Wanted.Value) ? "a NaN" : Type.describe(Wanted.Value);
}

} // namespace lanesmith
