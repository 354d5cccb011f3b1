#include "ir/interpreter/Memory.h"

namespace lanesmith {

Memory::Address Memory::find(const void *Key, size_t Bytes) {
  auto Found = ByKey.find(Key);
  return Found == ByKey.end() ? reset(Key, Bytes) : Address{Found->second};
}

Memory::Address Memory::reset(const void *Key, size_t Bytes) {
  auto [Entry, IsNew] = ByKey.try_emplace(Key, Storages.size());
  if (IsNew)
    Storages.emplace_back();
  Storages[Entry->second] = std::make_shared<Storage>(Bytes);
  return {Entry->second};
}

/// Where the tensor's element at `Index` lies among those of the buffer.
static size_t placeOf(const lane::BufferPart &Part, size_t Index) {
  const llvm::ArrayRef<int64_t> Whole = Part.Buffer.getType().getShape(),
                                Own = Part.Tensor.getType().getShape();
  size_t Place = 0;
  for (size_t Dim = Own.size(); Dim--; Index /= Own[Dim]) {
    const int32_t Along = Part.Order[Dim];
    Place += (Part.Tile[Along] * Own[Dim] + Index % Own[Dim]) *
             mlir::ShapedType::getNumElements(Whole.drop_front(Along + 1));
  }
  return Place;
}

void Memory::write(Address To, const lane::BufferPart &Part, const Tensor &Value) {
  std::shared_ptr<Storage> &Cells = Storages[To.Storage];
  if (Cells.use_count() > 1)
    Cells = std::make_shared<Storage>(*Cells);
  for (auto [Index, E] : llvm::enumerate(Value.Elements)) {
    Cell *Next = Cells->data() + To.Offset + placeOf(Part, Index) * Value.Type.bytes();
    uint8_t Loose = E.EitherZero || Value.Type.isNan(E.Value) ? Value.Type.precision() : 0;
    for (unsigned Byte = 0; Byte < Value.Type.bytes(); ++Byte)
      *Next++ = {static_cast<uint8_t>(E.Value >> 8 * Byte), true, E.EitherZero, Loose};
  }
}

llvm::Expected<Tensor> Memory::read(Address From, const lane::BufferPart &Part) const {
  Tensor Result(Part.Tensor.getType());
  ElementType Type = Result.Type;
  for (auto [Index, E] : llvm::enumerate(Result.Elements)) {
    const Cell *Next =
        Storages[From.Storage]->data() + From.Offset + placeOf(Part, Index) * Type.bytes();
    const Cell &First = *Next;
    bool Whole = !First.LooseFloat || (Type.isFloat() && First.LooseFloat == Type.precision());
    for (unsigned Byte = 0; Byte < Type.bytes(); ++Byte, ++Next) {
      if (!Next->Written)
        return undefined("reads element " + llvm::Twine(Index) + ", which nothing wrote");
      Whole &= Next->LooseFloat == First.LooseFloat;
      E.Value |= uint64_t{Next->Value} << 8 * Byte;
    }
    E.EitherZero = First.EitherZero;
    if (!Whole || Type.isSignalling(E.Value) || Type.wrap(E.Value) != E.Value)
      return undefined("reads bytes that make no defined value at element " + llvm::Twine(Index));
  }
  return Result;
}

} // namespace lanesmith
