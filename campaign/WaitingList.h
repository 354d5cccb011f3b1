#pragma once

#include "campaign/Triage.h"

#include <deque>

namespace lanesmith {

/// A failure that waits for its reduction.
struct Waiting {
  FailingCase Case;
  /// None for one from an earlier run or far back in the list, until it is judged again.
  std::optional<Judgement> Seen;
  /// None for one from an earlier run.
  std::optional<FeatureSet> Features;
  /// How many reductions had been filed when it last failed to join a finding.
  std::optional<uint64_t> TriedAt;
  /// A finding that the campaign has met may explain it.
  bool IsLikeAFinding = false;
  /// It failed where this campaign cannot run it, so a pass here says nothing.
  bool FailedElsewhere = false;
};

/// The failures that a campaign has yet to reduce. What is like no finding goes first.
class WaitingList {
public:
  /// Past `MostFailures`, only the first few with each symptom find room.
  explicit WaitingList(size_t MostFailures) : MostFailures(MostFailures) {}

  bool hasRoomFor(const Waiting &Next) const;
  void add(Waiting Next);

  std::deque<Waiting> Failures;

private:
  /// Those with its symptom that are as like a finding as it is.
  size_t countAlike(const Waiting &Next) const;

  size_t MostFailures;
};

} // namespace lanesmith
