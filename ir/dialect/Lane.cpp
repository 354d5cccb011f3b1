#include "ir/dialect/Lane.h"

#include "ir/dialect/Ragged.h"

#include "mlir/IR/Matchers.h"

#include "ir/dialect/LaneDialect.cpp.inc"
#include "ir/dialect/LaneEnums.cpp.inc"

using namespace mlir;

namespace lanesmith::lane {

namespace {
struct LayoutAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute Attr, raw_ostream &OS) const override {
    if (!isa<LayoutAttr>(Attr))
      return AliasResult::NoAlias;
    OS << "l";
    return AliasResult::FinalAlias;
  }
};
} // namespace

void LaneDialect::initialize() {
  registerAttributes();
  registerTypes();
  addOperations<
#define GET_OP_LIST
#include "ir/dialect/LaneOps.cpp.inc"
      >();
  addInterfaces<LayoutAliases>();
  describeUpstreamOps(*getContext());
}

std::unique_ptr<MLIRContext> makeContext() {
  auto Context = std::make_unique<MLIRContext>(MLIRContext::Threading::DISABLED);
  Context->loadDialect<LaneDialect>();
  Context->printOpOnDiagnostic(false);
  return Context;
}

bool isElementType(Type T) {
  if (T.isSignlessInteger())
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U}, T.getIntOrFloatBitWidth());
  return isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(T);
}

bool isLaneTensor(Type T) {
  auto Tensor = dyn_cast<RankedTensorType>(T);
  return Tensor && isElementType(Tensor.getElementType()) &&
         (Tensor.getRank() ? isa_and_present<LayoutAttr>(Tensor.getEncoding())
                           : !Tensor.getEncoding());
}

unsigned bytesOf(Type Element) { return llvm::divideCeil(Element.getIntOrFloatBitWidth(), 8); }

const Architecture &architectureOf(Arch A) {
  static_assert(Architectures.size() + AmdArchitectures.size() == getMaxEnumValForArch() + 1);
  const auto Row = static_cast<unsigned>(A);
  return Row < Architectures.size() ? Architectures[Row]
                                    : AmdArchitectures[Row - Architectures.size()];
}

Shape shapeOf(Type Tensor) { return Shape(cast<RankedTensorType>(Tensor).getShape()); }

Layout layoutOf(Type Tensor) {
  return cast<LayoutAttr>(cast<RankedTensorType>(Tensor).getEncoding()).over(shapeOf(Tensor));
}

unsigned numRegistersOf(Type Tensor) {
  auto Encoding = cast_if_present<LayoutAttr>(cast<RankedTensorType>(Tensor).getEncoding());
  return Encoding ? bit(Encoding.getCounts().front()) : 1;
}

RankedTensorType tensorOf(const Layout &L, Type Element) {
  return RankedTensorType::get(L.shape().extents(), Element,
                               L.shape().rank() ? LayoutAttr::get(Element.getContext(), L)
                                                : nullptr);
}

RankedTensorType sliceOf(Type Tensor, unsigned Axis) {
  return tensorOf(layoutOf(Tensor).slice(Axis), getElementTypeOrSelf(Tensor));
}

Type maskTypeOf(Type Tensor) {
  auto Shaped = dyn_cast<RankedTensorType>(Tensor);
  return Shaped ? Shaped.clone(IntegerType::get(Tensor.getContext(), 1)) : Tensor;
}

Layout joinedLayout(const Layout &Half) {
  Coordinates Extents(Half.shape().extents());
  Extents.push_back(2);
  Layout Whole = Half.transformed(Shape(Extents), [](Bits Basis) { return Basis << 1; });
  Whole[Level::Register].push_back(1);
  return Whole;
}

RankedTensorType contentsOf(Operation *InputOrArray) {
  if (auto Array = dyn_cast<ArrayOp>(InputOrArray))
    return RankedTensorType::get(Array.getLength(), getElementTypeOrSelf(Array.getValue()));
  if (isa<HandoverOp>(InputOrArray))
    return RankedTensorType::get(programOf(InputOrArray).getNumPrograms(),
                                 IntegerType::get(InputOrArray->getContext(), 32));
  const RankedTensorType Tile = cast<LoadOp>(InputOrArray).getType();
  return RankedTensorType::get(trueShape(programOf(InputOrArray), Tile), Tile.getElementType());
}

ProgramOp programOf(Operation *Op) { return Op->getParentOfType<ProgramOp>(); }

bool isArithmetic(Operation *Op) {
  return isa<arith::ArithDialect, math::MathDialect>(Op->getDialect()) || isa<ClampFOp>(Op);
}

bool isComparison(Operation *Op) { return isa<arith::CmpIOp, arith::CmpFOp>(Op); }

bool runsRegions(Operation *Op) { return isa<RegionBranchOpInterface>(Op); }

bool hasCombiner(Operation *Op) {
  return Op->getNumRegions() && isa<CaseOp>(Op) && movementOf(Op) == Movement::Exchange;
}

std::optional<int64_t> constantTripCount(scf::ForOp Loop) {
  APInt Lower, Upper, Step;
  if (!matchPattern(Loop.getLowerBound(), m_ConstantInt(&Lower)) ||
      !matchPattern(Loop.getUpperBound(), m_ConstantInt(&Upper)) ||
      !matchPattern(Loop.getStep(), m_ConstantInt(&Step)) || !Lower.isZero() || !Step.isOne() ||
      Upper.isNegative())
    return std::nullopt;
  return Upper.getSExtValue();
}

void forEachTrip(scf::ForOp Loop, Decisions::const_iterator &Next, function_ref<void()> Trip) {
  const std::optional<int64_t> Count = constantTripCount(Loop);
  for (int64_t Done = 0; Count ? Done < *Count : *Next++; ++Done)
    Trip();
}

} // namespace lanesmith::lane
