#include "cli/Version.h"

#include "cli/Commit.h"

#include "llvm/Config/llvm-config.h"

namespace lanesmith {

llvm::StringRef versionText() {
  return LANESMITH_VERSION " (commit " LANESMITH_COMMIT ", LLVM " LLVM_VERSION_STRING ")";
}

} // namespace lanesmith
