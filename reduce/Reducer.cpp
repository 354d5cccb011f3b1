#include "reduce/Reducer.h"

#include "ir/interpreter/Interpreter.h"
#include "reduce/Passes.h"

#include "mlir/IR/Iterators.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;

namespace lanesmith {

namespace {
class Reducer {
public:
  Reducer(lane::OwnedProgram Start, const Predicate &Test) : Best(std::move(Start)), Test(Test) {}

  llvm::Expected<Reduction> run();

private:
  /// Delta debugging: changes runs of ops, of halving length. Returns whether any was kept.
  llvm::Expected<bool> runPass(const reduce::Pass &P);
  /// Null unless the result is smaller, valid and certain.
  lane::OwnedProgram candidate(const reduce::Pass &P, size_t First, size_t Count);

  lane::OwnedProgram Best;
  const Predicate &Test;
  llvm::StringSet<> Rejected;
  unsigned Tried = 0;
};
} // namespace

static SmallVector<Operation *> sitesOf(const reduce::Pass &P, lane::ProgramOp Program) {
  SmallVector<Operation *> Sites;
  Program.getBodyRegion().walk<WalkOrder::PostOrder, ReverseIterator>([&](Operation *Op) {
    if (!isa<lane::ReduceOp>(Op->getParentOp()) && P.Applies(Op))
      Sites.push_back(Op);
  });
  return Sites;
}

/// It falls with every change that is kept, so the reduction ends.
static std::pair<unsigned, unsigned> weightOf(lane::ProgramOp Program) {
  unsigned Operands = 0;
  Program.walk([&](Operation *Op) { Operands += Op->getNumOperands(); });
  return {lane::sizeOf(Program).Ops, Operands};
}

lane::OwnedProgram Reducer::candidate(const reduce::Pass &P, size_t First, size_t Count) {
  lane::OwnedProgram Copy = Best->clone();
  SmallVector<Operation *> Sites = sitesOf(P, *Copy);
  for (Operation *Op : ArrayRef(Sites).drop_front(First).take_front(Count))
    P.Change(Op);
  reduce::eraseDeadCode(*Copy);
  if (weightOf(*Copy) >= weightOf(*Best) || llvm::errorToBool(lane::verifyCase(*Copy)) ||
      llvm::errorToBool(interpret(*Copy).takeError()))
    return {};
  return Copy;
}

llvm::Expected<bool> Reducer::runPass(const reduce::Pass &P) {
  bool Shrank = false;
  for (size_t Run = std::bit_floor(sitesOf(P, *Best).size()); Run; Run /= 2) {
    size_t Next = 0;
    while (Next < sitesOf(P, *Best).size() && !Test.ShouldStop()) {
      std::vector<std::string> Texts;
      SmallVector<std::pair<lane::OwnedProgram, size_t>> Batch;
      for (size_t End = sitesOf(P, *Best).size(); Next < End && Batch.size() < Test.Batch;
           Next += Run)
        if (lane::OwnedProgram Smaller = candidate(P, Next, Run))
          if (std::string Text = lane::printCase(*Smaller); !Rejected.contains(Text)) {
            Texts.push_back(std::move(Text));
            Batch.emplace_back(std::move(Smaller), Next);
          }
      Tried += Texts.size();
      std::optional<size_t> Kept;
      if (llvm::Error Failure = Test.FirstInteresting(Texts).moveInto(Kept))
        return Failure;
      Rejected.insert_range(ArrayRef(Texts).take_front(Kept.value_or(Texts.size())));
      if (Kept) {
        std::tie(Best, Next) = std::move(Batch[*Kept]);
        Shrank = true;
      }
    }
  }
  return Shrank;
}

llvm::Expected<Reduction> Reducer::run() {
  for (bool Shrank = true; std::exchange(Shrank, false);)
    for (const reduce::Pass &P :
         {reduce::RemoveOps, reduce::BypassOps, reduce::InlineFirstRegion, reduce::InlineElseRegion,
          reduce::DropFirstMember, reduce::DropLastMember}) {
      llvm::Expected<bool> Kept = runPass(P);
      if (!Kept)
        return Kept.takeError();
      Shrank |= *Kept;
    }
  return Reduction{lane::printCase(*Best), lane::sizeOf(*Best), Tried};
}

llvm::Expected<Reduction> reduceCase(StringRef Text, const Predicate &Test) {
  std::unique_ptr<MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Start = lane::parseCase(Text, "case.mlir", *Context);
  if (!Start)
    return Start.takeError();
  return Reducer(std::move(*Start), Test).run();
}

} // namespace lanesmith
