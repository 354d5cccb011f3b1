#include "campaign/guided/Shortlist.h"

#include <cmath>

namespace lanesmith::guided {

void Shortlist::count(const Trace &Lowered) {
  for (uint32_t Counter : Lowered.Reached) {
    Visits.resize(std::max<size_t>(Visits.size(), Counter + 1));
    ++Visits[Counter];
  }
}

double Shortlist::worthOf(const Trace &Lowered) const {
  // What any program costs to judge, in lowered ops.
  constexpr double Overhead = 500;
  if (Lowered.Failed)
    return INFINITY;
  double Rarity = 0;
  for (uint32_t Counter : Lowered.Reached) {
    double Next = Counter < Visits.size() ? Visits[Counter] + 1 : 1;
    Rarity += 1 / (Next * Next);
  }
  return Rarity / (Overhead + Lowered.Ops);
}

std::string Shortlist::take(llvm::ArrayRef<FeatureSet> Avoided) {
  std::vector<std::tuple<bool, double, size_t>> Ranks;
  for (auto [I, Each] : llvm::enumerate(Waiting))
    Ranks.emplace_back(
        llvm::any_of(Avoided, [&](const FeatureSet &Set) { return Each.Features.includes(Set); }),
        -worthOf(Each.Lowered), I);
  llvm::sort(Ranks);
  auto At = [&](const auto &Rank) { return std::move(Waiting[std::get<size_t>(Rank)]); };
  Candidate Best = At(Ranks.front());
  std::vector<Candidate> Rest;
  llvm::transform(llvm::ArrayRef(Ranks).drop_front().take_front(MostKept), std::back_inserter(Rest),
                  At);
  Waiting = std::move(Rest);
  count(Best.Lowered);
  return std::move(Best.Text);
}

} // namespace lanesmith::guided
