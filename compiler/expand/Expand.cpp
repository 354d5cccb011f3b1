// Scans, sorts and flips are all networks in which each element meets the one whose index differs
// by a mask. That exchange is a layout conversion, so the later passes serve them all. A change
// of shape is a conversion too, with new names for the registers on one side.

#include "compiler/Passes.h"
#include "compiler/emit/Emitter.h"
#include "compiler/expand/Product.h"
#include "ir/dialect/Combiner.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith::compiler {

using Tensors = SmallVector<Value>;

namespace {
/// The rows of tensors of one layout.
class Rows {
public:
  Rows(Emitter &E, Type Tensor, unsigned Axis) : E(E), Held(lane::layoutOf(Tensor)), Axis(Axis) {}

  unsigned bits() const { return Held.shape().bits(Axis); }
  /// For each element, that at its position XOR `Mask`.
  Tensors partners(ValueRange Own, Bits Mask);
  /// Whether each element's position has an odd number of the bits of `Mask`.
  Value isOdd(Bits Mask);
  Tensors select(Value If, ValueRange Then, ValueRange Else);

private:
  Emitter &E;
  const Layout Held;
  const unsigned Axis;
};
} // namespace

Tensors Rows::partners(ValueRange Own, Bits Mask) {
  // With one more register bit, each thread holds both.
  Layout Both = Held;
  Both[Level::Register].push_back(Mask << Held.shape().shift(Axis));
  return llvm::map_to_vector(lane::ConvertOp::create(E, Own, Both).getResults(), [&](Value Pair) {
    return E.pack(Held, ValueRange(E.unpack(Pair)).drop_front(Held.numRegisters()));
  });
}

Value Rows::isOdd(Bits Mask) {
  const Layout Position = positionsAlong(Held, Axis);
  auto ParityOf = [&](Bits At) -> Bits { return std::popcount(At & Mask) & 1; };
  Value Even = E.isZero(E.linear(llvm::map_to_vector(Position.threadBases(), ParityOf)));
  Value Odd = arith::XOrIOp::create(E, Even, E.constant(E.getBoolAttr(true)));
  return E.pack(Held, llvm::map_to_vector(llvm::seq(Held.numRegisters()), [&](unsigned R) {
                  return ParityOf(sumOf(Position[Level::Register], R)) ? Even : Odd;
                }));
}

Tensors Rows::select(Value If, ValueRange Then, ValueRange Else) {
  Tensors Chosen;
  for (auto [A, B] : llvm::zip_equal(Then, Else))
    Chosen.push_back(arith::SelectOp::create(E, If, A, B));
  return Chosen;
}

/// After step B, each element has its prefix within a block of 2^(B+1), and that block's total.
static Tensors expand(Emitter &E, lane::ScanOp Scan, const FaultSet &Faults) {
  Rows Along(E, Scan.getResultTypes().front(), Scan.getAxis());
  const lane::Combiners Named = Scan.getNamed();
  Tensors Prefix = Scan.getInputs(), Total = Prefix;
  for (unsigned B = 0; B < Along.bits(); ++B) {
    const Tensors Other = Along.partners(Total, bit(B));
    Value IsUpper = Along.isOdd(bit(B));
    auto IfLater = [&](ValueRange Then, ValueRange Else) {
      return Scan.getReverse() ? Along.select(IsUpper, Else, Then)
                               : Along.select(IsUpper, Then, Else);
    };
    Prefix = IfLater(Faults.has(Fault::ScanOperandsSwapped)
                         ? lane::combineTuples(E, Named, Prefix, Other)
                         : lane::combineTuples(E, Named, Other, Prefix),
                     Prefix);
    if (B + 1 == Along.bits())
      break;
    const Tensors Earlier = IfLater(Other, Total), Later = IfLater(Total, Other);
    Total = lane::combineTuples(E, Named, Earlier, Later);
  }
  return Prefix;
}

/// Batcher's bitonic network.
static Tensors expand(Emitter &E, lane::SortOp Sort, const FaultSet &) {
  Rows Along(E, Sort.getType(), Sort.getAxis());
  const bool IsInteger = Sort.getType().getElementType().isInteger();
  Combiner First = IsInteger ? Combiner::MinSI : Combiner::MinimumF;
  Combiner Second = IsInteger ? Combiner::MaxSI : Combiner::MaximumF;
  if (Sort.getDescending())
    std::swap(First, Second);
  Value Own = Sort.getInput();
  for (unsigned Stage = 1; Stage <= Along.bits(); ++Stage)
    for (unsigned B : llvm::reverse(llvm::seq(Stage))) {
      Value Other = Along.partners(Own, bit(B)).front();
      Value Early = lane::combine(E, E.getLoc(), First, Own, Other);
      Value Late = lane::combine(E, E.getLoc(), Second, Own, Other);
      // Every other block of 2^Stage is sorted the opposite way.
      Own = Along.select(Along.isOdd(bit(B) | bit(Stage)), Late, Early).front();
    }
  return {Own};
}

static Tensors expand(Emitter &E, lane::FlipOp Flip, const FaultSet &) {
  Rows Along(E, Flip.getType(), Flip.getAxis());
  return Along.partners(Flip.getInput(), lowBits(Along.bits()));
}

static Value converted(Emitter &E, Value Tensor, const Layout &To) {
  return lane::ConvertOp::create(E, ValueRange(Tensor), To).getResult(0);
}

static Tensors expand(Emitter &E, lane::ReshapeOp Reshape, const FaultSet &Faults) {
  const Layout To = lane::layoutOf(Reshape.getType());
  Layout From = lane::layoutOf(Reshape.getInput().getType()).reshaped(To.shape());
  if (Faults.has(Fault::ReshapeWithoutConversion) && From.numRegisters() == To.numRegisters())
    From = To;
  return {converted(E, E.pack(From, E.unpack(Reshape.getInput())), To)};
}

static Tensors expand(Emitter &E, lane::JoinOp Join, const FaultSet &) {
  Registers Both = E.unpack(Join.getFirst());
  Both.append(E.unpack(Join.getSecond()));
  Value Pairs = E.pack(lane::joinedLayout(lane::layoutOf(Join.getFirst().getType())), Both);
  return {converted(E, Pairs, lane::layoutOf(Join.getType()))};
}

static Tensors expand(Emitter &E, lane::SplitOp Split, const FaultSet &) {
  const Layout Half = lane::layoutOf(Split.getFirst().getType());
  const Registers Both = E.unpack(converted(E, Split.getInput(), lane::joinedLayout(Half)));
  return {E.pack(Half, ValueRange(Both).take_front(Half.numRegisters())),
          E.pack(Half, ValueRange(Both).drop_front(Half.numRegisters()))};
}

static Tensors expand(Emitter &E, lane::DotOp Dot, const FaultSet &Faults) {
  return {expandDot(E, Dot, Faults)};
}

static Tensors expand(Emitter &E, lane::WindowOp Window, const FaultSet &) {
  return expandWindow(E, Window);
}

LogicalResult expandToConversions(lane::ProgramOp Program, const FaultSet &Faults) {
  using namespace lane;
  rewriteEach<ScanOp, SortOp, FlipOp, ReshapeOp, JoinOp, SplitOp, DotOp, WindowOp>(
      Program, [&](Emitter &E, auto Op) { Op->replaceAllUsesWith(expand(E, Op, Faults)); });
  return success();
}

} // namespace lanesmith::compiler
