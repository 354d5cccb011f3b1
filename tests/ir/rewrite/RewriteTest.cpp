#include "ir/rewrite/Reshape.h"
#include "ir/rewrite/Retype.h"
#include "tests/ir/Programs.h"

namespace lanesmith::lane {
namespace {

using testing::HasSubstr;
using testing::Not;

/// One tensor passes through a buffer, a call and a reduction. Another stands apart.
const std::string Linked = program(R"(
  func.func private @twice(%a: tile<4x8xi32>) -> tile<4x8xi32> {
    %0 = arith.addi %a, %a : tile<4x8xi32>
    return %0 : tile<4x8xi32>
  })" + kernel(R"(
    %0 = lane.load bits seed 1 : tile<4x8xi32>
    %1 = call @twice(%0) : (tile<4x8xi32>) -> tile<4x8xi32>
    %2 = lane.reduce maxsi %1 axis 1 : tile<4x8xi32>
    %apart = lane.load bits seed 2 : tile<32xi16>
    lane.store %apart : tile<32xi16>)"));

class Rewrite : public ProgramTest {
protected:
  /// The text of a program that must be valid.
  static std::string textOf(ProgramOp Program) {
    EXPECT_EQ(llvm::toString(verifyCase(Program)), "") << printCase(Program);
    return printCase(Program);
  }

  static const TiedDimensions &withExtent(const Ties &Tied, int64_t Extent) {
    return *llvm::find_if(Tied.Dimensions, [&](auto &Set) { return extentOf(Set) == Extent; });
  }
};

TEST_F(Rewrite, AnElementTypeChangesThroughCallsAndCombiners) {
  Ties Tied(parse(Linked));
  ASSERT_EQ(Tied.Elements.size(), 2U);
  setElementType(Tied, Tied.Elements.front(), mlir::IntegerType::get(&*Context, 8));
  std::string Text = textOf(Tied.Program);
  EXPECT_THAT(Text, Not(HasSubstr("i32")));
  EXPECT_THAT(Text, testing::AllOf(HasSubstr("4x8xi8"), HasSubstr("32xi16"), HasSubstr("maxsi")));
}

TEST_F(Rewrite, AnExtentHalvesDoublesAndGoes) {
  ProgramOp Program = parse(Linked);
  for (int64_t Extent : {4, 2}) {
    Ties Tied(Program);
    halveExtent(Tied, withExtent(Tied, Extent), 0);
  }
  EXPECT_THAT(textOf(Program), HasSubstr("tensor<1x8xi32"));
  Ties Unit(Program);
  eraseDimension(Unit, withExtent(Unit, 1));
  EXPECT_THAT(textOf(Program), HasSubstr("axis 0 : tensor<8xi32"));
  Ties Flat(Program);
  doubleExtent(Flat, withExtent(Flat, 8));
  EXPECT_THAT(textOf(Program), testing::AllOf(HasSubstr("<16xi32"), HasSubstr("<32xi16")));
}

TEST_F(Rewrite, NewWarpsHoldCopiesUntilTheyGetElementsOfTheirOwn) {
  ProgramOp Program = parse(Linked);
  EXPECT_FALSE(hasCopies(Program));
  EXPECT_FALSE(replaceCopies(Program));
  doubleThreads(Ties(Program), Level::Warp);
  EXPECT_THAT(textOf(Program), HasSubstr("warps 2"));
  EXPECT_TRUE(hasCopies(Program));
  EXPECT_TRUE(replaceCopies(Program));
  EXPECT_THAT(textOf(Program), HasSubstr("2x4x8xi32"));
  EXPECT_FALSE(hasCopies(Program));
}

TEST_F(Rewrite, WhatLostThreadsHeldStays) {
  ProgramOp Program = parse(Linked);
  doubleThreads(Ties(Program), Level::Block);
  ASSERT_TRUE(replaceCopies(Program));
  joinCtas(Ties(Program));
  EXPECT_THAT(textOf(Program), HasSubstr("warps 2 ctas 1"));
  halveThreads(Ties(Program), Level::Warp, 0);
  EXPECT_THAT(textOf(Program), testing::AllOf(HasSubstr("warps 1"), HasSubstr("2x4x8xi32"),
                                              HasSubstr("register = [[1, 0, 0]]")));
}

} // namespace
} // namespace lanesmith::lane
