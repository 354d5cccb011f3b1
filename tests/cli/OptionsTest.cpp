#include "cli/SharedOptions.h"

#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Parsing : public testing::Test {
protected:
  Parsing() {
    declareJson(Opts, Json);
    declareJobs(Opts, Jobs);
    declareOn(Opts, On);
    Opts.number("seed", Seed, "");
    Opts.number("small", Small, "");
    Opts.duration("time", Time, "");
    Opts.text("output,o", "FILE", Output, "");
    Opts.list("only", "F,...", Only, "");
    Opts.operands("CASE", Cases);
  }

  std::string parse(const std::vector<std::string> &Arguments) {
    return llvm::toString(Opts.parse(Arguments));
  }

  Options Opts;
  bool Json = false;
  unsigned Jobs = 0;
  std::optional<RunOn> On;
  std::optional<uint64_t> Seed;
  uint8_t Small = 7;
  std::optional<std::chrono::milliseconds> Time;
  std::string Output;
  std::vector<std::string> Only, Cases;
};

TEST_F(Parsing, FillsVariablesFromAnyOrderAndSpelling) {
  ASSERT_EQ(parse({"a", "--json", "b", "--seed=18446744073709551615", "-j3", "--on", "both", "-o",
                   "-", "--only", "x,y", "--only", "z", "--time", "1.5m", "--", "--c"}),
            "");
  EXPECT_TRUE(Json);
  EXPECT_EQ(Seed, UINT64_MAX);
  EXPECT_EQ(Jobs, 3U);
  EXPECT_EQ(On, RunOn::Both);
  EXPECT_EQ(Output, "-");
  EXPECT_EQ(Time, 90s);
  EXPECT_THAT(Only, ElementsAre("x", "y", "z"));
  EXPECT_THAT(Cases, ElementsAre("a", "b", "--c"));
}

TEST_F(Parsing, LeavesDefaultsAlone) {
  ASSERT_EQ(parse({"a"}), "");
  EXPECT_FALSE(Json || On || Seed || Time);
  EXPECT_EQ(Small, 7);
  EXPECT_GE(Jobs, 1U);
}

TEST_F(Parsing, NamesTheOptionAndTheCause) {
  EXPECT_EQ(parse({"--jobs", "0"}), "--jobs '0': expected a whole number from 1 to 1024");
  EXPECT_EQ(parse({"--small", "256"}), "--small '256': expected a whole number from 0 to 255");
  EXPECT_THAT(parse({"--seed", "-1"}), HasSubstr("--seed '-1': expected a whole number"));
  EXPECT_EQ(parse({"--on", "cpu"}), "--on 'cpu': expected one of sim, gpu, both");
  EXPECT_EQ(parse({"--seed", "1", "--seed", "2"}), "--seed is given more than once");
  EXPECT_EQ(parse({"--sed=1"}), "unknown option '--sed'; did you mean '--seed'?");
  EXPECT_EQ(parse({"--out", "x"}), "unknown option '--out'; did you mean '--output'?");
  EXPECT_THAT(parse({"--only", "x,,y"}), HasSubstr("single commas"));
  EXPECT_THAT(parse({"a", "--seed"}), HasSubstr("'--seed' is missing"));
  EXPECT_THAT(parse({"a", "-o", "--json"}), HasSubstr("'--output' is missing"));
  EXPECT_THAT(parse({"a", "--json=no"}), HasSubstr("'--json' does not take"));
  EXPECT_EQ(parse({}), "no CASE is given");
}

TEST(Options, EnforceWhatIsRequiredAndHowManyOperands) {
  Options Opts;
  unsigned Seed = 0;
  std::optional<std::string> Id;
  Opts.number("seed", Seed, "");
  Opts.required();
  Opts.optionalOperand("ID", Id);
  EXPECT_EQ(Opts.synopsis(), "--seed N [OPTION...] [ID]");
  EXPECT_EQ(llvm::toString(Opts.parse({"a"})), "--seed N is required");
  EXPECT_EQ(llvm::toString(Opts.parse({"--seed=1", "a", "b"})), "unexpected argument 'b'");
}

TEST(Options, NumbersAreWholeInAnySpelling) {
  for (const char *Text : {"10000", "010000", "10,000", "10_000", "1e4", "1E+04", "1.0e4", "10k",
                           "0.01M", "10000.0", "0x2710", " 10000\r"})
    EXPECT_EQ(valueOf(parseNumber(Text, 0, UINT64_MAX)), 10000U) << Text;
  EXPECT_EQ(valueOf(parseNumber("1.8446744073709551615e19", 0, UINT64_MAX)), UINT64_MAX);
  for (const char *Bad : {"", "-1", "1 2", "1.5", "1.25e1", "1e-1", "1.000", "1,5", "1,0000", "1m",
                          "0x", "k", "2e19", "1e99", "18446744073709551616", "inf", "5%"})
    EXPECT_THAT(errorOf(parseNumber(Bad, 0, UINT64_MAX)), HasSubstr("expected")) << Bad;
}

TEST(Options, DurationsNeedTheirUnits) {
  for (const char *Text : {"1h30m", "1h 30min", "90m", "90 minutes", "1.5H", "5400s", "5.4e3sec",
                           "1hr29m60s", ".0625d", "1:30:00", "0-01:30:00"})
    EXPECT_EQ(valueOf(parseDuration(Text)), 90min) << Text;
  EXPECT_EQ(valueOf(parseDuration("1w1d250ms")), 192h + 250ms);
  EXPECT_EQ(valueOf(parseDuration("2-03:00:01")), 51h + 1s);
  for (const char *Bad : {"", "8", "h", "0s", "-1s", "1h30", "30m1h", "1m1m", "1:30", "1:60:00",
                          "1month", "1,5h", "infs", "9999999999999h"})
    EXPECT_THAT(errorOf(parseDuration(Bad)), HasSubstr("expected")) << Bad;
}

TEST(Options, APercentageMayHaveItsSign) {
  Options Opts;
  std::optional<unsigned> Share;
  Opts.percentage("share", Share, "");
  for (const char *Text : {"50", "50%", "50 %", "50.0%"}) {
    ASSERT_EQ(llvm::toString(Opts.parse({"--share", Text})), "");
    EXPECT_EQ(std::exchange(Share, std::nullopt), 50U);
  }
  for (const char *Bad : {"0.5", "101%", "%", "5%%"})
    EXPECT_THAT(llvm::toString(Opts.parse({"--share", Bad})), HasSubstr("from 0 to 100")) << Bad;
}

} // namespace
} // namespace lanesmith
