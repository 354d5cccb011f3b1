// An mbarrier's state lies beside the shared memory, whose eight bytes hold a mark. To the memory
// model, making or invalidating the object writes those bytes, and using it reads them.

#include "device/simulator/machine/Mbarriers.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

using memory_model::PhaseBarrier;

constexpr unsigned ObjectBytes = 8;
constexpr uint32_t MaxCount = (1 << 20) - 1;
constexpr uint32_t ValidMark = 0x6D626172;

Mbarrier *objectAt(Span At) {
  std::deque<Mbarrier> &All = At.In->Owner->Mbarriers;
  auto Found = std::ranges::find(All, At.Offset, &Mbarrier::Offset);
  return Found == All.end() ? nullptr : &*Found;
}

bool isValid(const Mbarrier *Object, Span At) {
  return Object && Object->State && readAt<uint32_t>(At.data()) == ValidMark;
}

void writeMark(Warp &W, LaneMask Lanes, Span At, uint32_t Mark) {
  RangeChecker(W, *At.In, {Lanes, W.site()}).write(At.Offset, ObjectBytes, Lanes);
  Parcel Object(W, firstLane(Lanes), ObjectBytes);
  std::memcpy(Object.Data.data(), &Mark, sizeof(Mark));
  Object.deliver(0, At, ObjectBytes);
}

void checkByteCount(Machine &M, const Mbarrier &Barrier) {
  if (Barrier.State && Barrier.State->pendingBytes() != 0)
    M.Reports.barrierError(
        "an mbarrier is given another number of bytes than it was told to expect",
        Barrier.LatestBytes, describePending(Barrier));
}

void report(Warp &W, LaneMask Lanes, const Mbarrier &Barrier, const PhaseBarrier::Misuse &Found) {
  using Misuse = PhaseBarrier::Misuse;
  Machine &M = *W.M;
  const Witness Own{W.site(), W.Id, Lanes};
  if (Found.Is == Misuse::TooManyArrivals)
    return M.stop(Verdict::BarrierError, "an mbarrier gets more arrivals than its phase waits for",
                  Own, describePending(Barrier));
  // A relaxed signal or flag may keep the order, and no view shows that.
  if (M.UsedStrongAccess || M.UsedRelaxedMbarrier)
    return;
  const std::array Both{Witness{Found.Other->Site, Found.Other->cohort(), Found.Other->Members},
                        Own};
  if (Found.Is == Misuse::EarlySignal)
    M.Reports.barrierError("an arrival or a copy may count towards the wrong phase of an mbarrier",
                           Both,
                           "the first belongs to the phase before, and no wait for that phase "
                           "comes before the second");
  else if (Found.Is == Misuse::EarlyWait)
    M.Reports.barrierError(
        "a wait at an mbarrier may return for an earlier phase of the same parity", Both,
        "the first belongs to the phase in between, and no wait for that phase comes before the "
        "second");
  else
    M.Reports.barrierError(
        "an mbarrier may complete another phase before a wait has seen the last", Both,
        "the first would then wait for ever, and no barrier orders it before the second");
}

} // namespace

std::optional<Span> findMbarrierSpan(Warp &W, unsigned Lane, Space In, uint64_t Address) {
  std::optional<Span> At = findSpan(W, Lane, In, Address, ObjectBytes, ObjectBytes);
  if (!At || At->In->Owner)
    return At;
  stopAtBadAccess(W, Lane, "outside shared memory", toGeneric(Address, In), ObjectBytes);
  return std::nullopt;
}

std::optional<Span> inCta(Warp &W, unsigned Lane, Span At, unsigned Rank) {
  ArrayRef<Cta *> Peers = W.Block->Group->Ctas;
  if (Rank < Peers.size())
    return Span{&Peers[Rank]->Shared, At.Offset};
  W.M->stop(
      Verdict::BadAccess,
      formatv("an instruction names the CTA of rank {0} in a cluster of {1}", Rank, Peers.size()),
      {{W.site(), W.Id, laneBit(Lane)}});
  return std::nullopt;
}

void initializeMbarrier(Warp &W, LaneMask Lanes, Span At, uint32_t Arrivals) {
  constexpr size_t MostPerCta = (memory_model::NumQueues - queue::FirstDeliveries) * WarpSize;
  const Witness Who{W.site(), W.Id, Lanes};
  if (Arrivals < 1 || Arrivals > MaxCount)
    return W.M->stop(Verdict::BarrierError,
                     formatv("an mbarrier is to count {0} arrivals", Arrivals), Who);
  Cta &Host = *At.In->Owner;
  Mbarrier *Object = objectAt(At);
  if (W.M->Options.Pedantic && isValid(Object, At))
    W.M->Reports.barrierError("an mbarrier is initialized again with no mbarrier.inval", Who);
  if (!Object && Host.Mbarriers.size() == MostPerCta)
    return W.M->giveUp("a CTA has more than " + Twine(MostPerCta) + " mbarriers");
  if (!Object)
    Object = &Host.Mbarriers.emplace_back(
        Mbarrier{&Host, At.Offset, static_cast<uint32_t>(Host.Mbarriers.size())});
  Object->State.emplace(Arrivals, Host.firstThread() + Object->Number % WarpSize,
                        queue::FirstDeliveries + Object->Number / WarpSize);
  writeMark(W, Lanes, At, ValidMark);
}

