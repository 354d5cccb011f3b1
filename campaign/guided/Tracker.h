#pragma once

#include "campaign/guided/Coverage.h"
#include "campaign/guided/Feeder.h"

namespace lanesmith::guided {

/// How much of what few judged programs have reached a program reaches, for its cost.
class Rarity {
public:
  void count(const Trace &Judged);
  double of(const Trace &Lowered) const;

private:
  /// For each counter, the judged programs that reached it.
  std::vector<uint64_t> Visits;
};

/// Follows the edges of the reference compiler, by lowering each candidate itself.
class Tracker final : public Feeder {
public:
  explicit Tracker(const Brief &Told);

private:
  bool study(llvm::StringRef Text, lane::ProgramOp Program, bool IsNew) override;
  std::string takeBest(llvm::ArrayRef<FeatureSet> Avoided) override;

  Shortlist<Trace> Candidates;
  Rarity Worth;
};

} // namespace lanesmith::guided
