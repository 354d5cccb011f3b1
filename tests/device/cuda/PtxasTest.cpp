#include "device/cuda/Ptxas.h"

#include "tests/device/cuda/StandIn.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::HasSubstr;

TEST(Ptxas, IsSoughtInOrder) {
  ScratchFolder Folder;
  ScopedVariable Chosen("LANESMITH_PTXAS", std::nullopt), Path("PATH", Folder.path("path")),
      Home("CUDA_HOME", Folder.path("home")), Toolkit("CUDA_PATH", Folder.path("toolkit"));
  for (const char *Better : {"toolkit/bin/ptxas", "home/bin/ptxas", "path/ptxas"}) {
    std::string Written = Folder.writeScript(Better, "");
    EXPECT_EQ(valueOf(Ptxas::find()).path(), Written);
  }
  ScopedVariable Named("LANESMITH_PTXAS", Folder.path("mine"));
  EXPECT_THAT(errorOf(Ptxas::find()), HasSubstr("mine', which is not an executable file"));
  Folder.writeScript("mine", "");
  EXPECT_EQ(valueOf(Ptxas::find()).path(), Folder.path("mine"));
}

TEST(Ptxas, IsGivenTheModulesTargetAndTheLevel) {
  ScratchFolder Folder;
  Ptxas StandIn(writeStandInPtxas(Folder));
  EXPECT_TRUE(valueOf(StandIn.assemble(".version 8.7\n.target sm_100a\n", 1)).Accepted);
  EXPECT_THAT(Folder.read("arguments"), testing::MatchesRegex("-O1 .* --gpu-name=sm_100a\n"));
  EXPECT_EQ(valueOf(StandIn.version()), "1.2.3");
}

TEST(Ptxas, ItsOwnTroublesAreErrorsAndNotRejections) {
  ScratchFolder Folder;
  auto ErrorOf = [&](const char *Script, std::chrono::milliseconds Time = std::chrono::minutes(1)) {
    return errorOf(Ptxas(Folder.writeScript("ptxas", Script), Time).assemble(""));
  };
  EXPECT_THAT(ErrorOf("echo 'ptxas error   : x' >&2; kill -KILL $$"), HasSubstr("signal 9"));
  EXPECT_THAT(ErrorOf("sleep 600", std::chrono::milliseconds(50)), HasSubstr("no answer in 50 ms"));
  EXPECT_THAT(ErrorOf("exit 0"), HasSubstr("wrote no cubin"));
  EXPECT_THAT(ErrorOf("echo 'ptxas: error while loading shared libraries' >&2; exit 127"),
              HasSubstr("exit status 127"));
  EXPECT_THAT(ErrorOf("echo 'ptxas fatal   : Memory allocation failure' >&2; exit 255"),
              HasSubstr("Memory allocation failure"));
}

TEST(Ptxas, MayHaveALongerName) {
  ScratchFolder Folder;
  Ptxas Renamed(Folder.writeScript("p", "echo 'ptxas-blackwell fatal   : x' >&2; exit 255"));
  EXPECT_EQ(valueOf(Renamed.assemble("")).rejection().Summary, "ptxas rejects the PTX: x");
}

class RealPtxas : public testing::Test {
protected:
  void SetUp() override {
    if (llvm::Error Missing = Ptxas::find().moveInto(Assembler))
      GTEST_SKIP() << llvm::toString(std::move(Missing));
  }

  Assembly assemble(const std::string &Version, const std::string &Target,
                    const std::string &Body) {
    return valueOf(Assembler->assemble(".version " + Version + "\n.target " + Target +
                                       "\n.address_size 64\n.visible .entry k() {\n" + Body +
                                       "}\n"));
  }

  std::optional<Ptxas> Assembler;
};

TEST_F(RealPtxas, MakesACubin) {
  Assembly Result = assemble("8.0", "sm_90a", "ret;");
  EXPECT_TRUE(Result.Accepted) << Result.Log;
  EXPECT_GT(Result.Cubin.size(), 1000U);
  EXPECT_THAT(valueOf(Assembler->version()), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
}

TEST_F(RealPtxas, ARejectionIsACompileError) {
  Assembly Result = assemble("8.0", "sm_80", "frobnicate;");
  ASSERT_FALSE(Result.Accepted);
  Problem P = Result.rejection();
  EXPECT_EQ(P.Kind, Verdict::CompileError);
  EXPECT_EQ(P.Summary, "ptxas rejects the PTX: Not a name of any known instruction: 'frobnicate'");
  EXPECT_THAT(P.Detail, HasSubstr("kernel.ptx, line 5"));
  EXPECT_EQ(valueOf(Assembler->assemble("")).rejection().Kind, Verdict::CompileError);
}

TEST_F(RealPtxas, ValidatingChecksEveryInstructionAndMakesNoCubin) {
  auto Validate = [&](const std::string &Target) {
    return valueOf(Assembler->validate(".version 8.0\n.target " + Target +
                                       "\n.address_size 64\n.visible .entry k() {\n"
                                       "barrier.cluster.arrive; }"));
  };
  const Assembly Valid = Validate("sm_90");
  EXPECT_TRUE(Valid.Accepted) << Valid.Log;
  EXPECT_TRUE(Valid.Cubin.empty());
  EXPECT_THAT(Validate("sm_80").rejection().Summary, HasSubstr("requires .target sm_90"));
}

TEST_F(RealPtxas, PtxFromTheFutureIsUnsupported) {
  EXPECT_EQ(assemble("99.0", "sm_90", "ret;").rejection().Kind, Verdict::Unsupported);
  EXPECT_EQ(assemble("8.0", "sm_990", "ret;").rejection().Kind, Verdict::Unsupported);
}

} // namespace
} // namespace lanesmith
