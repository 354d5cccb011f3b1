// Strong accesses and fences.

#include "device/memory-model/RaceChecker.h"
#include "device/simulator/machine/Banks.h"
#include "device/simulator/machine/Transfer.h"
#include "device/simulator/ops/FloatFormat.h"
#include "device/simulator/ops/Lanewise.h"
#include "device/simulator/ops/Memory.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

uint64_t updateFloats(Update Kind, Type Ty, bool InGlobal, uint64_t Old, uint64_t Operand) {
  FloatFormat Format = formatOf(Ty);
  bool Flushes = Ty == Type::F32 && InGlobal;
  auto Flush = [&](uint64_t Bits) { return Flushes ? Format.flushed(Bits) : Bits; };
  uint64_t Result = 0, Mask = maxUIntN(Format.bits());
  for (unsigned Shift = 0; Shift < bitsOf(Ty); Shift += Format.bits()) {
    uint64_t A = Flush(Old >> Shift & Mask), B = Flush(Operand >> Shift & Mask);
    Result |= Flush(Kind == Update::Add
                        ? calculate(FloatOperation::Add, Format, Rounding::NearestEven, A, B)
                        : floatExtreme(Format, Kind == Update::Max, false, A, B))
              << Shift;
  }
  return Result;
}

uint64_t updateIntegers(Update Kind, Type Ty, uint64_t Old, uint64_t Operand) {
  bool Less = isSigned(Ty) ? extendAs(Ty, Old) < extendAs(Ty, Operand) : Old < Operand;
  switch (Kind) {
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
Datum updated(Warp &W, const Instruction &I, const LaneAccesses &T, unsigned Lane, unsigned Index,
              const Datum &Old) {
  Datum Given = W.read(I.source(1 + Index), Lane);
  auto Kind = I.variant<Update>();
  if (Kind == Update::Exchange)
    return Given;
  Partial A{Old.Value, Old.Unknown}, B{Given.Value, Given.Unknown};
  Datum New{0, A.Unknown || B.Unknown ? AllBits : 0, Origins::prefer(Old.Origin, Given.Origin)};
  if (Kind == Update::CompareAndSwap)
    return New.Unknown ? New : A.Value == B.Value ? W.read(I.source(2), Lane) : Old;
  New.Value = updateElement(Kind, I.Ty, T.In && !T.In->Owner, A.Value, B.Value);
  if (Kind == Update::And || Kind == Update::Or)
    New.Unknown = Kind == Update::And ? unknownOfAnd(A, B) : unknownOfOr(A, B);
  else if (Kind == Update::Xor)
    New.Unknown = A.Unknown | B.Unknown;
  return New;
}

/// Checks one element of a lane's access, and returns whether it changes memory. The halves of a
/// packed element are accesses of their own.
bool checkElement(Warp &W, const Instruction &I, Region &R, unsigned Lane, uint32_t Offset,
                  const Datum &New, Tick Before) {
  const MemoryEffect &Effect = I.Memory;
  const memory_model::StrongAccess Scalar{.Reach = Effect.Reach,
                                          .Bytes = static_cast<uint8_t>(elementBitsOf(I.Ty) / 8),
                                          .Reads = Effect.Reads,
                                          .Writes = Effect.Writes,
                                          .Observes = I.NumResults > 0,
                                          .Acquires = Effect.Acquires,
                                          .Releases = Effect.Releases};
  bool ChangesAny = false;
  for (unsigned Skip = 0; Skip < bytesOf(I.Ty); Skip += Scalar.Bytes) {
    bool Changes = Effect.Writes && wouldChange(R, Offset + Skip, Scalar.Bytes,
                                                {New.Value >> 8 * Skip, New.Unknown >> 8 * Skip});
    memory_model::RaceChecker(W.Agents, R, W.site())
        .accessStrongly(Scalar, Lane, Offset + Skip, Changes, Before);
    ChangesAny |= Changes;
  }
  return ChangesAny;
}

/// The elements of a vector are separate accesses.
void accessLane(Warp &W, const Instruction &I, const LaneAccesses &T, unsigned Lane, Tick Before) {
  const unsigned Size = bytesOf(I.Ty);
  std::array<Datum, MaxTransferWords> Old;
  for (unsigned Index = 0; Index < I.Memory.Bytes / Size; ++Index) {
    if (I.Memory.Skipped >> Index & 1)
      continue;
    uint32_t Offset = T.Offsets[Lane] + Index * Size;
    if (I.Memory.Reads)
      Old[Index] = readDatum(W, T, Lane, Offset, Size);
    Datum New = I.Memory.Writes ? updated(W, I, T, Lane, Index, Old[Index]) : Datum();
    if (T.In && T.In->Home && checkElement(W, I, *T.In, Lane, Offset, New, Before)) {
      ++W.M->Progress;
      W.HasSignalled = true;
      W.M->Sleeping.notify(*T.In, Offset);
    }
    if (I.Memory.Writes)
      writeDatum(W, T, Lane, Offset, Size, New);
  }
  for (auto [Result, D] : zip_first(I.results(), Old))
    W.write(Result, Lane,
            {static_cast<uint64_t>(extendAs(I.Ty, D.Value)),
             static_cast<uint64_t>(extendAs(I.Ty, D.Unknown)), D.Origin});
}

/// For a volatile access, where it is no stronger than a plain one.
bool isPlain(const Warp &W, const Instruction &I, const LaneAccesses &T) {
  return I.Memory.Volatile && (!T.In || (T.In->Owner && !W.M->Code->RelaxesVolatileShared));
}

/// `.acquire`, `.release` or `.acq_rel`; whether one was there.
bool takeOrdering(Decoder &D) {
  std::optional<unsigned> Order = D.takeOneOf({"acquire", "release", "acq_rel"});
  D.I.Memory.Acquires = Order && *Order != 1;
  D.I.Memory.Releases = Order && *Order != 0;
  return Order.has_value();
}

/// An instruction has no room for the operands of eight elements, so each half gets one.
void splitVector(Decoder &D) {
  constexpr unsigned Half = 4;
  const unsigned NumResults = std::exchange(D.I.NumListedResults, 0) / 2;
  const std::vector<Operand> All = D.takeListed();
  const ArrayRef<Operand> Sources = ArrayRef(All).drop_front(size_t{2} * NumResults);
  for (Operand Early : ArrayRef(All).take_front(NumResults))
    D.require(none_of(Sources.take_back(Half), [&](Operand Late) {
      return Late.From == Early.From && Late.Slot == Early.Slot;
    }));
  D.I.Memory.Bytes /= 2;
  D.I.NumResults = NumResults;
  D.I.NumOperands = NumResults + 1 + Half;
  Instruction Second = D.I;
  Second.Immediate += D.I.Memory.Bytes;
  for (auto [Index, Part] : enumerate(std::array{&D.I, &Second})) {
    Operand *Next =
        copy(ArrayRef(All).slice(Index * NumResults, NumResults), Part->Operands.begin());
    *Next++ = Sources.front();
    copy(Sources.slice(1 + Index * Half, Half), Next);
  }
  D.after(Second);
}

template <bool HasResult>
void decodeAtomic(Decoder &D) {
  Instruction &I = D.I;
  if (!HasResult && D.take("async"))
    return decodeRemoteStore(D, /*Reduces=*/true);
  I.Mods.Variant = static_cast<uint8_t>(takeUpdate(D));
  auto Kind = I.variant<Update>();
  bool OnFloats = Kind == Update::Add || Kind >= Update::Min;
  I.Ty = D.takeType(OnFloats ? IntegerTypes | FloatTypes : BitTypes | IntegerTypes);
  unsigned Count = D.takeVectorLength();
  D.require(Count == 1 || (isFloat(I.Ty) && Count * bytesOf(I.Ty) <= 16));
  D.take("noftz");
  if (!takeOrdering(D))
    D.take("relaxed");
  bool HasCachePolicy = takeCacheHints(D);
  I.Memory.In = D.takeSpace();
  I.Memory.Reads = I.Memory.Writes = true;
  I.Memory.IsVector = Count > 1;
  I.Memory.Bytes = Count * bytesOf(I.Ty);

  if (Count == 8)
    D.listOperands();
  if (HasResult)
    D.results(I.Ty, Count);
  D.address();
  D.sources(I.Ty, Count);
  if (Kind == Update::CompareAndSwap)
    D.source(I.Ty);
  if (HasCachePolicy)
    D.ignoreSource(Type::B64);
  makeStrong(I, takeScope(D).value_or(Scope::Device));
  if (Count == 8 && !D.Lex.error())
    splitVector(D);
}

enum class FenceKind : uint8_t { Plain, SequentiallyConsistent, OnlySharedMemory };

void runFence(Warp &W, const Instruction &I, LaneMask Lanes) {
  auto Kind = I.variant<FenceKind>();
  W.Agents.fence(Lanes,
                 {I.Memory.Reach, I.Memory.Acquires, I.Memory.Releases,
                  Kind == FenceKind::SequentiallyConsistent, Kind == FenceKind::OnlySharedMemory});
}

/// `Variant` has a bit for global memory and one for shared memory.
void runProxyFence(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (bool InShared : {false, true})
    if (I.Mods.Variant >> InShared & 1)
      W.Agents.fenceProxy(Lanes, {memory_model::Proxy::Async, InShared});
}

void decodeProxyFence(Decoder &D) {
  constexpr uint8_t Global = 1, Shared = 2;
  if (D.take("tensormap::generic"))
    return decodeTensorMapFence(D);
  // No memory has two addresses here.
  if (D.take("alias"))
    return D.ignoreInstruction();
  D.requireOneOf({"async", "async::generic"});
  const Space In = D.takeSpace();
  D.I.Mods.Variant = In == Space::Global ? Global : In == Space::Generic ? Global | Shared : Shared;
  D.ignoreTheRest();
  D.I.Run = runProxyFence;
}

/// `membar` is `fence.sc`.
template <bool IsMembar>
void decodeFence(Decoder &D) {
  if (D.take("proxy"))
    return decodeProxyFence(D);
  MemoryEffect &Effect = D.I.Memory;
  FenceKind Kind = FenceKind::Plain;
  if (!takeOrdering(D)) {
    Kind = IsMembar || D.take("sc") ? FenceKind::SequentiallyConsistent : Kind;
    Effect.Acquires = Effect.Releases = true;
  } else if (Effect.Releases && D.take("mbarrier_init")) {
    D.Parent.M.FencesMbarrierInit = true;
    Kind = FenceKind::OnlySharedMemory;
  } else if (Effect.Acquires != Effect.Releases &&
             D.take(Effect.Acquires ? "sync_restrict::shared::cluster"
                                    : "sync_restrict::shared::cta")) {
    Kind = FenceKind::OnlySharedMemory;
  }
  D.I.Mods.Variant = static_cast<uint8_t>(Kind);
  std::optional<Scope> Reach = D.take("gl") ? Scope::Device : takeScope(D);
  D.require(Reach.has_value());
  D.I.Memory.Reach = Reach.value_or(Scope::Device);
  D.I.Run = runFence;
}

constexpr Opcode Opcodes[] = {
    {"atom", decodeAtomic<true>},
    {"red", decodeAtomic<false>},
    {"fence", decodeFence<false>},
    {"membar", decodeFence<true>},
};

} // namespace

ArrayRef<Opcode> atomicOpcodes() { return Opcodes; }

Update takeUpdate(Decoder &D) {
  return static_cast<Update>(
      D.requireOneOf({"exch", "cas", "and", "or", "xor", "add", "inc", "dec", "min", "max"}));
}

uint64_t updateElement(Update Kind, Type Ty, bool InGlobal, uint64_t Old, uint64_t Operand) {
  return isFloat(Ty) ? updateFloats(Kind, Ty, InGlobal, Old, Operand)
                     : updateIntegers(Kind, Ty, Old, Operand);
}

void accessStrongly(Warp &W, const Instruction &I, LaneMask Lanes) {
  Machine &M = *W.M;
  const uint64_t ProgressBefore = M.Progress;
  bool Polls = false, Spins = false;
  forEachWindow(W, I, Lanes, I.Memory.Bytes, [&](const LaneAccesses &T) {
    if (T.In && T.In->Owner)
      countWavefronts(M.Counts, T, I.Memory.Bytes);
    if (T.In && T.In->Screened)
      return M.haltAt(*T.In->Screened);
    if (isPlain(W, I, T))
      return accessByElement(W, I, T);
    M.UsedStrongAccess = true;
    M.UsedStrongRead |= I.IsUsed;
    Polls = T.In && I.IsUsed;
    Spins |= Polls && M.Sleeping.repeatsPoll(W, I, T);
    Tick Before = M.Model.publish();
    for (LaneMask Left = T.Lanes; Left;) {
      unsigned Lane = M.Order == Schedule::Descending ? Log2_32(Left) : firstLane(Left);
      accessLane(W, I, T, Lane, Before);
      Left ^= laneBit(Lane);
    }
  });
  W.Polled.InThisTurn |= Polls && M.Progress == ProgressBefore;
  if (Spins && M.Progress == ProgressBefore) {
    M.Sleeping.sleep(W);
  } else if (!M.Sleeping.Urgent.empty()) {
    W.Yielded |= W.Active;
    W.suspend();
  }
}

void makeStrong(Instruction &I, Scope Reach) {
  I.Run = accessStrongly;
  I.Memory.Strong = true;
  I.Memory.Reach = Reach;
}

} // namespace lanesmith::sim
