#pragma once

#include "campaign/Steering.h"
#include "generator/Generator.h"

namespace lanesmith {

/// One of `Count` equal parts of a campaign: the programs whose index leaves this remainder.
struct Shard {
  uint64_t Index = 0, Count = 1;
};

struct StreamOptions {
  /// The index of the shard's program at `Position`.
  uint64_t indexAt(uint64_t Position) const { return Position * Part.Count + Part.Index; }
  /// How many programs the shard has.
  uint64_t size() const { return Count / Part.Count + (Part.Index < Count % Part.Count); }
  /// The job for that program, but for the program itself.
  Job jobAt(uint64_t Position) const;

  uint64_t Seed = 0;
  GeneratorOptions Generator;
  /// Of all shards together.
  uint64_t Count = UINT64_MAX;
  /// Every so many programs, one also goes through ptxas; 0 for none.
  unsigned AssembleEvery = 0;
  unsigned Workers = 1;
  Limits PerProgram = JudgePool::DefaultLimits;
  Shard Part;
  /// How many of the shard's programs an earlier run has done.
  uint64_t Done = 0;
  /// Whether it traces the passes of some programs, and of all.
  bool CountsPasses = false, TracesAll = false;
  std::vector<Detour> Detours;
};

struct JudgedProgram {
  uint64_t Index = 0;
  /// It has the program's text if that failed, or is not generated.
  JobResult Result;
  /// Whether the generator makes it again from the seed, the index and what was avoided.
  bool IsGenerated = true;
  std::optional<Verdict> OnBaseline;
};

/// Where a campaign's programs come from, already judged.
class ProgramSource {
public:
  virtual ~ProgramSource() = default;

  virtual bool isDone() const = 0;
  /// None if it is not ready soon. An error if the source or a tool cannot go on.
  virtual llvm::Expected<std::optional<JudgedProgram>> next() = 0;
  /// For the programs that `next` has yet to give.
  virtual void steer(const Steering &Chosen) = 0;
  /// Workers for other jobs, once the programs in flight have ended or `ShouldStop` holds. They are
  /// the caller's until it calls `next`.
  virtual llvm::Expected<JudgePool &> idleWorkers(llvm::function_ref<bool()> ShouldStop) = 0;
};

} // namespace lanesmith
