#include "ir/layout/LinearMap.h"

#include <gtest/gtest.h>

#include <bit>
#include <random>
#include <set>

namespace lanesmith {
namespace {

std::set<Bits> imageOfLowBits(const LinearMap &Map, unsigned Count) {
  std::set<Bits> Image;
  for (Bits Input = 0; Input < bit(Count); ++Input)
    Image.insert(Map.apply(Input));
  return Image;
}

std::set<Bits> imageOf(const LinearMap &Map) { return imageOfLowBits(Map, Map.inputBits()); }

LinearMap randomMap(std::mt19937_64 &Engine, unsigned Inputs, unsigned Outputs) {
  BitsList Columns;
  while (Columns.size() < Inputs)
    Columns.push_back(Engine() & lowBits(Outputs));
  return {Columns, Outputs};
}

/// Checks maps of every size up to 7 by 7, those with no input or output included.
template <typename Function>
void forSmallMaps(Function Check) {
  for (unsigned Seed = 0; Seed < 512; ++Seed) {
    SCOPED_TRACE("seed " + std::to_string(Seed));
    std::mt19937_64 Engine(Seed);
    Check(randomMap(Engine, Seed % 8, Seed / 8 % 8), Engine);
  }
}

TEST(LinearMap, AppliesAsAMatrix) {
  forSmallMaps([](const LinearMap &Map, std::mt19937_64 &) {
    for (Bits Input = 0; Input < bit(Map.inputBits()); ++Input)
      for (unsigned Row = 0; Row < Map.outputBits(); ++Row) {
        unsigned Ones = 0;
        for (unsigned Column = 0; Column < Map.inputBits(); ++Column)
          Ones += (Map.columns()[Column] >> Row & 1) * (Input >> Column & 1);
        ASSERT_EQ(Map.apply(Input) >> Row & 1, Ones % 2);
      }
  });
}

TEST(LinearMap, InvertsExactlyTheSurjectiveMaps) {
  forSmallMaps([](const LinearMap &Map, std::mt19937_64 &) {
    bool Onto = imageOf(Map).size() == bit(Map.outputBits());
    std::optional<LinearMap> Inverse = Map.invert();
    ASSERT_EQ(Map.isSurjective(), Onto);
    ASSERT_EQ(Inverse.has_value(), Onto);
    for (Bits Output = 0; Onto && Output < bit(Map.outputBits()); ++Output) {
      ASSERT_EQ(Map.apply(Inverse->apply(Output)), Output);
      ASSERT_EQ(Inverse->apply(Output) & Map.freeBits(), 0U);
    }
  });
}

TEST(LinearMap, AProductActsOnEachHalfAlone) {
  forSmallMaps([](const LinearMap &Low, std::mt19937_64 &Engine) {
    LinearMap High = randomMap(Engine, 2, 3), Both = Low.product(High);
    ASSERT_EQ(Both.outputBits(), Low.outputBits() + 3);
    for (Bits A = 0; A < bit(Low.inputBits()); ++A)
      for (Bits B = 0; B < 4; ++B)
        ASSERT_EQ(Both.apply(B << Low.inputBits() | A),
                  High.apply(B) << Low.outputBits() | Low.apply(A));
  });
}

TEST(LinearMap, RankAndFreeBitsFollowTheImage) {
  forSmallMaps([](const LinearMap &Map, std::mt19937_64 &) {
    ASSERT_EQ(bit(Map.rank()), imageOf(Map).size());
    Bits Free = 0;
    for (unsigned I = 0; I < Map.inputBits(); ++I)
      Free |= imageOfLowBits(Map, I) == imageOfLowBits(Map, I + 1) ? bit(I) : 0;
    ASSERT_EQ(Map.freeBits(), Free);
  });
}

TEST(LinearMap, TheKernelIsABasisOfWhatMapsToZero) {
  forSmallMaps([](const LinearMap &Map, std::mt19937_64 &) {
    std::set<Bits> Vanishing;
    for (Bits Input = 0; Input < bit(Map.inputBits()); ++Input)
      if (Map.apply(Input) == 0)
        Vanishing.insert(Input);
    BitsList Kernel = Map.kernel();
    ASSERT_EQ(bit(Kernel.size()), Vanishing.size());
    ASSERT_EQ(imageOf(LinearMap(Kernel, Map.inputBits())), Vanishing);
    Bits Highest = 0;
    for (Bits Vector : Kernel)
      Highest |= std::bit_floor(Vector);
    ASSERT_EQ(Highest, Map.freeBits());
  });
}

TEST(LinearMap, WorksAtItsGreatestSize) {
  BitsList Columns;
  for (unsigned I = 1; I <= 63; ++I)
    Columns.push_back(lowBits(I));
  LinearMap Triangle(Columns, 63);
  const LinearMap Inverse = Triangle.invert().value();
  for (unsigned I = 0; I < 63; ++I)
    EXPECT_EQ(Triangle.apply(Inverse.apply(Bits{1} << I)), Bits{1} << I);
}

TEST(Span, SolvesWithTheEarliestVectorsThatCan) {
  forSmallMaps([](const LinearMap &Map, std::mt19937_64 &) {
    Span All(Map.columns());
    for (Bits Vector = 0; Vector < bit(Map.outputBits()); ++Vector) {
      std::optional<Bits> Least;
      for (Bits Choice = 0; !Least && Choice < bit(Map.inputBits()); ++Choice)
        if (Map.apply(Choice) == Vector)
          Least = Choice;
      ASSERT_EQ(All.solve(Vector), Least);
      ASSERT_EQ(All.contains(Vector), Least.has_value());
    }
  });
}

TEST(Span, SumsTagsAndIgnoresAVectorThatItHolds) {
  Span S;
  EXPECT_TRUE(S.insert(0b011, 0x10));
  EXPECT_TRUE(S.insert(0b110, 0x21));
  EXPECT_FALSE(S.insert(0b101, 0xff));
  EXPECT_FALSE(S.insert(0));
  EXPECT_EQ(S.rank(), 2U);
  EXPECT_EQ(S.solve(0b101), 0x31U);
}

} // namespace
} // namespace lanesmith