void invalidateMbarrier(Warp &W, LaneMask Lanes, Span At) {
  Mbarrier *Object = objectAt(At);
  if (!isValid(Object, At))
    return stopAtBadAccess(W, firstLane(Lanes), "of an object that is not valid",
                           addressIn(*W.M, *At.In, At.Offset), ObjectBytes);
  checkByteCount(*W.M, *Object);
  Object->State.reset();
  writeMark(W, Lanes, At, 0);
}

Mbarrier *useMbarrier(Warp &W, LaneMask Lanes, Span At) {
  if (At.In->Owner != W.Block)
    visit(W, *At.In->Owner, Lanes);
  RangeChecker(W, *At.In, {Lanes, W.site()}).read(At.Offset, ObjectBytes, Lanes);
  if (Mbarrier *Object = objectAt(At); isValid(Object, At))
    return Object;
  W.M->stop(Verdict::BarrierError, "an mbarrier is used that is not valid",
            {{W.site(), W.Id, Lanes}},
            "no mbarrier.init comes before it, or else an mbarrier.inval or a store does, at " +
                describeAddress(*W.M, addressIn(*W.M, *At.In, At.Offset)));
  return nullptr;
}

void signalMbarrier(Warp &W, LaneMask Lanes, Mbarrier &Barrier, const Signal &What) {
  PhaseBarrier &State = *Barrier.State;
  const uint32_t Before = State.phase();
  ++W.M->Progress;
  W.M->UsedRelaxedMbarrier |= !What.Releases;
  // A deferred arrival touches the object when its operations complete. Triton does not always wait
  // for that.
  if (W.M->Options.Pedantic && What.Completes != memory_model::NoQueue)
    RangeChecker(W, Barrier.Host->Shared, {Lanes, W.site(), Proxy::Generic, What.Completes})
        .read(Barrier.Offset, ObjectBytes, Lanes);
  if (What.Bytes != 0)
    Barrier.LatestBytes = {W.site(), W.Id, Lanes};
  if (std::optional<PhaseBarrier::Misuse> Found = State.signal({W.Agents, Lanes, W.site()}, What))
    report(W, Lanes, Barrier, *Found);
  if (std::abs(State.pendingBytes()) > MaxCount)
    W.M->stop(Verdict::BarrierError, "an mbarrier's count of bytes overflows", Barrier.LatestBytes,
              describePending(Barrier));
  if (State.phase() != Before)
    for (unsigned Index : LanesOf(std::exchange(Barrier.Sleeping, 0)))
      Sleepers::wake(Barrier.Host->Warps[Index]);
}

bool waitAtMbarrier(Warp &W, LaneMask Lanes, Mbarrier &Barrier, unsigned Parity, bool Acquires) {
  PhaseBarrier &State = *Barrier.State;
  if (!State.hasCompleted(Parity)) {
    Barrier.Sleeping |= 1U << W.IndexInCta;
    W.Polled.Address = addressIn(*W.M, Barrier.Host->Shared, Barrier.Offset);
    W.Polled.Barrier = &Barrier;
    W.M->WaitedAtMbarrier = true;
    return false;
  }
  W.Polled.Barrier = nullptr;
  W.M->UsedRelaxedMbarrier |= !Acquires;
  W.NeedsTensorFence = true;
  if (std::optional<PhaseBarrier::Misuse> Found = State.pass({W.Agents, Lanes, W.site()}, Acquires))
    report(W, Lanes, Barrier, *Found);
  if (W.M->Code->MapsSharedMemory)
    W.Block->Outlives.join(State.preceding().ordered());
  return true;
}

Operation deliveryTo(Warp &W, unsigned Lane, const Mbarrier &Barrier, Proxy Through) {
  W.M->Deliverers[W.M->Model.Now] = W.thread(Lane);
  W.M->charge(2 * sizeof(std::pair<Tick, ThreadId>));
  return {laneBit(Lane), W.site(), Through, Barrier.State->Deliveries, Barrier.State->Identity};
}

void deliverBytes(Warp &W, unsigned Lane, Mbarrier &Barrier, uint64_t Size) {
  // The copy touches the object when it completes, so the object must last until then.
  RangeChecker(W, Barrier.Host->Shared, deliveryTo(W, Lane, Barrier, Proxy::Generic))
      .read(Barrier.Offset, ObjectBytes, laneBit(Lane));
  signalMbarrier(W, laneBit(Lane), Barrier,
                 {.Bytes = -static_cast<int64_t>(Size), .IsDeferred = true});
}

std::string describePending(const Mbarrier &Barrier) {
  if (!Barrier.State)
    return "the mbarrier is no longer valid";
  const PhaseBarrier &State = *Barrier.State;
  std::string Text = formatv("phase {0} of the mbarrier lacks {1} arrivals", State.phase(),
                             State.pendingArrivals());
  if (int64_t Bytes = State.pendingBytes())
    Text += formatv(", and has got {0} bytes {1} than it was told to expect", std::abs(Bytes),
                    Bytes > 0 ? "fewer" : "more");
  return Text;
}

void checkMbarriersAtExit(Machine &M, Cta &Block) {
  for (const Mbarrier &Barrier : Block.Mbarriers) {
    checkByteCount(M, Barrier);
    if (std::optional<memory_model::Access> Copy =
            Barrier.State && Barrier.State->pendingBytes() == 0 ? Barrier.State->unawaitedDelivery()
                                                                : std::nullopt)
      M.Reports.at(Verdict::BadAccess, "a CTA exits while a copy may still write its shared memory",
                   {{Copy->Site, Copy->cohort(), Copy->Members}},
                   "no wait at its mbarrier comes after it");
  }
}

} // namespace lanesmith::sim
