#include "reduce/Reducer.h"

#include "ir/interpreter/Interpreter.h"
#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"
#include "reduce/Traits.h"
#include "reduce/Weight.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using lanesmith::reduce::Pass;
using lanesmith::reduce::Weight;

namespace lanesmith {

namespace {
struct Candidate {
  lane::OwnedProgram Program;
  Weight Heft;
  std::string Text;
  /// The first of the edits that made it.
  size_t Position = 0;
  /// Whether it still fails with other elements in place of its copies, if that could be told.
  std::optional<bool> FailsWithoutCopies;
};

class Reducer {
public:
  Reducer(lane::OwnedProgram Start, StringRef Text, const Predicate &Test, Goal Aim,
          const FeatureSet &Kept)
      : Test(Test), HoldsCause(Aim == Goal::FewestTraits), OfCalls(Kept),
        Best(weigh(std::move(Start))) {
    // An outside predicate may care for what printing loses.
    Best.Text = HoldsCause ? lane::printCase(*Best.Program) : Text.str();
  }

  llvm::Expected<Reduction> run();

private:
  Candidate weigh(lane::OwnedProgram Program) const {
    Weight Heft(*Program, HoldsCause);
    return {std::move(Program), std::move(Heft)};
  }
  Reduction result() const { return {Best.Text, lane::sizeOf(*Best.Program), Tried}; }

  /// These three return whether anything was kept.
  llvm::Expected<bool> runPass(const Pass &P);
  llvm::Expected<bool> sweep(const Pass &P, size_t Run);
  llvm::Expected<bool> keepFirst(const Pass &P, std::vector<Candidate> &Batch);
  /// None unless the result is lighter, valid, certain and new.
  std::optional<Candidate> propose(const Pass &P, size_t First, size_t Count);

  llvm::Expected<std::optional<bool>> failsWithoutCopies(const Candidate &C);
  llvm::Expected<bool> failsInAControl(const Pass &P, const Candidate &C);

