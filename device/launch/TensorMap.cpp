#include "device/launch/TensorMap.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace lanesmith {

unsigned TensorMap::elementBits() const {
  constexpr std::array<uint8_t, TypeNames.size()> Bits{8,  16, 32, 32, 64, 64, 16, 32,
                                                       32, 64, 16, 32, 32, 4,  4,  6};
  return Bits[Type];
}

std::optional<std::string> TensorMap::defect() const {
  constexpr unsigned MaxBox = 256, MaxPixels = 1024, MaxStep = 8;
  if (LastAxis >= MaxRank || Type >= TypeNames.size() || Swizzle > 4 || (IsIm2col && rank() < 3))
    return "it is no tensor map";
  if (Address % 16 != 0)
    return "its tensor's address is not a multiple of 16";
  for (unsigned Axis = 0; Axis < rank(); ++Axis) {
    if (Axis > 0 && (Strides[Axis - 1] % 16 != 0 || Strides[Axis - 1] >> 40))
      return formatv("the stride of axis {0} is {1} bytes, not a multiple of 16 below 2^40", Axis,
                     Strides[Axis - 1]);
    if (Steps[Axis] < 1 || Steps[Axis] > MaxStep)
      return formatv("the element stride of axis {0} is not from 1 to {1}", Axis, MaxStep);
  }
  for (unsigned Axis = 0; Axis < (IsIm2col ? 2 : rank()); ++Axis)
    if (unsigned Most = IsIm2col && Axis == 1 ? MaxPixels : MaxBox;
        Box[Axis] < 1 || Box[Axis] > Most)
      return formatv("its box has {0} elements along axis {1}, not 1 to {2}", Box[Axis], Axis,
                     Most);
  const unsigned RowBits = Box[0] * elementBits();
  if (RowBits % 128 != 0)
    return "a row of its box is not a multiple of 16 bytes";
  if (Swizzle != 0 && RowBits / 8 > swizzleBytes())
    return "a row of its box is longer than its swizzle";
  return std::nullopt;
}

} // namespace lanesmith
