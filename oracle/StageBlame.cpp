#include "oracle/StageBlame.h"

#include "oracle/Judgement.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

static std::string compilerAtFault(llvm::StringRef Why) {
  return "The compiler is at fault: " + Why.str() + ".";
}

std::string blameCompiler(Verdict Seen) {
  return compilerAtFault(Seen == Verdict::CompileCrash ? "it crashed on a valid program"
                         : Seen == Verdict::Timeout    ? "it did not finish a valid program in time"
                                                       : "it rejected a valid program");
}

std::string blamePtx(Verdict Seen) {
  switch (Seen) {
  case Verdict::CompileError:
    return compilerAtFault("ptxas rejects its PTX");
  case Verdict::BadAccess:
    return compilerAtFault("the simulator finds a bad access in its PTX");
  case Verdict::BarrierError:
    return compilerAtFault("the simulator finds a barrier error in its PTX");
  case Verdict::Race:
    return compilerAtFault("the simulator finds a race in its PTX");
  case Verdict::Uninitialized:
    return compilerAtFault("the simulator finds that its PTX uses a value that nothing wrote");
  case Verdict::Timeout:
    return compilerAtFault("its PTX does not end within the simulator's budget");
  default:
    return compilerAtFault("on the simulator, its PTX disagrees with the interpreter");
  }
}

namespace {
/// Runs on the GPU. Those that could not be judged do not count.
struct Runs {
  void add(Verdict V) {
    Failed += isFailure(V);
    Judged += isFailure(V) || V == Verdict::Pass;
  }
  std::string str() const { return llvm::formatv("{0} of {1}", Failed, Judged); }

  unsigned Failed = 0, Judged = 0;
};
} // namespace

static constexpr unsigned RunsPerLevel = 20;

static llvm::Error repeat(unsigned Times, unsigned OptLevel, GpuRerun Rerun, Runs &Into) {
  // A hang costs 10 s a run, and the worker has a time limit.
  constexpr double MostSeconds = 20;
  for (Stopwatch Watch; Times > 0 && Watch.seconds() < MostSeconds; --Times) {
    llvm::Expected<Verdict> Seen = Rerun(OptLevel);
    if (!Seen)
      return Seen.takeError();
    // PTX that one level rejects was not run at it.
    Into.add(*Seen == Verdict::CompileError ? Verdict::Unsupported : *Seen);
  }
  return llvm::Error::success();
}

static llvm::StringRef suspects(bool SimulatorAgrees, Runs Optimised, Runs Plain) {
  if (Plain.Judged == 0)
    return "The fault may be ptxas's or the compiler's";
  if (Plain.Failed != 0)
    return SimulatorAgrees ? "Either the simulator misses a fault in the compiler's PTX, or ptxas "
                             "errs at every level"
                           : "The compiler is probably at fault";
  // -O0 changes the timing too, and so can hide a race that the simulator has not ruled out.
  return SimulatorAgrees && Optimised.Failed == Optimised.Judged
             ? "ptxas is at fault"
             : "ptxas may be at fault, or -O0 may only hide a race";
}

llvm::Expected<std::string> blameByRerunning(Verdict Simulated, Verdict OnGpu, GpuRerun Rerun) {
  Runs Optimised, Plain;
  Optimised.add(OnGpu);
  if (llvm::Error Failure = repeat(RunsPerLevel - 1, /*OptLevel=*/3, Rerun, Optimised))
    return Failure;

  if (isFailure(Simulated)) {
    if (Optimised.Judged == 0)
      return blamePtx(Simulated);
    return blamePtx(Simulated) + " On the GPU, " + Optimised.str() + " runs fail.";
  }

  if (llvm::Error Failure = repeat(RunsPerLevel, /*OptLevel=*/0, Rerun, Plain))
    return Failure;
  const bool Agrees = Simulated == Verdict::Pass;
  return llvm::formatv("{0}. The simulator {1}; on the GPU, {2} runs fail, and {3} with ptxas -O0.",
                       suspects(Agrees, Optimised, Plain),
                       Agrees ? "agrees with the interpreter" : "cannot judge the PTX",
                       Optimised.str(), Plain.Judged ? Plain.str() : "none could be judged")
      .str();
}

} // namespace lanesmith
