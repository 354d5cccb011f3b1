#include "device/cuda/GpuExecutor.h"

#include "tests/device/cuda/StandIn.h"

#include "gmock/gmock.h"

#include <cstring>

namespace lanesmith {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

Launch launchOf(Kernel K, const std::string &Target = "sm_90") {
  return {.Ptx = ".version 8.0\n.target " + Target + "\n", .Kernels = {std::move(K)}};
}

/// What the stand-in's kernel "describe" writes.
struct Seen {
  Dim3 Grid, Block, Cluster;
  unsigned SharedBytes, LiveObjects, Pid;
};

class StandInGpu : public testing::Test {
protected:
  /// The driver sees the environment as it is at the first call.
  GpuExecutor gpu() {
    if (!Device)
      Device = valueOf(GpuDevice::open(Options));
    return {Device, Assembler};
  }

  /// The one problem of a launch that did not finish, as "verdict: summary" and its detail.
  std::string problemOf(const Launch &L) {
    GpuOutcome Result = valueOf(gpu().run(L));
    if (Result.Buffers || Result.Problems.size() != 1)
      return "finished";
    const Problem &P = Result.Problems.front();
    return verdictName(P.Kind).str() + ": " + P.Summary + "\n" + P.Detail;
  }

  Seen describe(Kernel K = {}) {
    K.Entry = "describe";
    K.Arguments = {BufferArgument{}};
    Launch L = launchOf(K);
    L.Buffers = {{.Initial = Bytes(sizeof(Seen))}};
    Seen Result{};
    std::memcpy(&Result, valueOf(gpu().run(L)).Buffers.value()[0].data(), sizeof Result);
    return Result;
  }

  std::string probeError(const char *Condition) {
    ScopedVariable Broken("STAND_IN_GPU", Condition);
    return errorOf(GpuDevice::open(Options));
  }

