#include "tests/cli/Executable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;

// The stand-in GPU's kernel "k" stores 42, whatever the PTX says.
constexpr const char *Right = "st.global.u8 [%p], 42;", *Wrong = "st.global.u8 [%p], 7;",
                     *Racy = "st.volatile.shared.u32 [word], %id; st.global.u8 [%p], 42;",
                     *Exotic = "{ .reg .b32 x; vadd.u32.u32.u32 x, 1, 2; } st.global.u8 [%p], 42;";

class RunCommand : public Executable {
protected:
  std::string launch(const std::string &Name, const std::string &Body,
                     const std::string &Target = "sm_90a", const std::string &Entry = "k") {
    Folder.write(Name + "/kernel.ptx", ".version 8.7\n.target " + Target + R"(
.address_size 64
.visible .entry k(.param .u64 out) {
  .shared .align 4 .b32 word;
  .reg .b32 %id;
  .reg .b64 %p;
  mov.u32 %id, %tid.x;
  ld.param.u64 %p, [out];
)" + Body + "\nret;\n}\n");
    Folder.write(Name + "/out.bin", "\x2a");
    return Folder.write(Name + "/launch.json", R"({"ptx": "kernel.ptx", "entry": ")" + Entry + R"(",
        "grid": [1, 1, 1], "block": [64, 1, 1], "cluster": [1, 1, 1], "shared": 0,
        "args": [{"bytes": 1, "fill": 0, "expect": "out.bin"}]})");
  }

  /// One field of each line of JSON.
  static std::vector<std::string> column(const ToolResult &Result, llvm::StringRef Field) {
    std::vector<std::string> Values;
    for (llvm::StringRef Line : llvm::split(llvm::StringRef(Result.Output).trim(), '\n'))
      Values.emplace_back(
          valueOf(llvm::json::parse(Line)).getAsObject()->getString(Field).value_or("null"));
    return Values;
  }
};

TEST_F(RunCommand, APassSaysWhereItRan) {
  const std::string File = launch("a", Right);
  ToolResult Result = lanesmith({"run", File});
  EXPECT_EQ(Result.ExitStatus, 0);
  EXPECT_EQ(Result.Output, File + ": pass\n1 launch on the simulator: 1 pass\n");
  EXPECT_EQ(Result.Log, "");
  EXPECT_THAT(lanesmith({"run", File}, "well").Output,
              EndsWith("on the simulator and the Stand-in GPU: 1 pass\n"));
}

TEST_F(RunCommand, AFailureShowsItsEvidence) {
  ToolResult Result = lanesmith({"run", launch("a", Wrong), launch("b", Exotic)});
  EXPECT_EQ(Result.ExitStatus, 1);
  EXPECT_THAT(Result.Output, HasSubstr("expected 2a, found 07"));
  EXPECT_THAT(Result.Output,
              EndsWith("2 launches on the simulator: 1 wrong-result, 1 unsupported\n"));
}

TEST_F(RunCommand, WhatIsUnsupportedIsNotClean) {
  EXPECT_EQ(lanesmith({"run", launch("a", Right), launch("b", Exotic)}).ExitStatus, 3);
}

TEST_F(RunCommand, TrustsVolatileOnlyWhenTold) {
  EXPECT_THAT(lanesmith({"run", launch("a", Racy)}).Output, HasSubstr("launch.json: race\n"));
  EXPECT_EQ(lanesmith({"run", "--trust-volatile", launch("a", Racy)}).ExitStatus, 0);
}

TEST_F(RunCommand, BadFilesDoNotStopTheOthersAndOrderIsKept) {
  ToolResult Result =
      lanesmith({"run", "--json", "--jobs", "3", Folder.write("empty.json", ""), launch("a", Wrong),
                 launch("b", Right, "sm_90", "absent"), launch("c", Right)});
  EXPECT_EQ(Result.ExitStatus, 2);
  EXPECT_THAT(column(Result, "verdict"), ElementsAre("null", "wrong-result", "null", "pass"));
  EXPECT_THAT(
      Result.Output,
      testing::ContainsRegex(
          R"("warp_instructions":[1-9][0-9]*,"shared_wavefronts":[0-9]+,"bank_conflicts":0,)"
          R"("barriers":[0-9]+,"shared_bytes":[0-9]+,"seconds":)"));
  EXPECT_THAT(Result.Log, HasSubstr("empty.json"));
  EXPECT_THAT(Result.Log, HasSubstr("b/launch.json"));
}

TEST_F(RunCommand, GivesTheBuffersThatChanged) {
  EXPECT_THAT(lanesmith({"run", "--json", "--buffers", launch("a", Wrong)}).Output,
              HasSubstr(R"("buffers":[{"hex":"07","name":"args[0]"}])"));
  EXPECT_THAT(lanesmith({"run", "--json", "--buffers", launch("a", "")}).Output,
              HasSubstr(R"("buffers":[])"));
  EXPECT_EQ(lanesmith({"run", "--buffers", launch("a", Right)}).ExitStatus, 2);
}

