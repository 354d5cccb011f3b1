#pragma once

#include "store/Records.h"

#include "llvm/ADT/BitVector.h"

namespace lanesmith {

/// An event as it is stored. Like a commit, it names the events that its database held, so that
/// events have an order with no clock. Two that were made apart are in no order.
struct HistoryEntry : Event {
  int64_t Id = 0;
  std::vector<int64_t> Follows;
  /// That of its campaign, if it has one.
  Build On;
};

/// Derives a finding's statuses from its events. Their order in the input changes nothing.
class History {
public:
  explicit History(std::vector<HistoryEntry> Stored);

  bool hasObserved(const Build &On) const;
  /// For a build that has not been observed, it is that of the last one that has.
  Status statusOn(const Build &On) const;
  /// Whether all that a campaign saw of the finding has since been fixed for this build.
  bool isOutdated(int64_t Campaign, const Build &On) const;

  /// What people did, and when it was fixed and came back.
  std::vector<Event> changes() const;
  /// What a new mark or pass must follow so that it follows every event.
  std::vector<int64_t> heads() const;

private:
  /// Events are named by their place in `Entries`.
  using Place = size_t;

  bool follows(Place Later, Place Earlier) const { return Ancestors[Later].test(Earlier); }
  bool is(Place P, EventKind Kind) const { return Entries[P].Kind == Kind; }
  bool isMetOn(Place P, const Build &On) const;
  bool fixes(Place P, const Build &On) const;
  bool isFixedSince(Place Meeting, const Build &On) const;
  /// Whether it is a step back for this build to fail, given that fix.
  bool shouldHaveFixed(Place Fix, const Build &On) const;
  /// Whether only notes and links follow it.
  bool isLastWord(Place Decision) const;
  std::optional<Place> decidingMark() const;

  /// Each comes after all that it follows.
  std::vector<HistoryEntry> Entries;
  /// The places of all but the `Met` events, which are most, and what each of these follows.
  std::vector<Place> Decisions;
  std::vector<llvm::BitVector> Ancestors;
};

} // namespace lanesmith
