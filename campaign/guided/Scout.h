#pragma once

#include "campaign/guided/Feedback.h"
#include "campaign/guided/Feeder.h"
#include "campaign/guided/Forecast.h"

namespace lanesmith::guided {

/// Follows the compiler under test. libFuzzer sees each program twice: as a candidate, with no
/// counters, and once the campaign has judged it, with those of its feedback.
class Scout final : public Feeder {
public:
  explicit Scout(const Brief &Told);

private:
  bool study(llvm::StringRef Text, lane::ProgramOp Program, bool IsNew) override;
  std::string takeBest(llvm::ArrayRef<FeatureSet> Avoided) override;

  /// Returns whether it may be a parent.
  bool learn(llvm::ArrayRef<uint32_t> Marks, const Feedback &Given);
  double worthOf(llvm::ArrayRef<uint32_t> Marks) const;

  std::vector<std::string> Aims;
  Shortlist<std::vector<uint32_t>> Candidates;
  /// For each mark, the judged programs that had it.
  std::vector<uint32_t> Visits = std::vector<uint32_t>(NumMarks);
  /// Whether a program suits the aims, and the logarithm of its time.
  Forecast Suits, Cost;
};

} // namespace lanesmith::guided
