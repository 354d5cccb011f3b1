// The mbarrier instructions. What they do is in machine/Mbarriers.cpp.

#include "device/simulator/machine/Mbarriers.h"
#include "device/simulator/ops/Lanewise.h"
#include "device/simulator/ops/Memory.h"
#include "device/simulator/ops/async/Copies.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// Calls `Visit(Lanes, Span, Operand)` on each group of lanes that name one object, and give one
/// value for the source after its address.
template <class Visitor>
void forEachObject(Warp &W, const Instruction &I, LaneMask Lanes, Visitor Visit) {
  const ArrayRef<Operand> Sources = I.listedSources();
  if (!areKnown(W, Sources, Lanes))
    return;
  while (Lanes && !W.M->Halted) {
    const unsigned Leader = firstLane(Lanes);
    LaneMask Alike = Lanes;
    for (Operand Source : {Sources[0], Sources[2]}) {
      const Plane &Words = W.at(Source)->Value;
      Alike &= lanesWhere([&](unsigned Lane) { return Words[Lane] == Words[Leader]; });
    }
    OperandReader Operands(W, I, Leader);
    if (std::optional<Span> At = findMbarrierSpan(W, Leader, I.Memory.In, Operands.address()))
      Visit(Alike, *At, static_cast<uint32_t>(Operands.value()));
    Lanes &= ~Alike;
  }
}

void initialize(Warp &W, const Instruction &I, LaneMask Lanes) {
  forEachObject(W, I, Lanes, [&](LaneMask Alike, Span At, uint32_t Count) {
    initializeMbarrier(W, Alike, At, Count);
  });
}

void invalidate(Warp &W, const Instruction &I, LaneMask Lanes) {
  forEachObject(W, I, Lanes,
                [&](LaneMask Alike, Span At, uint32_t) { invalidateMbarrier(W, Alike, At); });
}

enum class SignalKind : uint8_t {
  Arrive,
  ArriveExpecting,
  Expect,
  Complete,
  AfterCopies,
  AlsoAfterCopies
};

/// `SubVariant` says whether the arrivals are dropped from later phases.
Signal signalOf(const Instruction &I, uint32_t Operand, unsigned Threads) {
  Signal What{.Releases = I.Memory.Releases};
  const auto Kind = I.variant<SignalKind>();
  if (Kind != SignalKind::Expect && Kind != SignalKind::Complete)
    What.Arrivals = SaturatingMultiply(Kind == SignalKind::Arrive ? Operand : 1, Threads);
  if (Kind == SignalKind::ArriveExpecting || Kind == SignalKind::Expect ||
      Kind == SignalKind::Complete)
    What.Bytes = int64_t{Operand} * Threads * (Kind == SignalKind::Complete ? -1 : 1);
  What.DroppedArrivals = I.Mods.SubVariant ? What.Arrivals : 0;
  What.AddedArrivals = Kind == SignalKind::AlsoAfterCopies ? Threads : 0;
  What.IsDeferred = Kind >= SignalKind::AfterCopies;
  What.Completes = What.IsDeferred ? queue::Copies : memory_model::NoQueue;
  return What;
}

void signal(Warp &W, const Instruction &I, LaneMask Lanes) {
  forEachObject(W, I, Lanes, [&](LaneMask Alike, Span At, uint32_t Operand) {
    Mbarrier *Barrier = useMbarrier(W, Alike, At);
    while (Alike && !W.M->Halted) {
      const memory_model::PhaseBarrier &State = *Barrier->State;
      const Signal All = signalOf(I, Operand, popcount(Alike));
      // Lanes whose arrivals go beyond this phase come one at a time.
      const LaneMask Some =
          All.Arrivals <= State.pendingArrivals() + All.AddedArrivals ? Alike : Alike & -Alike;
      for (unsigned Lane : LanesOf(I.NumListedResults ? Some : 0))
        W.write(I.Listed[0], Lane,
                {static_cast<uint64_t>(State.pendingArrivals()) << 32 | State.phase()});
      signalMbarrier(W, Some, *Barrier, signalOf(I, Operand, popcount(Some)));
      Alike &= ~Some;
    }
  });
}

