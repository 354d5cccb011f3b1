#pragma once

#include "cli/Command.h"
#include "device/launch/Outcome.h"

#include "llvm/Support/JSON.h"

#include <array>

// How the commands that judge files show verdicts.

namespace lanesmith {

/// "NAME: verdict", and under it each problem with its evidence, the gravest first.
void printVerdict(llvm::raw_ostream &Out, llvm::StringRef Name,
                  const std::vector<Problem> &Problems);

/// Writes the attributes "verdict" and "problems" into the open object.
void writeVerdict(llvm::json::OStream &Json, const std::vector<Problem> &Problems);

class VerdictTally {
public:
  void add(Verdict V) { ++Counts[static_cast<unsigned>(V)]; }
  uint64_t total() const;

  /// "7 pass, 2 race, 1 unsupported".
  std::string describe() const;

  /// A failure comes before what could not be judged, which is never clean.
  ExitStatus status() const;

private:
  std::array<uint64_t, NumVerdicts> Counts{};
};

} // namespace lanesmith
