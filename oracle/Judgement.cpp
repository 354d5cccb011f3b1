#include "oracle/Judgement.h"

#include "ir/layout/Total.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

double StageSeconds::total() const { return totalOf(Each); }

StageSeconds &StageSeconds::operator+=(const StageSeconds &Other) {
  for (auto [Sum, More] : llvm::zip_equal(Each, Other.Each))
    Sum += More;
  return *this;
}

std::string Judgement::evidence() const {
  std::vector<Problem> Sorted = Problems;
  llvm::stable_sort(Sorted, [](const Problem &A, const Problem &B) { return A.Kind < B.Kind; });
  // One missing barrier gives a race for every pair of accesses.
  constexpr unsigned MostOfAKind = 2;
  std::array<unsigned, NumVerdicts> Shown = {};
  std::string Text;
  // Otherwise the problems before it would read as all that there are.
  if (auto Stop = std::ranges::find_if(Problems, &Problem::StoppedRun);
      Stop != Problems.end() && Problems.size() > 1)
    Text = "the run stopped early, so nothing later was checked: " + Stop->Summary + "\n";
  for (const Problem &P : Sorted) {
    if (Shown[static_cast<unsigned>(P.Kind)]++ >= MostOfAKind)
      continue;
    Text += verdictName(P.Kind).str() + ": " + P.Summary + "\n";
    for (llvm::StringRef Line : llvm::split(llvm::StringRef(P.Detail).rtrim(), '\n'))
      if (!Line.empty())
        Text += "  " + Line.str() + "\n";
  }
  for (auto [Kind, Count] : llvm::enumerate(Shown))
    if (Count > MostOfAKind)
      Text += llvm::formatv("{0}: {1} more, which 'lanesmith check' shows\n",
                            verdictName(static_cast<Verdict>(Kind)), Count - MostOfAKind);
  return Text;
}

} // namespace lanesmith
