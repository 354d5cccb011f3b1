#include "tests/cli/Executable.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Main = Executable;

TEST_F(Main, NamesItsCommitAndLlvm) {
  EXPECT_THAT(lanesmith({"--version"}).Output,
              testing::MatchesRegex("lanesmith [0-9.]+ \\(commit ([0-9a-f]{12}.*|unknown), "
                                    "LLVM " LLVM_VERSION_STRING "\\)\n"));
}

TEST_F(Main, EveryCommandHasHelpWithAnExample) {
  const std::string Overview = lanesmith({"--help"}).Output;
  llvm::StringRef Table = llvm::StringRef(Overview).split("Commands:\n").second.split("\n\n").first;
  ASSERT_THAT(Table.str(), HasSubstr("doctor"));
  for (llvm::StringRef Row : llvm::split(Table, '\n')) {
    const std::string Name = llvm::getToken(Row).first.str();
    ToolResult Help = lanesmith({Name, "--help"});
    EXPECT_EQ(Help.ExitStatus, 0);
    EXPECT_THAT(Help.Output, HasSubstr("Example:\n  lanesmith " + Name));
  }
}

TEST_F(Main, OutputThatCannotBeWrittenIsNoFinding) {
  ToolResult Result = valueOf(runTool({"sh", "-c", "exec \"$0\" --help >/dev/full", path()}, "",
                                      {std::chrono::minutes(2)}));
  EXPECT_EQ(Result.ExitStatus, 3);
  EXPECT_THAT(Result.Log, HasSubstr("cannot write the output: No space left on device"));
}

TEST_F(Main, DoctorSaysWhatIsMissingAndWhy) {
  ToolResult Result = lanesmith({"doctor"});
  EXPECT_EQ(Result.ExitStatus, 0);
  EXPECT_THAT(Result.Output, ContainsRegex("simulator +ok"));
  EXPECT_THAT(Result.Output, ContainsRegex("ptxas +ok +1.2.3 at "));
  EXPECT_THAT(Result.Output, ContainsRegex("gpu +unusable .*CUDA_ERROR_NO_DEVICE.*--on gpu"));
}

TEST_F(Main, DoctorTriesTheGpu) {
  EXPECT_THAT(lanesmith({"doctor"}, "well").Output,
              ContainsRegex("gpu +ok +Stand-in GPU \\(sm_90"));
  const std::string Json = lanesmith({"doctor", "--json"}, "outdated").Output;
  EXPECT_EQ(errorOf(llvm::json::parse(Json)), "no error");
  EXPECT_THAT(Json, ContainsRegex(R"(cannot load the cubin[^}]*"name":"gpu","usable":false)"));
}

} // namespace
} // namespace lanesmith
