#include "ir/interpreter/Interpreter.h"
#include "tests/ir/Programs.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Products : public ProgramTest {
protected:
  /// The ends of the bounds of each element of `%r`, with one for an exact element.
  llvm::Expected<std::vector<double>> run(const std::string &Body, const std::string &Result,
                                          const std::string &Mark = "") {
    llvm::Expected<Interpretation> Seen = interpret(parse(
        program(kernel(Body + "\nlane.store %r : " + Result), "sm_90 warps 1 ctas 1 " + Mark)));
    if (!Seen)
      return Seen.takeError();
    const Tensor &Found = *Seen->Outputs.front().begin()->second;
    std::vector<double> Numbers;
    for (Element E : Found.Elements) {
      Numbers.push_back(Found.Type.isFloat() ? Found.Type.asDouble(E.Value)
                                             : static_cast<double>(E.Value));
      if (E.IsRange)
        Numbers.push_back(Found.Type.asDouble(E.most().Value));
    }
    return Numbers;
  }
  std::vector<double> numbers(const std::string &Body, const std::string &Result,
                              const std::string &Mark = "") {
    return llvm::ExitOnError(Body)(run(Body, Result, Mark));
  }
  std::string error(const std::string &Body, const std::string &Result) {
    return llvm::toString(run(Body, Result).takeError());
  }

  /// One row of `Left` times one column of `Right`, plus `Start`.
  static std::string uniform(const std::string &Factor, const char *Left, const char *Right,
                             const std::string &Sum, const char *Start, const char *Format = "") {
    return llvm::formatv(R"(%a = arith.constant dense<{1}> : tile<1x16x{0}>
      %b = arith.constant dense<{2}> : tile<16x1x{0}>
      %c = arith.constant dense<{4}> : tile<1x1x{3}>
      %r = lane.dot %a {5}, %b {5} plus %c : tile<1x16x{0}>, tile<16x1x{0}> to tile<1x1x{3}>)",
                         Factor, Left, Right, Sum, Start, Format);
  }
};

TEST_F(Products, PairEachRowWithEachColumnOfItsBatch) {
  // The left factor counts along the depth, and the right is its column's number plus its batch's.
  EXPECT_THAT(numbers(R"(%a = lane.iota axis 2 : tile<2x1x16xi8>
      %column = lane.iota axis 2 : tile<2x16x2xi8>
      %batch = lane.iota axis 0 : tile<2x16x2xi8>
      %b = arith.addi %column, %batch : tile<2x16x2xi8>
      %c = arith.constant dense<7> : tile<2x1x2xi32>
      %r = lane.dot %a, %b plus %c : tile<2x1x16xi8>, tile<2x16x2xi8> to tile<2x1x2xi32>)",
                      "tile<2x1x2xi32>"),
              ElementsAre(7, 127, 127, 247));
}

TEST_F(Products, ScaleEachBlockOfPackedFloats) {
  // A byte holds 0.5 and -4, and another is 1.5. The blocks' scales are 1 and 2, times 1/2.
  EXPECT_THAT(numbers(R"(%a = arith.constant dense<0xE1> : tile<1x32xi8>
      %b = arith.constant dense<0x3C> : tile<64x1xi8>
      %c = arith.constant dense<0.0> : tile<1x1xf32>
      %s = lane.load values dense<[[127, 128]]> : tensor<1x2xi8> : tile<1x2xi8>
      %t = arith.constant dense<126> : tile<1x2xi8>
      %r = lane.dot %a as e2m1, %b as e4m3 plus %c scaled %s, %t : tile<1x32xi8>, tile<64x1xi8>
           to tile<1x1xf32> scaled tile<1x2xi8>, tile<1x2xi8>)",
                      "tile<1x1xf32>"),
              ElementsAre(16 * -3.5 * 1.5 * (1 + 2) / 2));
}

TEST_F(Products, AreDefinedOnlyIfEveryTensorCoreIsExact) {
  EXPECT_THAT(numbers(uniform("f16", "3.0", "5.0", "f16", "1.0"), "tile<1x1xf16>"),
              ElementsAre(241));
  EXPECT_THAT(error(uniform("f16", "33.0", "5.0", "f16", "1.0"), "tile<1x1xf16>"),
              HasSubstr("rounds"));
  // A tf32 has 11 bits.
  EXPECT_THAT(numbers(uniform("f32", "2047.0", "1.0", "f32", "0.0"), "tile<1x1xf32>"),
              ElementsAre(32752));
  EXPECT_THAT(error(uniform("f32", "2049.0", "1.0", "f32", "0.0"), "tile<1x1xf32>"),
              HasSubstr("rounds"));
  // Sums of 8-bit floats may keep only 13 bits.
  EXPECT_THAT(numbers(uniform("i8", "0x38", "0x38", "f32", "8000.0", "as e4m3"), "tile<1x1xf32>"),
              ElementsAre(8016));
  EXPECT_THAT(error(uniform("i8", "0x38", "0x38", "f32", "8191.0", "as e4m3"), "tile<1x1xf32>"),
              HasSubstr("rounds"));
  EXPECT_THAT(error(uniform("i8", "0x7F", "0x38", "f32", "0.0", "as e4m3"), "tile<1x1xf32>"),
              HasSubstr("not finite"));
}

TEST_F(Products, BoundBothTheCutAndTheWholeFactor) {
  const std::vector<double> Ends =
      numbers(uniform("f32", "2049.0", "1.0", "f32", "0.0"), "tile<1x1xf32>", "inexact");
  EXPECT_THAT(Ends, ElementsAre(testing::AllOf(testing::Le(16 * 2048), testing::Gt(16 * 2040)),
                                testing::AllOf(testing::Ge(16 * 2050), testing::Lt(16 * 2060))));
}

TEST_F(Products, StayExactIfALaterSumBecomesTheirAccumulator) {
  const std::string Product =
      replaced(uniform("i8", "0x38", "0x38", "f32", "0.0", "as e4m3"), "%r", "%p");
  auto Plus = [&](const std::string &Number) {
    return Product + "\n%n = arith.constant dense<" + Number +
           "> : tile<1x1xf32>\n%r = arith.addf %n, %p : tile<1x1xf32>";
  };
  EXPECT_THAT(numbers(Plus("5.0"), "tile<1x1xf32>"), ElementsAre(21));
  EXPECT_THAT(error(Plus("100001.0"), "tile<1x1xf32>"), HasSubstr("part of the product"));
}

TEST_F(Products, ReadWindowsOfPaddedRows) {
  auto Window = [](const std::string &Column, const std::string &Results) {
    return "%y = arith.constant 2 : i32\n%x = arith.constant " + Column + " : i32\n" + Results +
           " = lane.window at [%y, %x] of [3, 5] : tile<2x2xi32>";
  };
  EXPECT_THAT(numbers(Window("4", "%r, %m"), "tile<2x2xi32>"), ElementsAre(36, 37, 52, 53));
  EXPECT_THAT(numbers(Window("4", "%o, %r"), "tile<2x2xi1>"), ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(error(Window("3", "%r, %m"), "tile<2x2xi32>"), HasSubstr("not aligned"));
}

} // namespace
} // namespace lanesmith
