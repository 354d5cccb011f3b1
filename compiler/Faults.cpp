#include "compiler/Faults.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace lanesmith {

llvm::Expected<FaultSet> FaultSet::parse(llvm::ArrayRef<std::string> Names) {
  auto Known = llvm::map_to_vector(AllFaults, [](const FaultInfo &F) { return F.Name; });
  FaultSet Result;
  for (const std::string &Name : Names) {
    const auto *Found = llvm::find(Known, Name);
    if (Found == Known.end())
      return llvm::createStringError("unknown fault '" + Name + "'; the faults are " +
                                     llvm::join(Known, ", "));
    Result.Members.set(Found - Known.begin());
  }
  return Result;
}

} // namespace lanesmith
