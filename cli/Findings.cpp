#include "cli/Findings.h"

#include "cli/Text.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

void printFindings(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings) {
  constexpr const char *Row = "{0,4} {1,7} {2,4} {3,5}  {4}\n";
  Out << llvm::formatv(Row, "id", "hits", "ops", "calls", "title");
  for (const Finding &F : Findings)
    Out << llvm::formatv(Row, F.Id, F.Hits, F.Case.Ops, F.Case.Calls, forOneLine(F.Title));
}

llvm::json::Object findingJson(const Finding &F) {
  return llvm::json::Object{{"id", F.Id},
                            {"verdict", verdictName(F.Case.Kind)},
                            {"title", forJson(F.Title)},
                            {"hits", F.Hits},
                            {"ops", F.Case.Ops},
                            {"calls", F.Case.Calls}};
}

llvm::json::Array findingsJson(llvm::ArrayRef<Finding> Findings) {
  llvm::json::Array All;
  for (const Finding &F : Findings)
    All.push_back(findingJson(F));
  return All;
}

} // namespace lanesmith
