#include "device/simulator/machine/Addressing.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// The bytes that a lane of a matrix instruction gives the address of.
constexpr unsigned RowBytes = 16;

LaneMask marksOf(const Warp &W, ArrayRef<Operand> Operands) {
  LaneMask Marked = 0;
  for (Operand Op : Operands)
    Marked |= W.at(Op)[0].Approximate | W.at(Op)[Op.isWide()].Approximate;
  return Marked;
}

void mark(Register &R, LaneMask Lanes, LaneMask Marked) {
  R.Approximate = (R.Approximate & ~Lanes) | (Marked & Lanes);
}

void mark(const Warp &W, ArrayRef<Operand> Results, LaneMask Lanes, LaneMask Marked) {
  for (Operand Op : Results)
    for (unsigned Word = 0; Word <= unsigned{Op.isWide()}; ++Word)
      mark(W.at(Op)[Word], Lanes, Marked);
}

/// The lanes that are at this instruction only because of an approximate value.
LaneMask steeredLanes(Warp &W, LaneMask Present) {
  LaneMask Steered = 0;
  uint32_t Index = W.Next - 1 - W.Ctx->Fn->Code.data();
  for (SteeredLanes &S : W.Steered)
    if (S.Ctx == W.Ctx && S.Range.contains(Index))
      Steered |= S.Lanes;
    else if (S.Ctx == W.Ctx)
      S.Lanes &= ~Present;
  erase_if(W.Steered, [](const SteeredLanes &S) { return S.Lanes == 0; });
  return Steered;
}

/// The lanes in which the result of an instruction that only computes depends on a marked source.
LaneMask dependentLanes(const Warp &W, const Instruction &I) {
  if (!I.Selects)
    return marksOf(W, I.sources());
  LaneMask First = signsOf(W.at(I.source(2))->Value);
  return (marksOf(W, I.source(0)) & First) | (marksOf(W, I.source(1)) & ~First) |
         marksOf(W, I.source(2));
}

LaneMask nanLanes(const Warp &W, Operand Op) {
  const Plane &Words = W.at(Op)->Value;
  return lanesWhere([&](unsigned Lane) { return (Words[Lane] & 0x7FFFFFFF) > 0x7F800000; });
}

/// The lanes in which a source that is not marked makes the result a NaN, whatever the others are.
LaneMask certainNans(const Warp &W, const Instruction &I) {
  LaneMask Lanes = 0;
  if (I.PropagatesNan)
    for (Operand Source : I.sources())
      Lanes |= nanLanes(W, Source) & ~marksOf(W, Source);
  return Lanes;
}

} // namespace

const ApproximationTracker::Decision &ApproximationTracker::decisionAt(const Context &Ctx,
                                                                       const Instruction &I) {
  auto [Entry, IsNew] = Decisions.try_emplace(&I);
  Decision &D = Entry->second;
  if (!IsNew)
    return D;
  const Function &F = *Ctx.Fn;
  D.Range = controlledBy(F, &I - F.Code.data());
  DenseSet<std::pair<uint32_t, unsigned>> Written;
  for (const Instruction &Each : ArrayRef(&F.Code[D.Range.Begin], D.Range.End - D.Range.Begin)) {
    for (Operand Result : Each.results())
      if (Written.insert({Result.Slot, Result.isWide()}).second)
        D.Results.push_back(Result);
    if (Each.Memory.Writes)
      D.Stores.push_back(&Each);
    D.StoresAnywhere |=
        Each.Listed || Each.Flow == Control::Call || (Each.Flow == Control::Exit && !F.IsKernel);
  }
  for (const Instruction *Store : D.Stores) {
    Operand Base = Store->source(0);
    D.StoresAnywhere |=
        Store->Collective || (Base.From == Bank::Frame && (Written.contains({Base.Slot, false}) ||
                                                           Written.contains({Base.Slot, true})));
  }
  return D;
}

/// What the other path would have written is as uncertain as what this one writes.
void ApproximationTracker::steer(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Decision &D = decisionAt(*W.Ctx, I);
  Everything |= D.StoresAnywhere;
  for (const Instruction *Store : D.Stores) {
    Everything |= (marksOf(W, Store->source(0)) & Lanes) != 0;
    store(W, *Store, Lanes, 0, Store->Memory.Bytes, AllLanes);
  }
  mark(W, D.Results, Lanes, AllLanes);
  W.Steered.push_back({W.Ctx, D.Range, Lanes});
}

LaneMask ApproximationTracker::load(Warp &W, const Instruction &I, LaneMask Lanes, unsigned Skip,
                                    unsigned Size) const {
  LaneMask Marked = 0;
  for (unsigned Lane : LanesOf(AnyInMemory ? Lanes : 0)) {
    std::optional<Location> At = locate(W, I.Memory, addressOf(W, I, Lane) + Skip, Size);
    for (uint32_t Byte = 0; At && Byte < Size; ++Byte)
      if (uint32_t Offset = At->Offset + Byte; At->Frame)
        Marked |= At->Frame[Offset / 4].Approximate & laneBit(Lane);
      else if (!At->In->Approximate.empty() && At->In->Approximate[Offset])
        Marked |= laneBit(Lane);
  }
  return Marked;
}

