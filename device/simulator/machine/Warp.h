#pragma once

#include "device/memory-model/Cohort.h"
#include "device/simulator/machine/Flight.h"
#include "device/simulator/ptx/ControlFlow.h"
#include "device/simulator/state/Origins.h"

#include "llvm/ADT/DenseSet.h"

namespace lanesmith::sim {

struct Cluster;
struct Cta;
struct Machine;
struct Mbarrier;
struct Region;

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

/// Eight bytes of a region, by their number.
using PolledWord = std::pair<const Region *, uint32_t>;

/// The strong reads that a warp has made since anything changed; see `Sleepers`.
struct Polls {
  uint64_t Progress = 0;
  llvm::DenseSet<uint64_t> Hashes;
  std::vector<PolledWord> Words;
  /// The latest, as a generic address.
  std::optional<uint64_t> Address;
  /// If it was a wait that failed.
  const Mbarrier *Barrier = nullptr;
  /// There was one since the warp last slept or used up a turn, whatever has changed since.
  bool InThisTurn = false;

  void forget() {
    Hashes.clear();
    Words.clear();
  }
};

/// Lanes that an approximate value has sent into a range of code, and that have yet to leave it.
struct SteeredLanes {
  const Context *Ctx;
  CodeRange Range;
  LaneMask Lanes;
};

struct Warp {
  static constexpr int BranchesPerTurn = 4096;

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
  /// The lanes that spin, and do not run until something wakes them.
  LaneMask Asleep = 0;
  /// It has changed memory by a strong write, as one that others wait for would.
  bool HasSignalled = false;
  /// How many more backward branches there are to this turn.
  int BranchesLeft = BranchesPerTurn;
  llvm::SmallVector<Strand, 2> Parked;
  std::vector<Register> Stack;

  memory_model::Cohort Agents;
  Polls Polled;
  std::vector<SteeredLanes> Steered;
  /// Null until it starts asynchronous work.
  std::unique_ptr<Flight> InFlight;
  /// It has waited for other threads since its last `tcgen05.fence::after_thread_sync`.
  bool NeedsTensorFence = false;

  /// What the latest `bar.red` counted: the threads that took part, and those that said true.
  uint32_t Voters = 0;
  Datum Votes;
  /// Lanes at the cluster barrier: arrived in this phase, free to pass it, and waiting to.
  LaneMask ClusterArrived = 0, ClusterMayPass = 0, ClusterWaiting = 0;
  /// Those whose latest arrival there is `.relaxed`.
  LaneMask ClusterRelaxed = 0;

  LaneMask held() const { return Stalled | Asleep; }

  Register *at(Operand Op) const { return Banks[static_cast<unsigned>(Op.From)] + Op.Slot; }

  LaneMask tainted(Operand Op) const {
    const Register *R = at(Op);
    return R[0].Tainted | R[Op.isWide()].Tainted;
  }

  Datum read(Operand Op, unsigned Lane) const {
    const Register *R = at(Op);
    uint32_t Mask = llvm::maskTrailingOnes<uint32_t>(std::min(8 * Op.Bytes, 32));
    Datum D{R->Value[Lane] & Mask, R->unknown(Lane) & Mask};
    if (D.Unknown)
      D.Origin = R->Origin[Lane];
    if (Op.isWide()) {
      D.Value |= uint64_t{R[1].Value[Lane]} << 32;
      if (uint64_t High = R[1].unknown(Lane)) {
        D.Unknown |= High << 32;
        D.Origin = Origins::prefer(D.Origin, R[1].Origin[Lane]);
      }
    }
    return D;
  }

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
    if (!(Live & ~held() & ~Yielded))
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
