#include "device/simulator/machine/Interpreter.h"

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {
namespace {

/// The guard of an instruction that only computes is a select, not a branch.
[[gnu::noinline]] void runUnderUnknownGuard(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!I.Compute) {
    W.M->requireKnown(W, I.Guard, W.Active, "a branch");
    if (Lanes)
      I.Run(W, I, Lanes);
    return;
  }
  Register Guard = *W.at(I.Guard);
  if (Lanes)
    I.Run(W, I, Lanes);
  for (unsigned Lane : LanesOf(W.Active))
    for (Operand Result : I.results())
      if (Guard.unknown(Lane))
        W.write(Result, Lane, {W.read(Result, Lane).Value, ~uint64_t{0}, Guard.Origin[Lane]});
}

/// `IsWatchful` if approximations are tracked, or a `wgmma` may hold registers.
template <bool IsWatchful>
[[gnu::always_inline]] inline void runInstructions(Warp &W) {
  uint64_t &Steps = W.M->Counts.WarpInstructions;
  while (LaneMask Lanes = W.Active) {
    if (W.Next == W.Rejoin) [[unlikely]]
      return W.suspend();
    const Instruction &I = *W.Next++;
    Steps += I.Counted;
    Handler Run = I.Run;
    if (I.Guarded) {
      const Register &Guard = *W.at(I.Guard);
      LaneMask True = signsOf(Guard.Value);
      Lanes &= I.GuardNegated ? ~True : True;
      if (Guard.Tainted & W.Active) [[unlikely]]
        Run = runUnderUnknownGuard;
      else if (!Lanes)
        Run = nullptr;
    }
    if (IsWatchful && Run && W.InFlight && W.InFlight->FirstProduct && I.Does != Work::Product)
      checkLentRegisters(W, I, Lanes);
    if (IsWatchful && W.M->TracksApproximations)
      W.M->Approximations.run(W, I, Lanes, Run);
    else if (Run)
      Run(W, I, Lanes);
  }
}

} // namespace

void runStrand(Warp &W) {
  if (W.M->TracksApproximations || W.M->Code->LendsRegisters)
    runInstructions<true>(W);
  else if (W.M->HostVectors)
    withHostVectors<runInstructions<false>, Warp &>(W);
  else
    runInstructions<false>(W);
}

} // namespace lanesmith::sim
