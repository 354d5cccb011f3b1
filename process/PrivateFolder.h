#pragma once

#include "llvm/Support/Error.h"

#include <memory>
#include <sys/types.h>

namespace lanesmith {

/// A temporary folder that only this user can enter. It goes with this object, in the process that
/// made it: workers are killed and cannot tidy up, so they work inside their parent's.
class PrivateFolder {
public:
  static llvm::Expected<std::shared_ptr<PrivateFolder>> make();
  PrivateFolder(const PrivateFolder &) = delete;
  ~PrivateFolder();

  const std::string &path() const { return Path; }

  /// An empty folder inside it for the calling process. Those of dead processes are removed, so
  /// that a long campaign does not fill the disk.
  llvm::Expected<std::string> freshSubfolder() const;

private:
  explicit PrivateFolder(std::string Path);

  std::string Path;
  pid_t Owner;
};

} // namespace lanesmith
