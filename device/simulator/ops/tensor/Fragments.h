#pragma once

// Matrices that a warp holds in registers, as `mma` and `wgmma` lay them out.

#include "device/simulator/ops/Decoder.h"
#include "device/simulator/ops/tensor/Product.h"

namespace lanesmith::sim {

struct ProductShape {
  uint16_t M, N, K;
};

/// "m16n8k16".
std::optional<ProductShape> parseShape(llvm::StringRef Modifier);
Accumulator takeAccumulator(Decoder &D);
Element takeElement(Decoder &D);

/// Reports it if not.
bool requireWholeWarp(Warp &W, const Instruction &I, LaneMask Lanes);

/// Each register holds 16 bytes of eight rows. They go through the rows first, and then the depth.
void gatherFactor(const Warp &W, llvm::ArrayRef<Operand> Registers, PackedFactor &Into);

/// The accumulator of a warp: 8 or 16 rows, in blocks of eight columns.
class RegisterSums {
public:
  /// With a weight of zero, `Registers` are not read.
  RegisterSums(Warp &W, llvm::ArrayRef<Operand> Registers, unsigned Rows, unsigned Columns,
               Sums How);

  void add(const Factor &Left, const Factor &Right);
  void scatter(llvm::ArrayRef<Operand> Registers) const;

private:
  static constexpr unsigned MaxWords = 16 * PackedFactor::MaxExtent;

  Warp &W;
  const unsigned Rows, Columns;
  Sums Own;
  OriginId Origin = 0;
  bool IsApproximate = false;
  alignas(32) std::array<uint32_t, MaxWords> Words, Unknown;
};

} // namespace lanesmith::sim
