#include "support/Folder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace fs = llvm::sys::fs;

namespace lanesmith {

llvm::Expected<std::vector<std::string>> filesBelow(llvm::StringRef Folder,
                                                    llvm::StringRef Extension) {
  std::vector<std::string> Files;
  std::set<fs::UniqueID> Entered;
  // Linked folders come last, so that a file is known by its own path where it has one.
  for (std::set<std::pair<bool, std::string>> Pending{{false, Folder.str()}}; !Pending.empty();) {
    auto [IsLinked, Next] = std::move(Pending.extract(Pending.begin()).value());
    fs::UniqueID Id{};
    std::error_code Code = fs::getUniqueID(Next, Id);
    if (!Code && !Entered.insert(Id).second)
      continue;
    for (fs::directory_iterator Entry(Next, Code), End; !Code && Entry != End;
         Entry.increment(Code)) {
      const std::string &Path = Entry->path();
      const bool IsWanted = llvm::StringRef(Path).ends_with_insensitive(Extension);
      fs::file_status Status;
      if (std::error_code Broken = fs::status(Path, Status)) {
        // A link with another extension stands for some other file. What is no link has just gone.
        if ((IsWanted || !llvm::sys::path::has_extension(Path)) &&
            (fs::is_symlink_file(Path) || Broken != std::errc::no_such_file_or_directory))
          return llvm::createStringError(Path + ": cannot follow this link: " + Broken.message());
      } else if (is_directory(Status)) {
        Pending.emplace(IsLinked || fs::is_symlink_file(Path), Path);
      } else if (IsWanted && !is_regular_file(Status)) {
        return llvm::createStringError(Path + ": not a regular file");
      } else if (IsWanted) {
        Files.push_back(Path);
      }
    }
    if (Code)
      return llvm::createStringError(Next + ": " + Code.message());
  }
  llvm::sort(Files);
  return Files;
}

} // namespace lanesmith
