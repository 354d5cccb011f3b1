#include "compiler/emit/Hardware.h"
#include "compiler/reduce/Partial.h"
#include "ir/dialect/Forms.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith::compiler {

/// Combines neighbours, `Arity` at a time, level by level.
template <typename T, typename Function>
static T foldTree(SmallVector<T> Items, size_t Arity, Function CombineRun) {
  while (Items.size() > 1) {
    SmallVector<T> Next;
    for (size_t I = 0; I < Items.size(); I += Arity) {
      ArrayRef<T> Run = ArrayRef(Items).drop_front(I).take_front(Arity);
      Next.push_back(Run.size() == 1 ? Run.front() : CombineRun(Run));
    }
    Items = std::move(Next);
  }
  return Items.front();
}

static Value ternaryTree(Partial &State, Combiner C, Registers Items) {
  Emitter &E = State.E;
  if (State.Faults.has(Fault::TernaryRemainderDropped))
    Items.truncate(Items.size() - Items.size() % 3);
  bool IsLogic = C == Combiner::AndI || C == Combiner::OrI || C == Combiner::XOrI;
  return foldTree(Items, 3, [&](ArrayRef<Value> Run) {
    if (Run.size() == 3 && IsLogic)
      return logic3(E, C, Run);
    // PTX has no three-input add, min or max for integers: ptxas fuses the pair.
    Value Pair = lane::combine(E, E.getLoc(), C, Run[0], Run[1]);
    return Run.size() == 2 ? Pair : lane::combine(E, E.getLoc(), C, Pair, Run[2]);
  });
}

static Value packedTree(Partial &State, Combiner C, const Registers &Items) {
  Emitter &E = State.E;
  auto Combine = [&](ArrayRef<Value> Run) {
    return lane::combine(E, E.getLoc(), C, Run[0], Run[1]);
  };
  Registers Pairs;
  for (size_t I = 0; I < Items.size(); I += 2)
    Pairs.push_back(makeVector(E, ArrayRef(Items).slice(I, 2)));
  Registers Halves = splitVector(E, foldTree(Pairs, 2, Combine));
  return State.Faults.has(Fault::PackedHalvesUnjoined) ? Halves.front() : Combine(Halves);
}

void reduceRegisters(Partial &State) {
  BitsList &Bases = State.Current[Level::Register];
  LinearMap Kept(llvm::map_to_vector(Bases, [&](Bits Basis) { return Basis & ~State.axisMask(); }),
                 State.Current.shape().indexBits());
  // Moving by one of these changes a register's place on the axis and nothing else.
  BitsList AlongAxis = Kept.kernel(), Outputs;
  for (unsigned I = 0; I < Bases.size(); ++I)
    if (!(Kept.freeBits() & bit(I)))
      Outputs.push_back(bit(I));

  bool Packed = lane::hasPackedForm(State.Reduce), Ternary = lane::hasTernaryForm(State.Reduce);
  std::optional<Combiner> Sole =
      Packed || Ternary ? lane::soleCombiner(State.Reduce) : std::nullopt;
  SmallVector<Tuple> Results;
  for (Bits Output = 0; Output < bit(Outputs.size()); ++Output) {
    Bits First = sumOf(Outputs, Output);
    if (Packed)
      Results.push_back({packedTree(State, *Sole, reindex(State.member(0), AlongAxis, First))});
    else if (Ternary)
      Results.push_back({ternaryTree(State, *Sole, reindex(State.member(0), AlongAxis, First))});
    else
      Results.push_back(
          foldTree(reindex(State.Tuples, AlongAxis, First), 2,
                   [&](ArrayRef<Tuple> Run) { return State.combine(Run[0], Run[1]); }));
  }

  auto BasesOf = [&](ArrayRef<Bits> Moves) {
    return llvm::map_to_vector<8>(Moves, [&](Bits Move) { return sumOf(Bases, Move); });
  };
  BitsList Combined = BasesOf(AlongAxis);
  Bases = BasesOf(Outputs);
  State.Tuples = std::move(Results);
  State.collapse(Combined);
}

} // namespace lanesmith::compiler
