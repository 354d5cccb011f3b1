#include "device/launch/Verdict.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace lanesmith {

static constexpr std::array<llvm::StringRef, NumVerdicts> Names = {
    "compile-crash", "compile-error", "bad-access",   "barrier-error", "race",
    "uninitialized", "wrong-result",  "device-fault", "timeout",       "refused",
    "unsupported",   "compiled",      "pass"};

llvm::StringRef verdictName(Verdict V) { return Names[static_cast<unsigned>(V)]; }

std::optional<Verdict> parseVerdict(llvm::StringRef Name) {
  const auto *Found = llvm::find(Names, Name);
  if (Found == Names.end())
    return std::nullopt;
  return static_cast<Verdict>(Found - Names.begin());
}

} // namespace lanesmith
