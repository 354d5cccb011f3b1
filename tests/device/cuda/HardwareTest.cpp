#include "device/cuda/GpuExecutor.h"

#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

// The executor against a real driver and GPU. The module is assembled even where there is none.

namespace lanesmith {
namespace {

constexpr const char *Portable = R"(
.version 7.0
.target sm_80
.address_size 64
.extern .shared .align 4 .b8 dynamic[];

// *out += amount, by way of the last word of dynamic shared memory.
.visible .entry add(.param .u64 out, .param .u32 amount) {
  .reg .b64 %p; .reg .b32 %a, %b, %s;
  ld.param.u64 %p, [out];
  ld.param.u32 %a, [amount];
  mov.u32 %s, dynamic;
  mov.u32 %b, %dynamic_smem_size;
  add.u32 %s, %s, %b;
  st.volatile.shared.u32 [%s + -4], %a;
  ld.volatile.shared.u32 %b, [%s + -4];
  red.global.add.u32 [%p], %b;
  ret;
}

.visible .entry spin(.param .u64 flag) {
  .reg .b64 %p; .reg .b32 %v; .reg .pred %zero;
  ld.param.u64 %p, [flag];
again:
  ld.volatile.global.u32 %v, [%p];
  setp.eq.u32 %zero, %v, 0;
  @%zero bra again;
  ret;
}
)";

constexpr const char *Clustered = R"(
.version 8.0
.target sm_90
.address_size 64
.visible .entry cluster_size(.param .u64 out) .explicitcluster {
  .reg .b64 %p; .reg .b32 %n;
  ld.param.u64 %p, [out];
  mov.u32 %n, %cluster_nctarank;
  red.global.max.u32 [%p], %n;
  ret;
}
)";

Kernel add(uint8_t Amount, uint64_t Offset = 0, uint32_t SharedBytes = 4) {
  return {.Entry = "add",
          .DynamicSharedBytes = SharedBytes,
          .Arguments = {BufferArgument{0, Offset}, Bytes{Amount, 0, 0, 0}}};
}

class Hardware : public testing::Test {
protected:
  void SetUp() override {
    llvm::Expected<Ptxas> Assembler = Ptxas::find();
    if (!Assembler)
      GTEST_SKIP() << llvm::toString(Assembler.takeError());
    for (const char *Ptx : {Portable, Clustered})
      ASSERT_EQ(valueOf(Assembler->assemble(Ptx)).Log, "");
    auto Device = GpuDevice::open({.KernelTime = std::chrono::seconds(2)});
    if (!Device)
      GTEST_SKIP() << "no GPU: " << llvm::toString(Device.takeError());
    Info = **Device;
    Gpu.emplace(*Device, *Assembler);
    if (!Info.canRun("sm_80"))
      GTEST_SKIP() << "the GPU is older than sm_80";
  }

  /// The low bytes of the buffer's two words, or the problem.
  std::string run(std::vector<Kernel> Kernels, const char *Ptx = Portable) {
    llvm::Expected<GpuOutcome> Result =
        Gpu->run({.Ptx = Ptx, .Buffers = {{.Initial = Bytes(8)}}, .Kernels = std::move(Kernels)});
    if (!Result)
      return "error: " + llvm::toString(Result.takeError());
    if (!Result->Buffers)
      return verdictName(Result->Problems[0].Kind).str() + ": " + Result->Problems[0].Summary;
    const Bytes &Final = Result->Buffers->front();
    return std::to_string(Final[0]) + " " + std::to_string(Final[4]);
  }

  std::optional<GpuExecutor> Gpu;
  GpuInfo Info;
};

using testing::StartsWith;

TEST_F(Hardware, RunsKernelsInARowWithAllOfSharedMemory) {
  EXPECT_EQ(run({add(1), add(2, 4), add(4, 0, Info.MaxSharedBytes)}), "5 2");
}

TEST_F(Hardware, RunsClusters) {
  if (!Info.canRun("sm_90"))
    GTEST_SKIP() << "the GPU has no clusters";
  auto Run = [&](uint32_t Size) {
    return run({{"cluster_size", {32}, {32}, {Size}, 0, {BufferArgument{}}}}, Clustered);
  };
  EXPECT_EQ(Run(1), "1 0");
  EXPECT_EQ(Run(8), "8 0");
  // Only the data-centre GPUs, unpartitioned, have room for 16.
  EXPECT_THAT(Run(16), testing::AnyOf("16 0", StartsWith("unsupported")));
  EXPECT_THAT(Run(32), StartsWith("unsupported"));
}

TEST_F(Hardware, GoesOnAfterEveryKindOfTrouble) {
  Kernel Wild = add(1), TooWide = add(1);
  Wild.Arguments[0] = Bytes(8);
  TooWide.Block = {1024, 2};
  const std::pair<Kernel, const char *> Cases[] = {
      {Wild, "device-fault"},
      {add(1, 1), "device-fault"},
      {{.Entry = "spin", .Arguments = {BufferArgument{}}}, "timeout"},
      {TooWide, "unsupported"}};
  for (const auto &[K, Expected] : Cases) {
    EXPECT_THAT(run({K}), StartsWith(Expected));
    EXPECT_EQ(run({add(7)}), "7 0");
  }
}

} // namespace
} // namespace lanesmith
