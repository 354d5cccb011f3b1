#include "corpus/ExpectedVerdicts.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

std::string expectedOf(llvm::StringRef Text, llvm::StringRef Target, llvm::StringRef Version) {
  llvm::Expected<ExpectedVerdicts> Wanted = expectedVerdicts(Text, "a.mlir", Target, Version);
  return Wanted ? Wanted->str() : llvm::toString(Wanted.takeError());
}

bool isIn(const std::string &Version, const std::string &Range) {
  std::string Wanted = expectedOf("// expect: t " + Range + " race", "t", Version);
  EXPECT_THAT(Wanted, testing::AnyOf("race", "pass"));
  return Wanted == "race";
}

TEST(ExpectedVerdicts, TheFirstLineThatAppliesWins) {
  const char *Text = "\xEF\xBB\xBF// expect: triton >=3.6.0,<3.7.0 wrong-result\r\n"
                     "// We expect: nothing of this line.\r\n"
                     "  //expect:\ttriton race|pass \r\n"
                     "// expect: reference pass\n"
                     "// expect: * refused";
  EXPECT_EQ(expectedOf(Text, "triton", "3.6.1"), "wrong-result");
  EXPECT_EQ(expectedOf(Text, "triton", "3.7.0"), "race|pass");
  EXPECT_EQ(expectedOf(Text, "reference", ""), "pass");
  EXPECT_EQ(expectedOf(Text, "tvm", "1"), "refused");
  EXPECT_EQ(llvm::cantFail(expectedVerdicts(Text, "", "triton", "4")).Line, 3U);
  EXPECT_EQ(expectedOf("", "tvm", "1"), "pass");
}

TEST(ExpectedVerdicts, ALineIsHonouredAsPeopleWriteIt) {
  for (const char *Text :
       {"// Expect: triton race", "/// expect: triton race", "//EXPECT : Triton RACE",
        "// expect triton race", "// expected: triton race", "} // expect: triton race",
        "// first\r// expect: triton race\r// last",
        "// expect: exec:mycc pass\n// expect: * race"})
    EXPECT_EQ(expectedOf(Text, "triton", "3"), "race") << Text;
  for (const char *Prose :
       {"// Expected: 5, found 3", "// expect a race here", "// unexpected: tvm"})
    EXPECT_EQ(expectedOf(Prose, "triton", "3"), "pass") << Prose;
}

TEST(ExpectedVerdicts, VersionsHaveTheOrderOfPythonPackages) {
  const std::vector<std::string> Rising = {
      "0.9",        "0.27.0.dev3", "0.27.0a1",     "0.27.0b1", "0.27.0rc0.dev1", "0.27.0rc0",
      "0.27.0rc10", "0.27",        "0.27.0.post1", "0.27.1",   "3.9.0",          "3.10"};
  for (size_t I = 0; I < Rising.size(); ++I)
    for (size_t J = 0; J < Rising.size(); ++J)
      for (auto [Relation, Holds] :
           {std::pair("<", I < J), std::pair("<=", I <= J), std::pair("==", I == J),
            std::pair("!=", I != J), std::pair(">=", I >= J), std::pair(">", I > J)})
        EXPECT_EQ(isIn(Rising[I], Relation + Rising[J]), Holds)
            << Rising[I] << Relation << Rising[J];
}

TEST(ExpectedVerdicts, ABuildCountsOnlyWhereItIsNamed) {
  EXPECT_TRUE(isIn("3.9.0+git1234", "==3.9"));
  EXPECT_FALSE(isIn("3.9.0+git1234", ">3.9.0"));
  EXPECT_TRUE(isIn("3.9.0+git1234", "==3.9.0+git1234"));
  EXPECT_FALSE(isIn("3.9.0+git5678", "==3.9.0+git1234"));
}

TEST(ExpectedVerdicts, AVersionWithNoOrderIsInNoRange) {
  for (const char *Version : {"", "nightly", "1.x"})
    EXPECT_FALSE(isIn(Version, ">=0") || isIn(Version, "!=1")) << Version;
}

TEST(ExpectedVerdicts, AMalformedLineIsAnErrorEvenIfAnEarlierOneApplies) {
  for (auto [Line, Cause] :
       {std::pair("", "TARGET [VERSIONS] VERDICT"), std::pair("race", "found 'race'"),
        std::pair("t >=1, <2 race", "no space inside"), std::pair(">=1 race", "a target first"),
        std::pair("tvm rac", "a verdict"), std::pair("trition race", "found 'trition'"),
        std::pair("t race|", "a verdict"), std::pair("t 3.6 race", "found '3.6'"),
        std::pair("t =>3 race", "found '=>3'"), std::pair("t >=3, race", "found ''"),
        std::pair("t >=3.x race", "found '>=3.x'"),
        std::pair("t >=99999999999999999999 race", "then a version"),
        std::pair("t >=3+git1 race", "builds have no order")})
    EXPECT_THAT(expectedOf(std::string("// expect: * pass\n// expect: ") + Line, "t", "1"),
                testing::AllOf(testing::StartsWith("a.mlir:2: "), testing::HasSubstr(Cause)));
}

TEST(ExpectedVerdicts, AWrittenLineAppliesToItsCompiler) {
  EXPECT_EQ(expectationLines("triton", "3.9.0+git1", Verdict::Race),
            "// expect: triton >=3.9.0 race\n");
  EXPECT_EQ(expectationLines("reference", "", Verdict::Race), "// expect: reference race\n");
  for (const char *Target : {"tvm", "my compiler\n\xff"})
    for (const char *Version : {"", "0.27.0.post1", "3.9.0+git1234", "not a version"})
      EXPECT_EQ(expectedOf(expectationLines(Target, Version, Verdict::Timeout), Target, Version),
                "timeout");
}

TEST(ExpectedVerdicts, HowAVerdictStands) {
  const ExpectedVerdicts Racing{{Verdict::Race}}, Either{{Verdict::Pass, Verdict::Refused}};
  EXPECT_EQ(standingOf(Verdict::Race, Racing), Standing::Expected);
  EXPECT_EQ(standingOf(Verdict::WrongResult, Racing), Standing::Failure);
  EXPECT_EQ(standingOf(Verdict::Pass, Racing), Standing::UnexpectedPass);
  EXPECT_EQ(standingOf(Verdict::Refused, Racing), Standing::Unjudged);
  EXPECT_EQ(standingOf(Verdict::Pass, Either), Standing::Pass);
  EXPECT_EQ(standingOf(Verdict::Refused, Either), Standing::Expected);
  EXPECT_EQ(standingOf(Verdict::Unsupported, Either), Standing::Unjudged);
}

} // namespace
} // namespace lanesmith
