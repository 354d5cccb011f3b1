#pragma once

#include "campaign/guided/Coverage.h"
#include "ir/dialect/Feature.h"

namespace lanesmith::guided {

/// Lowering a program costs a fraction of judging it. So a guide lowers several for each that it
/// hands over, and picks the one that reaches most of what few judged programs have, for its cost.
class Shortlist {
public:
  static constexpr size_t MostKept = 64;

  struct Candidate {
    std::string Text;
    FeatureSet Features;
    Trace Lowered;
  };

  void add(Candidate Next) { Waiting.push_back(std::move(Next)); }
  /// Counts a program that is judged without coming from here.
  void count(const Trace &Lowered);
  /// The best one, which now counts as judged. Those with a set of `Avoided` come last. There must
  /// be one.
  std::string take(llvm::ArrayRef<FeatureSet> Avoided);

private:
  double worthOf(const Trace &Lowered) const;

  std::vector<Candidate> Waiting;
  /// For each counter, the judged programs that reached it.
  std::vector<uint64_t> Visits;
};

} // namespace lanesmith::guided
