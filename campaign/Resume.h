#pragma once

#include "corpus/Records.h"
#include "targets/Target.h"

// Which campaign a record stands for.

namespace lanesmith {

/// Fills in the fields that say which compiler a campaign tests.
void describeCompiler(const TargetChoice &Compiler, CampaignRecord &Record);
std::vector<Route> routesOf(const CampaignRecord &Record);

/// What keeps `Wanted` from going on where `Earlier` stopped, such as "the compiler was X and is
/// Y". Empty if nothing does.
std::string differenceOf(const CampaignRecord &Earlier, const CampaignRecord &Wanted);

} // namespace lanesmith
