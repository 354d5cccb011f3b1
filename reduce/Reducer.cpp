#include "reduce/Reducer.h"

#include "ir/dialect/Ragged.h"
#include "ir/interpreter/Interpreter.h"
#include "reduce/Passes.h"
#include "reduce/Weight.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using lanesmith::reduce::Pass;
using lanesmith::reduce::Weight;

namespace lanesmith {

namespace {
struct Candidate {
  lane::OwnedProgram Program;
  Weight Load;
  std::string Text;
  /// The first of the edits that made it.
  size_t Position = 0;
};

uint64_t opsOf(ArrayRef<Candidate> Batch) {
  uint64_t Ops = 0;
  for (const Candidate &C : Batch)
    Ops += lane::sizeOf(*C.Program).Ops;
  return Ops;
}

class Reducer {
public:
  Reducer(lane::OwnedProgram Start, StringRef Text, const Predicate &Test, Goal Aim)
      : Test(Test), Aim(Aim), Best(weigh(std::move(Start))) {
    // An outside predicate may care for what printing loses.
    Best.Text = Aim == Goal::FewestOps ? Text.str() : lane::printCase(*Best.Program);
  }

  llvm::Expected<Reduction> run();

private:
  Candidate weigh(lane::OwnedProgram Program) const {
    Weight Own(*Program, /*FeaturesFirst=*/Aim == Goal::FewestFeatures);
    return {std::move(Program), std::move(Own)};
  }
  Reduction result() const { return {Best.Text, lane::sizeOf(*Best.Program), Tried}; }

  /// Whether a further candidate may follow these, if none of them is kept.
  bool hasBudgetAfter(ArrayRef<Candidate> Batch) const {
    return TriedOps + opsOf(Batch) < Test.MostOps;
  }

  /// Of all in it that the predicate can see.
  uint64_t hashOf(StringRef Text) const;

  /// These three return whether anything was kept.
  llvm::Expected<bool> runPass(const Pass &P);
  llvm::Expected<bool> sweep(const Pass &P, size_t Run);
  llvm::Expected<bool> keepFirst(const Pass &P, std::vector<Candidate> &Batch);
  /// None unless the result is lighter, valid, defined and new.
  std::optional<Candidate> propose(const Pass &P, size_t First, size_t Count);

  const Predicate &Test;
  Goal Aim;
  Candidate Best;
  llvm::DenseSet<uint64_t> Rejected;
  unsigned Tried = 0;
  uint64_t TriedOps = 0;
};
} // namespace

uint64_t Reducer::hashOf(StringRef Text) const {
  if (!Test.IgnoresLayouts)
    return llvm::xxh3_64bits(Text);
  // A printed case defines its layouts first, and names each as `#l` and a number.
  std::string Rest;
  for (StringRef Part : llvm::split(Text.substr(Text.find("lane.program")), "#l"))
    Rest += Part.drop_while(llvm::isDigit);
  return llvm::xxh3_64bits(Rest);
}

static bool isDefined(lane::ProgramOp Program) {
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
  lane::dropUnusedRaggedExtents(*Copy);
  if (llvm::errorToBool(lane::verifyCase(*Copy)))
    return {};
  return Copy;
}

std::optional<Candidate> Reducer::propose(const Pass &P, size_t First, size_t Count) {
  lane::OwnedProgram Copy = edited(*Best.Program, P, First, Count);
  if (!Copy)
    return std::nullopt;

  Candidate C = weigh(std::move(Copy));
  const FeatureSet &Had = Best.Load.Features, &Has = C.Load.Features;
  if (!(C.Load < Best.Load) || (P.How == Pass::Search::Features && Has.includes(Had)) ||
      (Test.AllowsGain && !Test.AllowsGain(Had, Has & ~Had & ~P.MayGain)) || !fitArrays(*C.Program))
    return std::nullopt;
  C.Text = lane::printCase(*C.Program);
  C.Position = First;
  if (Rejected.contains(hashOf(C.Text)) || !isDefined(*C.Program))
    return std::nullopt;
  return C;
}

llvm::Expected<bool> Reducer::keepFirst(const Pass &P, std::vector<Candidate> &Batch) {
  if (Batch.empty())
    return false;
  // Only the candidates before it need asking about.
  const auto Alike =
      llvm::find_if(Batch, [&](const Candidate &C) { return hashOf(C.Text) == hashOf(Best.Text); });
  auto Texts =
      llvm::map_to_vector(llvm::make_range(Batch.begin(), Alike), std::mem_fn(&Candidate::Text));
  std::optional<size_t> First;
  if (!Texts.empty())
    if (llvm::Error Failure = Test.FirstInteresting(Texts).moveInto(First))
      return Failure;
  const size_t Judged = First ? *First + 1 : Texts.size();
  Tried += Judged;
  TriedOps += opsOf(ArrayRef(Batch).take_front(Judged));
  for (const std::string &Text : ArrayRef(Texts).take_front(First.value_or(Judged)))
    Rejected.insert(hashOf(Text));
  if (!First && Alike != Batch.end())
    First = Texts.size();
  if (!First)
    return false;
  Best = std::move(Batch[*First]);
  if (llvm::Error Failure =
          Test.Improved ? Test.Improved(result(), P.Name) : llvm::Error::success())
    return Failure;
  return true;
}

llvm::Expected<bool> Reducer::sweep(const Pass &P, size_t Run) {
  constexpr unsigned MostForOneLoss = 3;
  llvm::StringMap<unsigned> Losses;
  bool Shrank = false;
  for (size_t Next = 0, End = P.List(*Best.Program).size();
       Next < End && hasBudgetAfter({}) && !Test.ShouldStop();) {
    std::vector<Candidate> Batch;
    for (; Next < End && Batch.size() < Test.Batch && hasBudgetAfter(Batch); Next += Run)
      if (std::optional<Candidate> C = propose(P, Next, Run);
          C &&
          (P.How != Pass::Search::Features || ++Losses[C->Load.Features.str()] <= MostForOneLoss) &&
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
  // are still large, since among a few elements a fault may hide by chance. Regions go before
  // ops: once a write is gone from an arm that is not taken, that arm can no longer be inlined.
  const std::vector<std::vector<Pass>> Rounds = {
      {dropStages(), plainLaunch(), plainExtents(), inlineRegions(), removeOps(), bypassOps(),
       dropMembers(), plainRows(), plainAccesses(), cutValues()},
      {plainAttributes(), plainTypes(), plainCombiners(), plainBuffers(), unrollLoops(),
       freezeValues(), plainInputs(), fewerThreads(), plainLayouts(), shrinkExtents(),
       plainNumbers(), moveBases(), growAxes()}};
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
  return result();
}

llvm::Expected<Reduction> reduceCase(StringRef Text, const Predicate &Test, Goal Aim) {
  std::unique_ptr<MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Start = lane::parseCase(Text, "case.mlir", *Context);
  if (!Start)
    return Start.takeError();
  return Reducer(std::move(*Start), Text, Test, Aim).run();
}

} // namespace lanesmith
