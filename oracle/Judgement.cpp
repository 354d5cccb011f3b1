#include "oracle/Judgement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace lanesmith {

double StageSeconds::total() const { return llvm::sum_of(Each); }

StageSeconds &StageSeconds::operator+=(const StageSeconds &Other) {
  for (auto [Sum, More] : llvm::zip_equal(Each, Other.Each))
    Sum += More;
  return *this;
}

std::string Judgement::evidence() const {
  std::vector<Problem> Sorted = Problems;
  llvm::stable_sort(Sorted, [](const Problem &A, const Problem &B) { return A.Kind < B.Kind; });
  std::string Text;
  for (const Problem &P : Sorted) {
    Text += verdictName(P.Kind).str() + ": " + P.Summary + "\n";
    for (llvm::StringRef Line : llvm::split(llvm::StringRef(P.Detail).rtrim(), '\n'))
      if (!Line.empty())
        Text += "  " + Line.str() + "\n";
  }
  return Text;
}

} // namespace lanesmith
