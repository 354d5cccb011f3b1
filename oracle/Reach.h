#pragma once

#include "targets/Target.h"

namespace lanesmith {

/// What a traced compilation did, as hashes of 31 bits, each once.
struct Reach {
  static Reach of(const Compilation &Made);

  /// Triples of a pass, an op and an encoding; opcodes of PTX with their modifiers; edges of code.
  enum Kind : uint8_t { Changes, Instructions, Edges };
  static constexpr std::array<llvm::StringRef, 3> KindNames = {"changes", "instructions", "edges"};
  std::array<std::vector<uint32_t>, KindNames.size()> Signals;
};
void fields(auto &Visit, Reach &R) { Visit(R.Signals[0], R.Signals[1], R.Signals[2]); }

} // namespace lanesmith
