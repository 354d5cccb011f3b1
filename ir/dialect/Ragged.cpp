#include "ir/dialect/Ragged.h"

#include "ir/dialect/Combiner.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace lanesmith::lane {

static ArrayRef<int32_t> raggedExtentsOf(ProgramOp Program) {
  return Program ? Program.getRagged().value_or(ArrayRef<int32_t>()) : ArrayRef<int32_t>();
}

static ArrayRef<int64_t> tileOf(Type T) {
  return llvm::TypeSwitch<Type, ArrayRef<int64_t>>(T)
      .Case<RankedTensorType, BufferType>([](auto Shaped) { return Shaped.getShape(); })
      .Default([](Type) { return ArrayRef<int64_t>(); });
}

int64_t trueExtent(ProgramOp Program, int64_t Extent) {
  for (int32_t Each : raggedExtentsOf(Program))
    if (std::cmp_equal(llvm::PowerOf2Ceil(Each), Extent))
      return Each;
  return Extent;
}

SmallVector<int64_t> trueShape(ProgramOp Program, Type T) {
  return llvm::map_to_vector(tileOf(T), [&](int64_t Each) { return trueExtent(Program, Each); });
}

bool isRagged(ProgramOp Program, Type T) {
  return llvm::any_of(tileOf(T), [&](int64_t Each) { return trueExtent(Program, Each) != Each; });
}

bool isRagged(Operation *Op) {
  const ProgramOp Program = programOf(Op);
  auto Is = [&](Type T) { return isRagged(Program, T); };
  return !raggedExtentsOf(Program).empty() &&
         (llvm::any_of(Op->getOperandTypes(), Is) || llvm::any_of(Op->getResultTypes(), Is));
}

std::vector<uint32_t> trueIndices(ProgramOp Program, Type Tensor) {
  std::vector<uint32_t> Indices = {0};
  for (int64_t Extent : tileOf(Tensor)) {
    const int64_t Elements = trueExtent(Program, Extent);
    for (uint32_t Outer : std::exchange(Indices, {}))
      for (int64_t At = 0; At < Elements; ++At)
        Indices.push_back((Outer * Extent) + At);
  }
  return Indices;
}

bool mixesPadding(Operation *Op) {
  if (!isRagged(Op))
    return false;
  auto IsRaggedAlong = [&](Value V, unsigned Axis) {
    return trueShape(programOf(Op), V.getType())[Axis] != tileOf(V.getType())[Axis];
  };
  return llvm::TypeSwitch<Operation *, bool>(Op)
      .Case<SortOp, FlipOp, GatherOp>(
          [&](auto Own) { return IsRaggedAlong(Own.getInput(), Own.getAxis()); })
      .Case<ReadOp, WriteOp>([](auto Own) { return Own.getTile().has_value(); })
      // Only there does the depth of a factor count other things than its elements.
      .Case([](DotOp Dot) { return Dot->getNumOperands() > 3; })
      .Case<ReduceOp, ScanOp, ConvertOp, JoinOp, SplitOp, ArrayOp, AllocOp, TemporaryOp>(
          [](auto) { return false; })
      .Default([](Operation *Other) {
        using enum Movement;
        return !llvm::is_contained({Structure, Source, Sink, Elementwise, InThread, Control},
                                   movementOf(Other));
      });
}

TypedAttr numberAttr(Type Element, int64_t Number) {
  if (Element.isInteger())
    return IntegerAttr::get(Element, APInt(64, Number).trunc(Element.getIntOrFloatBitWidth()));
  return FloatAttr::get(Element, static_cast<double>(Number));
}

SmallVector<NeutralPadding> neutralPadding(Operation *Op) {
  if (auto Scan = dyn_cast<ScanOp>(Op))
    return llvm::map_to_vector(
        identitiesOf(Scan.getNamed(), Op->getOperandTypes()),
        [&](TypedAttr Fill) { return NeutralPadding{Scan.getAxis(), Fill}; });
  const unsigned Rank = cast<DotOp>(Op).getType().getRank();
  const TypedAttr Zero = numberAttr(getElementTypeOrSelf(Op->getOperand(0)), 0);
  return {{Rank - 1, Zero}, {Rank - 2, Zero}};
}

LogicalResult verifyRaggedExtents(ProgramOp Program) {
  uint64_t Tile = 0;
  for (int32_t Each : raggedExtentsOf(Program))
    if (Each < 3 || Each > 1 << MaxElementBits || llvm::isPowerOf2_32(Each) ||
        std::exchange(Tile, llvm::PowerOf2Ceil(Each)) >= static_cast<uint64_t>(Each))
      return Program.emitOpError() << "needs ragged extents that ascend, with at most one between "
                                   << "two powers of two, found " << Each;
  return success();
}

void setRaggedExtents(ProgramOp Program, ArrayRef<int32_t> Extents) {
  Program.setRagged(Extents.empty() ? std::nullopt : std::optional(Extents));
}

void dropUnusedRaggedExtents(ProgramOp Program) {
  if (!Program.getRagged())
    return;
  llvm::DenseSet<int64_t> Used;
  Program.walk([&](Operation *Op) {
    for (Type T : Op->getResultTypes())
      Used.insert_range(trueShape(Program, T));
  });
  setRaggedExtents(Program, llvm::filter_to_vector(raggedExtentsOf(Program), [&](int32_t Each) {
                     return Used.contains(Each);
                   }));
}

} // namespace lanesmith::lane
