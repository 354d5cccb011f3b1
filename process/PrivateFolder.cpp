#include "process/PrivateFolder.h"

#include "process/Descriptor.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace lanesmith {

PrivateFolder::PrivateFolder(std::string Path) : Path(std::move(Path)), Owner(getpid()) {}

llvm::Expected<std::shared_ptr<PrivateFolder>> PrivateFolder::make() {
  llvm::SmallString<128> Parent;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, Parent);
  std::string Path = (Parent + "/lanesmith-XXXXXX").str();
  if (!mkdtemp(Path.data()))
    return systemError("create a folder in " + Parent);
  return std::shared_ptr<PrivateFolder>(new PrivateFolder(std::move(Path)));
}

PrivateFolder::~PrivateFolder() {
  if (Owner == getpid())
    std::ignore = fs::remove_directories(Path);
}

llvm::Expected<std::string> PrivateFolder::freshSubfolder() const {
  std::error_code Code;
  for (fs::directory_iterator Entry(Path, Code), End; Entry != End && !Code; Entry.increment(Code))
    if (pid_t User = 0; !llvm::sys::path::filename(Entry->path()).getAsInteger(10, User) &&
                        (User == getpid() || kill(User, 0) != 0))
      std::ignore = fs::remove_directories(Entry->path());
  std::string Own = Path + "/" + std::to_string(getpid());
  if (mkdir(Own.c_str(), S_IRWXU) != 0 && errno != EEXIST)
    return systemError("create " + Own);
  return Own;
}

} // namespace lanesmith
