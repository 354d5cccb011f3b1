#pragma once

#include "campaign/ProgramSource.h"

#include <deque>

namespace lanesmith {

/// Gives the programs of another source, each with the verdict of a baseline compiler too.
class Comparison final : public ProgramSource {
public:
  /// `Baseline` must make the same programs from their indices as `Programs` does. It is idle after
  /// `idleWorkers`.
  Comparison(ProgramSource &Programs, JudgePool &Baseline)
      : Programs(Programs), Baseline(Baseline) {}

  bool isDone() const override { return Programs.isDone() && Held.empty(); }
  llvm::Expected<std::optional<JudgedProgram>> next() override;
  /// A campaign with a baseline does not steer.
  void steer(const Steering &) override {}
  llvm::Expected<JudgePool &> idleWorkers(llvm::function_ref<bool()> ShouldStop) override;

private:
  llvm::Error submitNext();
  llvm::Error collect(std::chrono::milliseconds AtMost);

  ProgramSource &Programs;
  JudgePool &Baseline;
  /// In order. A program's ticket is its place here, plus those given so far.
  std::deque<JudgedProgram> Held;
  uint64_t Given = 0;
};

} // namespace lanesmith
