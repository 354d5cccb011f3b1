// How a campaign starts: with what earlier ones have left.

#include "campaign/Campaign.h"
#include "triage/Message.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace lanesmith {

llvm::Expected<std::optional<std::string>> Campaign::fileReplayed(Waiting Replay, bool MayJoin) {
  llvm::Expected<TriageWorkers> Workers = triageWorkers();
  if (!Workers)
    return Workers.takeError();
  llvm::Expected<bool> Joined = MayJoin ? tryToJoin(*Workers, Replay) : false;
  if (!Joined)
    return Joined.takeError();
  if (*Joined)
    return std::nullopt;
  return Filing.reduceAndFile(*Workers, Replay.Case);
}

static Waiting replayOf(const Finding &F, std::string Text) {
  return {{{.Index = F.Case.Index, .Origin = F.Case.Origin, .Text = std::move(Text)}}};
}

/// A pass on the simulator says nothing of what only a GPU showed, nor the other way round, and a
/// pass with no ptxas says nothing of what ptxas rejected.
static bool ranWhereItFailed(const Judgement &Pass, const CampaignRecord &Now, const Finding &F) {
  if (F.Case.Kind <= Verdict::CompileError)
    return F.Case.Kind == Verdict::CompileCrash || F.Campaign.PtxasVersion.empty() ||
           !Now.PtxasVersion.empty();
  auto RanOn = [&](bool Gpu) { return Gpu ? Pass.RanOnGpu : Pass.SimulatorSaid.has_value(); };
  if (F.Case.Problems.empty())
    return RanOn(F.Case.RanOnGpu);
  return llvm::any_of(F.Case.Problems,
                      [&](const Problem &P) { return isFailure(P.Kind) && RanOn(P.SeenOnGpu); });
}

/// For a finding whose symptoms another release has spelled. A bug in the use of memory shows now
/// as one failure of the kernel and now as another.
static bool failsAlike(const Finding &F, const Symptom &Shown) {
  if (F.Case.Kind > Verdict::CompileError)
    return Shown.Kind > Verdict::CompileError;
  return Shown.Kind == F.Case.Kind && llvm::any_of(F.Case.Problems, [&](const Problem &P) {
           // Schema 2 has the reference compiler's messages with the name of the pass before them.
           return llvm::StringRef(normalisedMessage(compilerMessage(P))).ends_with(Shown.Message);
         });
}

llvm::Expected<bool> Campaign::replayReduced(const Finding &F) {
  Waiting Replay = replayOf(F, F.Case.Reduced);
  if (!F.Case.IsMinimal && !F.Symptoms.empty())
    Replay.Case.Failure.Symptom = F.Symptoms.front();
  llvm::Expected<Recheck> Again = judgeAgain(Replay);
  if (!Again)
    return Again.takeError();
  if (*Again != Recheck::Fails)
    return *Again == Recheck::Passes && ranWhereItFailed(*Replay.Seen, Book.Record, F);

  FailingCase &Case = Replay.Case;
  const std::vector<Symptom> Shown = Symptom::allOf(*Replay.Seen);
  if (llvm::any_of(F.Keys, Signature::isCurrent)) {
    auto IsItsOwn = [&](const Symptom &S) { return llvm::is_contained(F.Symptoms, S.str()); };
    if (F.Case.IsMinimal && llvm::any_of(Shown, IsItsOwn)) {
      Book.meet(F.Key);
      return false;
    }
  } else if (auto Same = llvm::find_if(Shown, [&](const Symptom &S) { return failsAlike(F, S); });
             F.Case.IsMinimal && Same != Shown.end()) {
    // The reduction may not end in time.
    Book.meet(F.Key);
    std::tie(Case.ToHold, Case.Renews) = std::tie(*Same, F.Key);
  }
  // On another build, a whole program may fail for another reason.
  const bool ShowsTheSame = Case.ToHold.str() == Case.Failure.Symptom;
  Case.Refines = !F.Case.IsMinimal && (F.Campaign.buildId() == Book.Record.buildId() ||
                                       (ShowsTheSame && Case.ToHold.isConclusive()));
  // The reduction may not end in time.
  if (Case.Refines)
    Book.meet(F.Key);
  Case.Unreduced = Case.Refines || (ShowsTheSame && !F.Case.IsMinimal) ? F.Key : "";
  if (llvm::Error Failure = fileReplayed(std::move(Replay), /*MayJoin=*/false).takeError())
    return Failure;
  return false;
}

