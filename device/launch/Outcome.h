#pragma once

#include "device/launch/Launch.h"
#include "device/launch/Verdict.h"

namespace lanesmith {

/// One thing that went wrong, or one reason why there is no judgement.
struct Problem {
  Verdict Kind = Verdict::Unsupported;
  /// One line, with no full stop.
  std::string Summary;
  /// The evidence, as unindented lines that each end in a newline.
  std::string Detail;
};

/// Lets a problem pass between processes.
void fields(auto &Visit, Problem &P) { Visit(P.Kind, P.Summary, P.Detail); }

/// The kind among `Problems` that takes precedence; `pass` if there are none.
Verdict verdictOf(const std::vector<Problem> &Problems);

/// Counts that only the simulator takes.
struct Counters {
  uint64_t WarpInstructions = 0;
  /// Passes through the shared-memory banks, and those of them that a bank conflict caused.
  uint64_t SharedWavefronts = 0;
  uint64_t BankConflicts = 0;
};

/// What running a launch showed. Values are not judged here.
struct Outcome {
  std::vector<Problem> Problems;
  /// The final bytes of each buffer; none unless every kernel ran to its end.
  std::optional<std::vector<Bytes>> Buffers;
  Counters Counts;
};

} // namespace lanesmith
