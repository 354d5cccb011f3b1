#include "targets/Adapters.h"

#include "support/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace lanesmith {

static constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Files[] = {
#include "targets/Adapters.inc"
};

llvm::Error unpackAdapters(llvm::StringRef Folder) {
  for (const auto &[Name, Text] : Files) {
    std::string Path = (Folder + "/" + Name).str();
    std::error_code Code = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path));
    if (Code)
      return llvm::createFileError(Path, Code);
    if (llvm::Error Failure = writeScratchFile(Path, Text))
      return Failure;
  }
  return llvm::Error::success();
}

} // namespace lanesmith
