#include "device/simulator/state/Screen.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace lanesmith::sim {

void Screen::prepareForWrites() {
  if (KeepsOriginal)
    keepOriginal();
  Claimed.resize(divideCeil(Memory.size(), 64));
}

bool Screen::claim(uint32_t Offset, uint32_t Size) {
  uint64_t Earlier = 0;
  while (Size > 0) {
    uint32_t InWord = std::min(Size, 64 - Offset % 64);
    uint64_t Bits = maskTrailingOnes<uint64_t>(InWord) << Offset % 64;
    Earlier |=
        std::atomic_ref(Claimed[Offset / 64]).fetch_or(Bits, std::memory_order_relaxed) & Bits;
    Offset += InWord;
    Size -= InWord;
  }
  return Earlier == 0;
}

void Screen::keepOriginal() {
  if (!Original)
    Original.emplace(Memory.begin(), Memory.end());
}

void Screen::rewind() {
  if (Original)
    copy(*Original, Memory.begin());
  Uses = 0;
  std::ranges::fill(Claimed, 0);
}

} // namespace lanesmith::sim
