#include "cli/Verdicts.h"

#include "cli/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <map>
#include <numeric>

namespace lanesmith {

void printVerdict(llvm::raw_ostream &Out, llvm::StringRef Name,
                  const std::vector<Problem> &Problems) {
  Out << forOneLine(Name) << ": " << verdictName(verdictOf(Problems)) << "\n";
  if (auto Stop = std::ranges::find_if(Problems, &Problem::StoppedRun); Stop != Problems.end())
    Out << "  the run stopped early, so nothing later was checked: " << forOneLine(Stop->Summary)
        << "\n";
  std::multimap<Verdict, const Problem *> ByGravity;
  for (const Problem &P : Problems)
    ByGravity.emplace(P.Kind, &P);
  for (auto [Kind, P] : ByGravity)
    Out << "  " << verdictName(Kind) << ": " << forOneLine(P->Summary) << "\n"
        << indentLines(forTerminal(P->Detail), 4);
}

void printNotes(llvm::raw_ostream &Out, llvm::ArrayRef<Note> Notes) {
  for (const Note &N : Notes)
    Out << "  note: " << forOneLine(N.text()) << "\n";
}

static void writeVerdict(llvm::json::OStream &Json, const std::vector<Problem> &Problems) {
  Json.attribute("verdict", verdictName(verdictOf(Problems)));
  Json.attribute("stopped_early", std::ranges::any_of(Problems, &Problem::StoppedRun));
  Json.attributeArray("problems", [&] {
    for (const Problem &P : Problems)
      Json.object([&] {
        Json.attribute("verdict", verdictName(P.Kind));
        Json.attribute("summary", forJson(P.Summary));
        Json.attribute("detail", forJson(P.Detail));
      });
  });
}

static void writeSeconds(llvm::json::OStream &Json, llvm::StringRef Name, double Seconds) {
  Json.attributeBegin(Name);
  Json.rawValue(llvm::formatv("{0:f6}", Seconds).str());
  Json.attributeEnd();
}

void printFileJson(llvm::raw_ostream &Out, const FileVerdict &Result) {
  llvm::json::OStream Line(Out);
  Line.object([&] {
    Line.attribute("file", forJson(Result.File));
    if (Result.Error) {
      Line.attribute("verdict", nullptr);
      Line.attribute("error", forJson(*Result.Error));
    } else {
      writeVerdict(Line, Result.Problems);
      Line.attribute("on", runOnName(Result.On));
      Line.attributeArray("notes", [&] {
        for (const Note &N : Result.Notes)
          Line.value(forJson(N.text()));
      });
      if (!Result.Printed.empty())
        Line.attribute("printed", forJson(Result.Printed));
      if (Result.Buffers)
        Line.attributeArray("buffers", [&] {
          for (const NamedFile &B : *Result.Buffers)
            Line.value(llvm::json::Object{{"name", forJson(B.Name)},
                                          {"hex", llvm::toHex(B.Contents, /*LowerCase=*/true)}});
        });
    }
    Line.attribute("warp_instructions", Result.Counts.WarpInstructions);
    Line.attribute("shared_wavefronts", Result.Counts.SharedWavefronts);
    Line.attribute("bank_conflicts", Result.Counts.BankConflicts);
    Line.attribute("barriers", Result.Counts.Barriers);
    Line.attribute("shared_bytes", Result.Counts.SharedBytes);
    if (Result.Counts.GpuNanoseconds)
      Line.attribute("gpu_nanoseconds", Result.Counts.GpuNanoseconds);
    writeSeconds(Line, "seconds", Result.Seconds);
    if (!Result.Stages.empty())
      Line.attributeObject("stages", [&] {
        for (auto [Name, Seconds] : Result.Stages)
          writeSeconds(Line, Name, Seconds);
      });
    for (const auto *Field : llvm::json::sortedElements(Result.More))
      Line.attribute(Field->first, Field->second);
  });
  Out << "\n";
}

uint64_t VerdictTally::total() const {
  return std::accumulate(Counts.begin(), Counts.end(), uint64_t{0});
}

std::string VerdictTally::describe() const {
  std::vector<std::string> Parts;
  for (auto [Index, Count] : llvm::enumerate(Counts)) {
    const auto V = static_cast<Verdict>(Index);
    if (Count != 0)
      Parts.insert(isClean(V) ? Parts.begin() : Parts.end(),
                   std::to_string(Count) + " " + verdictName(V).str());
  }
  return llvm::join(Parts, ", ");
}

bool VerdictTally::isMostlyRefused() const {
  const uint64_t Refused = Counts[static_cast<unsigned>(Verdict::Refused)];
  return Refused > total() - Refused - Counts[static_cast<unsigned>(Verdict::Unsupported)];
}

ExitStatus VerdictTally::status() const {
  for (auto [Index, Count] : llvm::enumerate(Counts))
    if (Count != 0 && isFailure(static_cast<Verdict>(Index)))
      return ExitStatus::Failures;
  return Counts[static_cast<unsigned>(Verdict::Unsupported)] != 0 || isMostlyRefused()
             ? ExitStatus::Unable
             : ExitStatus::Clean;
}

} // namespace lanesmith
