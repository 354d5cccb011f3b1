#pragma once

#include "ir/dialect/Feature.h"

namespace lanesmith::guided {

/// Making a program costs a fraction of judging it. So a guide makes several for each that it hands
/// over, and picks the best by what it knows of them.
template <typename Knowledge>
class Shortlist {
public:
  static constexpr size_t MostKept = 64;

  struct Candidate {
    std::string Text;
    FeatureSet Features;
    Knowledge Known;
  };

  void add(Candidate Next) { Waiting.push_back(std::move(Next)); }

  /// Those with a set of `Avoided` come last. There must be one.
  Candidate take(llvm::ArrayRef<FeatureSet> Avoided,
                 llvm::function_ref<double(const Knowledge &)> WorthOf) {
    std::vector<std::tuple<bool, double, size_t>> Ranks;
    for (const Candidate &Each : Waiting)
      Ranks.emplace_back(
          llvm::any_of(Avoided, [&](const FeatureSet &Set) { return Each.Features.includes(Set); }),
          -WorthOf(Each.Known), Ranks.size());
    llvm::sort(Ranks);
    auto At = [&](const auto &Rank) { return std::move(Waiting[std::get<size_t>(Rank)]); };
    Candidate Best = At(Ranks.front());
    Waiting = llvm::map_to_vector<0>(llvm::ArrayRef(Ranks).drop_front().take_front(MostKept), At);
    return Best;
  }

private:
  llvm::SmallVector<Candidate, 0> Waiting;
};

} // namespace lanesmith::guided
