#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

static lane::BufferType bufferFor(Draft &D, Type Tensor, lane::Space Where) {
  auto T = cast<RankedTensorType>(Tensor);
  return lane::BufferType::get(D.getContext(), T.getShape(), T.getElementType(), Where,
                               D.Mix.uses(Feature::Volatile) && D.Draw.chance(50));
}

static RankedTensorType tensorFor(Draft &D, Value Buffer) {
  auto T = cast<lane::BufferType>(Buffer.getType());
  return lane::tensorOf(D.Layouts.layout(Shape(T.getShape())), T.getElementType());
}

static bool write(Draft &D, Value Tensor, Value Buffer) {
  return Tensor && Buffer && D.commit(lane::WriteOp::create(D, Tensor, Buffer));
}

static bool read(Draft &D, Value Buffer) {
  return D.add<lane::ReadOp>(tensorFor(D, Buffer), Buffer) != nullptr;
}

/// Reads or overwrites a tile of the buffer, its transpose, or the transpose of a tile.
static bool accessPart(Draft &D, Value Buffer) {
  const auto Whole = cast<lane::BufferType>(Buffer.getType());
  auto Order = llvm::to_vector(llvm::seq<int32_t>(Whole.getShape().size()));
  if (D.Draw.chance(40))
    D.Draw.shuffle(Order);
  Coordinates Extents;
  SmallVector<int32_t> Tile(Order.size());
  for (int32_t Along : Order) {
    const int64_t Tiles = std::min(D.Draw.pick<int64_t>({1, 1, 2, 4}), Whole.getShape()[Along]);
    Extents.push_back(Whole.getShape()[Along] / Tiles);
    Tile[Along] = D.Draw.below(Tiles);
  }
  const auto T = lane::tensorOf(D.Layouts.layout(Shape(Extents)), Whole.getElementType());
  auto ListIf = [&](bool Matters, ArrayRef<int32_t> List) {
    return Matters ? D.getDenseI32ArrayAttr(List) : DenseI32ArrayAttr();
  };
  const DenseI32ArrayAttr TileAttr = ListIf(T.getNumElements() < Whole.getNumElements(), Tile),
                          OrderAttr = ListIf(!llvm::is_sorted(Order), Order);
  if (D.Draw.chance(55))
    return D.add<lane::ReadOp>(T, Buffer, TileAttr, OrderAttr) != nullptr;
  Value Written = D.operand(T);
  return Written && D.commit(lane::WriteOp::create(D, Written, Buffer, TileAttr, OrderAttr));
}

static bool readOrOverwrite(Draft &D, Value Buffer) {
  if (!Buffer)
    return false;
  if (D.Mix.uses(Feature::Tiles) && D.Draw.chance(65))
    return accessPart(D, Buffer);
  if (D.Draw.chance(60))
    return read(D, Buffer);
  auto T = cast<lane::BufferType>(Buffer.getType());
  Value Earlier = D.pickTensor([&](RankedTensorType Candidate) {
    return Candidate.getShape() == T.getShape() && Candidate.getElementType() == T.getElementType();
  });
  return write(D, Earlier && D.Draw.chance(50) ? Earlier : D.load(tensorFor(D, Buffer)), Buffer);
}

/// A type and an aligned offset for a window onto `Bytes` bytes.
static std::optional<std::pair<lane::BufferType, uint32_t>>
pickWindow(Draft &D, Type Element, uint64_t Bytes, bool Volatile) {
  uint64_t Room = Bytes / lane::bytesOf(Element);
  if (Room == 0)
    return std::nullopt;
  int64_t Most = std::min(llvm::Log2_64(Room), D.Layouts.mostIndexBits());
  unsigned IndexBits = D.Draw.between(std::max<int64_t>(Most - 2, 0), Most);
  Shape S = D.Layouts.shapeWithBits(D.Draw.between(1, 2), IndexBits);
  uint64_t Step = D.Draw.chance(60) ? S.size() : 1;
  uint64_t First = D.Draw.below((Room - S.size()) / Step + 1) * Step;
  return std::pair(
      lane::BufferType::get(D.getContext(), S.extents(), Element, lane::Space::Shared, Volatile),
      First * lane::bytesOf(Element));
}

