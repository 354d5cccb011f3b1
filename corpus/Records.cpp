#include "corpus/Records.h"

#include "ir/layout/Total.h"

#include "llvm/ADT/STLExtras.h"

namespace lanesmith {

uint64_t Finding::hits() const {
  return totalOf(llvm::map_range(Sightings, [](const Sighting &S) { return S.Hits; }));
}

const Sighting *Finding::sightingIn(int64_t CampaignId) const {
  auto Found = std::ranges::find(Sightings, CampaignId, &Sighting::Campaign);
  return Found == Sightings.end() ? nullptr : &*Found;
}

std::string Finding::latest(llvm::StringRef Kind) const {
  for (const Event &E : llvm::reverse(Events))
    if (E.Kind == Kind)
      return E.Text;
  return "";
}

std::string Finding::firstSeen() const { return Sightings.empty() ? "" : Sightings[0].FirstSeen; }

std::string Finding::lastSeen() const {
  return Sightings.empty() ? "" : std::ranges::max(Sightings, {}, &Sighting::LastSeen).LastSeen;
}

} // namespace lanesmith
