#pragma once

#include "campaign/report/Digest.h"

namespace lanesmith::report {

/// How the page names where it comes from.
struct Provenance {
  std::string Version;
  /// What its commands need to find the database, with a space before it, or nothing.
  std::string DatabaseOption;
};

/// One HTML page, which runs no script and loads nothing.
std::string page(const Digest &Data, const Provenance &From);

} // namespace lanesmith::report
