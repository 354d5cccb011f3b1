#include "device/simulator/machine/Ranges.h"

#include "device/simulator/machine/Transfer.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace lanesmith::sim {

bool areKnown(Warp &W, ArrayRef<Operand> Operands, LaneMask Lanes) {
  return none_of(Operands, [&](Operand Op) {
    return W.M->requireKnown(W, Op, Lanes, "an operand of asynchronous work",
                             Machine::IfUnknown::Stop);
  });
}

void stopAtBadAccess(Warp &W, unsigned Lane, const Twine &Fault, uint64_t Generic, uint64_t Size) {
  if (!W.M->Halted)
    W.M->Reports.fatalAccess(Fault, {W.site(), W.Id, laneBit(Lane)}, Generic, Size);
  W.M->halt();
}

std::optional<Span> findSpan(Warp &W, unsigned Lane, Space In, uint64_t Address, uint64_t Size,
                             unsigned Alignment, Window &Near) {
  Address = hasShortAddresses(In) ? static_cast<uint32_t>(Address) : Address;
  auto Holds = [&] {
    const uint64_t Offset = Address - Near.Start - Near.First;
    return Near.In && Offset <= Near.Size && Size <= Near.Size - Offset;
  };
  if (!Holds()) {
    Near = {};
    findWindow(W, {.In = In}, Address, Near);
  }
  if (Holds() && Address % Alignment == 0)
    return Span{Near.In, static_cast<uint32_t>(Address - Near.Start)};
  const std::string Fault =
      !Near.In         ? "at an address that the instruction cannot reach"
      : Holds()        ? "at an address that is not a multiple of " + std::to_string(Alignment)
      : Near.In->Owner ? "outside the CTA's shared memory"
                       : "out of bounds";
  stopAtBadAccess(W, Lane, Fault, toGeneric(Address, In), Size);
  return std::nullopt;
}

OriginId originOf(Warp &W, unsigned Lane, const Region &R, uint32_t Offset) {
  if (OriginId Stored = R.originAt(Offset))
    return Stored;
  return W.M->Unknowns.add(OriginKind::UnwrittenMemory,
                           {W.site(), W.thread(Lane), addressIn(*W.M, R, Offset)});
}

static bool isSet(uint8_t Bits) { return Bits != 0; }

void Parcel::fetch(size_t At, Span From, size_t Size) {
  const Region &R = *From.In;
  std::memcpy(&Data[At], From.data(), Size);
  IsApproximate |= W.M->Approximations.isMarked(R, From.Offset, Size);
  if (!R.hasUnknown(From.Offset, Size))
    return;
  const ArrayRef<uint8_t> Bits = ArrayRef(R.Unknown).slice(From.Offset, Size);
  if (Unknown.empty())
    Origin = originOf(W, Lane, R, find_if(Bits, isSet) - R.Unknown.data());
  Unknown.resize(Data.size());
  copy(Bits, &Unknown[At]);
}

bool Parcel::differs(size_t At, Span From, size_t Size) const {
  if (Unknown.empty())
    return From.In->hasUnknown(From.Offset, Size) || std::memcmp(&Data[At], From.data(), Size) != 0;
  return any_of(seq(Size), [&](size_t Byte) {
    return wouldChange(*From.In, From.Offset + Byte, 1, {Data[At + Byte], Unknown[At + Byte]});
  });
}

void Parcel::deliver(size_t At, Span To, size_t Size) const {
  Region &R = *To.In;
  W.M->Approximations.markRange(W, R, To.Offset, Size, IsApproximate);
  if (!Unknown.empty() && any_of(ArrayRef(Unknown).slice(At, Size), isSet)) {
    if (R.Screened)
      return W.M->haltAt(*R.Screened);
    for (size_t Byte = 0; Byte < Size; ++Byte)
      writeDatum(W, {.In = &R}, Lane, To.Offset + Byte, 1,
                 {Data[At + Byte], Unknown[At + Byte], Origin});
    return;
  }
  std::memcpy(To.data(), &Data[At], Size);
  if (!R.Unknown.empty())
    std::memset(&R.Unknown[To.Offset], 0, Size);
}

} // namespace lanesmith::sim
