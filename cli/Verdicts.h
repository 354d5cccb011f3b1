#pragma once

#include "cli/Command.h"
#include "cli/SharedOptions.h"
#include "device/launch/Outcome.h"
#include "oracle/Note.h"

#include "llvm/Support/JSON.h"

#include <array>

// How the commands that judge files show verdicts.

namespace lanesmith {

/// "NAME: verdict", and under it each problem with its evidence, the gravest first.
void printVerdict(llvm::raw_ostream &Out, llvm::StringRef Name,
                  const std::vector<Problem> &Problems);

/// A line for each, to follow a verdict.
void printNotes(llvm::raw_ostream &Out, llvm::ArrayRef<Note> Notes);

struct FileVerdict {
  llvm::StringRef File;
  /// Why there is no verdict.
  const std::optional<std::string> &Error;
  const std::vector<Problem> &Problems;
  RunOn On;
  Counters Counts;
  double Seconds;
  llvm::ArrayRef<Note> Notes;
  /// What the kernels printed.
  llvm::StringRef Printed;
  /// The final bytes of the buffers that changed, if they were asked for.
  std::optional<llvm::ArrayRef<NamedFile>> Buffers;
  /// The parts of `Seconds`, by name.
  std::vector<std::pair<llvm::StringRef, double>> Stages;
  /// Fields of one command's own.
  llvm::json::Object More;
};

/// The line that --json gives for each file.
void printFileJson(llvm::raw_ostream &Out, const FileVerdict &Result);

class VerdictTally {
public:
  explicit VerdictTally(std::array<uint64_t, NumVerdicts> Counts = {}) : Counts(Counts) {}

  void add(Verdict V) { ++Counts[static_cast<unsigned>(V)]; }
  uint64_t total() const;

  /// "7 pass, 2 race, 1 unsupported".
  std::string describe() const;

  /// The target took fewer programs than it refused, so that their verdicts say little of it.
  bool isMostlyRefused() const;

  /// A failure comes before what could not be judged, which is never clean.
  ExitStatus status() const;

private:
  std::array<uint64_t, NumVerdicts> Counts;
};

} // namespace lanesmith
