#pragma once

#include "campaign/Tally.h"
#include "cli/ProgramOptions.h"
#include "corpus/Store.h"

namespace lanesmith {

/// "9800 pass, 200 race".
std::string describeVerdicts(const Tally &Counts);

/// What `fuzz` says when it ends.
struct CampaignSummary {
  bool hasTooManyUnsupported() const;
  void print(llvm::raw_ostream &Out) const;
  void printJson(llvm::raw_ostream &Out) const;

  CampaignRecord Record;
  Tally Counts;
  std::vector<Finding> Findings;
  /// The features that the programs could have.
  FeatureSet Allowed;
  double WallSeconds = 0;
  Percentage MaxUnsupported;
  /// Where the kernels ran, in words and as --on has it.
  std::string Place, On;
  std::string Database;
};

} // namespace lanesmith
