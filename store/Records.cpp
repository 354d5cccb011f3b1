#include "store/Records.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace lanesmith {

int64_t contentId(llvm::ArrayRef<StringRef> Parts) {
  std::string Whole;
  for (StringRef Part : Parts)
    Whole += std::to_string(Part.size()) + ":" + Part.str();
  return static_cast<int64_t>(llvm::xxh3_64bits(Whole) >> 2) + 1;
}

int64_t failureId(int64_t BuildId, StringRef Program, Verdict Kind) {
  return contentId({std::to_string(BuildId), Program, verdictName(Kind)});
}

bool Build::isNewerThan(const Build &Other) const {
  return Version && Other.Version && Version != Other.Version ? Version > Other.Version
                                                              : FirstTurn > Other.FirstTurn;
}

int64_t CampaignRecord::buildId() const {
  // The path of an interpreter says where a build is, and differs from machine to machine.
  StringRef Options = TargetOptions;
  return contentId({Target, CompilerVersion, CompilerBuild,
                    CompilerBuild.empty() ? Options : Options.split(" --python ").first});
}

std::string CampaignRecord::compiler() const {
  return Target + (CompilerVersion.empty() ? "" : " " + CompilerVersion) +
         (CompilerBuild.empty() ? "" : " (" + CompilerBuild + ")");
}

const Sighting *Finding::sightingIn(int64_t CampaignId) const {
  auto Found = std::ranges::find(Sightings, CampaignId, &Sighting::Campaign);
  return Found == Sightings.end() ? nullptr : &*Found;
}

std::string Finding::latest(EventKind Kind) const {
  for (const Event &E : llvm::reverse(Events))
    if (E.Kind == Kind)
      return E.Text;
  return "";
}

bool Finding::wasFixedBy(int64_t CampaignId) const {
  return State == Status::Fixed && llvm::any_of(Events, [&](const Event &E) {
           return E.Kind == EventKind::Fixed && E.Campaign == CampaignId;
         });
}

const Variant *Finding::variantWithKey(StringRef Wanted) const {
  auto Found = std::ranges::find(Variants, Wanted, &Variant::Key);
  return Found == Variants.end() ? nullptr : &*Found;
}

std::string Finding::firstSeen() const {
  return Sightings.empty() ? "" : std::ranges::min(Sightings, {}, &Sighting::FirstSeen).FirstSeen;
}

std::string Finding::lastSeen() const {
  return Sightings.empty() ? "" : std::ranges::max(Sightings, {}, &Sighting::LastSeen).LastSeen;
}

} // namespace lanesmith
