#include "generator/Layouts.h"

#include "ir/layout/Families.h"
#include "ir/layout/Total.h"

namespace lanesmith {

static llvm::SmallVector<Bits *, 24> basesUpTo(Layout &L, Level UpTo) {
  llvm::SmallVector<Bits *, 24> Result;
  for (Level At : AllLevels)
    if (At <= UpTo)
      llvm::append_range(Result, llvm::make_pointer_range(L[At]));
  return Result;
}

unsigned LayoutSource::mostIndexBits() const {
  return std::min(Mix.MostIndexBits, Mix.threadBits() + Mix.RegisterBits);
}

Shape LayoutSource::shape(unsigned Rank) {
  unsigned Distinct = 0;
  for (int64_t I = Mix.threadBits() + Draw.between(Mix.RegisterBits / 2, Mix.RegisterBits); I > 0;
       --I)
    Distinct += !Draw.chance(Mix.ZeroBasis);
  if (Mix.uses(Feature::ZeroBases) && Draw.chance(12))
    Distinct = Draw.between(0, 4);
  return shapeWithBits(Rank, std::min(Distinct, mostIndexBits()));
}

Shape LayoutSource::shapeWithBits(unsigned Rank, unsigned IndexBits) {
  Coordinates Extents(Rank, 1);
  llvm::SmallVector<unsigned, 4> Weights;
  while (Weights.size() < Rank)
    Weights.push_back(Draw.pick({1, 4, 4, 12}));
  for (; Rank && IndexBits; --IndexBits)
    Extents[Draw.weighted(Weights)] *= 2;
  return Shape(Extents);
}

Layout LayoutSource::scrambled(const Shape &S) {
  Layout Result =
      Layout::scalar(Mix.WarpBits, Mix.BlockBits).transformed(S, [](Bits) { return 0; });
  unsigned Needed = S.indexBits() - std::min(S.indexBits(), Mix.threadBits());
  Result[Level::Register].resize(
      Mix.ZeroBasis ? Draw.between(Needed, std::max(Needed, Mix.RegisterBits)) : Needed);
  auto Slots = basesUpTo(Result, Level::Block);
  Draw.shuffle(Slots);
  for (unsigned I = 0; I < S.indexBits(); ++I)
    *Slots[I] = bit(I);
  return Result;
}

Layout LayoutSource::tiled(const Shape &S, bool IsMma) {
  Blocking B;
  B.Order = llvm::to_vector(llvm::seq(S.rank()));
  Draw.shuffle(B.Order);
  auto Room = llvm::map_to_vector(llvm::seq(S.rank()), [&](unsigned Dim) { return S.bits(Dim); });
  unsigned Spare = S.indexBits() - std::min(S.indexBits(), Mix.threadBits());
  std::array<unsigned, AllLevels.size()> Counts = {
      static_cast<unsigned>(Draw.between(0, Mix.ZeroBasis ? Mix.RegisterBits : Spare)), LaneBits,
      Mix.WarpBits, Mix.BlockBits};
  if (IsMma) {
    Counts[0] = Counts[1] = 0;
    Room[S.rank() - 2] -= std::min(Room[S.rank() - 2], 4U);
    Room[S.rank() - 1] -= std::min(Room[S.rank() - 1], 3U);
  }
  for (auto [Count, PerDim] : llvm::zip_equal(Counts, B.BitsPerDim)) {
    PerDim.resize(S.rank());
    for (unsigned I = 0; I < Count; ++I) {
      bool Wasted = totalOf(Room) == 0 || Draw.chance(Mix.ZeroBasis / 2);
      size_t Dim = Wasted ? Draw.below(S.rank()) : Draw.weighted(Room);
      ++PerDim[Dim];
      Room[Dim] -= Room[Dim] != 0;
    }
  }
  return IsMma ? mmaLayout(S, B) : blockedLayout(S, B);
}

void LayoutSource::mix(Layout &L, Level UpTo) {
  auto Bases = basesUpTo(L, UpTo);
  for (int64_t Count = Bases.empty() ? 0 : Draw.pick({1, 3, 12}); Count > 0; --Count) {
    Bits *To = Draw.pick(Bases), *From = Draw.pick(Bases);
    if (To != From)
      *To ^= *From;
  }
}

Layout LayoutSource::layout(const Shape &S) {
  if (S.rank() == 0)
    return Layout::scalar(Mix.WarpBits, Mix.BlockBits);
  Feature Family = Mix.pick(Draw, FeatureGroup::Layout);
  if (Family == Feature::Blocked || Family == Feature::Mma) {
    // Bits that fall outside the shape leave more for the registers than a thread should hold.
    Layout Result = tiled(S, Family == Feature::Mma && S.rank() >= 2);
    if (Result[Level::Register].size() <= std::min(Mix.RegisterBits + 2, Mix.MostRegisterBits))
      return Result;
  }
  Layout Result = scrambled(S);
  if (Family == Feature::XorBases)
    mix(Result, Level::Block);
  return Result;
}

unsigned LayoutSource::mostTileBits() const {
  return std::min(MaxIndexBits + (Mix.Leans == Leaning::Multiplying),
                  Mix.threadBits() + std::min(Mix.MostRegisterBits, 6U));
}

Layout LayoutSource::tile(const Shape &S) {
  if (S.indexBits() <= mostIndexBits())
    return layout(S);
  const Layout Result = tiled(S, /*IsMma=*/false);
  return Result[Level::Register].size() <= Mix.MostRegisterBits ? Result : scrambled(S);
}

Layout LayoutSource::relative(const Layout &From) {
  if (Draw.chance(35))
    return layout(From.shape());
  Layout Result = From;
  Level UpTo = AllLevels[Draw.weighted({2, 5, 3, Mix.BlockBits ? 4U : 0})];
  if (Result[Level::Register].size() < Mix.RegisterBits && Draw.chance(Mix.ZeroBasis))
    Result[Level::Register].push_back(0);
  auto Bases = basesUpTo(Result, UpTo);
  for (int64_t Count = Bases.empty() ? 0 : Draw.pick({1, 2, 4, 8}); Count > 0; --Count) {
    Bits *First = Draw.pick(Bases), *Second = Draw.pick(Bases);
    std::swap(*First, *Second);
  }
  if (Mix.pick(Draw, FeatureGroup::Layout) == Feature::XorBases)
    mix(Result, UpTo);
  return Result;
}

Layout LayoutSource::parent(const Layout &Slice, unsigned Axis) {
  Layout Result = Slice;
  BitsList &Registers = Result[Level::Register];
  for (int64_t Count = Draw.between(0, 2); Count > 0 && Registers.size() < Mix.RegisterBits;
       --Count)
    Registers.insert(Registers.begin() + Draw.below(Registers.size() + 1), 0);

  // The new axis takes some of the bits that hold copies.
  llvm::SmallVector<size_t> Spare;
  for (auto [I, Basis] : llvm::enumerate(basesUpTo(Result, Level::Block)))
    if (!*Basis && !Draw.chance(Mix.ZeroBasis))
      Spare.push_back(I);
  Draw.shuffle(Spare);
  Spare.truncate(std::min<size_t>(Spare.size(), mostIndexBits() - Slice.shape().indexBits()));

  auto WithAxis = [&](llvm::ArrayRef<int64_t> Values, int64_t Inserted) {
    Coordinates Longer(Values);
    Longer.insert(Longer.begin() + Axis, Inserted);
    return Longer;
  };
  Shape Whole(WithAxis(Slice.shape().extents(), bit(Spare.size())));
  Result = Result.transformed(Whole, [&](Bits Basis) {
    return Whole.index(WithAxis(Slice.shape().coordinates(Basis), 0));
  });
  auto Bases = basesUpTo(Result, Level::Block);
  for (auto [I, Position] : llvm::enumerate(Spare))
    *Bases[Position] = bit(Whole.shift(Axis) + I);
  return Result;
}

} // namespace lanesmith
