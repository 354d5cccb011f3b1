#include "device/launch/Arguments.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace lanesmith {

Bytes encodeArgument(const Argument &Given, llvm::function_ref<uint64_t(unsigned Buffer)> AddressOf,
                     llvm::function_ref<TensorMapBytes(const TensorMap &)> Encode) {
  Bytes Result;
  if (const auto *Pointer = std::get_if<BufferArgument>(&Given)) {
    llvm::append_range(
        Result, std::bit_cast<std::array<uint8_t, 8>>(AddressOf(Pointer->Index) + Pointer->Offset));
  } else if (const auto *Tensor = std::get_if<TensorMapArgument>(&Given)) {
    TensorMap Placed = Tensor->Map;
    Placed.Address += AddressOf(Tensor->Index);
    llvm::append_range(Result, Encode(Placed));
  } else if (const auto *Struct = std::get_if<StructArgument>(&Given)) {
    for (const Argument &Field : Struct->Fields)
      llvm::append_range(Result, encodeArgument(Field, AddressOf, Encode));
  } else {
    Result = std::get<Bytes>(Given);
  }
  return Result;
}

} // namespace lanesmith