/// The state that an arrival gives has its phase in the low word, so it serves as a parity.
void wait(Warp &W, const Instruction &I, LaneMask Lanes) {
  LaneMask Failed = 0;
  forEachObject(W, I, Lanes, [&](LaneMask Alike, Span At, uint32_t Phase) {
    if (At.In->Owner != W.Block)
      return stopAtBadAccess(W, firstLane(Alike), "waits in another CTA",
                             addressIn(*W.M, *At.In, At.Offset), 0);
    if (Mbarrier *Barrier = useMbarrier(W, Alike, At);
        Barrier && !waitAtMbarrier(W, Alike, *Barrier, Phase % 2, I.Memory.Acquires))
      Failed |= Alike;
  });
  W.at(I.Listed[0])
      ->setKnown(planeOf([=](unsigned Lane) { return truth(!(Failed >> Lane & 1)); }), Lanes);
  if (Failed && !W.M->Halted) {
    W.Asleep |= Failed;
    W.park(Failed, W.Next);
    W.suspend();
  }
}

/// Every scope counts as the cluster's, since libraries signal other CTAs with the default one.
void takeObject(Decoder &D, Work What) {
  D.beginWork(What);
  D.I.Memory.Acquires = D.I.Memory.Releases = !D.take("relaxed");
  D.takeOneOf({"acquire", "release"});
  takeScope(D);
  D.I.Memory.In = D.takeSpace();
  D.takeType({Type::B64});
}

void decodeSignal(Decoder &D, SignalKind Kind, bool Drops) {
  takeObject(D, Work::MbarrierUse);
  D.take("noComplete");
  D.I.Mods = {.Variant = static_cast<uint8_t>(Kind), .SubVariant = Drops};
  if (Kind == SignalKind::Arrive || Kind == SignalKind::ArriveExpecting)
    D.result(Type::B64);
  else
    D.I.Memory.Releases = true;
  D.listedAddress(D.I.Memory.In);
  D.operandsLeft() ? D.source(Type::U32) : D.addSource(D.constant(1, Type::U32));
  D.I.Run = signal;
}

void decodeMbarrier(Decoder &D) {
  if (std::optional<unsigned> Drops = D.takeOneOf({"arrive", "arrive_drop"}))
    return decodeSignal(D, D.take("expect_tx") ? SignalKind::ArriveExpecting : SignalKind::Arrive,
                        *Drops);
  if (std::optional<unsigned> Completes = D.takeOneOf({"expect_tx", "complete_tx"}))
    return decodeSignal(D, *Completes ? SignalKind::Complete : SignalKind::Expect, false);
  if (D.take("pending_count")) {
    D.takeType({Type::B64});
    D.result(Type::U32);
    D.source(Type::B64);
    return computeByLane(D.I, [](const Inputs &In) { return In.Value[0] >> 32; });
  }
  if (std::optional<unsigned> Invalidates = D.takeOneOf({"init", "inval"})) {
    takeObject(D, Work::MbarrierSetup);
    D.listedAddress(D.I.Memory.In);
    *Invalidates ? D.addSource(D.constant(0, Type::U32)) : D.source(Type::U32);
    D.I.Run = *Invalidates ? invalidate : initialize;
    return;
  }
  D.requireOneOf({"test_wait", "try_wait"});
  takeObject(D, Work::MbarrierUse);
  D.result(Type::Pred);
  D.listedAddress(D.I.Memory.In);
  D.source(D.take("parity") ? Type::U32 : Type::B64);
  if (D.operandsLeft())
    D.ignoreSource(Type::U32);
  D.I.Run = wait;
}

constexpr Opcode Opcodes[] = {{"mbarrier", decodeMbarrier}};

} // namespace

ArrayRef<Opcode> mbarrierOpcodes() { return Opcodes; }

void decodeArrivalOfCopies(Decoder &D) {
  D.require(D.take("arrive"));
  decodeSignal(D, D.take("noinc") ? SignalKind::AfterCopies : SignalKind::AlsoAfterCopies, false);
}

} // namespace lanesmith::sim
