#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

/// A stretch of addresses that is backed by one region, or by the variables of one frame.
struct Window {
  /// In the space of the instruction that asked.
  uint64_t Start = 0;
  /// The offsets from `Start` that may be accessed, which are also those in the region.
  uint32_t First = 0, Size = 0;
  Region *In = nullptr;
  Register *Frame = nullptr;
};

/// Where one lane's access falls.
struct Location : Window {
  uint32_t Offset = 0;
};

/// The lanes of one instruction whose accesses fall into one window.
struct LaneAccesses : Window {
  LaneMask Lanes = 0;
  Plane Offsets;

  uint32_t firstOffset() const { return Offsets[firstLane(Lanes)]; }

  /// Whether each lane's offset is `Stride` more than that of the lane before, present or not.
  [[gnu::always_inline]] bool hasStride(uint32_t Stride) const {
    uint32_t Origin = firstOffset() - Stride * firstLane(Lanes);
    return !(Lanes &
             lanesWhere([&](unsigned Lane) { return Offsets[Lane] != Origin + Stride * Lane; }));
  }
};

/// Addresses in these spaces are cut to 32 bits.
constexpr bool hasShortAddresses(Space In) { return In != Space::Generic && In != Space::Global; }

constexpr uint64_t toGeneric(uint64_t Address, Space In) {
  return Address + (hasShortAddresses(In) ? address::GenericWindow : 0);
}

/// Makes `Found`, which starts empty, the window that `Address` is in or nearest to, if the access
/// is allowed in any.
void findWindow(Warp &W, const MemoryEffect &Effect, uint64_t Address, Window &Found);

/// The address that a lane gives an instruction: its first source plus the immediate.
uint64_t addressOf(const Warp &W, const Instruction &I, unsigned Lane);

/// None if the bytes are out of bounds. Nothing is reported.
std::optional<Location> locate(Warp &W, const MemoryEffect &Effect, uint64_t Address,
                               unsigned Size);

/// Reports the access, and gives its results a value that causes no further reports.
void rejectAccess(Warp &W, const Instruction &I, unsigned Lane, uint64_t Address,
                  const Window &Near);

/// Reports lanes whose address is unknown, makes their results unknown, and returns the others.
LaneMask dropUnknownAddresses(Warp &W, const Instruction &I, LaneMask Lanes);

/// Checks and records an access to the shared memory of another CTA.
void visit(Warp &W, Cta &Host, LaneMask Lanes);

/// Splits the lanes' accesses of `Size` bytes by window, and calls `Visit` with each
/// `LaneAccesses`: once, nearly always. Lanes with a bad address are reported and left out. The
/// address is the first source plus the immediate. The last `Spare` bytes may lie past the end.
template <class Visitor>
[[gnu::always_inline]] inline void forEachWindow(Warp &W, const Instruction &I, LaneMask Lanes,
                                                 unsigned Size, Visitor Visit, unsigned Spare = 0) {
  Operand Base = I.source(0);
  if (W.tainted(Base) & Lanes) [[unlikely]]
    Lanes = dropUnknownAddresses(W, I, Lanes);
  const Register *Words = W.at(Base);
  bool IsShort = hasShortAddresses(I.Memory.In), HasHigh = Base.isWide() && !IsShort;
  uint64_t Displacement = I.Immediate;
  if (I.Memory.InFrame)
    Displacement += address::LocalBase + 4 * W.Ctx->FrameBase;

  while (Lanes) {
    unsigned Leader = firstLane(Lanes);
    uint64_t Address = Words[0].Value[Leader] + Displacement;
    Address += HasHigh ? uint64_t{Words[1].Value[Leader]} << 32 : 0;
    Address = IsShort ? static_cast<uint32_t>(Address) : Address;

    LaneAccesses T;
    if (I.Memory.In == Space::Shared && Address >> address::RankShift == W.Block->Rank &&
        W.M->Current.SharedVariables.empty()) {
      T.Start = (W.Block->Rank << address::RankShift) + address::SharedBase;
      T.In = &W.Block->Shared;
      T.Size = T.In->Data.size();
    } else {
      findWindow(W, I.Memory, Address, T);
    }
    uint64_t Bias = Displacement - T.Start - T.First;
    uint32_t LowBias = Bias, HighBias = Bias >> 32,
             Limit = T.Size + Spare < Size ? 0 : T.Size + Spare - Size + 1;
    T.Offsets = planeOf([&](unsigned Lane) { return Words[0].Value[Lane] + LowBias; });
    uint32_t Phase = T.Start + T.First;
    T.Lanes =
        Lanes & lanesWhere([&](unsigned Lane) { return T.Offsets[Lane] < Limit; }) &
        lanesWhere([&](unsigned Lane) { return ((T.Offsets[Lane] + Phase) & (Size - 1)) == 0; });
    if (!IsShort) {
      uint32_t HighMask = HasHigh ? ~0U : 0;
      T.Lanes &= lanesWhere([&](unsigned Lane) {
        uint32_t Carry = T.Offsets[Lane] < LowBias;
        return (Words[HasHigh].Value[Lane] & HighMask) + HighBias + Carry == 0;
      });
    }

    if (!(T.Lanes & laneBit(Leader))) [[unlikely]] {
      rejectAccess(W, I, Leader, Address, T);
      Lanes &= Lanes - 1;
      continue;
    }
    if (T.First)
      T.Offsets = planeOf([&](unsigned Lane) { return T.Offsets[Lane] + T.First; });
    if (T.In && T.In->Owner && T.In->Owner != W.Block)
      visit(W, *T.In->Owner, T.Lanes);
    Visit(T);
    Lanes &= ~T.Lanes;
  }
}

} // namespace lanesmith::sim
