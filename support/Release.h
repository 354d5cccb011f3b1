#pragma once

#include "llvm/ADT/StringRef.h"

#include <compare>
#include <optional>
#include <vector>

namespace lanesmith {

/// A version in the order of Python's packages: 3.7.dev1, 3.7rc1, 3.7, 3.7.post1.
struct Release {
  enum class Phase { Development, Alpha, Beta, Candidate, Final, Post };

  /// It ignores a build, as in 3.9.0+git1234, since builds have no order.
  static std::optional<Release> parse(llvm::StringRef Text);
  auto operator<=>(const Release &) const = default;

  /// With no trailing zeros, so that 3.7 equals 3.7.0.
  std::vector<uint64_t> Numbers;
  /// The suffixes, and then `Final`.
  std::vector<std::pair<Phase, uint64_t>> Suffixes;
};

} // namespace lanesmith
