#pragma once

#include "generator/Generator.h"
#include "oracle/JudgePool.h"

namespace lanesmith {

struct StreamOptions {
  uint64_t Seed = 0;
  GeneratorOptions Generator;
  uint64_t Count = UINT64_MAX;
  /// Every so many programs, one also goes through ptxas; 0 for none.
  unsigned AssembleEvery = 0;
  unsigned Workers = 1;
  Limits PerProgram = JudgePool::DefaultLimits;
};

/// Generates and judges the programs of a seed in parallel, and gives their rulings in order, so
/// that a campaign does not depend on its number of workers.
class ProgramStream {
public:
  ProgramStream(const StreamOptions &Options, const OracleOptions &Oracle);

  bool isDone() const { return Taken == Options.Count; }
  /// The index of the next ruling.
  uint64_t position() const { return Taken; }
  /// None if it is not ready soon. An error if the generator or a tool cannot go on.
  llvm::Expected<std::optional<Ruling>> next();

  llvm::Expected<std::string> textOf(uint64_t Index) const;
  /// The workers, for other jobs, once those in flight have ended or `ShouldStop` holds.
  llvm::Expected<JudgePool &> idleWorkers(llvm::function_ref<bool()> ShouldStop);

private:
  llvm::Error collect();

  StreamOptions Options;
  JudgePool Judges;
  std::map<uint64_t, Ruling> Early;
  uint64_t Submitted = 0, Taken = 0;
};

} // namespace lanesmith
