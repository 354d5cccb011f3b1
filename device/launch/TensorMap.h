#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace lanesmith {

/// What a tensor copy needs to know of a tensor. Axis 0 is the contiguous one, and the codes are
/// those of `tensormap.replace`. In the simulator, these are also the bytes of the opaque object.
struct TensorMap {
  static constexpr unsigned MaxRank = 5, ObjectBytes = 128, ObjectAlignment = 64;
  static constexpr std::array<llvm::StringRef, 16> TypeNames{
      "u8",      "u16", "u32",  "s32",  "u64",      "s64",   "f16",       "f32",
      "f32.ftz", "f64", "bf16", "tf32", "tf32.ftz", "b4x16", "b4x16_p64", "b6x16_p32"};
  enum ElementType : uint8_t {
    U8,
    U16,
    U32,
    S32,
    U64,
    S64,
    F16,
    F32,
    F32Ftz,
    F64,
    BF16,
    TF32,
    TF32Ftz,
    B4,
    B4Padded,
    B6Padded
  };

  uint64_t Address = 0;
  /// In bytes, from axis 1 on.
  std::array<uint64_t, MaxRank - 1> Strides{};
  std::array<uint32_t, MaxRank> Extents{};
  /// For im2col, the channels of a pixel and the pixels of a column.
  std::array<uint16_t, MaxRank> Box{};
  /// For im2col: how far the box of pixels reaches past each end of the spatial axes.
  std::array<int16_t, MaxRank - 2> LowerCorner{}, UpperCorner{};
  /// A box takes every so many elements.
  std::array<uint8_t, MaxRank> Steps{};
  uint8_t LastAxis = 0, Type = U8, Interleave = 0, Swizzle = 0, SwizzleAtom = 0, FillsNan = 0,
          IsIm2col = 0;
  std::array<uint8_t, 2> Unused{};

  bool operator==(const TensorMap &) const = default;

  unsigned rank() const { return LastAxis + 1; }
  /// In global memory.
  unsigned elementBits() const;
  /// The bytes over which the pattern moves 16-byte pieces; 16 if there is none.
  unsigned swizzleBytes() const { return 16U << Swizzle; }

  /// Why CUDA would not make this map, if so.
  std::optional<std::string> defect() const;
};
static_assert(std::has_unique_object_representations_v<TensorMap> &&
              sizeof(TensorMap) <= TensorMap::ObjectBytes);

} // namespace lanesmith
