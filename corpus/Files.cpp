#include "corpus/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

namespace lanesmith {

static llvm::Error addFile(const std::string &Path, const NamedFile &File) {
  namespace fs = llvm::sys::fs;
  llvm::StringRef Folder = llvm::sys::path::parent_path(Path);
  if (std::error_code Code = fs::create_directories(Folder))
    return llvm::createStringError(Folder + ": " + Code.message());
  if (llvm::Error Failure = writeFile(Path, File.Contents); Failure || !File.IsExecutable)
    return Failure;
  llvm::ErrorOr<fs::perms> Mode = fs::getPermissions(Path);
  std::error_code Code = Mode ? fs::setPermissions(Path, *Mode | fs::owner_exe) : Mode.getError();
  return Code ? llvm::createFileError(Path, Code) : llvm::Error::success();
}

llvm::Error addFiles(llvm::StringRef Folder, llvm::ArrayRef<NamedFile> Files) {
  auto PathOf = [&](const NamedFile &File) { return (Folder + "/" + File.Name).str(); };
  for (const NamedFile &File : Files) {
    // A name comes from a database or a compiler's adapter.
    if (File.Name.empty() || llvm::is_contained(llvm::split(File.Name, '/'), ".."))
      return llvm::createStringError(PathOf(File) + ": this is no file inside the folder");
    if (auto Existing = llvm::MemoryBuffer::getFile(PathOf(File));
        Existing && (*Existing)->getBuffer() != File.Contents)
      return llvm::createStringError(PathOf(File) +
                                     ": this file holds something else; choose another folder");
  }
  for (const NamedFile &File : Files)
    if (llvm::Error Failure = addFile(PathOf(File), File))
      return Failure;
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::string>> casesIn(llvm::StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Code;
  for (llvm::sys::fs::recursive_directory_iterator Entry(Folder, Code, /*follow_symlinks=*/false),
       End;
       !Code && Entry != End; Entry.increment(Code))
    if (llvm::StringRef(Entry->path()).ends_with(".mlir"))
      Paths.push_back(Entry->path());
  if (Code)
    return llvm::createStringError(Folder + ": " + Code.message());
  if (Paths.empty())
    return llvm::createStringError(Folder + ": there is no .mlir case in this folder");
  llvm::sort(Paths);
  return Paths;
}

} // namespace lanesmith
