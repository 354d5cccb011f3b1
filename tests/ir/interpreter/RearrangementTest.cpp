#include "ir/interpreter/Interpreter.h"
#include "tests/ir/Programs.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Version2 : public ProgramTest {
protected:
  /// The last result of the last op of `Body`, in which %x has the given values.
  llvm::Expected<std::vector<double>> run(const std::string &Values, const std::string &Type,
                                          const std::string &Body) {
    const std::string Load =
        "%x = lane.load values dense<" + Values + "> : tensor<" + Type + "> : !t\n";
    const std::string Text = replaced(program(kernel(Load + Body)), "!t", "tile<" + Type + ">");
    lane::ProgramOp Program = parse(Text);
    mlir::Operation *Return = &Program.getKernels().back().front().back();
    mlir::Value Last = Return->getPrevNode()->getResults().back();
    mlir::ImplicitLocOpBuilder B(Return->getLoc(), Return);
    auto Store = lane::StoreOp::create(B, Last);
    llvm::Expected<Interpretation> Seen = interpret(Program);
    if (!Seen)
      return Seen.takeError();
    const Tensor &Result = *Seen->Outputs.front().at(Store);
    std::vector<double> Numbers;
    for (Element E : Result.Elements)
      Numbers.push_back(Result.Type.isFloat() ? Result.Type.asDouble(E.Value)
                                              : Result.Type.asSigned(E.Value));
    return Numbers;
  }
  std::vector<double> ofIntegers(const std::string &Body) {
    return llvm::ExitOnError()(run("[[3, -1, 4, 1], [5, 9, -2, 6]]", "2x4xi32", Body));
  }
  std::string errorOf(const std::string &Values, const std::string &Type, const std::string &Body) {
    return llvm::toString(run(Values, Type, Body).takeError());
  }
  static std::string loop(int Start, int End, int Step) {
    return llvm::formatv(R"(%a = arith.constant {0} : i32
      %b = arith.constant {1} : i32
      %c = arith.constant {2} : i32
      %r = scf.for %i = %a to %b step %c iter_args(%sum = %x) -> (!t) : i32 {{
        %counter = lane.splat %i : !t
        %next = arith.addi %sum, %counter : !t
        scf.yield %next : !t
      } {{flatten, loop_unroll_factor = 2 : i32})",
                         Start, End, Step);
  }
};

TEST_F(Version2, ChangesOfShapeKeepTheRowMajorOrder) {
  EXPECT_THAT(ofIntegers("%r = lane.reshape %x : !t to tile<4x2xi32>\n"
                         "%a, %b = lane.split %r : tile<4x2xi32> to tile<4xi32>"),
              ElementsAre(-1, 1, 9, 6));
  EXPECT_THAT(
      ofIntegers("%i = lane.iota axis 0 : !t\n%r = lane.join %x, %i : !t to tile<2x4x2xi32>"),
      ElementsAre(3, 0, -1, 0, 4, 0, 1, 0, 5, 1, 9, 1, -2, 1, 6, 1));
}

TEST_F(Version2, GathersAndHistogramsTakeIndicesModuloTheExtent) {
  EXPECT_THAT(ofIntegers("%r = lane.gather %x at %x axis 1 : !t at !t to !t"),
              ElementsAre(1, 1, 3, -1, 9, 9, -2, -2));
  EXPECT_THAT(ofIntegers("%r = lane.gather %x at %x axis 0 : !t at !t to !t"),
              ElementsAre(5, 9, 4, 6, 5, 9, 4, 1));
  const std::string Flat = R"(%f = lane.reshape %x : !t to tile<8xi32>
      %i = lane.iota axis 0 : tile<8xi32>
      %m = arith.cmpi sgt, %f, %i : tile<8xi32>
      %r = lane.histogram %f )";
  EXPECT_THAT(ofIntegers(Flat + ": tile<8xi32> to tile<4xi32>"), ElementsAre(1, 3, 2, 2));
  EXPECT_THAT(ofIntegers(Flat + "if %m : tile<8xi32> to tile<4xi32>"), ElementsAre(1, 2, 0, 1));
}

TEST_F(Version2, ATileOrATransposeOfABufferIsThatPartOfIt) {
  const std::string Filled = "%b = lane.alloc : !lane.buffer<2x4xi32>\n"
                             "lane.write %x to %b : !t to !lane.buffer<2x4xi32>\n";
  EXPECT_THAT(ofIntegers(Filled + "%r = lane.read %b tile [0, 1] order [1, 0] : "
                                  "!lane.buffer<2x4xi32> to tile<2x2xi32>"),
              ElementsAre(4, -2, 1, 6));
  EXPECT_THAT(ofIntegers(Filled + R"(%i = lane.iota axis 1 : tile<1x2xi32>
      lane.write %i to %b tile [1, 1] : tile<1x2xi32> to !lane.buffer<2x4xi32>
      %r = lane.read %b : !lane.buffer<2x4xi32> to !t)"),
              ElementsAre(3, -1, 4, 1, 5, 9, 0, 1));
}