void ApproximationTracker::store(Warp &W, const Instruction &I, LaneMask Lanes, unsigned Skip,
                                 unsigned Size, LaneMask Marked) {
  AnyInMemory |= (Marked & Lanes) != 0;
  for (unsigned Lane : LanesOf(AnyInMemory ? Lanes : 0)) {
    std::optional<Location> At = locate(W, I.Memory, addressOf(W, I, Lane) + Skip, Size);
    bool IsMarked = Marked & laneBit(Lane);
    if (!At)
      continue;
    if (At->Frame) {
      for (uint32_t Byte = 0; Byte < Size && (IsMarked || Size >= 4); Byte += 4)
        mark(At->Frame[(At->Offset + Byte) / 4], laneBit(Lane), Marked);
      continue;
    }
    markRange(W, *At->In, At->Offset, Size, IsMarked);
  }
}

bool ApproximationTracker::isMarked(const Region &R, uint32_t Offset, size_t Size) const {
  return AnyInMemory && !R.Approximate.empty() &&
         is_contained(ArrayRef(R.Approximate).slice(Offset, Size), 1);
}

void ApproximationTracker::markRange(Warp &W, Region &R, uint32_t Offset, size_t Size,
                                     bool IsMarked) {
  Bytes &Marks = R.Approximate;
  AnyInMemory |= IsMarked;
  if (IsMarked && Marks.empty()) {
    W.M->charge(R.Data.size() - std::min(R.Data.size(), Marks.capacity()));
    Marks.resize(R.Data.size());
  }
  if (!Marks.empty())
    std::fill_n(&Marks[Offset], Size, IsMarked);
}

/// The marks move before the values do, since a result may take the place of the address.
void ApproximationTracker::access(Warp &W, const Instruction &I, LaneMask Lanes, Handler Run,
                                  LaneMask Steered) {
  const MemoryEffect &Effect = I.Memory;
  const unsigned Size = bytesOf(I.Ty), Count = Effect.Bytes / Size;
  LaneMask ByAddress = marksOf(W, I.source(0)) & Lanes;
  Everything |= ByAddress && Effect.Writes;
  std::array<LaneMask, MaxTransferWords> Loaded{};
  for (unsigned Index = 0; Index < Count; ++Index) {
    if (Effect.Skipped >> Index & 1)
      continue;
    if (Effect.Reads)
      Loaded[Index] = load(W, I, Lanes, Index * Size, Size) | ByAddress | Steered;
    if (!Effect.Writes)
      continue;
    LaneMask Stored = Loaded[Index] | Steered |
                      marksOf(W, Count > 1 ? I.sources().slice(1 + Index, 1) : I.sources());
    // The lanes of an atomic may well see each other's operands.
    if (Effect.Reads && (Stored & Lanes))
      Loaded[Index] = Stored = AllLanes;
    store(W, I, Lanes, Index * Size, Size, Stored);
  }
  Run(W, I, Lanes);
  for (auto [Result, Marked] : zip_first(I.results(), Loaded))
    mark(W, Result, Lanes, Marked);
}

void ApproximationTracker::run(Warp &W, const Instruction &I, LaneMask Lanes, Handler Run) {
  if (Everything)
    return Run ? Run(W, I, Lanes) : void();
  LaneMask Steered = W.Steered.empty() ? 0 : steeredLanes(W, W.Active);
  LaneMask Deciding = I.Guarded ? marksOf(W, I.Guard) : 0;
  if (I.Flow != Control::Next)
    Deciding |= marksOf(W, I.sources());
  if (LaneMask Fresh = Deciding & W.Active & ~Steered) {
    steer(W, I, Fresh);
    Steered |= Fresh;
  }
  if (!Run)
    return;
  // Products in registers pass their marks on themselves. Other work takes addresses and data
  // alike.
  if (I.Does != Work::None && I.Does != Work::Product) {
    Everything |= (marksOf(W, I.listedSources()) & Lanes) != 0;
    mark(W, I.listedResults(), Lanes, 0);
  }
  if (I.Collective || I.Flow != Control::Next)
    return Run(W, I, Lanes);
  if (I.Memory.Reads || I.Memory.Writes)
    return access(W, I, Lanes, Run, Steered);
  if (I.NumResults == 0)
    return Run(W, I, Lanes);
  LaneMask Marked = dependentLanes(W, I);
  LaneMask Certain = Marked ? certainNans(W, I) : 0;
  Run(W, I, Lanes);
  mark(W, I.results(), Lanes, ((Marked | std::exchange(Inexact, 0)) & ~Certain) | Steered);
}

/// If one lane brings a marked value, all may get it.
void ApproximationTracker::runCollective(Warp &W, const Instruction &I, LaneMask Lanes) {
  bool IsMarked = (marksOf(W, I.sources()) | steeredLanes(W, 0)) & Lanes;
  if (I.Memory.Reads) {
    IsMarked |= load(W, I, maskTrailingOnes<LaneMask>(8 * I.NumResults) & Lanes, 0, RowBytes) != 0;
  } else if (I.Memory.Writes) {
    Everything |= (marksOf(W, I.source(0)) & Lanes) != 0;
    store(W, I, maskTrailingOnes<LaneMask>(8 * (I.numSources() - 2)) & Lanes, 0, RowBytes,
          IsMarked ? AllLanes : 0);
  } else if (I.NumResults == 0) {
    // A barrier passes its operands, such as the votes of `bar.red`, to other warps.
    Everything |= (marksOf(W, I.sources()) & Lanes) != 0;
  }
  I.Collective(W, I, Lanes);
  mark(W, I.results(), Lanes, IsMarked ? AllLanes : 0);
}

} // namespace lanesmith::sim
