#include "device/simulator/ops/tensor/Elements.h"

#include "device/simulator/ops/FloatFormat.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace llvm;

namespace lanesmith::sim {

static constexpr StringRef Names[] = {"f16",  "bf16", "tf32", "e4m3", "e5m2", "e2m3",
                                      "e3m2", "e2m1", "s8",   "u8",   "s4",   "u4"};
/// Those of under 8 bits have neither infinities nor NaNs.
static constexpr FloatFormat Formats[] = {
    Half, BFloat, Single, formatOf(Type::E4M3x2), formatOf(Type::E5M2x2), {2, 3}, {3, 2}, {2, 1}};

std::optional<Element> parseElement(StringRef Name) {
  const StringRef *Found = find(Names, Name);
  return Found == std::end(Names) ? std::nullopt
                                  : std::optional(static_cast<Element>(Found - Names));
}

uint32_t Encoding::bitsAt(const uint8_t *Bytes, size_t Index) const {
  const unsigned Width = bitsOf(Type);
  size_t Position = Index * bits();
  if (Packed == Packing::InBytes && Width == 4)
    Position += 2;
  else if (Packed == Packing::Padded && Width < 8)
    Position = Index / 16 * 128 + Index % 16 * Width;
  uint64_t Word = 0;
  std::memcpy(&Word, Bytes + Position / 8, divideCeil(Position % 8 + Width, 8));
  return Word >> Position % 8 & maskTrailingOnes<uint32_t>(Width);
}

static float valueOf(Element E, uint32_t Bits) {
  if (isInteger(E))
    return E == Element::S8 || E == Element::S4 ? SignExtend32(Bits, bitsOf(E))
                                                : static_cast<int32_t>(Bits);
  const FloatFormat Format = Formats[static_cast<unsigned>(E)];
  if (Format.bits() >= 8)
    return static_cast<float>(Format.decode(Bits));
  const int Exponent = Format.magnitude(Bits) >> Format.FractionBits;
  const uint32_t Significand = Bits % Format.leastNormal() + (Exponent ? Format.leastNormal() : 0);
  return std::ldexp(Bits & Format.sign() ? -1.0F * Significand : 1.0F * Significand,
                    std::max(Exponent, 1) - Format.bias() - static_cast<int>(Format.FractionBits));
}

const float *valuesOf(Element E) {
  static const auto Tables = [] {
    std::array<std::array<float, 256>, std::size(Names)> All{};
    for (auto [Index, Table] : enumerate(All))
      if (auto Each = static_cast<Element>(Index); bitsOf(Each) <= 8)
        for (uint32_t Bits = 0; Bits < 1U << bitsOf(Each); ++Bits)
          Table[Bits] = valueOf(Each, Bits);
    return All;
  }();
  return Tables[static_cast<unsigned>(E)].data();
}

bool mayBeAltered(Element E, uint32_t Bits) {
  if (isInteger(E))
    return false;
  const FloatFormat Format = Formats[static_cast<unsigned>(E)];
  return Format.flushed(Bits) != Bits || (E == Element::TF32 && Bits % (1 << 13) != 0);
}

float scaleOf(uint8_t Bits, bool IsUe4m3) {
  if (IsUe4m3)
    return valuesOf(Element::E4M3)[Bits & 0x7F];
  return Bits == 0xFF ? NAN : std::ldexp(1.0F, Bits - 127);
}

} // namespace lanesmith::sim
