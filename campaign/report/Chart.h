#pragma once

#include "campaign/report/Markup.h"

namespace lanesmith::report {

struct Step {
  double Second = 0, Value = 0;
  /// If there is one, the step gets a dot that says this.
  std::string Tip;
};

/// A value over a campaign's time. It holds from each step to the next, and from the last to `End`.
Markup stepChart(llvm::ArrayRef<Step> Steps, double End, const Markup &Caption);

struct Bar {
  std::string Label, Tip;
  /// From the bottom up, each with the class that colours it.
  std::vector<std::pair<llvm::StringRef, unsigned>> Parts;
};

/// There is at least one bar. Only the first and the last show their labels.
Markup barChart(llvm::ArrayRef<Bar> Bars, const Markup &Caption);

} // namespace lanesmith::report
