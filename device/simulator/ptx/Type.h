#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <initializer_list>
#include <optional>

namespace lanesmith::sim {

// clang-format off
enum class Type : uint8_t {
  Pred,
  B8, B16, B32, B64,
  U8, U16, U32, U64, U16x2,
  S8, S16, S32, S64, S16x2,
  F16, BF16, F32, F64, F16x2, BF16x2, F32x2, TF32, E4M3x2, E5M2x2,
};
// clang-format on

std::optional<Type> parseType(llvm::StringRef Name);

class TypeSet {
public:
  constexpr TypeSet(std::initializer_list<Type> Types) {
    for (Type T : Types)
      Members |= 1U << static_cast<unsigned>(T);
  }

  constexpr bool has(Type T) const { return Members >> static_cast<unsigned>(T) & 1; }

  constexpr TypeSet operator|(TypeSet Other) const {
    Other.Members |= Members;
    return Other;
  }

private:
  uint32_t Members = 0;
};

// The sets that arithmetic takes. Only loads, stores and conversions know single bytes.
inline constexpr TypeSet BitTypes{Type::B16, Type::B32, Type::B64};
inline constexpr TypeSet UnsignedTypes{Type::U16, Type::U32, Type::U64};
inline constexpr TypeSet SignedTypes{Type::S16, Type::S32, Type::S64};
inline constexpr TypeSet IntegerTypes = UnsignedTypes | SignedTypes;
inline constexpr TypeSet PackedIntegerTypes{Type::U16x2, Type::S16x2};
inline constexpr TypeSet ByteTypes{Type::B8, Type::U8, Type::S8};
inline constexpr TypeSet FullFloatTypes{Type::F32, Type::F64};
inline constexpr TypeSet HalfTypes{Type::F16, Type::BF16, Type::F16x2, Type::BF16x2};
inline constexpr TypeSet FloatTypes = FullFloatTypes | HalfTypes;
inline constexpr TypeSet SummableFloatTypes = FloatTypes | TypeSet{Type::F32x2};
inline constexpr TypeSet PlainTypes = BitTypes | IntegerTypes | FullFloatTypes;

constexpr bool isSigned(Type T) { return T >= Type::S8 && T <= Type::S16x2; }
constexpr bool isFloat(Type T) { return T >= Type::F16; }

constexpr bool isPacked(Type T) {
  using enum Type;
  return TypeSet{U16x2, S16x2, F16x2, BF16x2, F32x2, E4M3x2, E5M2x2}.has(T);
}

/// A predicate is held as a word of zeros or of ones.
constexpr unsigned bytesOf(Type T) {
  using enum Type;
  if (ByteTypes.has(T))
    return 1;
  if (TypeSet{B16, U16, S16, F16, BF16, E4M3x2, E5M2x2}.has(T))
    return 2;
  return TypeSet{B64, U64, S64, F64, F32x2}.has(T) ? 8 : 4;
}

constexpr unsigned bitsOf(Type T) { return 8 * bytesOf(T); }
constexpr unsigned elementBitsOf(Type T) { return bitsOf(T) / (isPacked(T) ? 2 : 1); }

} // namespace lanesmith::sim
