#include "device/memory-model/View.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::memory_model {

void View::joinFacets(const IntrusiveRefCntPtr<const FacetList> &Other) {
  if (!Facets) {
    Facets = Other;
    return;
  }
  SmallVector<std::pair<Facet, Clock>, 8> Merged(Facets->Entries.begin(), Facets->Entries.end());
  auto *At = Merged.begin();
  // The facets of the several scopes are often one clock, and then one join does for all.
  Clock LastOld, LastNews, LastJoined;
  for (const auto &[Which, News] : Other->Entries) {
    At = std::find_if(At, Merged.end(), [&](const auto &Entry) { return Entry.first >= Which; });
    if (At == Merged.end() || At->first != Which) {
      At = Merged.insert(At, {Which, News});
      continue;
    }
    if (!At->second.sharesStorageWith(LastOld) || !News.sharesStorageWith(LastNews)) {
      LastJoined = LastOld = At->second;
      LastNews = News;
      LastJoined.join(News);
    }
    At->second = LastJoined;
  }
  auto Same = [](const auto &A, const auto &B) {
    return A.first == B.first && A.second.sharesStorageWith(B.second);
  };
  if (equal(Merged, Other->Entries, Same)) {
    Facets = Other;
  } else if (!equal(Merged, Facets->Entries, Same)) {
    auto Fresh = makeIntrusiveRefCnt<FacetList>();
    Fresh->Entries = std::move(Merged);
    Facets = std::move(Fresh);
  }
}

void View::join(ArrayRef<Facet> Into, const Clock &News) {
  if (News.empty())
    return;
  auto Fresh = makeIntrusiveRefCnt<FacetList>();
  for (Facet Which : Into)
    Fresh->Entries.emplace_back(Which, News);
  joinFacets(Fresh);
}

Clock View::facet(Facet Which) const {
  if (Facets)
    for (const auto &[Name, Known] : Facets->Entries)
      if (Name == Which)
        return Known;
  return {};
}

View View::transformed(Clock Plain, function_ref<std::optional<Facet>(Facet)> Rename) const {
  View Result(std::move(Plain));
  if (!Facets)
    return Result;
  auto Fresh = makeIntrusiveRefCnt<FacetList>();
  for (const auto &[Name, Known] : Facets->Entries)
    if (std::optional<Facet> Renamed = Rename(Name))
      Fresh->Entries.emplace_back(*Renamed, Known);
  if (!Fresh->Entries.empty())
    Result.Facets = std::move(Fresh);
  return Result;
}

View View::completions() const {
  return transformed({}, [](Facet Which) {
    return Which.Is == Facet::Completed ? std::optional(Which) : std::nullopt;
  });
}

/// The facets of every block and cluster would else pile up in a location that all of them use.
/// Agents that share a cluster get them through that narrower scope.
View View::sentThrough(Scope Level) const {
  if (Level != Scope::Device)
    return *this;
  return transformed(Ordered, [](Facet Which) {
    return Which.Level == Scope::Device ? std::optional(Which) : std::nullopt;
  });
}

} // namespace lanesmith::memory_model
