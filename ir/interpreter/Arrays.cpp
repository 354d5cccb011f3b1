#include "ir/interpreter/Arrays.h"

#include "ir/dialect/Hints.h"
#include "ir/dialect/Ragged.h"
#include "ir/interpreter/Arithmetic.h"
#include "ir/interpreter/Inputs.h"
#include "ir/interpreter/Padding.h"

#include <cmath>

using namespace mlir;

namespace lanesmith {

Arrays::Cells &Arrays::cellsOf(lane::ArrayOp Op) {
  std::shared_ptr<Cells> &Own = Written[Op];
  if (Own.use_count() != 1)
    Own = Own ? std::make_shared<Cells>(*Own) : std::make_shared<Cells>();
  return *Own;
}

llvm::Error Arrays::combineInto(Cell &Target, lane::Combiner C, ElementType T, Element Term) {
  if (!T.isFloat()) {
    Target.Held = combineExactly(C, T, Target.Held, Term);
    return llvm::Error::success();
  }
  // Small whole numbers add up exactly in any order, and give no subnormal for an atomic to flush.
  const double Before = T.asDouble(Target.Held.Value), Added = T.asDouble(Term.Value);
  Target.Magnitude = std::max(Target.Magnitude, std::abs(Before)) + std::abs(Added);
  if (Before != std::trunc(Before) || Added != std::trunc(Added) ||
      Target.Magnitude >= std::ldexp(1, T.precision()))
    return undefined("adds floats that are not small whole numbers");
  Target.Held = {T.nearest(Before + Added), Before + Added == 0};
  return llvm::Error::success();
}

llvm::Expected<Tensor> Arrays::access(lane::ArrayOp Op, ArrayRef<const Tensor *> Operands) {
  auto ValuesOf = [&](Value V) {
    return V ? Operands[llvm::find(Op->getOperands(), V) - Op->getOperands().begin()] : nullptr;
  };
  const Tensor &Offsets = *ValuesOf(Op.getOffsets()), *Mask = ValuesOf(Op.getMask());
  if (Offsets.HasWrapped && Op->hasAttr(lane::PointersHint))
    return undefined("has offsets whose sum overflows, which differs from a sum of pointers");
  auto Load = dyn_cast<lane::LoadAtOp>(*Op);
  auto Atomic = dyn_cast<lane::AtomicOp>(*Op);
  const Tensor *Given = ValuesOf(Load ? Load.getOther() : Op.getValue());
  const auto Recipe = cast<lane::RecipeAttr>(Op.getSource());
  Cells &Own = cellsOf(Op);

  Tensor Found(Op.getValue().getType());
  std::optional<Tensor> Inside, Padding;
  if (const Type T = Op.getValue().getType(); lane::isRagged(Op)) {
    Tensor All(lane::maskTypeOf(T));
    llvm::fill(All.Elements, Element{1});
    const lane::ProgramOp Program = lane::programOf(Op);
    Mask = &Inside.emplace(
        padded(Program, T, Mask ? *Mask : All, BoolAttr::get(Op.getContext(), false)));
    if (!Given)
      Given = &Padding.emplace(
          padded(Program, T, Found, lane::numberAttr(getElementTypeOrSelf(T), lane::PaddingValue)));
  }
  for (auto [I, E] : llvm::enumerate(Found.Elements)) {
    if (Mask && !Mask->Elements[I].Value) {
      E = Load ? Given->Elements[I] : Element();
      continue;
    }
    const int64_t At = Offsets.Type.asSigned(Offsets.Elements[I].Value);
    if (At < 0 || At >= (Grows ? int64_t{1} << lane::MaxElementBits : Op.getLength()))
      return undefined("has the offset " + Twine(At) + " at element " + Twine(I) +
                       ", which is outside its array");
    if (At >= Op.getLength())
      Op.setLength(At + 1);
    E.Value = recipeValue(Recipe, Found.Type, At);
    if (Load)
      continue;
    // Nothing orders two accesses of one kernel, which different threads may make.
    auto [Entry, IsFirst] = Own.try_emplace(At, Cell{E});
    if (!IsFirst && (!Atomic || Atomic.getOld()))
      return undefined("accesses the offset " + Twine(At) + " twice, in an order that shows");
    if (!Atomic)
      Entry->second.Held = Given->Elements[I];
    else if (llvm::Error Why =
                 combineInto(Entry->second, Atomic.getCombiner(), Found.Type, Given->Elements[I]))
      return Why;
  }
  return Found;
}

TensorRef Arrays::initial(lane::ArrayOp Op) const {
  if (!Written.contains(Op))
    return nullptr;
  return std::make_shared<Tensor>(llvm::cantFail(materialize(Op.getSource(), contentsOf(Op))));
}

TensorRef Arrays::current(lane::ArrayOp Op) const {
  const TensorRef Start = initial(Op);
  if (!Start)
    return nullptr;
  auto Now = std::make_shared<Tensor>(*Start);
  for (const auto &[At, Own] : *Written.at(Op))
    Now->Elements[At] = Own.Held;
  return Now;
}

} // namespace lanesmith
