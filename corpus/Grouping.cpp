#include "corpus/Grouping.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <bit>

namespace lanesmith {

std::string titleOf(Verdict Kind, const FeatureSet &Reduced) {
  using enum Feature;
  // Control flow that could not be inlined is the cause, whichever ops happen to fill it.
  if (FeatureSet Control = Reduced & FeatureSet{Calls, Loops, Branches}; !Control.empty())
    return verdictName(Kind).str() + " across " +
           llvm::join(llvm::map_to_vector(Control.members(), featureName), ", ");

  // The reducer removes ops, so only the features that stand for ops are known to be needed.
  const FeatureSet Ops{Broadcast, Convert, Elementwise, Casts,
                       Buffers,   Slices,  Markers,     Temporaries};
  llvm::SmallVector<llvm::StringRef> Names;
  if (!(Reduced & FeatureSet::of(FeatureGroup::Combiner)).empty())
    Names.push_back(Reduced.has(AllReduce) ? featureName(AllReduce) : "reduce");
  llvm::append_range(Names, llvm::map_range((Reduced & Ops).members(), featureName));
  return verdictName(Kind).str() + " from " +
         (Names.empty() ? "load, store" : llvm::join(Names, ", "));
}

std::optional<Grouping::Match> Grouping::match(Verdict Kind, const FeatureSet &Features) {
  for (const auto &[Finding, G] : Groups)
    if (G.Kind == Kind && Features.includes(G.Shared))
      return Match{Finding, std::has_single_bit(++Matches[Kind] + 1)};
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