TEST_F(RunCommand, DynamicSharedMemoryThatIsLeftOutIsNoBadAccess) {
  auto Run = [&](const char *Body, const char *Shared) {
    Folder.write("k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n"
                          ".extern .shared .align 4 .b8 smem[];\n"
                          ".visible .entry k() { .reg .b32 %r; mov.u32 %r, smem; " +
                              std::string(Body) + " ret; }\n");
    return lanesmith(
        {"run",
         Folder.write("k.json", R"({"ptx": "k.ptx", "entry": "k", "grid": [1], "block": [1])" +
                                    std::string(Shared) + "}")});
  };
  const char *Store = "st.shared.u32 [%r], 1;";
  ToolResult LeftOut = Run(Store, "");
  EXPECT_EQ(LeftOut.ExitStatus, 2);
  EXPECT_THAT(LeftOut.Log,
              HasSubstr(R"(.extern .shared array smem, but the launch has no "shared")"));
  EXPECT_EQ(Run(Store, R"(, "shared": 4)").ExitStatus, 0);
  EXPECT_THAT(Run(Store, R"(, "shared": 0)").Output, HasSubstr("k.json: bad-access"));
  EXPECT_EQ(Run("", "").ExitStatus, 0);
}

TEST_F(RunCommand, AnExportOfTheFirstReleaseKeepsItsVerdict) {
  EXPECT_THAT(
      lanesmith({"run", LANESMITH_SOURCE_DIR "/tests/device/launch/Inputs/version-1/launch.json"})
          .Output,
      HasSubstr("wrong-result: output 0 differs in 32 of 32 elements"));
}

TEST_F(RunCommand, OddNamesStayText) {
  const std::string File = launch("\033[2J\xff", Right);
  EXPECT_THAT(lanesmith({"run", File}).Output, HasSubstr("\\x1b[2J\ufffd/launch.json: pass"));
  EXPECT_THAT(column(lanesmith({"run", "--json", File}), "file"),
              ElementsAre(EndsWith("\033[2J\ufffd/launch.json")));
}

TEST_F(RunCommand, AGpuThatIsAskedForMustBeThere) {
  for (const char *On : {"gpu", "both"}) {
    ToolResult Result = lanesmith({"run", "--on", On, launch("a", Right)});
    EXPECT_EQ(Result.ExitStatus, 3);
    EXPECT_EQ(Result.Output, "");
    EXPECT_THAT(Result.Log, HasSubstr("needs a usable GPU: cannot start the NVIDIA driver"));
  }
  EXPECT_EQ(lanesmith({"run", "--on", "both", launch("a", Right)}, "outdated").ExitStatus, 3);
  // A probe of this one would outlast the test's limit.
  EXPECT_EQ(lanesmith({"run", "--on", "sim", launch("a", Right)}, "stuck").ExitStatus, 0);
}

TEST_F(RunCommand, TheGpuJudgesValuesThatTheSimulatorCannot) {
  const std::vector<std::string> Command = {"run", "--json", "--on", "both", launch("a", Exotic)};
  EXPECT_THAT(column(lanesmith(Command, "miscomputing"), "verdict"), ElementsAre("wrong-result"));
  EXPECT_THAT(column(lanesmith(Command, "well"), "verdict"), ElementsAre("unsupported"));
  EXPECT_EQ(lanesmith({"run", "--on", "gpu", launch("a", Exotic)}, "well").ExitStatus, 0);
  EXPECT_EQ(
      lanesmith({"run", "--on", "gpu", launch("a", Right, "sm_90", "absent")}, "well").ExitStatus,
      2);
}

TEST_F(RunCommand, ByDefaultALaunchForAnotherGpuIsOnlySimulated) {
  const std::string Fits = launch("a", Right), Newer = launch("b", Right, "sm_100");
  ToolResult Default = lanesmith({"run", "--json", Fits, Newer}, "well");
  EXPECT_EQ(Default.ExitStatus, 0);
  EXPECT_THAT(column(Default, "on"), ElementsAre("both", "sim"));
  EXPECT_THAT(
      lanesmith({"run", Fits, Newer}, "well").Output,
      testing::AllOf(HasSubstr("note: the GPU was left out because it cannot run PTX for sm_100"),
                     EndsWith("and the Stand-in GPU, which ran 1 of them: 2 pass\n")));
  EXPECT_EQ(lanesmith({"run", "--on", "both", Newer}, "well").ExitStatus, 3);
}

} // namespace
} // namespace lanesmith
