// libFuzzer target: any bytes as a launch file. It runs in the folder of a real launch, so that
// names such as kernel.ptx and in.bin lead somewhere.

#include "device/launch/Compare.h"
#include "device/launch/Fit.h"
#include "device/launch/LaunchFile.h"

using namespace lanesmith;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::Expected<Launch> L =
      parseLaunchFile({reinterpret_cast<const char *>(Data), Size}, "launch.json");
  if (!L) {
    llvm::consumeError(L.takeError());
    return 0;
  }
  llvm::consumeError(fitToPtx(*L));
  std::vector<Bytes> Final;
  for (const Buffer &B : L->Buffers)
    Final.push_back(B.Initial);
  compareWithExpected(*L, Final);
  return 0;
}
