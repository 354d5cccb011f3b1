#include "device/launch/Numbers.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lanesmith {

ArrayRef<NumberFormat> NumberFormat::all() {
  static constexpr NumberFormat Formats[] = {{NumberType::S8, "s8", 1},
                                             {NumberType::S16, "s16", 2},
                                             {NumberType::S32, "s32", 4},
                                             {NumberType::S64, "s64", 8},
                                             {NumberType::F16, "f16", 2, APFloat::S_IEEEhalf},
                                             {NumberType::BF16, "bf16", 2, APFloat::S_BFloat},
                                             {NumberType::F32, "f32", 4, APFloat::S_IEEEsingle},
                                             {NumberType::F64, "f64", 8, APFloat::S_IEEEdouble}};
  return Formats;
}

uint64_t NumberFormat::load(const Bytes &From, uint64_t Offset) const {
  uint64_t Value = 0;
  for (unsigned I = 0; I < Size; ++I)
    Value |= uint64_t{From[Offset + I]} << 8 * I;
  return Value;
}

void NumberFormat::store(uint64_t Value, Bytes &To, uint64_t Offset) const {
  for (unsigned I = 0; I < Size; ++I)
    To[Offset + I] = Value >> 8 * I;
}

static APFloat asFloat(const NumberFormat &Format, uint64_t Value) {
  return {APFloat::EnumToSemantics(*Format.Float), APInt(8 * Format.Size, Value)};
}

unsigned NumberFormat::fractionBits() const {
  return Float ? APFloat::semanticsPrecision(APFloat::EnumToSemantics(*Float)) - 1 : 0;
}

bool NumberFormat::isNan(uint64_t Value) const { return Float && asFloat(*this, Value).isNaN(); }

int64_t NumberFormat::rank(uint64_t Value) const {
  int64_t Signed = SignExtend64(Value, 8 * Size);
  return Float && Signed < 0 ? Signed ^ maxIntN(8 * Size) : Signed;
}

uint64_t NumberFormat::withRank(int64_t Rank) const { return rank(Rank) & maxUIntN(8 * Size); }

std::string NumberFormat::describe(uint64_t Value) const {
  SmallString<32> Number;
  if (Float)
    asFloat(*this, Value).toString(Number, 0, /*FormatMaxPadding=*/8);
  else
    Number = itostr(rank(Value));
  return (Number + " (0x" + utohexstr(Value, /*LowerCase=*/true, 2 * Size) + ")").str();
}

bool isWithinBounds(const Buffer &B, const NumberFormat &Format, uint64_t Offset, uint64_t Value) {
  return Format.rank(Format.load(*B.Least, Offset)) <= Format.rank(Value) &&
         Format.rank(Value) <= Format.rank(Format.load(*B.Most, Offset));
}

} // namespace lanesmith
