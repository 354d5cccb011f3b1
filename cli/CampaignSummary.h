#pragma once

#include "campaign/Tally.h"
#include "cli/ProgramOptions.h"

namespace lanesmith {

/// What `fuzz` says when it ends.
struct CampaignSummary {
  /// Sorts a target's findings into those that the campaign met and those that it saw fixed.
  void take(llvm::ArrayRef<Finding> All);

  ExitStatus status() const;
  void print(llvm::raw_ostream &Out) const;
  void printJson(llvm::raw_ostream &Out) const;

  CampaignRecord Record;
  Tally Counts;
  uint64_t ResumedFrom = 0;
  std::vector<Finding> Findings, Fixed;
  /// The failures that wait for this build, and those of them that are like no finding.
  size_t Pending = 0, Unexplained = 0;
  Percentage MaxUnsupported;
  Placement Place;
  bool OnlyCompiles = false;
  /// What prints a program of the campaign, but for its index. Empty if nothing does.
  std::string GenCommand;
  std::string Database;

private:
  bool hasTooManyUnsupported() const;
  void printWhatToActOn(llvm::raw_ostream &Out) const;
  /// What was not judged, or not in full, and why.
  void printGaps(llvm::raw_ostream &Out) const;
  void printFailures(llvm::raw_ostream &Out) const;
  void printSteering(llvm::raw_ostream &Out) const;
  /// The features and the passes that the programs reached.
  void printReach(llvm::raw_ostream &Out) const;
};

} // namespace lanesmith
