#include "cli/Judged.h"

#include "cli/Text.h"

namespace lanesmith {

void printReasons(llvm::raw_ostream &Out, llvm::StringRef Heading, const Reasons &All,
                  llvm::StringRef GenCommand) {
  // Each of those with a command is something to look into.
  const size_t MostShown = GenCommand.empty() ? 5 : 20;
  const std::vector<Reasons::Reason> Sorted = All.commonestFirst();
  if (Sorted.empty())
    return;
  Out << Heading << "\n";
  for (const Reasons::Reason &R : llvm::ArrayRef(Sorted).take_front(MostShown)) {
    Out << llvm::formatv("  {0,6}  {1} (first in program {2})\n", R.Programs, forOneLine(R.Message),
                         R.FirstIndex);
    if (!GenCommand.empty())
      Out << llvm::formatv("          {0} --index {1}\n", forOneLine(GenCommand), R.FirstIndex);
  }
  if (Sorted.size() > MostShown)
    Out << "  and " << counted(Sorted.size() - MostShown, "rarer reason", "rarer reasons")
        << ", which --json lists\n";
}

llvm::json::Object reasonsJson(const Reasons &All) {
  llvm::json::Object Programs;
  for (const Reasons::Reason &R : All.commonestFirst())
    Programs[R.Message] = R.Programs;
  return Programs;
}

void printBaselineTable(llvm::raw_ostream &Out, const Tally &Counts) {
  constexpr unsigned Width = 15;
  std::vector<std::string> Rows, Columns;
  for (unsigned Kind : llvm::reverse(llvm::seq(NumVerdicts))) {
    const std::string Name = verdictName(static_cast<Verdict>(Kind)).str();
    if (Counts.AgainstBaseline.contains(Name))
      Rows.push_back(Name);
    if (Counts.Verdicts[Kind])
      Columns.push_back(Name);
  }
  if (Rows.empty())
    return;
  Out << "\nPrograms by the baseline's verdict (rows) and this build's (columns):\n"
      << llvm::indent(2 + Width);
  for (const std::string &Column : Columns)
    Out << llvm::right_justify(Column, Width);
  for (const std::string &Row : Rows) {
    const std::map<std::string, uint64_t> &Cells = Counts.AgainstBaseline.at(Row);
    Out << "\n  " << llvm::left_justify(Row, Width);
    for (const std::string &Column : Columns)
      Out << llvm::right_justify(Cells.contains(Column) ? std::to_string(Cells.at(Column)) : ".",
                                 Width);
  }
  Out << "\n";
}

} // namespace lanesmith