TEST_F(Version2, AScanRunsAlongItsAxisFromEitherEnd) {
  EXPECT_THAT(ofIntegers("%r = lane.scan addi %x axis 1 : !t"),
              ElementsAre(3, 2, 6, 7, 5, 14, 12, 18));
  EXPECT_THAT(ofIntegers("%r = lane.scan addi %x axis 0 reverse : !t"),
              ElementsAre(8, 8, 2, 7, 5, 9, -2, 6));
}

TEST_F(Version2, AnAffineScanIsARecurrence) {
  EXPECT_THAT(ofIntegers("%r:2 = lane.scan affine %x, %x axis 1 : !t, !t"),
              ElementsAre(3, -4, -12, -11, 5, 54, -110, -654));
  EXPECT_THAT(ofIntegers("%r:2 = lane.scan affine %x, %x axis 1 reverse : !t, !t"),
              ElementsAre(-24, -9, 8, 1, -580, -117, -14, 6));
}

TEST_F(Version2, AScanMustBeExactBeforeAnInfinityToo) {
  EXPECT_THAT(errorOf("[16777216.0, 1.0, 0x7F800000, 0xFF800000]", "4xf32",
                      "%r = lane.scan addf %x axis 0 : !t"),
              HasSubstr("rounds"));
}

TEST_F(Version2, SortsFlipsAndTransposesMoveElements) {
  EXPECT_THAT(ofIntegers("%r = lane.sort %x axis 1 : !t"), ElementsAre(-1, 1, 3, 4, -2, 5, 6, 9));
  EXPECT_THAT(ofIntegers("%r = lane.sort %x axis 0 descending : !t"),
              ElementsAre(5, 9, 4, 6, 3, -1, -2, 1));
  EXPECT_THAT(ofIntegers("%r = lane.flip %x axis 1 : !t"), ElementsAre(1, 4, -1, 3, 6, -2, 9, 5));
  EXPECT_THAT(ofIntegers("%r = lane.transpose %x order [1, 0] : !t"),
              ElementsAre(3, 5, -1, 9, 4, -2, 1, 6));
}

TEST_F(Version2, ASortOfNansOrOfBothZerosIsUndefined) {
  for (const char *Values : {"[1.0, 0x7FC00000]", "[0.0, -0.0]"})
    EXPECT_THAT(errorOf(Values, "2xf32", "%r = lane.sort %x axis 0 : !t"),
                HasSubstr("orders a NaN"));
}

TEST_F(Version2, DivisionTruncates) {
  const std::string By = "%y = arith.constant dense<-2> : !t\n";
  EXPECT_THAT(ofIntegers(By + "%r = arith.divsi %x, %y : !t"),
              ElementsAre(-1, 0, -2, 0, -2, -4, 1, -3));
  EXPECT_THAT(ofIntegers(By + "%r = arith.remsi %x, %y : !t"),
              ElementsAre(1, -1, 0, 1, 1, 1, 0, 0));
  EXPECT_THAT(ofIntegers(By + "%r = arith.divui %x, %y : !t"), ElementsAre(0, 1, 0, 0, 0, 0, 1, 0));
  EXPECT_THAT(errorOf("[1, 0]", "2xi8", "%r = arith.remui %x, %x : !t"), HasSubstr("by zero"));
  EXPECT_THAT(errorOf("[1, -128]", "2xi8",
                      "%y = arith.constant dense<-1> : !t\n%r = arith.remsi %x, %y : !t"),
              HasSubstr("overflows"));
}

TEST_F(Version2, ALoopTakesItsRangeFromItsOperands) {
  EXPECT_EQ(ofIntegers(loop(-1, 6, 3)).front(), 3 + -1 + 2 + 5);
  EXPECT_EQ(ofIntegers(loop(4, -2, 1)).front(), 3);
  EXPECT_THAT(errorOf("1", "2xi32", loop(0, 4, 0)), HasSubstr("not positive"));
  EXPECT_THAT(errorOf("1", "2xi32", loop(-1, 1024, 1)), HasSubstr("more than 1024 trips"));
}

TEST_F(Version2, ACaseIsWrittenWithTheLowestVersionThatHoldsIt) {
  const std::string Load = "%x = lane.load bits seed 1 : tile<4xi8>\n";
  const std::string Old = program(kernel(Load));
  const std::string New = program(kernel(Load + "%r = lane.flip %x axis 0 : tile<4xi8>"));
  EXPECT_THAT(lane::printCase(parse(Old)), HasSubstr("version 1"));
  EXPECT_THAT(lane::printCase(parse(New)), HasSubstr("version 2"));
  const std::string Mislabelled = withLayouts(replaced(New, "version 2", "version 1"));
  EXPECT_THAT(llvm::toString(lane::parseCase(Mislabelled, "t.mlir", *Context).takeError()),
              HasSubstr("'lane.flip' op needs version 2 of the case format"));
  for (const char *Range : {"%1 to %1 step %1 : i32 {}", "%0 to %1 step %1 : i32 {} {as_while}"}) {
    const std::string Loop = program(kernel(
        std::string("%0 = arith.constant 0 : i32\n%1 = arith.constant 1 : i32\nscf.for %i = ") +
        Range));
    EXPECT_THAT(
        llvm::toString(lane::parseCase(replaced(Loop, "version 2", "version 1"), "t.mlir", *Context)
                           .takeError()),
        HasSubstr("'scf.for' op needs version 2"));
  }
}

} // namespace
} // namespace lanesmith
