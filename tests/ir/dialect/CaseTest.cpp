#include "ir/dialect/CaseRules.h"
#include "ir/features/Detect.h"
#include "tests/ir/Programs.h"

namespace lanesmith {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

constexpr unsigned Deep = 200000;

/// `Pattern` `Count` times, with $N for the number of the copy and $M for the next.
std::string repeat(const std::string &Pattern, unsigned Count) {
  std::string Text;
  for (unsigned I = 0; I < Count; ++I)
    Text += replaced(replaced(Pattern, "$N", std::to_string(I)), "$M", std::to_string(I + 1));
  return Text;
}

auto failsWith(const std::string &Cause) {
  return AllOf(ContainsRegex("^t\\.mlir:[0-9]+:[0-9]+: "), HasSubstr(Cause));
}

class CaseReading : public ProgramTest {
protected:
  std::string errorOf(const std::string &Text) {
    return llvm::toString(lane::parseCase(Text, "t.mlir", *Context).takeError());
  }
  std::string errorInKernel(const std::string &Body) { return errorOf(program(kernel(Body))); }

  const std::string Empty = program(kernel(""));
  const std::string Sample = llvm::ExitOnError()(
      lane::readCaseText(LANESMITH_SOURCE_DIR "/tests/ir/dialect/case-syntax.mlir"));
};

TEST_F(CaseReading, EveryOpOfTheDialectDescribesItself) {
  Context->getOrLoadDialect<lane::LaneDialect>();
  unsigned Ops = 0;
  for (mlir::RegisteredOperationName Name : Context->getRegisteredOperations())
    if (Name.getDialectNamespace() == "lane") {
      ++Ops;
      EXPECT_TRUE(Name.hasInterface<lane::CaseOp>()) << Name.getStringRef().str();
    }
  EXPECT_GT(Ops, 0U);
}

TEST_F(CaseReading, SaysWhatAnEmptyOrOversizeFileIs) {
  EXPECT_EQ(errorOf(""), "t.mlir: the case is empty");
  EXPECT_EQ(errorOf(" \r\n"), "t.mlir: the case is empty");
  EXPECT_EQ(errorOf("// a"), "t.mlir: a case holds exactly one lane.program, found nothing");
  std::string Largest = Empty + std::string(lane::MaxCaseBytes - Empty.size(), ' ');
  EXPECT_EQ(errorOf(Largest), "");
  EXPECT_EQ(errorOf(Largest + " "), "t.mlir: a case has at most 4194304 bytes");
}

TEST_F(CaseReading, PointsAtBinaryData) {
  EXPECT_EQ(errorOf({"//\n a\0", 6}), "t.mlir:2:3: a case is UTF-8 text, found binary data");
  EXPECT_THAT(errorOf("\x1b[1m#l"), HasSubstr("1:1: found a terminal's colour code"));
  EXPECT_THAT(errorOf("lane.program\u00a0version"), HasSubstr("1:13: found a character beyond"));
  EXPECT_THAT(errorOf("```mlir\n"), HasSubstr("without the fence"));
  EXPECT_EQ(errorOf("ML\xefR"), "t.mlir:1:3: a case is UTF-8 text, found binary data");
  EXPECT_EQ(errorOf("// \xc3\xa9\n" + Empty), "");
}

TEST_F(CaseReading, PointsAtWhatStandsBesideTheProgram) {
  EXPECT_THAT(errorOf(Empty + Empty), AllOf(HasSubstr("t.mlir:7:1:"), HasSubstr("exactly one")));
  EXPECT_THAT(errorOf("module {\n" + Empty + "}"), failsWith("found builtin.module"));
}

TEST_F(CaseReading, RefusesANewerFormatBeforeItsSyntax) {
  EXPECT_EQ(
      errorOf("lane.program version 3 sm_200 { novel.op }"),
      "t.mlir:1:22: custom op 'lane.program' this lanesmith reads case formats 1 to 2, found 3");
}

TEST_F(CaseReading, EveryTruncationIsAnErrorThatNamesTheFile) {
  std::string Text = lane::printCase(parse(Sample));
  for (size_t Size = 0; Size <= Text.rfind('}'); ++Size)
    ASSERT_THAT(errorOf(Text.substr(0, Size)), ContainsRegex("^t\\.mlir:.* [a-z]")) << Size;
}

TEST_F(CaseReading, GenericSyntaxGivesTheSameCase) {
  lane::ProgramOp Program = parse(Sample);
  std::string Generic;
  llvm::raw_string_ostream OS(Generic);
  Program->print(OS, mlir::OpPrintingFlags().printGenericOpForm());
  EXPECT_EQ(lane::printCase(parse(Generic)), lane::printCase(Program));
}

TEST_F(CaseReading, LosingOrRepeatingAnyPartOfGenericSyntaxNeverCrashes) {
  std::string Generic;
  llvm::raw_string_ostream OS(Generic);
  parse(Sample)->print(OS, mlir::OpPrintingFlags().printGenericOpForm());
  for (size_t At = 0; (At = Generic.find_first_of("(,{\n", At + 1)) != std::string::npos;) {
    size_t End =
        std::min(Generic.find_first_of(Generic[At] == '\n' ? "\n" : "),}", At + 1), Generic.size());
    std::string Part = Generic.substr(At + 1, End - At - 1);
    for (const std::string &Instead : {std::string(), Part + "," + Part}) {
      std::string Error = errorOf(Generic.substr(0, At + 1) + Instead + Generic.substr(End));
      ASSERT_THAT(Error, testing::AnyOf("", failsWith(""))) << Part;
    }
  }
}

TEST_F(CaseReading, RefusesDeepNesting) {
  auto TooDeep = failsWith("nested more than 64 deep");
  for (const char *Opener : {"[", "{a = ", "tuple<", "("})
    EXPECT_THAT(errorOf("#a = " + repeat(Opener, Deep)), TooDeep) << Opener;
  EXPECT_THAT(errorOf(repeat("module {", Deep)), TooDeep);
  EXPECT_THAT(errorOf(repeat("\"scf.if\"() ({", Deep)), TooDeep);
  // The arrow is no bracket, even where it follows a name that could hold a '-'.
  EXPECT_THAT(errorInKernel(repeat("scf.if %0->(i1) {", Deep)), TooDeep);
  EXPECT_THAT(errorOf("#a = " + repeat("[\"]\\\"]\", //]\n", Deep)), TooDeep);
  EXPECT_EQ(
      errorInKernel("%0 = arith.constant true\n" + repeat("scf.if %0 {", 62) + repeat("}", 62)),
      "");
}

TEST_F(CaseReading, RefusesNestingHiddenFromTheScan) {
  EXPECT_THAT(errorOf("#a = [#lane.recipe<bits seed 1 //>, " + repeat("[", Deep) + "\n>]"),
              failsWith("a comment between '<' and '>'"));
  EXPECT_EQ(errorOf("#a = #lane.recipe<bits // all of them\n seed 1>\n" + Empty), "");
  EXPECT_THAT(errorOf("#a = affine_map<(d) -> (" + repeat("-", Deep) + "d)>"),
              failsWith("holds no 'affine_map'"));
}

TEST_F(CaseReading, FollowsAliases) {
  for (const char *Link : {"#a$M = [#a$N]\n", "#a$M //\n= [#a$N]\n", "!a$M = tuple<!a$N>\n",
                           "#a$M = [\"lane.program\", #a$N]\n"})
    EXPECT_THAT(errorOf("#a0 = 1\n!a0 = i1\n" + repeat(Link, 50000)), failsWith("nested more"));
  EXPECT_THAT(errorOf("#a0 = 1\n" + repeat("#a$M = [#a$N, #a$N]\n", 40)),
              failsWith("aliases expand"));
  EXPECT_THAT(errorOf("#a = \"" + std::string(1 << 20, 'x') + "\"\n" +
                      program(kernel("arith.constant [" + repeat("#a, ", 1000) + "#a]"))),
              failsWith("aliases expand"));
  EXPECT_EQ(errorOf("#a0 = 1\n" + repeat("#a$M = #a$N\n", 1000) + Empty), "");
}

TEST_F(CaseReading, RefusesWhatWouldExhaustOrCrashTheParser) {
  const std::pair<std::string, const char *> Constants[] = {
      {repeat("9", Deep) + " : i32", "at most 256 bytes"},
      {"0x" + repeat("f", Deep) + " : i32", "at most 256 bytes"},
      {"dense<0> : tensor<" + repeat("1x", Deep) + "i8>", "at most 256 bytes"},
      {"1 : i16777215", "at most 64 bits"},
      {"dense<[1, 2]> : tensor<2xui16777215>", "at most 64 bits"},
      {"array<index: 1>", "holds no 'array'"},
      {"sparse<1, 1> : tensor<i32>", "holds no sparse elements"},
      {"dense<(1, 2)> : tensor<32xi32>", "holds no complex numbers"},
      {"dense_resource<a> : tensor<i32>", "holds no 'dense_resource'"},
      {"1 : i7 loc(unknown)", "holds no 'loc'"}};
  for (const auto &[Constant, Cause] : Constants)
    EXPECT_THAT(errorInKernel("arith.constant " + Constant), failsWith(Cause));
  EXPECT_THAT(errorInKernel("lane.store %0#999999999 : tensor<i8>"), failsWith("result number"));
  EXPECT_THAT(errorOf(Empty + "{-# dialect_resources: {} #-}"), failsWith("no file metadata"));
  EXPECT_EQ(errorOf(program(kernel("%loc = arith.constant 1 : i8 // array i128", "array"))), "");
}

TEST_F(CaseReading, KeepsErrorsShort) {
  std::string Error = errorInKernel("\"" + std::string(1 << 20, 'x') + "\"() : () -> ()");
  EXPECT_THAT(Error, failsWith(""));
  EXPECT_LT(Error.size(), 3000U);
}

TEST_F(CaseReading, LimitsChainsOfCalls) {
  auto Chain = [](unsigned Depth) {
    return program(kernel("call @f0() : () -> ()") +
                   repeat("func.func private @f$N(){call @f$M():()->() return}", Depth - 1) +
                   "func.func private @f" + std::to_string(Depth - 1) + "() { return }");
  };
  EXPECT_EQ(errorOf(Chain(lane::MaxCallDepth)), "");
  EXPECT_THAT(errorOf(Chain(lane::MaxCallDepth + 1)), failsWith("may nest calls 32 deep"));
  EXPECT_THAT(errorOf(Chain(60000)), failsWith("1024 functions"));
}

TEST_F(CaseReading, LimitsOpsAndOperands) {
  // The program, its kernel and the return are ops too.
  EXPECT_EQ(errorInKernel(repeat("lane.record end \"a\"\n", lane::MaxOps - 3)), "");
  EXPECT_THAT(errorInKernel(repeat("lane.record end \"a\"\n", lane::MaxOps - 2)),
              failsWith("16384 ops"));
  auto Call = [&](unsigned Count) {
    std::string Types = repeat("tensor<i8>, ", Count - 1) + "tensor<i8>";
    return errorOf(program("func.func private @f(" + repeat("%a$N: tensor<i8>, ", Count - 1) +
                           "%b: tensor<i8>) { return }" +
                           kernel("%0 = lane.load bits seed 0 : tensor<i8>\n call @f(" +
                                  repeat("%0, ", Count - 1) + "%0) : (" + Types + ") -> ()")));
  };
  EXPECT_EQ(Call(lane::MaxMembers), "");
  EXPECT_THAT(Call(lane::MaxMembers + 1), failsWith("may have 64 operands or results, found 65"));
}

TEST_F(CaseReading, TheLongestChainOfViewsNeedsNoStack) {
  lane::ProgramOp Program = parse(program(
      kernel("%0 = lane.alloc : !lane.buffer<i8>\n call @f() : () -> ()\n" +
             repeat("%$M = lane.view %$N at 0 : !lane.buffer<i8> to !lane.buffer<i8>\n", 16000) +
             "lane.read %16000 : !lane.buffer<i8> to tensor<i8>") +
      "func.func private @f() { return }"));
  EXPECT_TRUE(featuresOf(Program).has(Feature::LiveAcrossCall));
}

TEST_F(CaseReading, SizeLeavesOutFunctionsTerminatorsAndCombiners) {
  lane::CaseSize Size = lane::sizeOf(parse(program(kernel(R"(
      %0 = lane.iota axis 0 : tile<4xi8>
      %1:2 = lane.reduce argmin %0, %0 axis 0 : tile<4xi8>, tile<4xi8>
      call @f() : () -> ())") + "func.func private @f() { return }")));
  EXPECT_EQ(Size.Ops, 3U);
  EXPECT_EQ(Size.Calls, 1U);
}

} // namespace
} // namespace lanesmith
