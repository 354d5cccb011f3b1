#pragma once

#include "device/simulator/Simulator.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace lanesmith {

void PrintTo(Verdict V, std::ostream *Out); // NOLINT(readability-identifier-naming)

namespace test {

struct Shape {
  uint32_t Threads = 32, Ctas = 1, CtasPerCluster = 1;
  llvm::StringRef Target = "sm_90a";
};

inline constexpr uint32_t SharedBytes = 1024, OutputBytes = 8192;

/// A kernel around `Body`, with `Declarations` before it. The body finds:
///   %p0-7, %h0-7, %r0-15, %d0-7   unwritten registers of 1, 16, 32 and 64 bits
///   %t, %cta, %first              %tid.x, %ctaid.x, and whether %t is 0
///   %smem, %own                   dynamic shared memory, and word %t of it
///   %out, %mine                   a buffer of zeros, and a word of it for each thread of the grid
Launch kernel(const std::string &Body, Shape S = {}, const std::string &Declarations = "");

/// Runs the launch with and without the host's vectors, and in place, and checks that nothing
/// differs. If LANESMITH_KEEP_LAUNCHES names a folder, a launch that passes is also written there.
Outcome simulate(const Launch &L, SimulatorOptions Options = {});

inline Verdict verdict(const Outcome &O) { return verdictOf(O.Problems); }

/// Every problem in full.
std::string report(const Outcome &O);

/// The first words of the output of a launch that must pass.
std::vector<uint32_t> outputOf(const Launch &L, size_t Count);

/// `Value(N)` for each N below `Count`.
template <class Function>
std::vector<uint32_t> tabulate(uint32_t Count, Function Value) {
  std::vector<uint32_t> Words;
  for (uint32_t N = 0; N < Count; ++N)
    Words.push_back(Value(N));
  return Words;
}

/// `Text` with each `From` replaced.
std::string substitute(std::string Text, llvm::StringRef From, llvm::StringRef To);

} // namespace test
} // namespace lanesmith
