#include "ir/interpreter/Element.h"

#include <bit>
#include <cmath>

using llvm::APFloat;

namespace lanesmith {

static_assert(std::endian::native == std::endian::little, "buffers are laid out as on the GPU");

ElementType::ElementType(mlir::Type T) {
  T = mlir::getElementTypeOrSelf(T);
  Width = T.getIntOrFloatBitWidth();
  if (auto Float = llvm::dyn_cast<mlir::FloatType>(T))
    Semantics = &Float.getFloatSemantics();
}

double ElementType::asDouble(uint64_t Value) const {
  if (Width == 64)
    return std::bit_cast<double>(Value);
  if (Width == 32)
    return std::bit_cast<float>(static_cast<uint32_t>(Value));
  return asFloat(Value).convertToDouble();
}

uint64_t ElementType::nearest(double Value) const {
  if (Width == 64)
    return std::bit_cast<uint64_t>(Value);
  if (Width == 32)
    return std::bit_cast<uint32_t>(static_cast<float>(Value));
  APFloat Narrow(Value);
  bool Rounded = false;
  Narrow.convert(*Semantics, APFloat::rmNearestTiesToEven, &Rounded);
  return Narrow.bitcastToAPInt().getZExtValue();
}

uint64_t ElementType::below(long double Value) const {
  const uint64_t Near = nearest(static_cast<double>(Value));
  if (!(asDouble(Near) > Value))
    return Near;
  APFloat Before = asFloat(Near);
  Before.next(/*nextDown=*/true);
  return Before.bitcastToAPInt().getZExtValue();
}

std::optional<uint64_t> ElementType::exactly(double Value) const {
  uint64_t Result = nearest(Value);
  if (!std::isnan(Value) && asDouble(Result) != Value)
    return std::nullopt;
  return Result;
}

uint64_t ElementType::fromInteger(int64_t Value) const {
  return isFloat() ? nearest(static_cast<double>(Value)) : wrap(Value);
}

uint64_t ElementType::load(const uint8_t *From) const {
  uint64_t Value = 0;
  std::memcpy(&Value, From, bytes());
  return Value;
}

void ElementType::store(uint64_t Value, uint8_t *To) const { std::memcpy(To, &Value, bytes()); }

std::string ElementType::describe(uint64_t Value) const {
  llvm::SmallString<32> Number;
  if (isFloat())
    asFloat(Value).toString(Number, 0, /*FormatMaxPadding=*/8);
  else
    Number = Width == 1 ? std::to_string(Value) : std::to_string(asSigned(Value));
  return (Number + " (0x" + llvm::utohexstr(Value, /*LowerCase=*/true, 2 * bytes()) + ")").str();
}

} // namespace lanesmith
