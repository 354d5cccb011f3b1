#include "device/simulator/ptx/Type.h"

#include "llvm/ADT/StringSwitch.h"

namespace lanesmith::sim {

std::optional<Type> parseType(llvm::StringRef Name) {
  return llvm::StringSwitch<std::optional<Type>>(Name)
      .Case("b32", Type::B32)
      .Case("b64", Type::B64)
      .Case("b16", Type::B16)
      .Case("b8", Type::B8)
      .Case("u32", Type::U32)
      .Case("u64", Type::U64)
      .Case("u16", Type::U16)
      .Case("u8", Type::U8)
      .Case("s32", Type::S32)
      .Case("s64", Type::S64)
      .Case("s16", Type::S16)
      .Case("s8", Type::S8)
      .Case("f32", Type::F32)
      .Case("f64", Type::F64)
      .Case("f16", Type::F16)
      .Case("bf16", Type::BF16)
      .Case("pred", Type::Pred)
      .Case("tf32", Type::TF32)
      .Case("u16x2", Type::U16x2)
      .Case("s16x2", Type::S16x2)
      .Case("f16x2", Type::F16x2)
      .Case("bf16x2", Type::BF16x2)
      .Case("f32x2", Type::F32x2)
      .Case("e4m3x2", Type::E4M3x2)
      .Case("e5m2x2", Type::E5M2x2)
      .Default(std::nullopt);
}

} // namespace lanesmith::sim
