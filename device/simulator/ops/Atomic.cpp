// Strong accesses and fences.

#include "device/simulator/checks/Ordering.h"
#include "device/simulator/checks/Races.h"
#include "device/simulator/machine/Banks.h"
#include "device/simulator/machine/Transfer.h"
#include "device/simulator/ops/FloatFormat.h"
#include "device/simulator/ops/Lanewise.h"
#include "device/simulator/ops/Memory.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

enum class Update : uint8_t { Exchange, CompareAndSwap, And, Or, Xor, Add, Inc, Dec, Min, Max };

uint64_t updateFloats(const Instruction &I, bool InGlobal, uint64_t Old, uint64_t Operand) {
  FloatFormat Format = formatOf(I.Ty);
  bool Flushes = I.Ty == Type::F32 && InGlobal;
  auto Flush = [&](uint64_t Bits) { return Flushes ? Format.flushed(Bits) : Bits; };
  uint64_t Result = 0, Mask = maxUIntN(Format.bits());
  for (unsigned Shift = 0; Shift < bitsOf(I.Ty); Shift += Format.bits()) {
    uint64_t A = Flush(Old >> Shift & Mask), B = Flush(Operand >> Shift & Mask);
    Result |= Flush(I.variant<Update>() == Update::Add
                        ? calculate(FloatOperation::Add, Format, Rounding::NearestEven, A, B)
                        : floatExtreme(Format, I.variant<Update>() == Update::Max, false, A, B))
              << Shift;
  }
  return Result;
}

uint64_t updateIntegers(const Instruction &I, uint64_t Old, uint64_t Operand) {
  bool Less = isSigned(I.Ty) ? extendAs(I.Ty, Old) < extendAs(I.Ty, Operand) : Old < Operand;
  switch (I.variant<Update>()) {
  case Update::And:
    return Old & Operand;
  case Update::Or:
    return Old | Operand;
  case Update::Xor:
    return Old ^ Operand;
  case Update::Inc:
    return Less ? Old + 1 : 0;
  case Update::Dec:
    return Old == 0 || Old > Operand ? Operand : Old - 1;
  case Update::Min:
    return Less ? Old : Operand;
  case Update::Max:
    return Less ? Operand : Old;
  default:
    return Old + Operand;
  }
}

/// What element `Index` of the lane's access leaves in memory.
Datum updated(Warp &W, const Instruction &I, const Target &T, unsigned Lane, unsigned Index,
              const Datum &Old) {
  Datum Given = W.read(I.source(1 + Index), Lane);
  auto Kind = I.variant<Update>();
  if (Kind == Update::Exchange)
    return Given;
  Partial A{Old.Value, Old.Unknown}, B{Given.Value, Given.Unknown};
  Datum New{0, A.Unknown || B.Unknown ? AllBits : 0, Origins::prefer(Old.Origin, Given.Origin)};
  if (Kind == Update::CompareAndSwap)
    return New.Unknown ? New : A.Value == B.Value ? W.read(I.source(2), Lane) : Old;
  New.Value = isFloat(I.Ty) ? updateFloats(I, T.In && !T.In->Owner, A.Value, B.Value)
                            : updateIntegers(I, A.Value, B.Value);
  if (Kind == Update::And || Kind == Update::Or)
    New.Unknown = Kind == Update::And ? unknownOfAnd(A, B) : unknownOfOr(A, B);
  else if (Kind == Update::Xor)
    New.Unknown = A.Unknown | B.Unknown;
  return New;
}

/// Whether it changed memory. The elements of a vector are separate accesses.
bool accessLane(Warp &W, const Instruction &I, const Target &T, unsigned Lane, Tick Before) {
  MemoryEffect Element = I.Memory;
  Element.Bytes = bytesOf(I.Ty);
  std::array<Datum, MaxTransferWords> Old;
  bool ChangedAny = false;
  for (unsigned Index = 0; Index < I.Memory.Bytes / Element.Bytes; ++Index) {
    uint32_t Offset = T.Offsets[Lane] + Index * Element.Bytes;
    if (Element.Reads)
      Old[Index] = readDatum(W, T, Lane, Offset, Element.Bytes);
    Datum New = Element.Writes ? updated(W, I, T, Lane, Index, Old[Index]) : Datum();
    if (T.In && T.In->Watcher) {
      bool Changes = Element.Writes && wouldChange(*T.In, Offset, Element.Bytes, New);
      RaceChecker(W, *T.In).accessStrongly(Element, Lane, Offset, Changes, Before);
      ChangedAny |= Changes;
    }
    if (Element.Writes)
      writeDatum(W, T, Lane, Offset, Element.Bytes, New);
  }
  for (auto [Result, D] : zip_first(I.results(), Old))
    W.write(Result, Lane,
            {static_cast<uint64_t>(extendAs(I.Ty, D.Value)),
             static_cast<uint64_t>(extendAs(I.Ty, D.Unknown)), D.Origin});
  return ChangedAny;
}