  const Predicate &Test;
  bool HoldsCause;
  FeatureSet OfCalls;
  Candidate Best;
  /// The failure has been seen without copies, so no candidate may come to need them.
  bool IsFreeOfCopies = false;
  llvm::DenseSet<uint64_t> Rejected;
  unsigned Tried = 0;
};
} // namespace

static bool isCertain(lane::ProgramOp Program) {
  return !llvm::errorToBool(interpret(Program).takeError());
}

/// Null if the result is no valid case.
static lane::OwnedProgram edited(lane::ProgramOp Program, const Pass &P, size_t First,
                                 size_t Count) {
  lane::OwnedProgram Copy = Program.clone();
  reduce::Edits All = P.List(*Copy);
  for (const reduce::Edit &Change : ArrayRef(All).drop_front(First).take_front(Count))
    Change();
  reduce::eraseDeadCode(*Copy);
  if (llvm::errorToBool(lane::verifyCase(*Copy)))
    return {};
  return Copy;
}

std::optional<Candidate> Reducer::propose(const Pass &P, size_t First, size_t Count) {
  lane::OwnedProgram Copy = edited(*Best.Program, P, First, Count);
  if (!Copy)
    return std::nullopt;

  // Nearly every program has these, so a bug that they alone bring in would have been found first.
  FeatureSet Harmless{Feature::InThread, Feature::CrossLane, Feature::ConvertInThread,
                      Feature::ConvertInWarp};
  Harmless.set(Feature::CrossWarp, Best.Heft.Traits.has(Feature::CrossCta));
  Candidate C = weigh(std::move(Copy));
  if (!(C.Heft < Best.Heft) ||
      (C.Heft.Traits.has(Feature::Calls) && !C.Heft.Traits.includes(Best.Heft.Traits & OfCalls)) ||
      (HoldsCause && !(Best.Heft.Traits | P.MayGain | Harmless).includes(C.Heft.Traits)) ||
      (P.How == Pass::Search::Traits && C.Heft.Traits.includes(Best.Heft.Traits)))
    return std::nullopt;
  C.Text = lane::printCase(*C.Program);
  C.Position = First;
  if (Rejected.contains(llvm::xxh3_64bits(C.Text)) || !isCertain(*C.Program))
    return std::nullopt;
  return C;
}

llvm::Expected<std::optional<bool>> Reducer::failsWithoutCopies(const Candidate &C) {
  // Larger tensors move the buffers of several ops or operands, and that alone may hide a bug.
  if (!HoldsCause || C.Heft.ActiveOps > 1 ||
      C.Heft.Traits.includes({Feature::SharedMemory, Feature::MixedWidths}))
    return std::nullopt;
  lane::OwnedProgram Twin = C.Program.get().clone();
  if (!lane::replaceCopies(*Twin))
    return lane::hasCopies(*Twin) ? std::nullopt : std::optional(true);
  if (llvm::errorToBool(lane::verifyCase(*Twin)) || traitsOf(*Twin) != C.Heft.Traits ||
      !isCertain(*Twin))
    return std::nullopt;
  ++Tried;
  llvm::Expected<std::optional<size_t>> Fails = Test.FirstInteresting(lane::printCase(*Twin));
  if (!Fails)
    return Fails.takeError();
  return Fails->has_value();
}

llvm::Expected<bool> Reducer::failsInAControl(const Pass &P, const Candidate &C) {
  if (!HoldsCause || !P.Substitutes)
    return false;
  for (const lane::OwnedProgram &Control : reduce::controlsFor(*Best.Program, *C.Program)) {
    if (llvm::errorToBool(lane::verifyCase(*Control)) || !isCertain(*Control))
      continue;
    ++Tried;
    llvm::Expected<std::optional<size_t>> Fails = Test.FirstInteresting(lane::printCase(*Control));
    if (!Fails || *Fails)
      return Fails ? llvm::Expected<bool>(true) : Fails.takeError();
  }
  return false;
}

llvm::Expected<bool> Reducer::keepFirst(const Pass &P, std::vector<Candidate> &Batch) {
  while (!Batch.empty()) {
    auto Texts = llvm::map_to_vector(Batch, [](const Candidate &C) { return C.Text; });
    std::optional<size_t> First;
    if (llvm::Error Failure = Test.FirstInteresting(Texts).moveInto(First))
      return Failure;
    size_t Judged = First ? *First + 1 : Batch.size();
    Tried += Judged;
    for (const std::string &Text : ArrayRef(Texts).take_front(Judged))
      Rejected.insert(llvm::xxh3_64bits(Text));
    if (!First)
      return false;

    // A small tensor cannot help having copies, and they may bring in another bug.
    std::optional<bool> &Fails = Batch[*First].FailsWithoutCopies;
    if (llvm::Error Failure = failsWithoutCopies(Batch[*First]).moveInto(Fails))
      return Failure;
    llvm::Expected<bool> IsAnotherBug = failsInAControl(P, Batch[*First]);
    if (!IsAnotherBug)
      return IsAnotherBug.takeError();
    if (!*IsAnotherBug && (!IsFreeOfCopies || Fails != false)) {
      IsFreeOfCopies |= Fails == true;
      Best = std::move(Batch[*First]);
      if (llvm::Error Failure =
              Test.Improved ? Test.Improved(result(), P.Name) : llvm::Error::success())
        return Failure;
      return true;
    }
    Batch.erase(Batch.begin(), Batch.begin() + Judged);
  }
  return false;
}

llvm::Expected<bool> Reducer::sweep(const Pass &P, size_t Run) {
  constexpr unsigned MostForOneLoss = 3;
  llvm::StringMap<unsigned> Losses;
  bool Shrank = false;
  for (size_t Next = 0, End = P.List(*Best.Program).size(); Next < End && !Test.ShouldStop();) {
    std::vector<Candidate> Batch;
    for (; Next < End && Batch.size() < Test.Batch; Next += Run)
      if (std::optional<Candidate> C = propose(P, Next, Run);
          C &&
          (P.How != Pass::Search::Traits || ++Losses[C->Heft.Traits.str()] <= MostForOneLoss) &&
          llvm::none_of(Batch, [&](const Candidate &Other) { return Other.Text == C->Text; }))
        Batch.push_back(std::move(*C));
    llvm::Expected<bool> Kept = keepFirst(P, Batch);
    if (!Kept)
      return Kept.takeError();
    if (*Kept) {
      Shrank = true;
      Next = Best.Position;
      End = P.List(*Best.Program).size();
      Losses.clear();
    }
  }
  return Shrank;
}

llvm::Expected<bool> Reducer::runPass(const Pass &P) {
  bool Shrank = false;
  size_t Longest = P.How == Pass::Search::Runs ? std::bit_ceil(P.List(*Best.Program).size()) : 1;
  for (size_t Run = Longest; Run; Run /= 2) {
    llvm::Expected<bool> Kept = sweep(P, Run);
    if (!Kept)
      return Kept.takeError();
    Shrank |= *Kept;
  }
  return Shrank;
}

llvm::Expected<Reduction> Reducer::run() {
  using namespace reduce;
  // A round waits until the one before it can do no more. Values are made plain while the tensors
  // are still large, since among a few elements a fault may hide by chance.
  const std::vector<std::vector<Pass>> Rounds = {
      {dropStages(), removeOps(), bypassOps(), inlineRegions(), dropMembers(), cutValues()},
      {plainAttributes(), plainTypes(), plainCombiners(), plainBuffers(), unrollLoops(),
       plainExchanges(), plainOccupants(), freezeValues(), plainInputs(), fewerThreads(),
       plainLayouts(), shrinkExtents(), moveBases(), growAxes()}};
  if (llvm::Error Failure = failsWithoutCopies(Best).moveInto(Best.FailsWithoutCopies))
    return Failure;
  IsFreeOfCopies = Best.FailsWithoutCopies == true;
  for (size_t Round = 0; Round < Rounds.size();) {
    bool Shrank = false;
    for (const Pass &P : Rounds[Round]) {
      llvm::Expected<bool> Kept = runPass(P);
      if (!Kept)
        return Kept.takeError();
      Shrank |= *Kept;
    }
    Round = Shrank ? 0 : Round + 1;
  }
  Reduction Result = result();
  Result.Needs = Cause::of(*Best.Program, Best.FailsWithoutCopies == false);
  return Result;
}

llvm::Expected<Reduction> reduceCase(StringRef Text, const Predicate &Test, Goal Aim,
                                     const FeatureSet &Kept) {
  std::unique_ptr<MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Start = lane::parseCase(Text, "case.mlir", *Context);
  if (!Start)
    return Start.takeError();
  return Reducer(std::move(*Start), Text, Test, Aim, Kept).run();
}

} // namespace lanesmith
