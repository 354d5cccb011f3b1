// The barrier instructions of warps, CTAs and clusters. What they do is in machine/Barriers.cpp.

#include "device/simulator/machine/Barriers.h"
#include "device/simulator/ops/Lanewise.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

enum class CtaBarrierKind : uint8_t { Sync, Arrive, Reduce };
enum class Reduction : uint8_t { Count, All, Any };

[[gnu::noinline]] std::optional<uint32_t> checkedValue(Warp &W, Operand Op, LaneMask Lanes) {
  const Plane &Values = W.at(Op)->Value;
  uint32_t First = Values[firstLane(Lanes)];
  if (W.M->requireKnown(W, Op, Lanes, "a barrier", Machine::IfUnknown::Stop))
    return std::nullopt;
  if (!(Lanes & lanesWhere([&](unsigned Lane) { return Values[Lane] != First; })))
    return First;
  W.M->stop(Verdict::BarrierError,
            "the lanes of a warp disagree on a barrier's number or thread count",
            {{W.site(), W.Id, Lanes}});
  return std::nullopt;
}

/// The value that all the lanes have in `Op`.
std::optional<uint32_t> agreedValue(Warp &W, Operand Op, LaneMask Lanes) {
  return Op.From == Bank::Constant ? W.at(Op)->Value[0] : checkedValue(W, Op, Lanes);
}

/// `Value` counts the lanes that are known to say true, and `Unknown` those that may.
Datum countVotes(const Warp &W, Operand Op, LaneMask Lanes) {
  Datum Votes;
  for (unsigned Lane : LanesOf(Lanes)) {
    Datum Vote = W.read(Op, Lane);
    Votes = {Votes.Value + (Vote.Value && !Vote.Unknown), Votes.Unknown + (Vote.Unknown != 0),
             Origins::prefer(Votes.Origin, Vote.Origin)};
  }
  return Votes;
}

/// The sources are the barrier, a thread count if `SubVariant` says so, and the vote of `bar.red`.
void arriveAtCta(Warp &W, const Instruction &I, LaneMask Lanes) {
  bool HasCount = I.Mods.SubVariant;
  std::optional<uint32_t> Id = agreedValue(W, I.source(0), Lanes);
  std::optional<uint32_t> Count = HasCount ? agreedValue(W, I.source(1), Lanes) : 0;
  if (!Id || !Count)
    return;
  auto Stop = [&](const Twine &Summary) {
    W.M->stop(Verdict::BarrierError, Summary, {{W.site(), W.Id, Lanes}});
  };
  auto Kind = I.variant<CtaBarrierKind>();
  if (*Id >= CtaBarrier::PerCta)
    return Stop("barrier " + Twine(*Id) + " does not exist");
  if (*Count % WarpSize != 0)
    return Stop("a barrier's thread count, " + Twine(*Count) + ", is not a multiple of 32");
  if (*Count == 0 && Kind == CtaBarrierKind::Arrive)
    return Stop("bar.arrive needs a thread count above zero");
  CtaArrival Arrival{*Id, *Count, Kind != CtaBarrierKind::Arrive};
  if (Kind == CtaBarrierKind::Reduce) {
    Arrival.Voters = popcount(Lanes);
    Arrival.Votes = countVotes(W, I.source(1 + HasCount), Lanes);
  }
  ++W.M->Counts.Barriers;
  arriveAtCtaBarrier(W, Arrival);
}

void readVotes(Warp &W, const Instruction &I, LaneMask Lanes) {
  auto Outcome = [&](uint64_t Ayes) -> uint64_t {
    auto Kind = I.variant<Reduction>();
    return Kind == Reduction::Count ? Ayes
                                    : truth(Kind == Reduction::All ? Ayes == W.Voters : Ayes > 0);
  };
  uint64_t Least = Outcome(W.Votes.Value), Most = Outcome(W.Votes.Value + W.Votes.Unknown);
  for (unsigned Lane : LanesOf(Lanes))
    W.write(I.result(), Lane, {Least, truth(Least != Most), W.Votes.Origin});
}

void decodeCtaBarrier(Decoder &D, bool Aligned) {
  D.take("cta");
  D.I.Mods.Variant = D.requireOneOf({"sync", "arrive", "red"});
  bool Reduces = D.I.variant<CtaBarrierKind>() == CtaBarrierKind::Reduce;
  if (Reduces) {
    unsigned Kind = D.requireOneOf({"popc", "and", "or"});
    Type T = D.takeType({Kind == 0 ? Type::U32 : Type::Pred});
    D.separate();
    Instruction Read = makeInstruction(readVotes, D.parseResult(T, Decoder::Exact), {});
    Read.Mods.Variant = Kind;
    D.after(Read);
  }
  D.source(Type::U32);
  D.I.Mods.SubVariant = D.operandsLeft() > unsigned{Reduces};
  if (D.I.Mods.SubVariant)
    D.source(Type::U32);
  if (Reduces)
    D.source(Type::Pred);
  D.meetAsWarp(arriveAtCta, Aligned);
}

void decodeWarpBarrier(Decoder &D) {
  D.require(D.take("sync"));
  D.source(Type::B32);
  D.I.Run = meet;
  D.I.Collective = [](Warp &W, const Instruction &I, LaneMask Lanes) {
    ++W.M->Counts.Barriers;
    LaneMask Exited = W.at(I.source(0))->Value[firstLane(Lanes)] & ~W.Live;
    W.Agents.synchronize(Lanes | Exited);
  };
}

void arriveAtCluster(Warp &W, const Instruction &, LaneMask Lanes) {
  ++W.M->Counts.Barriers;
  arriveAtClusterBarrier(W, Lanes);
}

/// Lanes may meet from arrivals that differ in whether they release.
void meetToArrive(Warp &W, const Instruction &I, LaneMask Lanes) {
  // Compilers take `fence.mbarrier_init` and a relaxed arrival for a whole barrier.
  const bool Releases =
      I.Memory.Releases || (W.M->Code->FencesMbarrierInit && !W.M->Options.Pedantic);
  W.ClusterRelaxed = Releases ? W.ClusterRelaxed & ~Lanes : W.ClusterRelaxed | Lanes;
  meet(W, I, Lanes);
}

void waitAtCluster(Warp &W, const Instruction &, LaneMask Lanes) { waitAtClusterBarrier(W, Lanes); }

/// With or without `.aligned`, a thread waits for the rest of its warp.
void decodeClusterBarrier(Decoder &D) {
  bool Waits = D.requireOneOf({"arrive", "wait"});
  D.I.Memory.Releases = !Waits && !D.take("relaxed");
  D.take(Waits ? "acquire" : "release");
  D.meetAsWarp(Waits ? waitAtCluster : arriveAtCluster, D.take("aligned"));
  if (!Waits)
    D.I.Run = meetToArrive;
}

constexpr Opcode Opcodes[] = {
    {"bar", [](Decoder &D) { D.take("warp") ? decodeWarpBarrier(D) : decodeCtaBarrier(D, true); }},
    {"barrier",
     [](Decoder &D) {
       D.take("cluster") ? decodeClusterBarrier(D) : decodeCtaBarrier(D, D.take("aligned"));
     }},
};

} // namespace

ArrayRef<Opcode> barrierOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
