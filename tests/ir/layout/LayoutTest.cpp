#include "ir/layout/Families.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace lanesmith {
namespace {

using Bases = std::vector<Coordinates>;

/// Has few threads, so that a test can visit every pair of locations.
Layout randomLayout(std::mt19937_64 &Engine, const Shape &S) {
  while (true) {
    Layout L(S);
    L[Level::Register].resize(Engine() % 4);
    L[Level::Lane].resize(2);
    L[Level::Warp].resize(1);
    L[Level::Block].resize(1);
    for (Level At : AllLevels)
      for (Bits &Basis : L[At])
        Basis = Engine() % 4 ? Engine() % S.size() : 0;
    if (L.map().isSurjective())
      return L;
  }
}

template <typename Function>
void forSmallLayouts(Function Check) {
  const std::vector<Coordinates> Shapes = {{1},    {8},       {4, 4},      {1, 8},
                                           {8, 2}, {2, 1, 4}, {2, 2, 2, 2}};
  for (unsigned Seed = 0; Seed < 280; ++Seed) {
    SCOPED_TRACE("seed " + std::to_string(Seed));
    std::mt19937_64 Engine(Seed);
    Check(randomLayout(Engine, Shape(Shapes[Seed % Shapes.size()])), Engine);
  }
}

Bits numLocations(const Layout &L) { return bit(L.map().inputBits()); }
Bits threadOf(const Layout &L, Bits Location) { return Location / L.numRegisters(); }

/// The outermost level at which two threads of `randomLayout` differ.
Level distance(Bits A, Bits B) {
  if (A / 8 != B / 8)
    return Level::Block;
  if (A / 4 != B / 4)
    return Level::Warp;
  return A != B ? Level::Lane : Level::Register;
}

Bases basesOf(const Layout &L, Level At) {
  Bases Result;
  for (Bits Basis : L[At])
    Result.push_back(L.shape().coordinates(Basis));
  return Result;
}

Layout layoutOf(const Coordinates &Extents, const Bases &Lanes, const Bases &Warps = {}) {
  Layout L{Shape(Extents)};
  for (const Coordinates &At : Lanes)
    L[Level::Lane].push_back(L.shape().index(At));
  for (const Coordinates &At : Warps)
    L[Level::Warp].push_back(L.shape().index(At));
  return L;
}

TEST(Shape, IndicesAreRowMajor) {
  Shape S({2, 1, 8, 4});
  EXPECT_EQ(S.size(), 64U);
  for (int64_t Index = 0; Index < 64; ++Index) {
    Coordinates At = {Index / 32, 0, Index / 4 % 8, Index % 4};
    EXPECT_EQ(S.coordinates(Index), At);
    EXPECT_EQ(S.index(At), static_cast<Bits>(Index));
    EXPECT_EQ(S.indexWithout(Index, 2), static_cast<Bits>(At[0] * 4 + At[3]));
  }
  EXPECT_EQ(Shape().size(), 1U);
}

TEST(Layout, ALocationHasRegisterLaneWarpAndBlockFromItsLowBits) {
  forSmallLayouts([](const Layout &L, std::mt19937_64 &) {
    for (Bits Location = 0; Location < numLocations(L); ++Location) {
      Bits Rest = Location, Index = 0;
      for (Level At : AllLevels) {
        ASSERT_EQ(L.field(Location, At), Rest % bit(L[At].size()));
        for (Bits Basis : L[At]) {
          Index ^= Rest % 2 * Basis;
          Rest /= 2;
        }
      }
      ASSERT_EQ(L.apply(Location), Index);
    }
  });
}

TEST(Layout, ASliceLeavesEachThreadTheRowsThatItTouched) {
  forSmallLayouts([](const Layout &L, std::mt19937_64 &) {
    for (unsigned Dim = 0; Dim < L.shape().rank(); ++Dim) {
      Layout Slice = L.slice(Dim);
      std::set<std::pair<Bits, Coordinates>> Touched, Held;
      for (Bits Location = 0; Location < numLocations(L); ++Location) {
        Coordinates At = L.shape().coordinates(L.apply(Location));
        At.erase(At.begin() + Dim);
        Touched.emplace(threadOf(L, Location), At);
      }
      for (Bits Location = 0; Location < numLocations(Slice); ++Location)
        Held.emplace(threadOf(Slice, Location), Slice.shape().coordinates(Slice.apply(Location)));
      ASSERT_EQ(Held, Touched);
      ASSERT_EQ(std::ranges::count(Slice[Level::Register], 0), 0);
    }
  });
}

TEST(Layout, AProductPlacesTheInnerTileWhereTheOuterSays) {
  forSmallLayouts([](const Layout &Inner, std::mt19937_64 &Engine) {
    Layout Outer = randomLayout(Engine, Shape(Coordinates(Inner.shape().rank(), 2)));
    Layout Both = Inner.product(Outer);
    ASSERT_EQ(Both.shape().size(), Inner.shape().size() * Outer.shape().size());
    for (unsigned Trial = 0; Trial < 64; ++Trial) {
      Bits In = Engine() % numLocations(Inner), Out = Engine() % numLocations(Outer), Location = 0;
      for (Level At : AllLevels)
        Location |= (Outer.field(Out, At) << Inner[At].size() | Inner.field(In, At))
                    << Both.offset(At);
      Coordinates Wanted = Inner.shape().coordinates(Inner.apply(In));
      for (unsigned Dim = 0; Dim < Wanted.size(); ++Dim)
        Wanted[Dim] +=
            Outer.shape().coordinate(Outer.apply(Out), Dim) * Inner.shape().extents()[Dim];
      ASSERT_EQ(Both.shape().coordinates(Both.apply(Location)), Wanted);
    }
  });
}

TEST(Layout, CountsTheBitsOfARowThatALevelHolds) {
  forSmallLayouts([](const Layout &L, std::mt19937_64 &) {
    for (unsigned Dim = 0; Dim < L.shape().rank(); ++Dim)
      for (Level Within : AllLevels) {
        std::set<Bits> FirstRow;
        for (Bits Location = 0; Location < numLocations(L); ++Location)
          if (distance(0, threadOf(L, Location)) <= Within &&
              L.shape().indexWithout(L.apply(Location), Dim) == 0)
            FirstRow.insert(L.apply(Location));
        ASSERT_EQ(bit(L.axisBitsWithin(Dim, Within)), FirstRow.size());
      }
  });
}

TEST(Layout, AConversionGoesNoFurtherThanItMust) {
  std::set<Level> Seen;
  forSmallLayouts([&](const Layout &From, std::mt19937_64 &Engine) {
    // Unrelated layouts nearly always differ among the blocks, so share the outer levels.
    Layout To;
    Level Changed = AllLevels[Engine() % AllLevels.size()];
    do {
      To = randomLayout(Engine, From.shape());
      for (Level At : ThreadLevels)
        if (At > Changed)
          To[At] = From[At];
    } while (!To.map().isSurjective());

    LinearMap Source = nearestSource(From, To);
    Level Needed = Level::Register, Taken = Level::Register;
    for (Bits Location = 0; Location < numLocations(To); ++Location) {
      Bits Element = To.apply(Location), Thread = threadOf(To, Location);
      ASSERT_EQ(From.apply(Source.apply(Location)), Element);
      Taken = std::max(Taken, distance(Thread, threadOf(From, Source.apply(Location))));
      Level Nearest = Level::Block;
      for (Bits Holder = 0; Holder < numLocations(From); ++Holder)
        if (From.apply(Holder) == Element)
          Nearest = std::min(Nearest, distance(Thread, threadOf(From, Holder)));
      Needed = std::max(Needed, Nearest);
    }
    ASSERT_EQ(Taken, Needed);
    ASSERT_EQ(conversionReach(From, To), Needed);
    Seen.insert(Needed);
  });
  EXPECT_EQ(Seen.size(), AllLevels.size());
}

TEST(Families, BlockedTakesEachLevelInOrder) {
  // Triton's sizePerThread [2, 2], threadsPerWarp [8, 4], warpsPerCTA [1, 2], order [1, 0].
  Layout L = blockedLayout(Shape({32, 16}), {{{{1, 1}, {3, 2}, {0, 1}, {1, 0}}}, {1, 0}});
  EXPECT_EQ(basesOf(L, Level::Register), (Bases{{0, 1}, {1, 0}}));
  EXPECT_EQ(basesOf(L, Level::Lane), (Bases{{0, 2}, {0, 4}, {2, 0}, {4, 0}, {8, 0}}));
  EXPECT_EQ(basesOf(L, Level::Warp), (Bases{{0, 8}}));
  EXPECT_EQ(basesOf(L, Level::Block), (Bases{{16, 0}}));
  EXPECT_EQ(familyOf(L), LayoutFamily::Blocked);
}

TEST(Families, BlockedCopiesWhatIsTooSmallAndRepeatsWhatIsTooLarge) {
  Layout L = blockedLayout(Shape({4, 16}), {{{{0, 0}, {3, 2}, {1, 0}, {0, 0}}}, {0, 1}});
  EXPECT_EQ(basesOf(L, Level::Register), (Bases{{0, 4}, {0, 8}}));
  EXPECT_EQ(basesOf(L, Level::Lane), (Bases{{1, 0}, {2, 0}, {0, 0}, {0, 1}, {0, 2}}));
  EXPECT_EQ(basesOf(L, Level::Warp), (Bases{{0, 0}}));
  EXPECT_TRUE(L.hasZeroBasis());
}

TEST(Families, MmaHoldsTheAccumulatorFragmentsOfPtx) {
  Layout L = mmaLayout(Shape({32, 16}), {{{{0, 0}, {0, 0}, {1, 0}, {0, 0}}}, {1, 0}});
  ASSERT_EQ(L.numRegisters(), 8U);
  for (int64_t Thread = 0; Thread < 64; ++Thread)
    for (int64_t Register = 0; Register < 8; ++Register) {
      int64_t Row = Thread / 32 * 16 + Thread % 32 / 4 + (Register % 4 >= 2 ? 8 : 0);
      int64_t Column = Register / 4 * 8 + Thread % 4 * 2 + Register % 2;
      EXPECT_EQ(L.shape().coordinates(L.apply(Thread * 8 + Register)), (Coordinates{Row, Column}));
    }
  EXPECT_EQ(familyOf(L), LayoutFamily::Mma);
}

TEST(Families, TellsScrambledFromGeneralBases) {
  using enum LayoutFamily;
  EXPECT_EQ(familyOf(layoutOf({32}, {{1}, {2}, {4}, {8}, {16}})), Blocked);
  EXPECT_EQ(familyOf(layoutOf({32}, {{2}, {1}, {4}, {8}, {16}})), Scrambled);
  EXPECT_EQ(familyOf(layoutOf({16}, {{1}, {2}, {0}, {4}, {8}})), Scrambled);
  EXPECT_EQ(familyOf(layoutOf({64}, {{2}, {4}, {8}, {16}, {32}}, {{1}})), Scrambled);
  EXPECT_EQ(familyOf(layoutOf({32}, {{1}, {3}, {4}, {8}, {16}})), Xor);
  EXPECT_EQ(familyOf(layoutOf({16}, {{1}, {2}, {4}, {8}, {8}})), Xor);
}

} // namespace
} // namespace lanesmith
