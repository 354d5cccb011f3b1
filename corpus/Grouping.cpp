#include "corpus/Grouping.h"

#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace lanesmith {

std::string titleOf(Verdict Kind, const FeatureSet &Reduced) {
  using enum Feature;
  // The reducer removes ops, so only the features that stand for ops are known to be needed.
  const FeatureSet Ops{Broadcast, Convert, Elementwise, Casts,   Buffers,    Slices,
                       Calls,     Loops,   Branches,    Markers, Temporaries};
  llvm::SmallVector<llvm::StringRef> Names;
  if (!(Reduced & FeatureSet::of(FeatureGroup::Combiner)).empty())
    Names.push_back(Reduced.has(AllReduce) ? featureName(AllReduce) : "reduce");
  llvm::append_range(Names, llvm::map_range((Reduced & Ops).members(), featureName));
  return verdictName(Kind).str() + " from " +
         (Names.empty() ? "load, store" : llvm::join(Names, ", "));
}

std::optional<int64_t> Grouping::match(Verdict Kind, const FeatureSet &Features) {
  for (const auto &[Finding, G] : Groups)
    if (G.Kind == Kind && Features.includes(G.Shared))
      return std::has_single_bit(++Matches[Kind] + 1) ? std::nullopt : std::optional(Finding);
  return std::nullopt;
}

void Grouping::addReduced(int64_t Finding, Verdict Kind, const FeatureSet &Features) {
  // Types, combiners, ranks and layouts are not simplified, so most of them are there by chance.
  FeatureSet Telling =
      Features & (FeatureSet::of(FeatureGroup::Construct) | FeatureSet::of(FeatureGroup::Trait));
  FeatureSet &Shared = Groups.try_emplace(Finding, Group{Kind, Telling}).first->second.Shared;
  Shared = Shared & Telling;
}

} // namespace lanesmith
