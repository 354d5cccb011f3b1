#include "ir/interpreter/Interpreter.h"
#include "tests/ir/Programs.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class GlobalArray : public ProgramTest {
protected:
  /// `Body` may use these offsets as %o, the numbers 1 to 4 as %v, and as %m whether %o is below 5.
  lane::ProgramOp withOffsets(const std::string &Offsets, const std::string &Body) {
    return parse(
        replaced(program(kernel("%o = lane.load values dense<" + Offsets + R"(> : tensor<4xi32> : !t
        %v = lane.load values dense<[1, 2, 3, 4]> : tensor<4xi32> : !t
        %five = arith.constant dense<5> : !t
        %m = arith.cmpi slt, %o, %five : !t
        )" + Body)),
                 "!t", "tile<4xi32>"));
  }
  /// What the kernel's last op stores, or leaves in its array.
  std::vector<int64_t> resultOf(const std::string &Offsets, const std::string &Body) {
    lane::ProgramOp Program = withOffsets(Offsets, Body);
    const Interpretation Seen = llvm::ExitOnError()(interpret(Program));
    const Tensor &Last =
        *Seen.Outputs.front().at(Program.getKernels().back().front().back().getPrevNode());
    std::vector<int64_t> Numbers;
    for (Element E : Last.Elements)
      Numbers.push_back(Last.Type.asSigned(E.Value));
    return Numbers;
  }
  std::string errorOf(const std::string &Offsets, const std::string &Body) {
    return llvm::toString(interpret(withOffsets(Offsets, Body)).takeError());
  }

  static constexpr const char *Store =
      "lane.store_at %v to range(9, 9) seed 0 length 5 at %o if %m : !t at !t\n";
  static constexpr const char *Sum =
      "lane.atomic addi relaxed %v to range(9, 9) seed 0 length 5 at %o if %m : !t at !t";
};

TEST_F(GlobalArray, ALoadReadsTheRecipeAtItsOffsetsOrGivesTheFillValue) {
  const std::vector<int64_t> Whole =
      resultOf("0", "%r = lane.load bits seed 7 : !t\nlane.store %r : !t");
  EXPECT_THAT(resultOf("[3, 700, 0, 3]",
                       "%r = lane.load_at bits seed 7 length 4 at %o if %m else %v : !t at !t\n"
                       "lane.store %r : !t"),
              ElementsAre(Whole[3], 2, Whole[0], Whole[3]));
}

TEST_F(GlobalArray, AStoreLeavesTheOtherElementsAsTheyWere) {
  EXPECT_THAT(resultOf("[4, 8, 0, 2]", Store), ElementsAre(3, 9, 4, 9, 1));
}

TEST_F(GlobalArray, AtomicsMayMeetUnlessTheOldValuesAreGiven) {
  EXPECT_THAT(resultOf("[1, 8, 1, 2]", Sum), ElementsAre(9, 13, 13, 9, 9));
  const std::string Old = std::string("%r = ") + Sum + " -> !t\nlane.store %r : !t";
  EXPECT_THAT(resultOf("[1, 8, 0, 2]", Old), ElementsAre(9, 0, 9, 9));
  EXPECT_THAT(errorOf("[1, 8, 1, 2]", Old), HasSubstr("offset 1 twice"));
}

TEST_F(GlobalArray, NoElementIsStoredTwiceNotEvenByTwoTrips) {
  EXPECT_THAT(errorOf("[4, 0, 0, 2]", Store), HasSubstr("offset 0 twice"));
  EXPECT_THAT(errorOf("[0, 1, 2, 3]", std::string(R"(%0 = arith.constant 0 : i32
      %1 = arith.constant 1 : i32
      %2 = arith.constant 2 : i32
      scf.for %i = %0 to %2 step %1 : i32 {)") +
                                          Store + "}"),
              HasSubstr("offset 0 twice"));
}

TEST_F(GlobalArray, AnAccessIsInBoundsWhereItsMaskIsTrue) {
  EXPECT_THAT(errorOf("[0, 1, -1, 3]", Store), HasSubstr("offset -1 at element 2"));
  EXPECT_THAT(errorOf("[0, 1, 2, 4]", replaced(Store, "length 5", "length 4")),
              HasSubstr("offset 4 at element 3"));
}

TEST_F(GlobalArray, ASumOfFloatsMustBeExactInAnyOrder) {
  auto Adding = [&](const std::string &Values) {
    return errorOf(
        "0",
        "%f = lane.load values dense<" + Values +
            "> : tensor<4xf16> : tile<4xf16>\n"
            "lane.atomic addf relaxed %f to range(0, 0) seed 0 length 1 at %o : tile<4xf16> at !t");
  };
  EXPECT_EQ(Adding("[1000.0, -1000.0, 1.0, 2.0]"), "");
  EXPECT_THAT(Adding("[2048.0, -2048.0, 1.0, 2.0]"), HasSubstr("not small whole numbers"));
  EXPECT_THAT(Adding("0.5"), HasSubstr("not small whole numbers"));
}

TEST_F(GlobalArray, OffsetsThatAreAddedAsPointersMustNotWrap) {
  const std::string Load =
      "%s = arith.addi %o, %o : !t\n%r = lane.load_at bits seed 0 length 1 at %s ";
  EXPECT_EQ(errorOf("-2147483648", Load + ": !t at !t"), "");
  EXPECT_THAT(errorOf("-2147483648", Load + "{pointers} : !t at !t"), HasSubstr("overflows"));
}

TEST_F(GlobalArray, IsFittedToTheLastElementThatIsAccessed) {
  lane::ProgramOp Program = withOffsets("[0, 2, 900, 1]", Store);
  EXPECT_TRUE(fitArrays(Program));
  EXPECT_THAT(lane::printCase(Program), HasSubstr("length 3 "));
  EXPECT_FALSE(fitArrays(withOffsets("[0, 2, -1, 1]", Store)));
}

} // namespace
} // namespace lanesmith
