#include "cli/Dispatch.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::HasSubstr;

struct Invocation {
  int Status = 0;
  std::string Out, Err;
};

Invocation invoke(const CommandEntry &Entry, const std::vector<std::string> &Arguments) {
  Invocation Result;
  llvm::raw_string_ostream Out(Result.Out), Err(Result.Err);
  Result.Status = static_cast<int>(dispatch({&Entry}, "1.2.3", Arguments, {Out, Err}));
  return Result;
}

class Finish final : public Command {
  void declare(Options &Opts) override { Opts.operand("HOW", How); }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (How == "bad")
      return badInput(llvm::createStringError("case.mlir:1: \033[2J"));
    if (How == "unable")
      return llvm::createStringError("the disk is full");
    Io.Out << How;
    return How == "failure" ? ExitStatus::Failures : ExitStatus::Clean;
  }

  std::string How;
};

const CommandEntry Entry{"finish", "End as told", "More.\n", "lanesmith finish well",
                         makeCommand<Finish>};

TEST(Dispatch, TurnsResultsAndErrorsIntoExitStatuses) {
  EXPECT_EQ(invoke(Entry, {"finish", "well"}).Status, 0);
  EXPECT_EQ(invoke(Entry, {"finish", "failure"}).Status, 1);
  Invocation Bad = invoke(Entry, {"finish", "bad"});
  EXPECT_EQ(Bad.Status, 2);
  EXPECT_EQ(Bad.Out, "");
  EXPECT_EQ(Bad.Err, "lanesmith: error: case.mlir:1: \\x1b[2J\n");
  EXPECT_EQ(invoke(Entry, {"finish", "unable"}).Status, 3);
}

TEST(Dispatch, BadUsageExitsWith2AndPointsToHelp) {
  const std::pair<std::vector<std::string>, const char *> Cases[] = {
      {{}, "Usage: lanesmith COMMAND"},
      {{"finsih"}, "unknown command 'finsih'; did you mean 'finish'?"},
      {{"help", "xyzzy"}, "unknown command 'xyzzy'\nSee 'lanesmith --help'"},
      {{"finish"}, "no HOW is given\nSee 'lanesmith finish --help'"}};
  for (const auto &[Arguments, Message] : Cases) {
    Invocation Result = invoke(Entry, Arguments);
    EXPECT_EQ(Result.Status, 2);
    EXPECT_EQ(Result.Out, "");
    EXPECT_THAT(Result.Err, HasSubstr(Message));
  }
}

TEST(Dispatch, HelpHasAnExampleAndWinsOverMistakes) {
  Invocation Help = invoke(Entry, {"finish", "--nonsense", "-h"});
  EXPECT_EQ(Help.Status, 0);
  EXPECT_THAT(Help.Out,
              HasSubstr("Usage: lanesmith finish [OPTION...] HOW\n\nEnd as told.\nMore.\n"));
  EXPECT_THAT(Help.Out, HasSubstr("Example:\n  lanesmith finish well\n"));
  EXPECT_EQ(invoke(Entry, {"help", "finish"}).Out, Help.Out);
  EXPECT_THAT(invoke(Entry, {"help", "--help"}).Out, HasSubstr("finish    End as told\n"));
  EXPECT_EQ(invoke(Entry, {"finish", "--", "--help"}).Out, "--help");
}

TEST(Dispatch, PrintsTheVersion) {
  EXPECT_EQ(invoke(Entry, {"--version"}).Out, "lanesmith 1.2.3\n");
}

} // namespace
} // namespace lanesmith
