#pragma once

#include "device/launch/Outcome.h"
#include "support/Release.h"
#include "support/ReportForm.h"

#include <array>

// What the database holds; docs/database.md has its schema. Times are ISO 8601, in UTC, and are
// only for people to read.

namespace lanesmith {

/// A name for something that is the same in every database. It is positive.
int64_t contentId(llvm::ArrayRef<llvm::StringRef> Parts);

/// A compiler with its options.
struct Build {
  /// By version or, where that does not tell, by which the database saw first.
  bool isNewerThan(const Build &Other) const;

  int64_t Id = 0;
  std::optional<Release> Version;
  /// The turn of its first campaign.
  int64_t FirstTurn = 0;
};

/// A campaign, or one shard of one.
struct CampaignRecord {
  int64_t buildId() const;
  Build build() const { return {buildId(), Release::parse(CompilerVersion), BuildFirstTurn}; }
  /// "triton 3.6.0 (a1b2c3d)".
  std::string compiler() const;

  int64_t Id = 0;
  uint64_t Seed = 0;
  uint64_t Shard = 0, Shards = 1;
  /// The name that its findings belong to, and that compiler's release and build.
  std::string Target, CompilerVersion, CompilerBuild;
  /// Command-line options: those that choose the compiler, the programs and where they run, and the
  /// others that must stay the same when it resumes.
  std::string TargetOptions, Generator, Placement, Settings;
  /// Of lanesmith, then of the tools that it used, if any.
  std::string Version, PtxasVersion, Gpu;
  /// A line for each way into the compiler: its name, a colon, and the features that it accepts.
  std::string Routes;

  std::string Started, Updated;
  /// The order of campaigns. One that starts or resumes comes after all that its database holds.
  int64_t Turn = 0, BuildFirstTurn = 0;
  bool IsFinished = false;
  std::array<uint64_t, NumVerdicts> Verdicts = {};
  /// The rest of its counts, as JSON, and the wall time that they cover.
  std::string Tally = "{}";
  double Seconds = 0;
};

/// Names the observation that a build fails on a program.
int64_t failureId(int64_t BuildId, llvm::StringRef Program, Verdict Kind);

/// A failing program that has joined no finding yet.
struct PendingFailure {
  int64_t Id = 0, Campaign = 0;
  uint64_t Index = 0;
  /// The command that prints it, if there is one.
  std::string Origin;
  std::string Text;
  Verdict Kind = Verdict::Pass;
  std::string Symptom;
};

/// What became of a failure that had to wait. Where two databases differ, the later here holds.
enum class Fate { Waiting, FailsOnBaseline, NotReproduced, Dismissed, Filed };

/// The failures that wait for one build.
struct Backlog {
  /// The last campaign of that build among theirs.
  CampaignRecord Campaign;
  uint64_t Failures = 0;
};

/// Among the files of a case: the IR around the guilty pass.
inline constexpr const char *IrBeforeName = "ir-before.txt", *IrAfterName = "ir-after.txt";

/// A failing program and what it was reduced to.
struct CaseRecord {
  bool isRegression() const { return !Baseline.empty(); }

  uint64_t Index = 0;
  std::string Origin, Original, Reduced;
  /// False if the reduction was cut short.
  bool IsMinimal = true;
  /// The rest is of the reduced case.
  Verdict Kind = Verdict::Pass;
  unsigned Ops = 0, Calls = 0;
  std::string Evidence, Blame;
  std::vector<Problem> Problems;
  /// The baseline compiler that does better on it, if there is one, and its verdict.
  std::string Baseline;
  Verdict BaselineKind = Verdict::Pass;
  bool RanOnGpu = false;
  /// The guilty pass, if it is known. Schema 2 had none of the fields from here on.
  std::string Pass;
  std::string Arch, Symptom;
  /// Its ops and features, in a phrase.
  std::string Needs;
  ReportForm Form;
};

/// The reduced failures of a finding that need the same features, and the best case of them.
struct Variant {
  std::string Key, Title, Needs;
  /// The names of the features that its case cannot do without.
  std::vector<std::string> Traits;
  /// The ways in which its programs have failed, before and after their reductions.
  std::vector<std::string> Symptoms;
  uint64_t Hits = 0;
  int64_t CaseId = 0;
  unsigned Ops = 0;
  std::string Reduced;
};

enum class Status { New, Known, Ignored, Fixed, Back };

/// The first five are the statuses. The last two say that a build fails, or passes, on a finding.
enum class EventKind { New, Known, Ignored, Fixed, Back, Note, Link, Met, Passed };
inline constexpr std::array<llvm::StringRef, 9> EventNames = {
    "new", "known", "ignored", "fixed", "back", "note", "link", "met", "passed"};
inline llvm::StringRef eventName(EventKind K) { return EventNames[static_cast<unsigned>(K)]; }
inline EventKind eventFor(Status S) { return static_cast<EventKind>(S); }
inline llvm::StringRef statusName(Status S) { return eventName(eventFor(S)); }

struct Event {
  EventKind Kind = EventKind::Note;
  std::string Text, Time;
  /// 0 if a person made it.
  int64_t Campaign = 0;
  /// That of the database's last campaign when it was made.
  int64_t Turn = 0;
};

/// One campaign's meetings with a finding.
struct Sighting {
  int64_t Campaign = 0;
  /// 0 if only the finding's own case failed.
  uint64_t Hits = 0;
  /// How far into the campaign the first was.
  double FirstSecond = 0;
  std::string FirstSeen, LastSeen;
  /// The path of the case under --known that showed it, if one did.
  std::string KnownCase;
};

/// A finding as one campaign sees it: the status and the case are those for its build.
struct Finding {
  /// Null if that campaign did not meet it.
  const Sighting *sightingIn(int64_t CampaignId) const;
  /// The text of the last event of this kind, or nothing.
  std::string latest(EventKind Kind) const;
  bool wasFixedBy(int64_t CampaignId) const;
  /// Null if it has no such.
  const Variant *variantWithKey(llvm::StringRef Wanted) const;
  std::string firstSeen() const;
  std::string lastSeen() const;
  bool isExcused() const { return State == Status::Known || State == Status::Ignored; }

  /// It means something only in one database.
  int64_t Id = 0;
  std::string Target;
  /// That of its case's variant, and all that lead to it: those of its signatures and variants.
  std::string Key;
  std::vector<std::string> Keys;
  std::string Title;
  /// Those of its case's variant.
  std::vector<std::string> Traits;
  /// Those of all its variants.
  std::vector<std::string> Symptoms;
  /// Oldest first. There are none until it is reduced.
  std::vector<Variant> Variants;
  Status State = Status::New;
  /// The case under --known that makes it known, if one does.
  std::string KnownCase;
  /// A program that several campaigns ran on one build counts once.
  uint64_t Hits = 0;
  /// Both are oldest first.
  std::vector<Event> Events;
  std::vector<Sighting> Sightings;
  /// Its best case, and the campaign that found that.
  int64_t CaseId = 0;
  CaseRecord Case;
  CampaignRecord Campaign;
  /// The ids of its other cases, the best first.
  std::vector<int64_t> OtherCases;
};

} // namespace lanesmith
