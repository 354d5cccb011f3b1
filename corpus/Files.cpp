#include "corpus/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"

namespace lanesmith {

llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents) {
  // A rename would replace a link, a pipe or a device instead of writing to it.
  if (llvm::sys::fs::file_status Status;
      Path != "-" && !status(Path, Status, /*follow=*/false) && !is_regular_file(Status)) {
    std::error_code Code;
    llvm::raw_fd_ostream OS(Path, Code);
    if (!Code) {
      (OS << Contents).flush();
      Code = OS.error();
      OS.clear_error();
    }
    return Code ? llvm::createFileError(Path, Code) : llvm::Error::success();
  }
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &OS) {
    OS << Contents;
    return llvm::Error::success();
  });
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
