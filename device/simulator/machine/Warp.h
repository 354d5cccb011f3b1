#pragma once

#include "device/simulator/machine/CallTree.h"

namespace lanesmith::sim {

struct Cta;
struct Machine;

/// Lanes of a warp that are at one place and are not running just now.
struct Strand {
  Strand(LaneMask Lanes, const Instruction *Next, const Context *Ctx, LaneMask Awaited = 0)
      : Lanes(Lanes), Next(Next), Ctx(Ctx), Awaited(Awaited) {}

  LaneMask Lanes;
  const Instruction *Next;
  const Context *Ctx;
  /// Not zero while the lanes wait for these lanes to join them at the instruction before `Next`.
  LaneMask Awaited;

  SiteId lastSite() const { return Ctx->siteOf(Next - 1); }
};

/// What fences have left with one thread, by scope.
struct FenceState {
  /// The thread's clock at its latest releasing fence, which its strong writes publish.
  std::array<Clock, NumScopes> Released;
  /// What its strong reads have seen published, which an acquiring fence turns into knowledge.
  std::array<Clock, NumScopes> Observed;
};

struct Warp {
  // The running strand. No lane is active between strands.
  const Instruction *Next = nullptr;
  LaneMask Active = 0;
  const Context *Ctx = nullptr;
  /// Indexed by `Bank`.
  std::array<Register *, 2> Banks{};
  /// Where the running lanes would catch up with a parked strand.
  const Instruction *Rejoin = nullptr;

  Machine *M = nullptr;
  Cta *Block = nullptr;
  WarpId Id = 0;
  unsigned IndexInCta = 0;
  /// The lanes that exist and have not exited.
  LaneMask Live = 0;
  /// The lanes that a CTA or cluster barrier holds.
  LaneMask Stalled = 0;
  /// The lanes that have had their turn, and let others run.
  LaneMask Yielded = 0;
  /// How many more backward branches there are to this turn.
  int Patience = 0;
  llvm::SmallVector<Strand, 2> Parked;
  std::vector<Register> Stack;

  WarpClocks Known;
  /// Empty until the warp first needs it, then one for each lane.
  std::vector<FenceState> Fences;
  Tick LastAccess = 0;

  /// What the latest `bar.red` counted: the threads that took part, and those that said true.
  uint32_t Voters = 0;
  Datum Votes;
  /// Lanes at the cluster barrier: arrived in this phase, free to pass it, and waiting to.
  LaneMask ClusterArrived = 0, ClusterMayPass = 0, ClusterWaiting = 0;

  Register *at(Operand Op) const { return Banks[static_cast<unsigned>(Op.From)] + Op.Slot; }

  LaneMask tainted(Operand Op) const {
    const Register *R = at(Op);
    return R[0].Tainted | R[Op.isWide()].Tainted;
  }

  Datum read(Operand Op, unsigned Lane) const;
  void write(Operand Op, unsigned Lane, const Datum &D) const;

  /// Of the instruction that is running.
  SiteId site() const { return Ctx->siteOf(Next - 1); }
  ThreadId thread(unsigned Lane) const { return threadId(Id, Lane); }

  void switchTo(const Context &To, const Instruction *At) {
    Ctx = &To;
    Next = At;
    Banks[static_cast<unsigned>(Bank::Frame)] = Stack.data() + To.FrameBase;
  }

  /// Takes `Lanes` out of the running strand, to go on at `At` later.
  void park(LaneMask Lanes, const Instruction *At, LaneMask Awaited = 0) {
    if (Lanes)
      Parked.emplace_back(Lanes, At, Ctx, Awaited);
    Active &= ~Lanes;
  }

  /// Ends the running strand's turn, so that the scheduler chooses again.
  void suspend() { park(Active, Next); }

  void stall(LaneMask Lanes) {
    Stalled |= Lanes;
    park(Active & Lanes, Next);
  }

  /// Makes the next strand the running one. False if none can run.
  bool resume() {
    if (!(Live & ~Stalled & ~Yielded))
      return false;
    if (Parked.size() != 1 || Parked.front().Awaited)
      return chooseStrand();
    Active = Parked.front().Lanes;
    switchTo(*Parked.front().Ctx, Parked.front().Next);
    Parked.clear();
    Rejoin = nullptr;
    return true;
  }

  /// The same, for a warp that has diverged.
  bool chooseStrand();
};

/// The handler of every instruction at which lanes meet. It runs `I.Collective` once the live lanes
/// of the member mask, which is the last source, are all at an instruction of the same kind.
void meet(Warp &W, const Instruction &I, LaneMask Lanes);

/// Runs one meeting of parked lanes that is complete, if there is one.
bool completeMeeting(Warp &W);

} // namespace lanesmith::sim
