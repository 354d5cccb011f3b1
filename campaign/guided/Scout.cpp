#include "campaign/guided/Scout.h"

#include "campaign/guided/Coverage.h"
#include "ir/features/Detect.h"

#include "llvm/Support/xxhash.h"

#include <cmath>

namespace lanesmith::guided {

/// Together they cost about a sixth of what Triton takes for one.
static constexpr unsigned CandidatesPerRequest = 12;

Scout::Scout(const Brief &Told)
    : Feeder(Told, CandidatesPerRequest), Aims(Told.Aims), Suits(0.001, 0.05), Cost(0.002, 0.1) {
  Programs.FreshPercentage = 60;
  Programs.GrowthPercentage = 50;
}

bool Scout::learn(llvm::ArrayRef<uint32_t> Marks, const Feedback &Given) {
  const bool IsWanted = Given.suits(Aims);
  Suits.learn(Marks, IsWanted);
  Cost.learn(Marks, std::log1p(Given.Milliseconds));
  for (uint32_t Mark : Marks)
    ++Visits[Mark];
  return IsWanted;
}

bool Scout::study(llvm::StringRef Text, lane::ProgramOp Program, bool IsNew) {
  std::vector<uint32_t> Marks = marksOf(Program);
  if (IsNew) {
    Candidates.add({Text.str(), featuresOf(Program), std::move(Marks)});
    return false;
  }
  const std::optional<Feedback> Given = Feedback::in(Text);
  // A case that someone has put there is worth mutating, whatever it reaches.
  setSignals(Given ? Given->Rare : std::vector{static_cast<uint32_t>(llvm::xxh3_64bits(Text))});
  return Given ? learn(Marks, *Given) : Aims.empty();
}

double Scout::worthOf(llvm::ArrayRef<uint32_t> Marks) const {
  double Novelty = 0;
  for (uint32_t Mark : Marks)
    Novelty += promiseOf(Mark) / std::pow(Visits[Mark] + 1.0, 2);
  const double Chance = std::clamp(Suits.of(Marks).Mean, 0.02, 0.9);
  // A forecast is drawn towards the mean, so the cost counts for more than its estimate.
  const double Yield = std::log(Novelty) - (1.5 * Cost.of(Marks).Mean);
  return (4 * std::log(Chance)) + ((Aims.empty() ? 1 : 0.3) * Yield);
}

std::string Scout::takeBest(llvm::ArrayRef<FeatureSet> Avoided) {
  return Candidates.take(Avoided, [&](const auto &Marks) { return worthOf(Marks); }).Text;
}

} // namespace lanesmith::guided
