#pragma once

#include "campaign/report/Markup.h"
#include "campaign/report/Report.h"

// The parts of the page, each in a file of its name.

namespace lanesmith::report {

Markup findingSection(const Entry &F, const Provenance &From);
Markup throughputSection(const Digest &Data);
Markup historySection(const Digest &Data);
Markup featureSection(const Digest &Data);

// These are in Report.cpp.
/// Its standing, and its status where that says more.
Markup badgesOf(const Entry &F);
/// Says which campaign the part below it is about, if there are several.
Markup headingOf(const RecentCampaign &Campaign, const Digest &Data);

} // namespace lanesmith::report
