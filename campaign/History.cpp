// How a campaign starts: with what earlier ones have left.

#include "campaign/Campaign.h"

namespace lanesmith {

llvm::Expected<std::optional<int64_t>> Campaign::fileIfFailing(Suspicion Case, bool MayJoin) {
  llvm::Expected<Bench> Workers = bench();
  if (!Workers)
    return Workers.takeError();
  Case.Hits = 0;
  Waiting Next{std::move(Case)};
  llvm::Expected<bool> IsNews = judgeAgain(*Workers, Next);
  if (!IsNews || !*IsNews)
    return IsNews ? llvm::Expected<std::optional<int64_t>>(std::nullopt) : IsNews.takeError();
  Next.Case.ToHold = Symptom::allOf(Next.Seen->Problems).front();
  llvm::Expected<bool> Joined = MayJoin ? tryToJoin(*Workers, Next) : false;
  if (!Joined || *Joined)
    return Joined ? llvm::Expected<std::optional<int64_t>>(std::nullopt) : Joined.takeError();
  return Filing.reduceAndFile(*Workers, Next.Case, [] {});
}

static PendingFailure failureOf(const Finding &F, const std::string &Text) {
  return {F.Campaign.Id, F.Case.Index, F.Case.Origin, Text, F.Case.Kind};
}

/// A pass on the simulator says nothing of what only a GPU showed, nor the other way round.
static bool runsWhereItFailed(const CampaignRecord &Now, const Finding &F) {
  return Now.Placement == F.Campaign.Placement || Now.Placement == "--on both" ||
         F.Case.Kind == Verdict::CompileCrash ||
         llvm::any_of(F.Case.Problems, [&](const Problem &P) {
           return llvm::StringRef(P.Summary).starts_with(Now.Gpu.empty() ? "simulator: " : "GPU: ");
         });
}

llvm::Expected<Verdict> Campaign::replayReduced(const Finding &F) {
  llvm::Expected<Bench> Workers = bench();
  if (!Workers)
    return Workers.takeError();
  Waiting Replay{{failureOf(F, F.Case.Reduced)}};
  llvm::Expected<bool> IsNews = judgeAgain(*Workers, Replay);
  if (!IsNews)
    return IsNews.takeError();
  Verdict Kind = Replay.Seen ? Replay.Seen->verdict() : Verdict::Unsupported;
  if (!*IsNews)
    return Kind;

  auto IsTheSame = [&](const Symptom &S) { return isKeyOfFamily(F.Key, S); };
  std::optional<int64_t> Met = F.Id;
  if (F.Case.IsMinimal && llvm::any_of(Symptom::allOf(Replay.Seen->Problems), IsTheSame)) {
    Book.meet(F.Id, 0);
    if (llvm::Error Failure = llvm::joinErrors(Book.save(), Book.reload()))
      return Failure;
  } else {
    Replay.Case.Refines = F.Case.IsMinimal ? 0 : F.Id;
    if (llvm::Error Failure = fileIfFailing(Replay.Case, /*MayJoin=*/false).moveInto(Met))
      return Failure;
  }
  if (Met)
    announce(*Met, "replay");
  return Kind;
}

llvm::Error Campaign::replayOriginal(const Finding &F) {
  llvm::Expected<Bench> Workers = bench();
  auto Seen = Workers ? Workers->judge(Workers->Judges, F.Case.Original, {.Assemble = true})
                      : Workers.takeError();
  if (!Seen || !*Seen)
    return Seen.takeError();
  if ((*Seen)->verdict() == Verdict::Pass)
    return runsWhereItFailed(Book.Record, F) ? markFixed(F) : llvm::Error::success();
  // The fix is incomplete, or the program has another bug too.
  auto Met = fileIfFailing({failureOf(F, F.Case.Original)}, /*MayJoin=*/true);
  if (Met && *Met)
    announce(**Met, "replay");
  return Met.takeError();
}

llvm::Error Campaign::markFixed(const Finding &F) {
  if (F.State == Status::Fixed || F.State == Status::Ignored)
    return llvm::Error::success();
  Observer.fixed(F);
  return Book.markFixed(F.Id);
}

llvm::Error Campaign::replayKnownCase(const std::string &Path) {
  Suspicion Case;
  if (llvm::Error Failure = lane::readCaseText(Path).moveInto(Case.Failure.Text))
    return Failure;
  auto Met = fileIfFailing(std::move(Case), /*MayJoin=*/false);
  if (Met && *Met) {
    KnownBy.try_emplace(**Met, Path);
    announce(**Met, Path);
  }
  return Met.takeError();
}

llvm::Error Campaign::review() {
  if (llvm::Error Failure = Book.reload())
    return Failure;
  // A copy, since filing reloads them.
  const std::vector<Finding> Earlier = Book.findings();
  std::vector<const Finding *> Passing;
  for (const Finding &F : Earlier) {
    llvm::Expected<Verdict> Kind = isLostFeature(F) ? Verdict::Refused : replayReduced(F);
    if (!Kind)
      return Kind.takeError();
    if (*Kind == Verdict::Pass)
      Passing.push_back(&F);
  }
  for (const std::string &Path : Options.KnownCases)
    if (llvm::Error Failure = replayKnownCase(Path))
      return Failure;
  for (const Finding *F : Passing)
    if (llvm::Error Failure = replayOriginal(*F))
      return Failure;
  if (llvm::Error Failure = reviewLostFeatures())
    return Failure;

  std::vector<PendingFailure> Left;
  if (llvm::Error Failure = Book.Db.pending(Book.Record.Target).moveInto(Left))
    return Failure;
  // Every shard starts with a copy of other campaigns' failures, and one is enough to reduce them.
  for (PendingFailure &Failure : Left)
    if (Failure.Campaign == Book.Record.Id || Book.Record.Shard == 0)
      Queue.push_back({{std::move(Failure)}});
  return llvm::Error::success();
}

} // namespace lanesmith
