#pragma once

#include <functional>
#include <numeric>

namespace lanesmith {

/// `llvm::sum_of`, which LLVM 21 lacks.
template <typename Range>
auto totalOf(const Range &Numbers) {
  return std::accumulate(Numbers.begin(), Numbers.end(),
                         std::decay_t<decltype(*Numbers.begin())>{});
}

/// `llvm::product_of`, likewise.
template <typename Range>
auto productOf(const Range &Numbers) {
  return std::accumulate(Numbers.begin(), Numbers.end(),
                         std::decay_t<decltype(*Numbers.begin())>{1}, std::multiplies<>());
}

} // namespace lanesmith
