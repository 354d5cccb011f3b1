// The strategy that follows the layout: registers, then lanes, then rounds that bring the rest of
// the axis into the lanes by a layout conversion.

#include "compiler/Choice.h"
#include "compiler/emit/Hardware.h"
#include "compiler/reduce/Partial.h"
#include "ir/dialect/Forms.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith::compiler {

/// The changes of location that move along the axis alone, innermost first. Each either reaches
/// elements that the earlier ones do not, or leads to a copy.
static BitsList movesAlongAxis(const Partial &State) {
  const Layout &L = State.Current;
  return L.transformed(L.shape(), [&](Bits Basis) { return Basis & ~State.axisMask(); })
      .map()
      .kernel();
}

static Value reduxWidened(Partial &State, Combiner C, Value V) {
  Emitter &E = State.E;
  if (V.getType().getIntOrFloatBitWidth() == 32)
    return redux(E, C, V);
  bool Signed =
      (C == Combiner::MinSI || C == Combiner::MaxSI) && !State.Faults.has(Fault::ReduxZeroExtends);
  Value Wide = Signed ? arith::ExtSIOp::create(E, E.getI32Type(), V).getResult()
                      : arith::ExtUIOp::create(E, E.getI32Type(), V).getResult();
  return arith::TruncIOp::create(E, V.getType(), redux(E, C, Wide));
}

static void butterfly(Partial &State, Bits Lanes, Bits RegisterMove) {
  SmallVector<Tuple> Before = State.Tuples;
  for (auto [Register, Own] : llvm::enumerate(State.Tuples))
    Own = State.combine(Own, llvm::map_to_vector<2>(Before[Register ^ RegisterMove], [&](Value V) {
                          return shuffle(State.E, Shuffle::Xor, V, State.E.i32(Lanes));
                        }));
}

static void reduceLanes(Partial &State) {
  const Layout &L = State.Current;
  Span Reached;
  BitsList Moves, Combined;
  for (Bits Move : movesAlongAxis(State))
    if (Move < bit(L.offset(Level::Warp)) &&
        (Reached.insert(L.apply(Move)) || State.Faults.has(Fault::CopiesSummedTwice))) {
      Moves.push_back(Move);
      Combined.push_back(L.apply(Move));
    }

  if (lane::hasReduxForm(State.Reduce, L)) {
    Combiner C = *lane::soleCombiner(State.Reduce);
    for (Tuple &T : State.Tuples)
      T.front() = reduxWidened(State, C, T.front());
  } else {
    for (size_t I = Moves.size(); I-- > 0;) {
      Bits Lanes = State.Faults.has(Fault::AdjacentLaneBits)
                       ? L.field(Moves.front(), Level::Lane) << I
                       : L.field(Moves[I], Level::Lane);
      butterfly(State, Lanes, L.field(Moves[I], Level::Register));
    }
  }
  State.collapse(Combined);
}

/// A layout whose lanes span as much as they can of the axis, which now lies over warps and blocks.
/// Lanes that hold copies are used first: if they suffice, every thread keeps its own results, and
/// no conversion is needed at the end.
static Layout axisIntoLanes(const Partial &State) {
  const Layout &From = State.Current;
  Layout To = From;
  // Warps come before blocks, so the first of two rounds stays within each CTA.
  Span Reached;
  BitsList Moves = movesAlongAxis(State);
  llvm::erase_if(Moves, [&](Bits Move) { return !Reached.insert(From.apply(Move)); });
  Moves.truncate(std::min<size_t>(Moves.size(), LaneBits));

  Bits Spare = From.field(From.map().freeBits(), Level::Lane);
  bool Displaces = static_cast<size_t>(std::popcount(Spare)) < Moves.size();
  auto Lanes = llvm::to_vector(llvm::seq(LaneBits));
  std::stable_partition(Lanes.begin(), Lanes.end(), [&](unsigned I) { return Spare & bit(I); });

  for (auto [Move, Lane] : llvm::zip_first(Moves, Lanes)) {
    unsigned Position = llvm::Log2_64(Move);
    Level Outer = Position < From.offset(Level::Block) ? Level::Warp : Level::Block;
    Bits &Carrier = To[Outer][Position - From.offset(Outer)];
    Bits Step = From.apply(Move), Held = From[Level::Lane][Lane];
    Carrier = Spare & bit(Lane) ? Carrier ^ Step : Held;
    To[Level::Lane][Lane] = Displaces ? Step : Held ^ Step;
  }
  return To;
}

void reduceByLayout(Partial &State) {
  State.padWithIdentity();
  reduceRegisters(State);
  reduceLanes(State);
  unsigned Rounds = 0;
  for (; State.axisMask(); ++Rounds) {
    State.convertTo(axisIntoLanes(State));
    reduceLanes(State);
    if (State.Faults.has(Fault::SecondRoundSkipped))
      break;
  }
  Choice::report(State.Reduce, "rounds", Rounds);
}

} // namespace lanesmith::compiler