static Value addView(Draft &D, Value Buffer) {
  auto Whole = cast<lane::BufferType>(Buffer.getType());
  Type Element = D.pickElementType();
  if (D.Draw.chance(40) || (!Buffer.getDefiningOp<lane::AllocOp>() &&
                            lane::bytesOf(Element) > lane::bytesOf(Whole.getElementType())))
    Element = Whole.getElementType();
  auto Window = pickWindow(D, Element, Whole.getBytes(), Whole.getIsVolatile());
  return Window ? D.add<lane::ViewOp>(Window->first, Buffer, Window->second) : Value();
}

bool addBuffer(Draft &D) {
  Value Tensor = D.operand();
  if (!Tensor)
    return false;
  lane::BufferType T = bufferFor(D, Tensor.getType(), lane::Space::Shared);
  if (D.BufferBytes + T.getBytes() > MaxBufferBytes)
    return false;
  D.BufferBytes += T.getBytes();
  auto Alloc = lane::AllocOp::create(D, T, IntegerAttr());
  addHints(D, Alloc);
  if (!D.commit(Alloc) || !write(D, Tensor, Alloc))
    return false;
  for (uint64_t Count = D.Mix.uses(Feature::Tiles) ? D.Draw.below(3) : 0; Count; --Count)
    accessPart(D, Alloc);
  return true;
}

bool addSlice(Draft &D) {
  // Another name for bytes that are in use.
  if (D.Arena.top() && D.Draw.chance(45)) {
    auto Window = pickWindow(D, D.pickElementType(), D.Arena.top(), /*Volatile=*/false);
    return Window && readOrOverwrite(D, D.add<lane::SliceOp>(Window->first, Window->second));
  }
  Value Tensor = D.operand();
  if (!Tensor)
    return false;
  lane::BufferType T = bufferFor(D, Tensor.getType(), lane::Space::Shared);
  uint64_t Mark = D.Arena.top();
  std::optional<uint64_t> Offset =
      D.Arena.push(T.getBytes(), D.Draw.pick({lane::bytesOf(T.getElementType()), 16U, 128U}));
  size_t Outer = D.Scope.Buffers.size();
  if (!Offset || !write(D, Tensor, D.add<lane::SliceOp>(T, static_cast<uint32_t>(*Offset))))
    return false;
  // A scope of its own: what comes next reuses its bytes.
  if (D.Draw.chance(50)) {
    addSteps(D, D.Draw.below(2));
    readUnreadBuffers(D, Outer);
    D.Scope.Buffers.truncate(Outer);
    D.Arena.popTo(Mark);
  }
  return true;
}

bool addTemporary(Draft &D) {
  if (!D.Temporaries.empty() && D.Draw.chance(60)) {
    auto [Name, T] = D.Draw.pick(D.Temporaries);
    return readOrOverwrite(D, D.add<lane::TemporaryOp>(T, Name));
  }
  Value Tensor;
  if (D.Draw.chance(55)) {
    Tensor = D.pickTensor([](RankedTensorType T) { return T.getNumElements() == 1; });
    Layout Unit = D.Layouts.layout(D.Layouts.shapeWithBits(D.Draw.below(3), 0));
    Tensor = Tensor ? Tensor : D.load(lane::tensorOf(Unit, D.pickElementType()));
  } else {
    Tensor = D.operand();
  }
  if (!Tensor)
    return false;
  StringAttr Name = D.getStringAttr("t" + Twine(D.Temporaries.size()));
  lane::BufferType T = bufferFor(D, Tensor.getType(), lane::Space::Global);
  D.Temporaries.emplace_back(Name, T);
  return write(D, Tensor, D.add<lane::TemporaryOp>(T, Name));
}

void readTemporaries(Draft &D) {
  for (auto [Name, T] : D.Temporaries)
    if (Value Buffer = D.Draw.chance(50) ? D.add<lane::TemporaryOp>(T, Name) : Value())
      read(D, Buffer);
}

bool addBufferAccess(Draft &D) {
  if (D.Scope.Buffers.empty())
    return false;
  Value Buffer = D.Draw.pick(D.Scope.Buffers);
  if (cast<lane::BufferType>(Buffer.getType()).getSpace() == lane::Space::Shared &&
      D.Mix.uses(Feature::Views) && D.Draw.chance(60))
    Buffer = addView(D, Buffer);
  return readOrOverwrite(D, Buffer);
}

void readUnreadBuffers(Draft &D, size_t First) {
  for (size_t I = First; I < D.Scope.Buffers.size(); ++I)
    // The newest use comes first.
    if (Value Buffer = D.Scope.Buffers[I];
        !Buffer.use_empty() && !isa<lane::ReadOp>(*Buffer.user_begin()))
      read(D, Buffer);
}

} // namespace lanesmith
