#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <bitset>

namespace lanesmith {

/// Bugs that can be planted in the reference compiler, to show that lanesmith catches them.
enum class Fault {
#define FAULT(Identifier, Name, Pass, Effect) Identifier,
#include "compiler/Faults.def"
};

struct FaultInfo {
  Fault Id;
  llvm::StringRef Name, Pass, Effect;
};

inline constexpr FaultInfo AllFaults[] = {
#define FAULT(Identifier, Name, Pass, Effect) {Fault::Identifier, Name, Pass, Effect},
#include "compiler/Faults.def"
};

class FaultSet {
public:
  static llvm::Expected<FaultSet> parse(llvm::ArrayRef<std::string> Names);

  bool has(Fault F) const { return Members.test(static_cast<unsigned>(F)); }

private:
  std::bitset<std::size(AllFaults)> Members;
};

} // namespace lanesmith
