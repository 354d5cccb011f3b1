#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace lanesmith {

/// In order of precedence: when a run meets several, the earliest here is usually the cause.
enum class Verdict {
  CompileCrash,
  CompileError,
  BadAccess,
  BarrierError,
  Race,
  Uninitialized,
  WrongResult,
  DeviceFault,
  Timeout,
  Refused,
  Unsupported,
  /// The compiler gave code that lanesmith cannot run, so no value was checked.
  Compiled,
  Pass,
};

inline constexpr unsigned NumVerdicts = static_cast<unsigned>(Verdict::Pass) + 1;

llvm::StringRef verdictName(Verdict V);
std::optional<Verdict> parseVerdict(llvm::StringRef Name);

/// Whether the verdict is a finding: neither a pass nor a failure to judge.
inline bool isFailure(Verdict V) { return V < Verdict::Refused; }
/// Whether nothing was wrong in all that can be checked for its architecture.
inline bool isClean(Verdict V) { return V >= Verdict::Compiled; }

} // namespace lanesmith
