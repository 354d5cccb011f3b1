#pragma once

#include "device/launch/Outcome.h"

#include <array>

// What the database holds; docs/database.md has its schema. Times are ISO 8601, in UTC.

namespace lanesmith {

struct CampaignRecord {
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
  bool IsFinished = false;
  /// Rises with every write, so that the later of two copies is known.
  int64_t Revision = 0;
  std::array<uint64_t, NumVerdicts> Verdicts = {};
  /// The rest of its counts, as JSON.
  std::string Tally;
};

/// A failing program that has joined no finding yet.
struct PendingFailure {
  int64_t Campaign = 0;
  uint64_t Index = 0;
  /// The command that prints it, if there is one.
  std::string Origin;
  std::string Text;
  Verdict Kind = Verdict::Pass;
};

/// A failing program and what it was reduced to.
struct CaseRecord {
  uint64_t Index = 0;
  std::string Origin, Original, Reduced;
  /// False if the reduction was cut short.
  bool IsMinimal = true;
  /// The rest is of the reduced case.
  Verdict Kind = Verdict::Pass;
  unsigned Ops = 0, Calls = 0;
  std::string Evidence, Blame;
  std::vector<Problem> Problems;
  /// The baseline compiler that it passes on, if it was judged against one.
  std::string PassesOn;
};

enum class Status { New, Known, Ignored, Fixed, Back };
inline constexpr std::array<llvm::StringRef, 5> StatusNames = {"new", "known", "ignored", "fixed",
                                                               "back"};
inline llvm::StringRef statusName(Status S) { return StatusNames[static_cast<unsigned>(S)]; }

struct Event {
  std::string Time;
  /// The name of a status, "note" or "link".
  std::string Kind, Text;
  /// 0 if a person made it.
  int64_t Campaign = 0;
};

/// One campaign's meetings with a finding.
struct Sighting {
  int64_t Campaign = 0;
  /// 0 if only the finding's own case failed.
  uint64_t Hits = 0;
  /// How far into the campaign the first was.
  double FirstSecond = 0;
  std::string FirstSeen, LastSeen;
};

struct Finding {
  uint64_t hits() const;
  /// Null if that campaign did not meet it.
  const Sighting *sightingIn(int64_t CampaignId) const;
  /// The text of the last event of this kind, or nothing.
  std::string latest(llvm::StringRef Kind) const;
  std::string firstSeen() const;
  std::string lastSeen() const;
  bool isExcused() const { return State == Status::Known || State == Status::Ignored; }

  int64_t Id = 0;
  std::string Target;
  /// Failures of one target with one key are one finding.
  std::string Key;
  std::string Title;
  /// The names of the features that its case cannot do without, between commas.
  std::string Traits;
  /// The ways in which its reduced cases have failed.
  std::vector<std::string> Symptoms;
  Status State = Status::New;
  /// Both are in order of time.
  std::vector<Event> Events;
  std::vector<Sighting> Sightings;
  /// Its smallest case, and the campaign that found that.
  CaseRecord Case;
  CampaignRecord Campaign;
};

} // namespace lanesmith
