#include "ir/features/Declined.h"
#include "ir/features/Detect.h"
#include "ir/interpreter/Interpreter.h"
#include "tests/ir/Programs.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string Rows = "%x = lane.load values dense<[[1, 2, 3, 40], [5, 6, 7, 80]]> : "
                         "tensor<2x4xi32> : tile<2x4xi32>\n";

class Ragged : public ProgramTest {
protected:
  static std::string text(const std::string &Body, const std::string &Extents = "3") {
    return program(kernel(Body), "sm_90 warps 1 ctas 1 ragged [" + Extents + "]");
  }
  static std::vector<uint64_t> valuesOf(const Interpretation::ByOp &Sole) {
    std::vector<uint64_t> Values;
    for (Element E : Sole.begin()->second->Elements)
      Values.push_back(E.Value);
    return Values;
  }
  std::vector<uint64_t> output(const std::string &Body, const std::string &Extents = "3") {
    return valuesOf(llvm::cantFail(interpret(parse(text(Body, Extents)))).Outputs.front());
  }
  std::string error(const std::string &Body, const std::string &Extents = "3") {
    return llvm::toString(
        lane::parseCase(withLayouts(text(Body, Extents)), "t.mlir", *Context).takeError());
  }
};

TEST_F(Ragged, AnInputHasNoPaddingAndAnOutputHasZeros) {
  const Interpretation Seen =
      llvm::cantFail(interpret(parse(text(Rows + "lane.store %x : tile<2x4xi32>"))));
  EXPECT_THAT(valuesOf(Seen.Inputs), ElementsAre(1, 2, 3, 5, 6, 7));
  EXPECT_THAT(valuesOf(Seen.Outputs.front()), ElementsAre(1, 2, 3, 0, 5, 6, 7, 0));
}

TEST_F(Ragged, PaddingCountsInNoReductionScanOrProduct) {
  EXPECT_THAT(output(R"(%x = lane.load range(5, 5) seed 1 : tile<4xi32>
    %r = lane.reduce addi %x axis 0 : tile<4xi32>
    lane.store %r : tensor<i32>)"),
              ElementsAre(15));
  EXPECT_THAT(output(Rows + R"(%r = lane.scan addi %x axis 1 reverse : tile<2x4xi32>
    lane.store %r : tile<2x4xi32>)"),
              ElementsAre(6, 5, 3, 0, 18, 13, 7, 0));
  EXPECT_THAT(output(R"(%a = arith.constant dense<2> : tile<1x32xi8>
    %b = arith.constant dense<3> : tile<32x1xi8>
    %c = arith.constant dense<0> : tile<1x1xi32>
    %r = lane.dot %a, %b plus %c : tile<1x32xi8>, tile<32x1xi8> to tile<1x1xi32>
    lane.store %r : tile<1x1xi32>)",
                     "20"),
              ElementsAre(120));
}

TEST_F(Ragged, PaddingAccessesNoArray) {
  EXPECT_THAT(output(R"(%i = lane.iota axis 0 : tile<4xi32>
    lane.store_at %i to range(9, 9) seed 1 length 4 at %i : tile<4xi32> at tile<4xi32>)"),
              ElementsAre(0, 1, 2, 9));
}

TEST_F(Ragged, OnlyAnExtentThatSomeTensorHasIsTheFeature) {
  EXPECT_TRUE(featuresOf(parse(text(Rows))).has(Feature::Ragged));
  EXPECT_FALSE(featuresOf(parse(text(Rows, "6"))).has(Feature::Ragged));
}

TEST_F(Ragged, NoOpMixesPaddingWithElements) {
  EXPECT_EQ(error(Rows + "%r = lane.flip %x axis 0 : tile<2x4xi32>"), "");
  for (const char *Op : {"%r = lane.flip %x axis 1 : tile<2x4xi32>",
                         "%r = lane.reshape %x : tile<2x4xi32> to tile<8xi32>"})
    EXPECT_THAT(error(Rows + Op), HasSubstr("would mix the padding"));
  for (const char *Extents : {"4", "5, 6", "6, 3", "-3"})
    EXPECT_THAT(error(Rows, Extents), HasSubstr("needs ragged extents that ascend")) << Extents;
}

using Declines = ProgramTest;

TEST_F(Declines, ARuleNeedsAllItsWordsInOneOp) {
  const lane::ProgramOp Program = parse(program(kernel(R"(
    %x = lane.load values dense<[1.0, 0x7FC00000]> : tensor<2xf32> : tile<2xf32>
    %y = lane.load edges(1000000) seed 1 : tile<2xf32>
    %c = arith.cmpf ueq, %y, %y : tile<2xf32>
    %r = lane.reduce maxnumf %x axis 0 : tile<2xf32>)")));
  for (const char *Rule :
       {"cmpf", "ueq", "cmpf ueq", "edges", "reduce maxnumf f32 rank-1", "maxnumf nan"})
    EXPECT_EQ(Declined{{Rule}}.ruleIn(Program).has_value(), true) << Rule;
  for (const char *Rule :
       {"sort", "cmpf oeq", "reduce ueq", "nans", "cmpf nan", "reduce infinity", "reduce f16"})
    EXPECT_EQ(Declined{{Rule}}.ruleIn(Program).has_value(), false) << Rule;
}

TEST_F(Declines, AMisspeltWordIsNamed) {
  EXPECT_EQ(
      (Declined{{"cmpf ueq", "scan maxsi rank-3 i8", "load nans", "subnormal"}}.unknownWord()),
      std::nullopt);
  EXPECT_EQ(Declined{{"cmpf unequal"}}.unknownWord(), "unequal");
  EXPECT_EQ(Declined{{" "}}.unknownWord(), "");
}

} // namespace
} // namespace lanesmith