  ScratchFolder Folder;
  GpuOptions Options{.KernelTime = 50ms, .DriverLibrary = standInDriver()};
  Ptxas Assembler{writeStandInPtxas(Folder)};
  std::shared_ptr<const GpuDevice> Device;
};

TEST_F(StandInGpu, IsDescribed) {
  GpuInfo Info = *valueOf(GpuDevice::open(Options));
  EXPECT_EQ(Info.Name, "Stand-in GPU");
  EXPECT_EQ(Info.ComputeCapability, 90U);
  EXPECT_EQ(Info.DriverVersion, "12.8");
  EXPECT_TRUE(Info.canRun("sm_80") && Info.canRun("sm_90a"));
  EXPECT_FALSE(Info.canRun("sm_100") || Info.canRun("gfx942"));
}

TEST_F(StandInGpu, TimesTheKernelsOfEachLaunchTogether) {
  Launch L = launchOf({.Entry = "empty"});
  EXPECT_EQ(valueOf(gpu().run(L)).Counts.GpuNanoseconds, 1'000'000U);
  L.Kernels.push_back({.Entry = "empty"});
  EXPECT_EQ(valueOf(gpu().run(L)).Counts.GpuNanoseconds, 2'000'000U);
}

TEST_F(StandInGpu, TheProbeSaysWhyThereIsNoGpu) {
  EXPECT_THAT(errorOf(GpuDevice::open({.DriverLibrary = "libnothing.so"})),
              HasSubstr("cannot load the NVIDIA driver: libnothing.so"));
  EXPECT_THAT(errorOf(GpuDevice::open({.DriverLibrary = "libm.so.6"})), HasSubstr("has no cuInit"));
  EXPECT_EQ(probeError("absent"),
            "cannot start the NVIDIA driver: CUDA_ERROR_NO_DEVICE (its meaning)");
  EXPECT_EQ(probeError("mismatched"), "cannot start the NVIDIA driver: CUDA error 803");
  EXPECT_THAT(probeError("taken"), HasSubstr("CUDA error 46; in exclusive-process mode"));
  EXPECT_THAT(probeError("crashing"), HasSubstr("in start-up with signal 11"));
  Options.DriverTime = 50ms;
  EXPECT_THAT(probeError("stuck"), HasSubstr("in start-up with no answer"));
}

TEST_F(StandInGpu, OnlyAMissingDriverOrDeviceMeansThatThereIsNoGpu) {
  auto IsAbsent = [&](const char *Condition, const GpuOptions &With) {
    ScopedVariable Broken("STAND_IN_GPU", Condition);
    auto Opened = GpuDevice::open(With);
    const bool Result = Opened.errorIsA<NoGpu>();
    llvm::consumeError(Opened.takeError());
    return Result;
  };
  EXPECT_TRUE(IsAbsent("absent", Options));
  EXPECT_TRUE(IsAbsent("well", {.DriverLibrary = "libnothing.so"}));
  EXPECT_FALSE(IsAbsent("mismatched", Options));
  EXPECT_FALSE(IsAbsent("taken", Options));
}

TEST(GpuInfo, ItsArchitectureIsTheNewestWhoseProgramsRunOnIt) {
  const std::pair<unsigned, const char *> Cases[] = {
      {75, "none"},    {80, "sm_80"},  {87, "sm_86"},   {89, "sm_89"},
      {100, "sm_100"}, {103, "sm_90"}, {120, "sm_120"}, {121, "sm_120"}};
  for (auto [Capability, Expected] : Cases) {
    const Architecture *Found = GpuInfo{.ComputeCapability = Capability}.architecture();
    EXPECT_EQ(Found ? Found->Name : "none", Expected) << Capability;
  }
}

TEST_F(StandInGpu, KernelsShareBuffersInOrderWithOffsetsAndScalars) {
  Launch L =
      launchOf({.Entry = "add",
                .Arguments = {BufferArgument{1, 0}, BufferArgument{0, 2}, Bytes{2, 0, 0, 0}}});
  L.Kernels.push_back(
      {.Entry = "add",
       .Arguments = {BufferArgument{0, 1}, BufferArgument{1, 1}, Bytes{1, 0, 0, 0}}});
  L.Buffers = {{.Initial = {1, 2, 3, 4}}, {.Initial = {10, 20, 30}}, {}};
  GpuOutcome Result = valueOf(gpu().run(L));
  EXPECT_TRUE(Result.Problems.empty());
  EXPECT_THAT(Result.Buffers.value(), ElementsAre(Bytes{1, 26, 3, 4}, Bytes{13, 24, 30}, Bytes{}));
}

TEST_F(StandInGpu, PassesShapesAndOptsIntoLargeOnes) {
  Kernel K{
      .Grid = {8, 6, 4}, .Block = {32, 5, 3}, .Cluster = {4, 2, 2}, .DynamicSharedBytes = 200'000};
  Seen Got = describe(K);
  EXPECT_EQ(Got.Grid, K.Grid);
  EXPECT_EQ(Got.Block, K.Block);
  EXPECT_EQ(Got.Cluster, K.Cluster);
  EXPECT_EQ(Got.SharedBytes, K.DynamicSharedBytes);
  EXPECT_EQ(describe().Cluster, (Dim3{0, 0, 0})) << "a plain launch has no cluster attribute";
}

TEST_F(StandInGpu, WhatExceedsTheDeviceIsUnsupportedAndLeaksNothing) {
  Seen Before = describe();
  auto Unsupported = [](const char *Why) {
    return AllOf(HasSubstr("unsupported: "), HasSubstr(Why));
  };
  EXPECT_THAT(problemOf(launchOf({"greedy"})), Unsupported("CUDA error 701"));
  EXPECT_THAT(problemOf(launchOf({.Entry = "empty", .DynamicSharedBytes = 300'000})),
              Unsupported("needs 300000 bytes of shared memory; the GPU has 232448"));
  EXPECT_THAT(problemOf(launchOf({.Entry = "empty", .Grid = {32}, .Cluster = {32}})),
              Unsupported("in clusters of 32"));
  EXPECT_THAT(problemOf(launchOf({.Entry = "paired", .Grid = {4}, .Cluster = {4}})),
              Unsupported("CUDA error 912"));
  EXPECT_THAT(problemOf(launchOf({"empty"}, "sm_100")), Unsupported("PTX for sm_100 does not run"));
  Launch Huge = launchOf({"empty"});
  Huge.Buffers = {{.Initial = Bytes(8)}, {.Initial = Bytes(65 << 20)}};
  EXPECT_THAT(problemOf(Huge), Unsupported("cannot allocate 68157440 bytes"));

  Seen After = describe();
  EXPECT_EQ(After.Pid, Before.Pid);
  EXPECT_EQ(After.LiveObjects, Before.LiveObjects);
}

TEST_F(StandInGpu, AClusterThatFitsNowhereIsUnsupported) {
  ScopedVariable Small("STAND_IN_GPU", "partitioned");
  EXPECT_THAT(problemOf(launchOf({.Entry = "empty", .Grid = {16}, .Cluster = {16}})),
              HasSubstr("unsupported: cannot run kernel 'empty' in clusters of 16: none fits"));
}

TEST_F(StandInGpu, AssemblesOlderPtxForTheGpuAtHand) {
  ScopedVariable Older("STAND_IN_GPU", "ampere");
  EXPECT_EQ(problemOf(launchOf({"empty"}, "sm_80")), "finished");
  EXPECT_THAT(Folder.read("arguments"), HasSubstr("--gpu-name=sm_86"));
  EXPECT_THAT(problemOf(launchOf({.Entry = "empty", .Grid = {2}, .Cluster = {2}}, "sm_80")),
              HasSubstr("the GPU has no clusters"));
}

TEST_F(StandInGpu, RecoversInAFreshProcess) {
  const std::pair<const char *, const char *> Cases[] = {
      {"fault", "device-fault: kernel 'fault' ended with CUDA_ERROR_ILLEGAL_ADDRESS"},
      {"hang", "timeout: kernel 'hang' did not end in 50 ms"},
      {"watchdog", "timeout: kernel 'watchdog' ended with CUDA error 702"},
      {"bad_ecc", "unsupported: kernel 'bad_ecc' ended with CUDA error 214"},
      {"crash", "unsupported: the NVIDIA driver's process ended with signal 11 (Segmentation "
                "fault)\nthe driver's last words\n"}};
  for (auto [Entry, Expected] : Cases) {
    unsigned Before = describe().Pid;
    EXPECT_THAT(problemOf(launchOf({Entry})), HasSubstr(Expected));
    EXPECT_NE(describe().Pid, Before);
  }
}

TEST_F(StandInGpu, BlockingLaunchesHideNeitherAFaultNorAHang) {
  ScopedVariable Blocking("CUDA_LAUNCH_BLOCKING", "1");
  Options.DriverTime = 10s;
  EXPECT_THAT(problemOf(launchOf({"fault"})), HasSubstr("device-fault: "));
  EXPECT_THAT(problemOf(launchOf({"hang"})), HasSubstr("timeout: "));
}

TEST_F(StandInGpu, AnExclusiveGpuIsFreeAgainAfterAFaultAndAtTheEnd) {
  ScopedVariable Mode("STAND_IN_GPU", "exclusive"), Mark("STAND_IN_MARK", Folder.path("claims"));
  for (int Round = 0; Round < 2; ++Round) {
    EXPECT_THAT(problemOf(launchOf({"fault"})), HasSubstr("device-fault: "));
    EXPECT_EQ(problemOf(launchOf({"empty"})), "finished");
    Device.reset();
  }
  EXPECT_EQ(Folder.read("claims"), "granted\ngranted\ngranted\ngranted\n");
}

TEST_F(StandInGpu, AHangThatDoesNotRecurIsNoTimeout) {
  ScopedVariable Mark("STAND_IN_MARK", Folder.path("hung"));
  EXPECT_EQ(problemOf(launchOf({"hang_once"})), "finished");
  EXPECT_TRUE(llvm::sys::fs::exists(Folder.path("hung")));
}

TEST_F(StandInGpu, ABusyGpuIsNoTimeout) {
  ScopedVariable Busy("STAND_IN_GPU", "busy");
  EXPECT_THAT(problemOf(launchOf({"empty"})), HasSubstr("unsupported: the GPU is too busy"));
  EXPECT_THAT(errorOf(assemblerFor(Device, Assembler)), HasSubstr("too busy"));
}

TEST_F(StandInGpu, ASlowStartIsNoTimeout) {
  ScopedVariable Slow("STAND_IN_GPU", "slow");
  EXPECT_EQ(problemOf(launchOf({"empty"})), "finished");
}

TEST_F(StandInGpu, ADriverThatLoadsNoCubinIsAnError) {
  ScopedVariable Old("STAND_IN_GPU", "outdated");
  EXPECT_THAT(errorOf(gpu().run(launchOf({"empty"}))),
              AllOf(HasSubstr("a driver for CUDA 12.8"), HasSubstr("cannot load the cubin")));
}

TEST_F(StandInGpu, ARejectionCountsOnlyForTheModulesOwnTarget) {
  Folder.writeScript("ptxas", R"(case "$*" in *sm_80) printf '\177ELF'; exit;; esac
echo "ptxas fatal   : No good" >&2; exit 255)");
  EXPECT_THAT(problemOf(launchOf({"empty"})),
              HasSubstr("compile-error: ptxas rejects the PTX: No good"));
  EXPECT_THAT(problemOf(launchOf({"empty"}, "sm_86")), HasSubstr("compile-error"));
  EXPECT_THAT(problemOf(launchOf({"empty"}, "sm_80")),
              HasSubstr("unsupported: ptxas accepts the PTX, but not for this GPU's sm_90"));
}

} // namespace
} // namespace lanesmith
