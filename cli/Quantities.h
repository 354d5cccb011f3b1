#pragma once

#include "llvm/Support/Error.h"

#include <chrono>

// Numbers and times, as people type them on a command line.

namespace lanesmith {

/// A whole number: "10000", "10,000", "10_000", "1e4", "10k", "1.5M" or "0x2710".
llvm::Expected<uint64_t> parseNumber(llvm::StringRef Text, uint64_t Min, uint64_t Max);

/// A time above zero, with its units: "90s", "30min", "1h30m", "1.5 days", or Slurm's "8:30:00" and
/// "1-12:00:00".
llvm::Expected<std::chrono::milliseconds> parseDuration(llvm::StringRef Text);

} // namespace lanesmith
