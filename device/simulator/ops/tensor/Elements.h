#pragma once

// The elements that tensor cores multiply.

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace lanesmith::sim {

enum class Element : uint8_t { F16, BF16, TF32, E4M3, E5M2, E2M3, E3M2, E2M1, S8, U8, S4, U4 };

std::optional<Element> parseElement(llvm::StringRef Name);

constexpr bool isInteger(Element E) { return E >= Element::S8; }

constexpr unsigned bitsOf(Element E) {
  constexpr uint8_t Bits[] = {16, 16, 32, 8, 8, 6, 6, 4, 8, 8, 4, 4};
  return Bits[static_cast<unsigned>(E)];
}

/// The significant bits that every GPU keeps in a sum of such products. Some keep few for fp8.
constexpr unsigned precisionOfSums(Element E) { return bitsOf(E) <= 8 ? 13 : 24; }

/// How elements of under 8 bits lie.
enum class Packing : uint8_t {
  Dense,
  /// Each has a byte. Four bits lie in its middle, and six at its low end.
  InBytes,
  /// Sixteen lie densely at the start of each 16 bytes.
  Padded,
};

struct Encoding {
  Element Type;
  Packing Packed = Packing::Dense;

  /// The room that an element takes.
  constexpr unsigned bits() const {
    return Packed != Packing::Dense && bitsOf(Type) < 8 ? 8 : bitsOf(Type);
  }
  uint32_t bitsAt(const uint8_t *Bytes, size_t Index) const;
};

/// Of an element of at most 8 bits, for each pattern of its bits.
const float *valuesOf(Element E);
/// Whether a tensor core need not take all of this value: it may flush a subnormal, or cut a tf32.
bool mayBeAltered(Element E, uint32_t Bits);

/// A block's scale: `ue4m3`, or else `ue8m0`.
float scaleOf(uint8_t Bits, bool IsUe4m3);

} // namespace lanesmith::sim