void accessStrongly(Warp &W, const Instruction &I, LaneMask Lanes) {
  forEachTarget(W, I, Lanes, I.Memory.Bytes, [&](const Target &T) {
    if (T.In && T.In->Owner)
      countWavefronts(W.M->Counts, T, I.Memory.Bytes);
    bool Changed = false;
    Tick Before = W.M->publish();
    for (unsigned Lane : LanesOf(T.Lanes))
      Changed |= accessLane(W, I, T, Lane, Before);
    if (T.In && I.Memory.Observes && !Changed)
      notePoll(W, *T.In);
  });
}

/// `.acquire`, `.release` or `.acq_rel`; whether one was there.
bool takeOrdering(Decoder &D) {
  std::optional<unsigned> Order = D.takeOneOf({"acquire", "release", "acq_rel"});
  D.I.Memory.Acquires = Order && *Order != 1;
  D.I.Memory.Releases = Order && *Order != 0;
  return Order.has_value();
}

template <bool HasResult>
void decodeAtomic(Decoder &D) {
  Instruction &I = D.I;
  I.Mods.Variant =
      D.requireOneOf({"exch", "cas", "and", "or", "xor", "add", "inc", "dec", "min", "max"});
  auto Kind = I.variant<Update>();
  bool OnFloats = Kind == Update::Add || Kind >= Update::Min;
  I.Ty = D.takeType(OnFloats ? IntegerTypes | FloatTypes : BitTypes | IntegerTypes);
  unsigned Count = D.takeVectorLength();
  D.require(Count == 1 || (isFloat(I.Ty) && Count <= 4 && Count * bytesOf(I.Ty) <= 16));
  D.take("noftz");
  if (!takeOrdering(D))
    D.take("relaxed");
  bool HasCachePolicy = takeCacheHints(D);
  I.Memory.In = D.takeSpace();
  I.Memory.Reads = I.Memory.Writes = true;
  I.Memory.Bytes = Count * bytesOf(I.Ty);

  if (HasResult)
    D.results(I.Ty, Count);
  D.address();
  D.sources(I.Ty, Count);
  if (Kind == Update::CompareAndSwap)
    D.source(I.Ty);
  if (HasCachePolicy)
    D.ignoreSource(Type::B64);
  makeStrong(I, takeScope(D).value_or(Scope::Gpu));
}

void runFence(Warp &W, const Instruction &I, LaneMask Lanes) { fence(W, Lanes, I.Memory); }

void decodeFence(Decoder &D) {
  // These order only what the simulator does not run: mbarriers, and copies by other proxies.
  if (D.takeOneOf({"proxy", "mbarrier_init"}))
    return D.ignoreInstruction();
  D.dropModifiersIf([](StringRef Modifier) { return Modifier.starts_with("sync_restrict::"); });
  if (!takeOrdering(D)) {
    D.take("sc");
    D.I.Memory.Acquires = D.I.Memory.Releases = true;
  }
  std::optional<Scope> Reach = D.take("gl") ? Scope::Gpu : takeScope(D);
  D.require(Reach.has_value());
  D.I.Memory.Reach = Reach.value_or(Scope::Gpu);
  D.I.Run = runFence;
}

constexpr Opcode Opcodes[] = {
    {"atom", decodeAtomic<true>},
    {"red", decodeAtomic<false>},
    {"fence", decodeFence},
    {"membar", decodeFence},
};

} // namespace

ArrayRef<Opcode> atomicOpcodes() { return Opcodes; }

void makeStrong(Instruction &I, Scope Reach) {
  I.Run = accessStrongly;
  I.Memory.Strong = true;
  I.Memory.Volatile = false;
  I.Memory.Observes = I.NumResults > 0;
  I.Memory.Reach = Reach;
}

} // namespace lanesmith::sim
