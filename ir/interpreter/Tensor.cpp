#include "ir/interpreter/Tensor.h"

#include <cmath>

namespace lanesmith {

Tensor::Tensor(mlir::Type T) : Type(T) {
  auto Shaped = llvm::dyn_cast<mlir::RankedTensorType>(T);
  Elements.resize(Shaped ? Shaped.getNumElements() : 1);
}

std::optional<Element> between(ElementType T, uint64_t Least, uint64_t Most) {
  const double Low = T.asDouble(Least), High = T.asDouble(Most);
  if (Low == High)
    return Element{Least, Low == 0};
  return std::isfinite(Low) && std::isfinite(High) ? std::optional(Element::range(Least, Most))
                                                   : std::nullopt;
}

bool Tensor::hasRanges() const {
  return Type.isFloat() && llvm::any_of(Elements, std::mem_fn(&Element::IsRange));
}

bool Tensor::admits(size_t Index, uint64_t Found) const {
  const Element &Wanted = Elements[Index];
  if (Wanted.IsRange)
    return Type.asDouble(Wanted.Value) <= Type.asDouble(Found) &&
           Type.asDouble(Found) <= Type.asDouble(Wanted.Most);
  return Found == Wanted.Value || (Wanted.EitherZero && Type.isZero(Found)) ||
         (Type.isNan(Wanted.Value) && Type.isNan(Found));
}

std::string Tensor::describe(size_t Index) const {
  const Element &Wanted = Elements[Index];
  if (Wanted.IsRange)
    return Type.describe(Wanted.Value) + " to " + Type.describe(Wanted.Most);
  if (Wanted.EitherZero)
    return "a zero";
  return Type.isNan(Wanted.Value) ? "a NaN" : Type.describe(Wanted.Value);
}

} // namespace lanesmith
