#include "corpus/Export.h"

#include "corpus/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using llvm::StringRef;

namespace lanesmith {

std::string reproductionCommand(const Finding &F) {
  return llvm::formatv("lanesmith check case.mlir {0} {1}", F.Campaign.Target,
                       F.Campaign.Placement);
}

/// A fence that nothing in the text can close.
static std::string fenced(StringRef Language, StringRef Text) {
  std::string Fence = "```";
  while (Text.contains(Fence))
    Fence += '`';
  return llvm::formatv("{0}{1}\n{2}\n{0}\n", Fence, Language, Text.rtrim());
}

std::string reportOf(const Finding &F) {
  const CampaignRecord &C = F.Campaign;
  std::string Text = llvm::formatv("# {0}\n\n{1}\n{2}", F.Title, fenced("mlir", F.Case.Reduced),
                                   fenced("text", F.Case.Evidence));
  if (F.Case.Kind == Verdict::Race)
    Text +=
        "\nHardware may still give the right value: a race needs an unlucky schedule to show.\n";
  Text += "\nTo reproduce:\n\n" + fenced("sh", reproductionCommand(F));
  Text += llvm::formatv(
      "\n- Reduced from `lanesmith gen --seed {0} --index {1} {2}`\n- lanesmith {3}\n", C.Seed,
      F.Case.Index, C.Generator, C.Version);
  if (!C.PtxasVersion.empty())
    Text += "- ptxas " + C.PtxasVersion + "\n";
  if (!C.Gpu.empty())
    Text += "- " + C.Gpu + "\n";
  return Text;
}

llvm::Error exportFinding(const Finding &F, StringRef Folder) {
  if (std::error_code Code = llvm::sys::fs::create_directories(Folder))
    return llvm::createStringError(Folder + ": " + Code.message());
  std::vector<std::pair<std::string, std::string>> Files = {{"case.mlir", F.Case.Reduced},
                                                            {"original.mlir", F.Case.Original},
                                                            {"report.md", reportOf(F)}};
  if (!F.Case.Ptx.empty())
    Files.emplace_back("kernel.ptx", F.Case.Ptx);
  for (auto &[Path, Contents] : Files) {
    Path = (Folder + "/" + Path).str();
    if (auto Existing = llvm::MemoryBuffer::getFile(Path);
        Existing && (*Existing)->getBuffer() != Contents)
      return llvm::createStringError(Path +
                                     ": this file holds something else; choose another folder");
  }
  for (const auto &[Path, Contents] : Files)
    if (llvm::Error Failure = writeFile(Path, Contents))
      return Failure;
  return llvm::Error::success();
}

} // namespace lanesmith
