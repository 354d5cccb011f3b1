#pragma once

#include "ir/dialect/Case.h"
#include "ir/dialect/Feature.h"
#include "oracle/Oracle.h"
#include "process/WorkerPool.h"

#include <map>

namespace lanesmith {

/// A way round a known bug: programs with these features are compiled without this optional pass.
struct Detour {
  bool operator==(const Detour &) const = default;

  FeatureSet Features;
  std::string Pass;
};
void fields(auto &Visit, Detour &D) { Visit(D.Features, D.Pass); }

struct Job {
  /// A case, and what to call it.
  std::string Text, Name;
  /// In place of a case: the pool's source makes this program in the worker.
  std::optional<uint64_t> Index;
  /// What the source is to steer that program away from.
  std::vector<FeatureSet> Avoided;
  Extras Extra;
  std::vector<Detour> Detours;
};

struct JobResult {
  Judgement Result;
  FeatureSet Features;
  /// Why the job gave no valid program; there is no judgement then.
  std::optional<std::string> BadProgram;
  /// The program, if the pool's source made it and it failed.
  std::string Text;
  /// The passes that detours left out. A failure then also occurs with all passes.
  std::vector<std::string> Skipped;
  /// The job asked for a trace of the passes, and the compiler gave one.
  bool WasTraced = false;
};
void fields(auto &Visit, JobResult &R) {
  Visit(R.Result, R.Features, R.BadProgram, R.Text, R.Skipped, R.WasTraced);
}

/// Judges programs in worker processes, so that a compiler that crashes or hangs is a verdict.
class JudgePool {
public:
  using Source =
      std::function<llvm::Expected<lane::OwnedProgram>(mlir::MLIRContext &, const Job &)>;
  static constexpr Limits DefaultLimits{std::chrono::minutes(3), uint64_t{8} << 30};
  /// How long to `wait` between looks at a reason to stop.
  static constexpr std::chrono::milliseconds Tick{100};

  JudgePool(unsigned Workers, const OracleOptions &Options, const Source &Programs = nullptr,
            Limits Bounds = DefaultLimits);

  unsigned size() const { return Pool.size(); }
  /// Those of the compiler.
  llvm::ArrayRef<PassInfo> passes() const { return Passes; }
  llvm::ArrayRef<Route> routes() const { return Routes; }
  /// A job keeps its worker until `wait` returns it, since it may have to run again.
  bool hasIdle() const { return Requests.size() < size(); }
  bool hasBusy() const { return Pool.hasBusy(); }

  llvm::Error submit(uint64_t Ticket, const Job &Work);
  /// The next job to end, unless `AtMost` passes or a signal arrives. An error means that the
  /// target or the GPU is unusable.
  llvm::Expected<std::optional<std::pair<uint64_t, JobResult>>>
  wait(std::chrono::milliseconds AtMost);
  void cancelAll();

  /// Calls `Take` with the result of each job, in their order. The pool must be idle. Once
  /// `ShouldStop` holds, the jobs that are left are dropped, even one that hangs.
  llvm::Error judgeAll(llvm::ArrayRef<Job> Jobs, llvm::function_ref<void(size_t, JobResult)> Take,
                       llvm::function_ref<bool()> ShouldStop = nullptr);

private:
  struct InFlight {
    std::string Request;
    std::optional<Reply> FirstDeath;
  };

  JobResult resultOfDeath(const InFlight &Sent, const Reply &SecondDeath) const;

  Source Programs;
  std::vector<PassInfo> Passes;
  std::vector<Route> Routes;
  WorkerPool Pool;
  std::map<uint64_t, InFlight> Requests;
};

} // namespace lanesmith
