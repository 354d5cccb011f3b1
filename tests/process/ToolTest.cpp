#include "process/Tool.h"

#include "tests/process/Liveness.h"
#include "tests/process/Scratch.h"

#include "gtest/gtest.h"

namespace lanesmith {
namespace {

ToolResult shell(const std::string &Script, llvm::StringRef Input = "",
                 std::chrono::milliseconds Time = TimeLimit) {
  return valueOf(runTool({"sh", "-c", Script}, Input, {Time}));
}

TEST(Tool, KeepsOutputAndLogApart) {
  ToolResult Result = shell("echo out; echo err >&2; exit 4");
  EXPECT_EQ(Result.ExitStatus, 4);
  EXPECT_EQ(Result.Output, "out\n");
  EXPECT_EQ(Result.Log, "err\n");
}

TEST(Tool, PassesLargeBinaryInputThrough) {
  std::string Input(5 << 20, '\0');
  Input.back() = '\xff';
  ToolResult Result = shell("cat", Input);
  EXPECT_TRUE(Result.succeeded());
  EXPECT_TRUE(Result.Output == Input);
}

TEST(Tool, TellsASignalFromATimeout) {
  ToolResult Killed = shell("kill -KILL $$");
  EXPECT_EQ(Killed.Cause, "signal 9 (Killed)");
  EXPECT_FALSE(Killed.ExitStatus || Killed.TimedOut);
  ToolResult Hung = shell("exec >&- 2>&-; sleep 600", "", std::chrono::milliseconds(50));
  EXPECT_TRUE(Hung.TimedOut);
  EXPECT_FALSE(Hung.ExitStatus);
}

TEST(Tool, StopsEndlessOutput) {
  EXPECT_EQ(shell("cat /dev/zero").Cause, "more than 256 MiB of output");
}

TEST(Tool, KillsWhatTheToolLeftBehind) {
  ToolResult Result = shell("sleep 600 & echo $!");
  EXPECT_TRUE(Result.succeeded());
  EXPECT_TRUE(eventuallyDies(Result.Output));
}

TEST(Tool, KillsWhatLeftItsSessionBeforeItReturns) {
  // The pipe holds the tool until a daemon's own child, in yet another session, has started.
  const std::string Escape =
      R"(setsid -f sh -c 'setsid sh -c "echo \$\$; exec sleep 600" & wait' | head -n 1)";
  for (const char *Ending : {"", "; kill -SEGV $$"}) {
    ToolResult Result = shell(Escape + Ending);
    EXPECT_EQ(Result.Cause, *Ending ? "signal 11 (Segmentation fault)" : "exit status 0");
    EXPECT_FALSE(llvm::sys::fs::exists("/proc/" + std::to_string(std::stoi(Result.Output))));
  }
}

TEST(Tool, AMissingProgramIsAnErrorButStatus127IsNot) {
  EXPECT_EQ(errorOf(runTool({"/no/such/tool"}, "", {TimeLimit})),
            "cannot run /no/such/tool: No such file or directory");
  EXPECT_EQ(shell("exit 127").ExitStatus, 127);
}

} // namespace
} // namespace lanesmith
