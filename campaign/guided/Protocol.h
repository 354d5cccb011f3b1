#pragma once

#include "generator/Generator.h"

// How a campaign talks to a guide, which is a run of `lanesmith-guided --campaign=VERSION`.
//
// A request is a line on the guide's standard input: the sets of features to avoid, between spaces.
// The answer, on its standard output, is a case and a zero byte. A zero byte alone is a sign of
// life, for while it loads its corpus.

namespace lanesmith::guided {

inline constexpr llvm::StringRef ExecutableName = "lanesmith-guided";

/// Three files in memory. The first holds the packed `Brief`. The second holds the program that is
/// being lowered, so that it outlasts any kind of death. Before each request, the third is given
/// the programs that were judged since the last, each with its feedback and a zero byte.
inline constexpr int BriefDescriptor = 3, SuspectDescriptor = 4, InboxDescriptor = 5;

struct Brief {
  GeneratorOptions Wanted;
  /// Whether it learns from feedback, and not from the edges of the reference compiler.
  bool FollowsTarget = false;
  /// It favours the programs that one of these passes changes.
  std::vector<std::string> Aims;
  /// The hashes of the programs that earlier guides died of.
  std::vector<uint64_t> Fatal;
};

void fields(auto &Visit, Brief &B) {
  Visit(B.Wanted.Target, B.Wanted.Filter, B.Wanted.Routes, B.FollowsTarget, B.Aims, B.Fatal);
}

} // namespace lanesmith::guided

namespace lanesmith {
void fields(auto &Visit, Route &R) {
  Visit(R.Name, R.Accepted, R.Weight, R.OftenRefused, R.Declines, R.Targets);
}
} // namespace lanesmith