llvm::Error Campaign::replayOtherCases(const Finding &F) {
  constexpr size_t MostOthers = 8;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> Cases;
  for (const Variant &V : F.Variants)
    Cases.insert(V.Reduced);
  for (int64_t Id : llvm::ArrayRef(F.OtherCases).take_front(MostOthers)) {
    llvm::Expected<std::string> Text = Book.Db.reducedText(Id);
    if (!Text)
      return Text.takeError();
    Cases.insert(*Text);
  }
  Cases.insert(F.Case.Original);
  Cases.remove(F.Case.Reduced);
  for (const std::string &Text : Cases) {
    Waiting Replay = replayOf(F, Text);
    llvm::Expected<Recheck> Again = judgeAgain(Replay);
    if (Again && *Again == Recheck::Passes)
      continue;
    if (!Again || *Again != Recheck::Fails)
      return Again.takeError();
    // The fix is incomplete, or the program has another bug too.
    auto Met = fileReplayed(std::move(Replay), /*MayJoin=*/true);
    if (Met && *Met)
      announce(**Met, "replay");
    return Met.takeError();
  }
  return notePass(F);
}

llvm::Error Campaign::notePass(const Finding &F) {
  // Another finding's case, or a known one, has shown it after all.
  if (Book.hasMet(*Book.withKey(F.Key)))
    return llvm::Error::success();
  if (llvm::Error Failure = Book.pass(F.Key))
    return Failure;
  if (const Finding &Now = *Book.withKey(F.Key); Now.wasFixedBy(Book.Record.Id))
    Observer.fixed(Now);
  return llvm::Error::success();
}

llvm::Error Campaign::replayKnownCase(const std::string &Path) {
  Waiting Replay;
  if (llvm::Error Failure = lane::readCaseText(Path).moveInto(Replay.Case.Failure.Text))
    return Failure;
  llvm::Expected<Recheck> Again = judgeAgain(Replay);
  if (!Again || *Again != Recheck::Fails)
    return Again.takeError();
  auto Met = fileReplayed(std::move(Replay), /*MayJoin=*/false);
  if (!Met || !*Met)
    return Met.takeError();
  Book.matchKnownCase(**Met, Path);
  if (llvm::Error Failure = llvm::joinErrors(Book.save(), Book.reload()))
    return Failure;
  announce(**Met, Path);
  return llvm::Error::success();
}

llvm::Error Campaign::takeOverPending(llvm::ArrayRef<CampaignRecord> Campaigns) {
  const CampaignRecord &Now = Book.Record;
  std::vector<PendingFailure> Left;
  if (llvm::Error Failure = Book.Db.pending(Now.buildId()).moveInto(Left))
    return Failure;
  llvm::DenseSet<int64_t> Taken;
  for (PendingFailure &Failure : Left) {
    // Every shard starts with a copy of other campaigns' failures, and one is enough to reduce
    // them.
    if ((Failure.Campaign != Now.Id && Now.Shard != 0) || !Taken.insert(Failure.Id).second)
      continue;
    const auto *Then = std::ranges::find(Campaigns, Failure.Campaign, &CampaignRecord::Id);
    Waiting Next{.IsLikeAFinding = hasMetSymptom(Failure.Symptom)};
    Next.FailedElsewhere = Then == Campaigns.end() ||
                           (Then->Placement != Now.Placement && Now.Placement != "--on both") ||
                           (!Then->Gpu.empty() && Then->Gpu != Options.Gpu) ||
                           (!Then->PtxasVersion.empty() && Then->PtxasVersion != Now.PtxasVersion);
    Next.Case.Failure = std::move(Failure);
    Queue.add(std::move(Next));
  }
  return llvm::Error::success();
}

llvm::Error Campaign::review() {
  if (llvm::Error Failure = Book.reload())
    return Failure;
  // A copy, since filing reloads them.
  const std::vector<Finding> Earlier = Book.findings();
  std::vector<const Finding *> Passing;
  for (const Finding &F : Earlier) {
    llvm::Expected<bool> Passes = isLostFeature(F) ? false : replayReduced(F);
    if (!Passes)
      return Passes.takeError();
    if (*Passes)
      Passing.push_back(&F);
  }
  if (llvm::Error Failure = llvm::joinErrors(Book.save(), Book.reload()))
    return Failure;
  for (const std::string &Path : Options.KnownCases)
    if (llvm::Error Failure = replayKnownCase(Path))
      return Failure;
  // Only now do they have the status that the known cases give them.
  for (const Finding &F : Book.findings())
    if (Book.hasMet(F))
      announce(F.Key, "replay");
  for (const Finding *F : Passing)
    if (llvm::Error Failure = replayOtherCases(*F))
      return Failure;

  llvm::Expected<std::vector<CampaignRecord>> Campaigns = Book.Db.campaigns();
  if (llvm::Error Failure = Campaigns ? reviewLostFeatures(*Campaigns) : Campaigns.takeError())
    return Failure;
  return takeOverPending(*Campaigns);
}

} // namespace lanesmith
