#include "support/Architecture.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Regex.h"

namespace lanesmith {

const Architecture *findArchitecture(llvm::StringRef Spelling) {
  const llvm::Regex Form(R"(^(sm_?|compute_)?([0-9]+)\.?([0-9])[af]?$)", llvm::Regex::IgnoreCase);
  llvm::SmallVector<llvm::StringRef> Parts;
  if (Form.match(Spelling, &Parts))
    for (const Architecture &Each : Architectures)
      if (Each.Name == "sm_" + Parts[2].str() + Parts[3].str())
        return &Each;
  for (const Architecture &Each : AmdArchitectures)
    if (Spelling.equals_insensitive(Each.Name))
      return &Each;
  return nullptr;
}

} // namespace lanesmith
