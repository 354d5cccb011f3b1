#pragma once

#include "campaign/ProgramSource.h"

namespace lanesmith {

/// Makes the program of a job's index in a worker.
JudgePool::Source generatorOf(uint64_t Seed, const GeneratorOptions &Options);

/// Generates and judges the programs of a seed in parallel, and gives their results in order, so
/// that a campaign does not depend on its number of workers.
class ProgramStream final : public ProgramSource {
public:
  ProgramStream(const StreamOptions &Options, const OracleOptions &Oracle);

  bool isDone() const override { return Taken >= Options.size(); }
  llvm::Expected<std::optional<JudgedProgram>> next() override;
  void steer(const Steering &Chosen) override;
  llvm::Expected<JudgePool &> idleWorkers(llvm::function_ref<bool()> ShouldStop) override;

private:
  llvm::Error collect();
  /// Forgets the programs that `next` has yet to give.
  void rewind();

  StreamOptions Options;
  JudgePool Judges;
  /// By position in the shard, as are the two counts.
  std::map<uint64_t, JobResult> Early;
  uint64_t Submitted, Taken;
};

} // namespace lanesmith
