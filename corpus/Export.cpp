#include "corpus/Export.h"

#include "corpus/Expectation.h"
#include "corpus/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace lanesmith {

std::string reproductionCommand(const Finding &F) {
  return llvm::formatv("lanesmith check case.mlir {0} {1}", F.Campaign.TargetOptions,
                       F.Campaign.Placement);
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

static std::string versionsOf(const CampaignRecord &C) {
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
  return Text + "- " + (C.Gpu.empty() ? "Run on lanesmith's PTX simulator, with no GPU" : C.Gpu) +
         "\n";
}

std::string reportOf(const Finding &F, llvm::ArrayRef<NamedFile> Files) {
  std::string Text = llvm::formatv("# {0}\n\n{1}\n{2}", forMarkdown(F.Title),
                                   fenced("mlir", F.Case.Reduced), fenced("text", F.Case.Evidence));
  if (!F.Case.Blame.empty())
    Text += "\n" + forMarkdown(F.Case.Blame) + "\n";
  if (!F.Case.PassesOn.empty())
    Text += "\nThis is a regression: the case passes on " + forMarkdown(F.Case.PassesOn) + ".\n";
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
  return Text + versionsOf(F.Campaign);
}

llvm::Error exportFinding(const Finding &F, std::vector<NamedFile> Files, StringRef Folder) {
  llvm::append_values(Files, NamedFile{"report.md", reportOf(F, Files)},
                      NamedFile{"case.mlir", F.Case.Reduced},
                      NamedFile{"original.mlir", F.Case.Original});
  return addFiles(Folder, Files);
}

/// The first words of the title, and enough of a hash that no other finding has the name.
static std::string caseNameOf(const Finding &F) {
  constexpr size_t Longest = 60;
  std::string Name;
  for (char C : StringRef(F.Title).take_front(Longest))
    if (llvm::isAlnum(C) || (!Name.empty() && Name.back() != '-'))
      Name += llvm::isAlnum(C) ? llvm::toLower(C) : '-';
  return llvm::formatv("{0}-{1:x-6}.mlir", StringRef(Name).rtrim('-'),
                       llvm::xxh3_64bits(F.Target + F.Key) >> 40);
}

llvm::Expected<std::string> promoteFinding(const Finding &F, StringRef Folder) {
  NamedFile Case{caseNameOf(F)};
  for (std::string Line : {F.Title, F.latest("link")}) {
    std::ranges::replace_if(Line, std::not_fn(llvm::isPrint), '?');
    Case.Contents += Line.empty() ? "" : "// " + Line + "\n";
  }
  if (F.State != Status::Fixed)
    Case.Contents += expectationLine(F.Target, F.Campaign.CompilerVersion, F.Case.Kind);
  Case.Contents += F.Case.Reduced;
  if (llvm::Error Failure = addFiles(Folder, Case))
    return Failure;
  return (Folder + "/" + Case.Name).str();
}

} // namespace lanesmith
