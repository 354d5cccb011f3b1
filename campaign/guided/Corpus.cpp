#include "campaign/guided/Corpus.h"

#include "campaign/guided/Breeder.h"
#include "campaign/guided/Feedback.h"
#include "generator/mutate/Admission.h"
#include "process/PrivateFolder.h"
#include "process/Tool.h"
#include "support/Folder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace lanesmith::guided {

llvm::Expected<SeedPrograms> SeedPrograms::list(StringRef Folder, GeneratorOptions Wanted,
                                                std::optional<llvm::sys::TimePoint<>> Until) {
  SeedPrograms Seeds;
  Seeds.Wanted = std::move(Wanted);
  if (llvm::Error Failure = filesBelow(Folder, "").moveInto(Seeds.Paths))
    return Failure;
  llvm::erase_if(Seeds.Paths, [&](const std::string &Path) {
    fs::file_status Status;
    return Until && !fs::status(Path, Status) && Status.getLastModificationTime() > *Until;
  });
  for (StringRef Path : Seeds.Paths)
    if (Path.ends_with_insensitive(".mlir"))
      if (llvm::Error Invalid = lane::readCase(Path, *Seeds.Context).takeError())
        return Invalid;
  return Seeds;
}

void SeedPrograms::keepTo(llvm::ArrayRef<std::string> Aims) {
  llvm::erase_if(Paths, [&](StringRef Path) {
    std::string Text;
    llvm::consumeError(lane::readCaseText(Path).moveInto(Text));
    const std::optional<Feedback> Given = Feedback::in(Text);
    return Given && !Given->suits(Aims);
  });
}

std::optional<std::string> SeedPrograms::programIn(StringRef Path) {
  auto Program = llvm::expectedToOptional(lane::readCase(Path, *Context));
  if (!Program || !fitToOptions(**Program, Wanted))
    return std::nullopt;
  return lane::printCase(**Program);
}

bool SeedPrograms::hasAny() {
  return llvm::any_of(Paths, [&](StringRef Path) { return programIn(Path).has_value(); });
}

std::optional<std::string> SeedPrograms::read() {
  // A context never frees its types and attributes.
  constexpr size_t FilesPerContext = 1000;
  if (++NextPath % FilesPerContext == 0)
    Context = lane::makeContext();
  std::optional<std::string> Text = programIn(Paths[NextPath - 1]);
  Given += Text.has_value();
  return Text;
}

/// Fills the folder `kept` of `Scratch`. libFuzzer passes its paths through a shell, unquoted, so
/// it sees only links with plain names.
static llvm::Error merge(const std::string &Folder, const std::string &Executable,
                         const std::string &Scratch) {
  constexpr Limits Bounds{std::chrono::hours(1), uint64_t{8} << 30};
  llvm::SmallString<128> Absolute;
  for (std::error_code Code :
       {fs::real_path(Folder, Absolute), fs::create_link(Absolute, Scratch + "/corpus"),
        fs::create_link(Executable, Scratch + "/guide"), fs::create_directory(Scratch + "/kept")})
    if (Code)
      return llvm::createFileError(Scratch, Code);
  llvm::Expected<ToolResult> Ran =
      runTool({"env", "-C", Scratch, "./guide", "--lower-only", "-merge=1", "-timeout=180",
               "-merge_control_file=control", "kept", "corpus"},
              "", Bounds);
  if (!Ran)
    return Ran.takeError();
  // libFuzzer reports no write that fails, so a full disk would read as a corpus of no use.
  llvm::ErrorOr<fs::space_info> Space = fs::disk_space(Scratch);
  if (Space && Space->available < Breeder::MaxBytes)
    return llvm::createStringError(Scratch + ": the disk is full");
  if (!Ran->succeeded())
    return llvm::createStringError(Executable + " ended with " + Ran->Cause + "\n" + Ran->Log);
  return llvm::Error::success();
}

/// libFuzzer enters no linked folder, so it has said nothing of the files there.
static bool isBehindLink(StringRef Path, StringRef Folder) {
  while ((Path = llvm::sys::path::parent_path(Path)).size() > Folder.size())
    if (fs::is_symlink_file(Path))
      return true;
  return false;
}

llvm::Expected<Minimised> minimise(const std::string &Folder, const std::string &Executable) {
  constexpr size_t HashDigits = 40;
  // Before the merge, since a campaign may be adding more.
  llvm::Expected<std::vector<std::string>> Paths = filesBelow(Folder, "");
  if (!Paths)
    return Paths.takeError();
  llvm::Expected<std::shared_ptr<PrivateFolder>> Scratch = PrivateFolder::make();
  if (!Scratch)
    return Scratch.takeError();
  if (llvm::Error Failure = merge(Folder, Executable, (*Scratch)->path()))
    return Failure;
  llvm::Expected<std::vector<std::string>> Kept = filesBelow((*Scratch)->path() + "/kept", "");
  if (!Kept)
    return Kept.takeError();

  Minimised Count;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  for (StringRef Path : *Paths) {
    if (llvm::errorToBool(lane::readCase(Path, *Context).takeError()))
      continue;
    // The merge skips what the compiler dies of, so a broken build would empty the corpus.
    if (Kept->empty())
      return llvm::createStringError(Executable + " can use no program of " + Folder);
    ++Count.Before;
    StringRef Name = llvm::sys::path::filename(Path);
    if (Name.size() != HashDigits || !llvm::all_of(Name, llvm::isHexDigit) ||
        isBehindLink(Path, Folder) || fs::exists((*Scratch)->path() + "/kept/" + Name))
      ++Count.After;
    else if (std::error_code Code = fs::remove(Path))
      return llvm::createFileError(Path, Code);
  }
  return Count;
}

} // namespace lanesmith::guided
