#pragma once

#include "campaign/guided/Breeder.h"

namespace lanesmith::guided {

/// What becomes of the inputs that libFuzzer runs.
class Harness {
public:
  explicit Harness(GeneratorOptions Wanted) : Programs(std::move(Wanted)) {}
  virtual ~Harness() = default;

  /// Returns whether the input may join the corpus.
  virtual bool run(llvm::StringRef Text) = 0;
  /// Called between runs, where libFuzzer keeps no time. May give a text to run in place of a
  /// mutant.
  virtual std::string beforeMutation() { return ""; }

  Breeder Programs;
};

} // namespace lanesmith::guided
