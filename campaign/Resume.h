#pragma once

#include "campaign/Checkpoint.h"
#include "targets/Target.h"

// Which campaign a record stands for.

namespace lanesmith {

/// Fills in the fields that say which compiler a campaign tests.
void describeCompiler(const TargetChoice &Compiler, CampaignRecord &Record);
std::vector<Route> routesOf(const CampaignRecord &Record);

struct ResumeRequest {
  /// The campaign that would start if there were none to resume.
  CampaignRecord Fresh;
  /// Whether its seed was given, and whether it ends at a count of programs.
  bool HasSeed = false, HasCount = false;
};

/// The campaign that `--resume` goes on with, or else `Fresh`. It first takes in what the
/// checkpoint has. An `InputError` says why the last campaign, which is unfinished, cannot go on.
llvm::Expected<CampaignRecord> campaignToResume(Store &Db, const std::optional<Checkpoint> &Saved,
                                                const ResumeRequest &Wanted);

} // namespace lanesmith
