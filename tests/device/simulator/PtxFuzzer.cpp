// libFuzzer target: any bytes as PTX. What parses is also run briefly, since a decoder's mistakes
// show only then.

#include "device/simulator/Simulator.h"
#include "device/simulator/parser/Parser.h"

using namespace lanesmith;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  // Straight from libFuzzer's copy, so that ASan sees a read of even one byte too many.
  sim::Module Code{.Text = {reinterpret_cast<const char *>(Data), Size}};
  if (sim::parseModule(Code, {}))
    return 0;

  Launch L{.Ptx = Code.Text.str(), .Buffers = {{"buffer", Bytes(8192, 1)}}};
  for (const sim::Function &F : Code.Functions) {
    if (!F.IsKernel || L.Kernels.size() == 2)
      continue;
    Dim3 Cluster = F.RequiredCluster.value_or(Dim3{2});
    Kernel K{F.Name.str(), Cluster, F.RequiredBlock.value_or(Dim3{40}), Cluster, 4096};
    for (uint32_t Index : F.KernelParameters) {
      uint64_t Width = std::min<uint64_t>(Code.Variables[Index].Size, 1 << 16);
      K.Arguments.push_back(Width == 8 ? Argument(BufferArgument()) : Argument(Bytes(Width, 1)));
    }
    L.Kernels.push_back(std::move(K));
  }
  static Simulator Vectors({.StepBudget = 2000}),
      Portable({.StepBudget = 2000, .UseHostVectors = false});
  llvm::consumeError((Size % 2 ? Vectors : Portable).run(L).takeError());
  return 0;
}
