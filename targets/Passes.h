#pragma once

#include <string>
#include <vector>

// What a compiler says of its passes; see docs/protocol.md.

namespace lanesmith {

struct PassInfo {
  std::string Name;
  /// Whether the compiler is correct without it.
  bool IsOptional = false;
  /// The ops whose instructions it makes. These two stand for more than one op.
  std::vector<std::string> Lowers;
  static constexpr const char *Elementwise = "elementwise", *Barrier = "barrier";
};

enum class Tracing { None, Changes, Ir };

struct PassOptions {
  /// Optional passes: "NAME" for all its runs, or "NAME#2" for its second.
  std::vector<std::string> Skipped;
  Tracing Trace = Tracing::None;
  /// A hang is looked for, so it is taken for one after a tenth of the time, with no second try.
  bool IsHasty = false;
};
void fields(auto &Visit, PassOptions &O) { Visit(O.Skipped, O.Trace, O.IsHasty); }

inline std::string nameOfRun(const std::string &Pass, unsigned Occurrence) {
  return Pass + "#" + std::to_string(Occurrence);
}

/// One run of a pass.
struct PassRun {
  std::string Name;
  bool Changed = false;
  /// The compiler failed while it ran.
  bool Failed = false;
  /// With `Tracing::Ir`, at least if it changed the IR or failed.
  std::string Before, After;
  /// The kinds of op that it added, removed or changed, each with an encoding, if the compiler
  /// tells.
  std::vector<std::string> Touched;
};
void fields(auto &Visit, PassRun &R) { Visit(R.Name, R.Changed, R.Failed, R.Before, R.After); }

} // namespace lanesmith
