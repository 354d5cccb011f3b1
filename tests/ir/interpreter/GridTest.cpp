#include "ir/interpreter/Interpreter.h"
#include "tests/ir/Programs.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Grid : public ProgramTest {
protected:
  /// `Body` may use the ids as the scalars %x and %y, and `x + 10 y` as the tensor %id.
  lane::ProgramOp onTwoByThree(const std::string &Body) {
    return parse(replaced(program(kernel(R"(%x = lane.program_id axis 0
        %y = lane.program_id axis 1
        %one = arith.constant 1 : i32
        %ten = arith.constant 10 : i32
        %tens = arith.muli %y, %ten : i32
        %sum = arith.addi %x, %tens : i32
        %id = lane.splat %sum : !t
        %is_second = arith.cmpi eq, %x, %one : i32
        )" + Body),
                                  "sm_90 warps 1 ctas 1 grid [2, 3]"),
                          "!t", "tile<1xi32>"));
  }
  /// The elements of what each program stores, with -1 for a program that stores nothing.
  std::vector<int64_t> stored(const std::string &Body) {
    std::vector<int64_t> Numbers;
    for (const auto &Own : llvm::ExitOnError()(interpret(onTwoByThree(Body))).Outputs) {
      if (Own.empty())
        Numbers.push_back(-1);
      for (const auto &[Writer, Values] : Own)
        if (!llvm::isa<lane::HandoverOp>(Writer))
          for (Element E : Values->Elements)
            Numbers.push_back(Values->Type.asSigned(E.Value));
    }
    return Numbers;
  }
  std::string errorOf(const std::string &Body) {
    return llvm::toString(interpret(onTwoByThree(Body)).takeError());
  }
};

TEST_F(Grid, EachProgramHasOutputsOfItsOwnAndTheFirstAxisCountsFastest) {
  EXPECT_THAT(stored("lane.store %id : !t"), ElementsAre(0, 1, 10, 11, 20, 21));
  EXPECT_THAT(stored("scf.if %is_second { lane.store %id : !t }"),
              ElementsAre(-1, 1, -1, 11, -1, 21));
  EXPECT_THAT(stored("%n = lane.num_programs axis 1\n%s = lane.splat %n : !t\nlane.store %s : !t"),
              testing::Each(3));
}

TEST_F(Grid, TheProgramsShareAnArray) {
  const std::string At = "%zero = arith.constant dense<0> : !t\n";
  EXPECT_EQ(
      stored(At + "lane.atomic addi relaxed %id to range(0, 0) seed 0 length 1 at %zero : !t at !t")
          .front(),
      63);
  EXPECT_THAT(errorOf(At + "lane.store_at %id to range(0, 0) seed 0 length 1 at %zero : !t at !t"),
              HasSubstr("accesses the offset 0 twice"));
}

TEST_F(Grid, AHandoverGivesTheTensorOfTheProgramBefore) {
  EXPECT_THAT(stored("%r = lane.handover %id : !t\nlane.store %r : !t"),
              ElementsAre(0, 0, 1, 10, 11, 20));
  EXPECT_THAT(errorOf("scf.if %is_second { %r = lane.handover %id : !t }"),
              HasSubstr("waits for a program that never runs it"));
  EXPECT_THAT(errorOf("scf.for %i = %one to %ten step %one : i32 { %r = lane.handover %id : !t }"),
              HasSubstr("runs twice in one program"));
}

TEST_F(Grid, AnAssumptionMustHoldInEveryProgram) {
  const std::string Assume = "%c = arith.cmpi slt, %x, BOUND : i32\nlane.assume %c";
  EXPECT_EQ(errorOf(replaced(Assume, "BOUND", "%ten")), "");
  EXPECT_THAT(errorOf(replaced(Assume, "BOUND", "%one")), HasSubstr("condition that is false"));
}

} // namespace
} // namespace lanesmith
