#include "store/History.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <set>

namespace lanesmith {

using enum EventKind;

/// Two copies of a database of schema 2 can each give one event other predecessors.
static std::vector<HistoryEntry> withoutRepeats(std::vector<HistoryEntry> Stored) {
  llvm::sort(Stored, [](const HistoryEntry &A, const HistoryEntry &B) { return A.Id < B.Id; });
  std::vector<HistoryEntry> Unique;
  for (HistoryEntry &Entry : Stored)
    if (!Unique.empty() && Unique.back().Id == Entry.Id)
      llvm::append_range(Unique.back().Follows, Entry.Follows);
    else
      Unique.push_back(std::move(Entry));
  return Unique;
}

/// Events that were made apart are listed by their times, which decides no status.
static std::vector<HistoryEntry> inCausalOrder(std::vector<HistoryEntry> Entries) {
  llvm::DenseMap<int64_t, size_t> Index;
  for (auto [I, Entry] : llvm::enumerate(Entries))
    Index[Entry.Id] = I;
  std::vector<std::vector<size_t>> Followers(Entries.size());
  std::vector<size_t> Unlisted(Entries.size());
  std::set<std::pair<std::string, size_t>> Ready;
  for (auto [I, Entry] : llvm::enumerate(Entries)) {
    llvm::erase_if(Entry.Follows, [&](int64_t Id) { return !Index.contains(Id); });
    for (int64_t Id : Entry.Follows)
      Followers[Index[Id]].push_back(I);
    Unlisted[I] = Entry.Follows.size();
    if (Entry.Follows.empty())
      Ready.emplace(Entry.Time, I);
  }
  std::vector<HistoryEntry> Ordered;
  while (!Ready.empty()) {
    size_t Next = Ready.extract(Ready.begin()).value().second;
    for (size_t Follower : Followers[Next])
      if (--Unlisted[Follower] == 0)
        Ready.emplace(Entries[Follower].Time, Follower);
    Ordered.push_back(std::move(Entries[Next]));
  }
  return Ordered;
}

History::History(std::vector<HistoryEntry> Stored)
    : Entries(inCausalOrder(withoutRepeats(std::move(Stored)))), Ancestors(Entries.size()) {
  llvm::DenseMap<int64_t, Place> PlaceOf;
  for (auto [P, Entry] : llvm::enumerate(Entries)) {
    PlaceOf[Entry.Id] = P;
    if (Entry.Kind == Met)
      continue;
    Decisions.push_back(P);
    llvm::BitVector &Own = Ancestors[P] = llvm::BitVector(Entries.size());
    for (std::vector<int64_t> Left = Entry.Follows; !Left.empty();) {
      const Place Earlier = PlaceOf[Left.back()];
      Left.pop_back();
      if (Own.test(Earlier))
        continue;
      Own.set(Earlier) |= Ancestors[Earlier];
      if (is(Earlier, Met))
        llvm::append_range(Left, Entries[Earlier].Follows);
    }
  }
}

std::vector<int64_t> History::heads() const {
  llvm::BitVector Covered(Entries.size());
  for (Place P : Decisions)
    Covered |= Ancestors[P];
  std::vector<int64_t> Ids;
  for (auto [P, Entry] : llvm::enumerate(Entries))
    if (!Covered.test(P))
      Ids.push_back(Entry.Id);
  return Ids;
}

static bool isObservation(const HistoryEntry &E) { return E.Kind == Met || E.Kind == Passed; }

bool History::hasObserved(const Build &On) const {
  return llvm::any_of(Entries,
                      [&](const HistoryEntry &E) { return isObservation(E) && E.On.Id == On.Id; });
}

bool History::isMetOn(Place P, const Build &On) const {
  return is(P, Met) && Entries[P].On.Id == On.Id;
}

bool History::fixes(Place P, const Build &On) const {
  return is(P, Fixed) || (is(P, Passed) && Entries[P].On.Id == On.Id);
}

bool History::isFixedSince(Place Meeting, const Build &On) const {
  return llvm::any_of(Decisions, [&](Place P) { return fixes(P, On) && follows(P, Meeting); });
}

bool History::isOutdated(int64_t Campaign, const Build &On) const {
  return llvm::all_of(llvm::seq(Entries.size()), [&](Place P) {
    return !is(P, Met) || Entries[P].Campaign != Campaign || isFixedSince(P, On);
  });
}

bool History::shouldHaveFixed(Place Fix, const Build &On) const {
  if (fixes(Fix, On))
    return true;
  const Build &Passing = Entries[Fix].On;
  if (!is(Fix, Passed) || !On.isNewerThan(Passing))
    return false;
  // A build that is older than the bug fixed nothing, and one that passes again is no news.
  bool FailedBefore = false;
  for (Place P : Ancestors[Fix].set_bits()) {
    if (isMetOn(P, On) || (is(P, Passed) && Entries[P].On.Id == Passing.Id))
      return false;
    FailedBefore = FailedBefore || (is(P, Met) && Passing.isNewerThan(Entries[P].On));
  }
  return FailedBefore;
}

bool History::isLastWord(Place Decision) const {
  llvm::DenseSet<int64_t> FromThenOn{Entries[Decision].Id};
  for (Place P : Decisions)
    if (follows(P, Decision))
      FromThenOn.insert(Entries[P].Id);
  return llvm::none_of(Entries, [&](const HistoryEntry &E) {
    return E.Kind != Note && E.Kind != Link &&
           llvm::any_of(E.Follows, [&](int64_t Id) { return FromThenOn.contains(Id); });
  });
}

std::optional<History::Place> History::decidingMark() const {
  // Of marks that were made apart, the one that excuses least holds.
  for (EventKind Kind : {New, Fixed, Known, Ignored}) {
    std::optional<Place> Found;
    for (Place P : Decisions) {
      auto Replaces = [&](Place Later) { return Entries[Later].Kind < Back && follows(Later, P); };
      if (is(P, Kind) && llvm::none_of(Decisions, Replaces) &&
          (!Found || Entries[P].Id < Entries[*Found].Id))
        Found = P;
    }
    if (Found)
      return Found;
  }
  return std::nullopt;
}

Status History::statusOn(const Build &Asked) const {
  Build On = Asked;
  if (!hasObserved(Asked) && llvm::any_of(Entries, isObservation))
    On = std::ranges::max(Entries, {}, [](const HistoryEntry &E) {
           return std::tuple(isObservation(E), E.Turn, E.Kind == Met, E.On.Id);
         }).On;
  const std::optional<Place> Mark = decidingMark();
  if (Mark && is(*Mark, Ignored))
    return Status::Ignored;

  const bool Fails = llvm::any_of(llvm::seq(Entries.size()),
                                  [&](Place P) { return isMetOn(P, On) && !isFixedSince(P, On); });
  // Schema 2 stored this status. It holds until there is something else to go by.
  if (Fails && llvm::any_of(Decisions, [&](Place P) { return is(P, Back) && isLastWord(P); }))
    return Status::Back;
  for (Place P : Decisions)
    if (!(Mark && follows(*Mark, P)) && (Fails ? shouldHaveFixed(P, On) : fixes(P, On)))
      return Fails ? Status::Back : Status::Fixed;
  return Mark && is(*Mark, Known) ? Status::Known : Status::New;
}

std::vector<Event> History::changes() const {
  std::vector<Event> Shown;
  // The fixes since the finding was last open.
  std::vector<Place> Fixes;
  bool IsBack = false;
  auto Show = [&](Place P, EventKind Kind) {
    Shown.push_back(Entries[P]);
    Shown.back().Kind = Kind;
  };
  // A failure is listed as late as it can have been, since it outweighs a fix that was made apart.
  llvm::BitVector Unlisted(Entries.size(), true);
  auto ListMeetings = [&](const llvm::BitVector &Among) {
    llvm::BitVector Due = Unlisted;
    Due &= Among;
    Unlisted.reset(Due);
    llvm::DenseSet<int64_t> Listed;
    for (Place P : Due.set_bits()) {
      const Build &On = Entries[P].On;
      // The shards of a campaign all say the same.
      if (!is(P, Met) || Fixes.empty() || !Listed.insert(On.Id).second)
        continue;
      IsBack = llvm::any_of(Fixes, [&](Place Fix) { return shouldHaveFixed(Fix, On); });
      if (IsBack)
        Show(P, Back);
      if (IsBack || On.isNewerThan(Entries[Fixes.back()].On))
        Fixes.clear();
    }
  };
  for (Place P : Decisions) {
    ListMeetings(Ancestors[P]);
    const EventKind Kind = Entries[P].Kind;
    // Where schema 2 stored that it came back, that event has the exact time.
    if (Kind == Back && IsBack)
      Shown.erase(std::ranges::find(Shown.rbegin(), Shown.rend(), Back, &Event::Kind).base() - 1);
    if (Kind != Passed || Fixes.empty())
      Show(P, Kind == Passed ? Fixed : Kind);
    if (Kind == Passed || Kind == Fixed)
      Fixes.push_back(P);
    else if (Kind <= Back)
      Fixes.clear();
    IsBack = Kind == Back || (IsBack && (Kind == Note || Kind == Link));
  }
  ListMeetings(llvm::BitVector(Entries.size(), true));
  return Shown;
}

} // namespace lanesmith
