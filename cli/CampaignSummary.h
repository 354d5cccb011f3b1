#pragma once

#include "campaign/Tally.h"
#include "cli/ProgramOptions.h"

namespace lanesmith {

/// What `fuzz` says when it ends.
struct CampaignSummary {
  /// Sorts a target's findings into those that the campaign met and those that it saw fixed.
  void take(llvm::ArrayRef<Finding> All, const std::map<int64_t, std::string> &KnownCases);

  ExitStatus status() const;
  void print(llvm::raw_ostream &Out) const;
  void printJson(llvm::raw_ostream &Out) const;

  CampaignRecord Record;
  Tally Counts;
  uint64_t ResumedFrom = 0;
  /// One that a known case shows counts as known.
  std::vector<Finding> Findings, Fixed;
  /// The failures that are kept for a later reduction.
  size_t Pending = 0;
  bool HasBaseline = false;
  Percentage MaxUnsupported;
  /// Where the kernels ran, in words and as --on has it.
  std::string Place, On;
  std::string Database;

private:
  bool hasTooManyUnsupported() const;
  void printFailures(llvm::raw_ostream &Out) const;
};

} // namespace lanesmith
