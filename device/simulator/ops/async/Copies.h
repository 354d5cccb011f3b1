#pragma once

// What the forms of `cp` share.

#include "device/simulator/machine/Mbarriers.h"
#include "device/simulator/ops/Memory.h"

namespace lanesmith::sim {

/// Decode what follows `cp.async.mbarrier`, `cp.async.bulk` and `cp.async.bulk.tensor`.
void decodeArrivalOfCopies(Decoder &D);
void decodeBulkCopy(Decoder &D, bool Reduces);
void decodeTensorCopy(Decoder &D, bool Reduces);

/// The address at which the 16 bytes for `Address` lie, if the pattern moves pieces of
/// `1 << AtomShift` bytes within each `SpanBytes`.
constexpr uint32_t swizzled(uint32_t Address, unsigned SpanBytes, unsigned AtomShift = 4,
                            unsigned FirstRow = 0) {
  return Address ^ (((Address >> 7) - FirstRow) << AtomShift & (SpanBytes - 1));
}

/// Where a load goes in one CTA.
struct Destination {
  Span To;
  Mbarrier *Barrier;
};

/// For each CTA of the mask, or with none for the CTA of `To`. With `InPairs`, each signals the CTA
/// of its pair that is even or odd as that of `Barrier` is. Empty once the run has stopped.
llvm::SmallVector<Destination, 2> findDestinations(Warp &W, unsigned Lane, Span To, Span Barrier,
                                                   std::optional<uint16_t> Mask, bool InPairs);
/// The one whose phase says that the source has been read: the lane's own CTA's, if it gets a copy.
const Destination &nearestOf(const Warp &W, llvm::ArrayRef<Destination> All);

/// The two stages of a store that the lane now starts.
struct BulkStore {
  BulkStore(Warp &W, unsigned Lane);

  Operation Reading, Writing;
};

struct Reduction {
  Update Kind;
  Type Element;
};

/// Writes a part of the parcel to memory, or combines it with what is there.
bool storeRange(const Parcel &From, size_t At, RangeChecker &Checker, Span To, uint32_t Size,
                std::optional<Reduction> How);

} // namespace lanesmith::sim
