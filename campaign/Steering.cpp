#include "campaign/Steering.h"

#include "campaign/Ledger.h"
#include "triage/Grouping.h"

namespace lanesmith {

/// The tally has only pairs, so for more than two features this is an upper bound.
static uint64_t programsWith(const FeatureSet &Features, const Tally &Counts) {
  uint64_t With = Counts.Programs;
  for (Feature A : Features.members())
    for (Feature B : Features.members())
      With = std::min(With, Counts.count(A, B));
  return With;
}

Steering chooseSteering(const Ledger &Book, llvm::ArrayRef<PassInfo> Passes) {
  // Avoiding features gives up the programs that have them, so the bug must spoil many of those
  // anyway. A detour only costs their trip through one pass.
  constexpr uint64_t LeastHits = 4, ProgramsPerHitToAvoid = 3, ProgramsPerHitToDetour = 16;
  Steering Chosen;
  for (const Finding &F : Book.findings()) {
    const PassInfo *Guilty = std::ranges::find(Passes, F.Case.Pass, &PassInfo::Name);
    const bool CanSkip = Guilty != Passes.end() && Guilty->IsOptional;
    for (const Variant &V : F.Variants) {
      const FeatureSet Traits = traitsOf(V);
      const auto Counted = Book.Counts.HitsWithTraits.find(V.Key);
      const uint64_t Hits = Counted == Book.Counts.HitsWithTraits.end() ? 0 : Counted->second;
      const uint64_t With = programsWith(Traits, Book.Counts);
      if (Hits < LeastHits)
        continue;
      if (const Detour Around{Traits, F.Case.Pass}; CanSkip) {
        // The programs that took it cannot meet the bug, so it stays once it is chosen.
        if ((With <= ProgramsPerHitToDetour * Hits ||
             llvm::is_contained(Book.Counts.Steered.Detours, Around)) &&
            !llvm::is_contained(Chosen.Detours, Around))
          Chosen.Detours.push_back(Around);
      } else if (!Traits.empty() && With <= ProgramsPerHitToAvoid * Hits &&
                 !llvm::is_contained(Chosen.Avoided, Traits)) {
        Chosen.Avoided.push_back(Traits);
      }
    }
  }
  // A program that lacks a set lacks every larger one.
  const std::vector<FeatureSet> All = Chosen.Avoided;
  std::erase_if(Chosen.Avoided, [&](const FeatureSet &Set) {
    return llvm::any_of(All,
                        [&](const FeatureSet &Part) { return Part != Set && Set.includes(Part); });
  });
  return Chosen;
}

} // namespace lanesmith
