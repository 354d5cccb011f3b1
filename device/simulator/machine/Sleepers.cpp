#include "device/simulator/machine/Addressing.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lanesmith::sim {

static PolledWord wordAt(const Region &R, uint32_t Offset) { return {&R, Offset / 8}; }

static uint64_t mix(uint64_t Hash, uint64_t Value) {
  return std::rotl((Hash ^ Value) * 0x9E3779B97F4A7C15U, 29) + 1;
}

bool Sleepers::repeatsPoll(Warp &W, const Instruction &I, const LaneAccesses &T) {
  constexpr size_t MaxRemembered = 1024;
  Polls &Seen = W.Polled;
  if (std::exchange(Seen.Progress, W.M->Progress) != W.M->Progress ||
      Seen.Hashes.size() == MaxRemembered)
    Seen.forget();
  uint64_t Hash = mix(W.site(), T.Lanes);
  for (unsigned Lane : LanesOf(T.Lanes))
    for (Operand Source : I.sources())
      Hash = mix(Hash, W.read(Source, Lane).Value);
  Seen.Barrier = nullptr;
  Seen.Address = toGeneric(T.Start + T.firstOffset(), I.Memory.In);
  if (!Seen.Hashes.insert(Hash >> 1).second)
    return true;
  for (unsigned Lane : LanesOf(T.Lanes))
    for (unsigned Byte = 0; Byte < I.Memory.Bytes; Byte += 8)
      if (PolledWord Word = wordAt(*T.In, T.Offsets[Lane] + Byte);
          Seen.Words.empty() || Seen.Words.back() != Word)
        Seen.Words.push_back(Word);
  return false;
}

void Sleepers::sleep(Warp &W) {
  for (PolledWord Word : W.Polled.Words)
    if (std::vector<Warp *> &List = Watchers[Word]; List.empty() || List.back() != &W)
      List.push_back(&W);
  W.Polled.forget();
  W.Polled.InThisTurn = false;
  W.BranchesLeft = Warp::BranchesPerTurn;
  W.Asleep |= W.Active;
  W.suspend();
}

void Sleepers::wake(Warp &W) { W.Yielded &= ~std::exchange(W.Asleep, 0); }

void Sleepers::notify(const Region &R, uint32_t Offset) {
  constexpr size_t MaxUrgent = 8;
  auto Found = Watchers.find(wordAt(R, Offset));
  if (Found == Watchers.end())
    return;
  for (auto [Index, W] : enumerate(Found->second))
    if (W->Asleep) {
      wake(*W);
      (Index + MaxUrgent < Found->second.size() ? Deferred : Urgent).push_back(W);
    }
  Watchers.erase(Found);
}

void Sleepers::clear() {
  Watchers.clear();
  Urgent.clear();
  Deferred.clear();
}

uint64_t fingerprint(const Cluster &C) {
  uint64_t Hash = 0;
  for (const Cta *Block : C.Ctas) {
    Hash = mix(Hash, xxh3_64bits(Block->Shared.Data));
    for (const CtaBarrier &B : Block->Barriers)
      Hash = mix(Hash, B.Arrived);
    for (const Warp &W : Block->Warps) {
      for (LaneMask Lanes : {W.Live, W.Stalled, W.ClusterArrived, W.ClusterMayPass})
        Hash = mix(Hash, Lanes);
      for (const Strand &S : W.Parked)
        Hash = mix(mix(Hash, S.lastSite()), S.Lanes);
      for (const Register &R : W.Stack)
        Hash = mix(Hash, xxh3_64bits(ArrayRef(reinterpret_cast<const uint8_t *>(R.Value.data()),
                                              sizeof(Plane))));
    }
  }
  return Hash;
}

} // namespace lanesmith::sim
