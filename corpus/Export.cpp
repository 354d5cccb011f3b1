#include "corpus/Export.h"

#include "corpus/Expectation.h"
#include "corpus/Files.h"
#include "support/Escape.h"
#include "support/Folder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace lanesmith {

std::string reproductionCommand(const Finding &F) {
  const bool LeftGpuOut = F.Campaign.Placement == "--on both" && !F.Case.RanOnGpu;
  return llvm::formatv("lanesmith check case.mlir {0} {1}", F.Campaign.TargetOptions,
                       LeftGpuOut ? "--on sim" : F.Campaign.Placement);
}

/// A fence that nothing in the text can close.
static std::string fenced(StringRef Language, StringRef Text) {
  std::string Fence = "```";
  while (Text.contains(Fence))
    Fence += '`';
  return llvm::formatv("{0}{1}\n{2}\n{0}\n", Fence, Language, Text.rtrim());
}

/// A title may quote a compiler.
static std::string forMarkdown(StringRef Text) {
  std::string Escaped;
  for (char C : Text) {
    if (StringRef("\\`*_[]<>&#").contains(C))
      Escaped += '\\';
    Escaped += C == '\n' || C == '\r' ? ' ' : C;
  }
  return Escaped;
}

static std::string versionsOf(const Finding &F) {
  const CampaignRecord &C = F.Campaign;
  std::string Text;
  if (!C.CompilerVersion.empty() || !C.CompilerBuild.empty())
    Text +=
        "- " +
        forMarkdown(
            llvm::formatv("{0} {1} ({2})", C.Target, C.CompilerVersion, C.CompilerBuild).str()) +
        "\n";
  Text += "- lanesmith " + C.Version + "\n";
  if (!C.PtxasVersion.empty())
    Text += "- ptxas " + C.PtxasVersion + "\n";
  const bool UsedGpu = F.Case.RanOnGpu && !C.Gpu.empty();
  return Text + "- " + (UsedGpu ? C.Gpu : "Run on lanesmith's PTX simulator, with no GPU") + "\n";
}

std::string reportOf(const Finding &F, llvm::ArrayRef<NamedFile> Files) {
  std::string Text = llvm::formatv("# {0}\n\n{1}\n{2}", forMarkdown(F.Title),
                                   fenced("mlir", F.Case.Reduced), fenced("text", F.Case.Evidence));
  if (!F.Case.Blame.empty())
    Text += "\n" + forMarkdown(F.Case.Blame) + "\n";
  if (const Verdict Before = F.Case.BaselineKind; F.Case.isRegression())
    Text += llvm::formatv("\nThis is a regression: the case {0} on {1}.\n",
                          Before == Verdict::Pass ? "passes" : "gives " + verdictName(Before).str(),
                          forMarkdown(F.Case.Baseline));
  if (F.Case.Kind == Verdict::Race)
    Text +=
        "\nHardware may still give the right value: a race needs an unlucky schedule to show.\n";
  Text += "\nTo reproduce:\n\n" + fenced("sh", reproductionCommand(F));

  static constexpr std::pair<StringRef, StringRef> Alone[] = {
      {"repro.py", "needs only the compiler"},
      {"repro.cu", "runs the compiler's PTX, and needs only the CUDA Toolkit"},
      {"launch.json", "runs that PTX under `lanesmith run`"}};
  Text += "\n";
  for (auto [Name, Use] : Alone)
    if (llvm::any_of(Files, [&](const NamedFile &File) { return File.Name == Name; }))
      Text += llvm::formatv("- `{0}` {1}\n", Name, Use);
  if (!F.Case.Origin.empty())
    Text += "- Reduced from `" + F.Case.Origin + "`\n";
  // It holds a compiler's words, and people read it on a terminal.
  return forTerminal(Text + versionsOf(F));
}

llvm::Error exportFinding(const Finding &F, std::vector<NamedFile> Files, StringRef Folder) {
  Files.insert(Files.begin(), {{"report.md", reportOf(F, Files)},
                               {"case.mlir", F.Case.Reduced},
                               {"original.mlir", F.Case.Original}});
  makeNamesDistinct(Files);
  return addFiles(Folder, Files);
}

/// The first words of a title, in any script.
static std::string slugOf(StringRef Title) {
  constexpr size_t Longest = 60;
  const std::string Valid = forJson(Title);
  std::string Slug;
  for (StringRef Rest = Valid; !Rest.empty() && Valid.size() - Rest.size() < Longest;) {
    const StringRef Character = Rest.take_front(llvm::getNumBytesForUTF8(Rest.front()));
    Rest = Rest.drop_front(Character.size());
    if (Character.size() > 1 ? forOneLine(Character) == Character : llvm::isAlnum(Character[0]))
      Slug += Character.lower();
    else if (!Slug.empty() && Slug.back() != '-')
      Slug += '-';
  }
  return StringRef(Slug).rtrim('-').str();
}

llvm::Expected<Promoted> promoteFinding(const Finding &F, StringRef Folder) {
  if (llvm::Error Unfit = checkOutputFolder(Folder))
    return Unfit;
  // Enough of a hash that no other finding has it. The title may change with a smaller case.
  const std::string Ending =
      llvm::formatv("-{0:x-6}.mlir", llvm::xxh3_64bits(F.Target + F.Key) >> 40);
  if (llvm::sys::fs::exists(Folder)) {
    llvm::Expected<std::vector<std::string>> Cases = filesBelow(Folder, Ending);
    if (!Cases)
      return Cases.takeError();
    for (const std::string &Path : *Cases)
      if (uint64_t Size = 0; !llvm::sys::fs::file_size(Path, Size) && Size)
        return Promoted{Path, /*WasThere=*/true};
  }

  NamedFile Case{slugOf(F.Title) + Ending};
  for (const std::string &Line : {F.Title, F.latest(EventKind::Link)})
    Case.Contents += Line.empty() ? "" : "// " + forOneLine(Line) + "\n";
  if (F.State != Status::Fixed)
    Case.Contents += expectationLine(F.Target, F.Campaign.CompilerVersion, F.Case.Kind);
  Case.Contents += F.Case.Reduced;
  if (llvm::Error Failure = addFiles(Folder, Case))
    return Failure;
  return Promoted{(Folder + "/" + Case.Name).str()};
}

} // namespace lanesmith
