#pragma once

#include "tests/device/simulator/Harness.h"

namespace lanesmith::test {

/// A minimal kernel that shows a hazard, and a twin that differs in one place and passes.
struct Twins {
  const char *Name;
  Shape Size;
  /// Holds `$$` where the two differ.
  const char *Body;
  const char *Broken, *Repaired;
  /// Part of the broken one's report, which starts with the verdict.
  const char *Report;
};

void PrintTo(const Twins &T, std::ostream *Out); // NOLINT(readability-identifier-naming)

class Hazard : public testing::TestWithParam<std::tuple<Twins, Verdict>> {};

std::string nameOf(const testing::TestParamInfo<Hazard::ParamType> &Info);

/// `Verdict::Pass` stands for the verdict that each report starts with.
inline auto all(llvm::ArrayRef<Twins> Table, Verdict Expected = Verdict::Pass) {
  return testing::Combine(testing::ValuesIn(Table.vec()), testing::Values(Expected));
}

} // namespace lanesmith::test
