#pragma once

#include "ir/layout/Total.h"

#include "llvm/ADT/STLExtras.h"

#include <cstdint>
#include <random>

namespace lanesmith {

/// The standard fixes the engine's output but not its distributions', so the sampling is ours. Draw
/// at most once in an expression: compilers differ in the order in which they evaluate arguments.
class Random {
public:
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the body seeds it.
  Random(uint64_t Seed, uint64_t Index) {
    std::seed_seq Words{Seed & UINT32_MAX, Seed >> 32, Index & UINT32_MAX, Index >> 32};
    Engine.seed(Words);
  }

  /// The bias of the remainder is below 2^-32 for the bounds in use.
  uint64_t below(uint64_t Bound) { return Engine() % Bound; }
  /// Both ends included.
  int64_t between(int64_t Low, int64_t High) { return Low + below(High - Low + 1); }
  bool chance(unsigned Percent) { return below(100) < Percent; }

  template <typename Range>
  auto pick(const Range &Choices) {
    return *std::next(std::begin(Choices), below(std::size(Choices)));
  }
  template <typename T>
  T pick(std::initializer_list<T> Choices) {
    return Choices.begin()[below(Choices.size())];
  }

  /// An index into `Weights`, of which some must be positive.
  size_t weighted(llvm::ArrayRef<unsigned> Weights) {
    uint64_t Point = below(totalOf(Weights));
    size_t Index = 0;
    for (; Point >= Weights[Index]; ++Index)
      Point -= Weights[Index];
    return Index;
  }

  template <typename Range>
  void shuffle(Range &&Items) {
    for (size_t I = std::size(Items); I > 1; --I)
      std::swap(Items[I - 1], Items[below(I)]);
  }

private:
  std::mt19937_64 Engine;
};

} // namespace lanesmith
