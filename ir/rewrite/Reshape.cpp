#include "ir/rewrite/Reshape.h"

#include "ir/rewrite/Retype.h"

using namespace mlir;

namespace lanesmith::lane {

using Move = function_ref<void(Coordinates &)>;

static Layout moved(const Layout &L, const Shape &To, Move Change) {
  return L.transformed(To, [&](Bits Basis) {
    Coordinates At = L.shape().coordinates(Basis);
    Change(At);
    return To.index(At);
  });
}

/// Changes the extents of a buffer or a tensor, and each basis of a tensor's layout.
static void reshape(ProgramOp Program, Value V, Move Extents, Move Basis,
                    function_ref<void(Layout &)> Finish = nullptr) {
  Coordinates To(extentsOf(V.getType()));
  Extents(To);
  if (auto Buffer = dyn_cast<BufferType>(V.getType()))
    return V.setType(BufferType::get(V.getContext(), To, Buffer.getElementType(), Buffer.getSpace(),
                                     Buffer.getIsVolatile()));
  Layout L = moved(Program.layoutOf(V.getType()), Shape(To), Basis);
  if (Finish)
    Finish(L);
  V.setType(tensorOf(L, elementOf(V.getType())));
}

/// The attribute that names an axis of `V`, with its op.
static void forEachAxis(Value V, function_ref<void(Operation *, unsigned Axis)> Visit) {
  auto Take = [&](Operation *Op) { Visit(Op, Op->getAttrOfType<IntegerAttr>("axis").getInt()); };
  // Only a reduction's results lack the axis.
  if (Operation *Op = V.getDefiningOp();
      Op && Op->hasAttr("axis") && !isa<ReduceOp>(Op) && V == Op->getResult(0))
    Take(Op);
  for (OpOperand &Use : V.getUses())
    if (isa<ReduceOp>(Use.getOwner()) && Use.getOperandNumber() == 0)
      Take(Use.getOwner());
}

static void setAxis(Operation *Op, unsigned Axis) {
  Op->setAttr("axis", Builder(Op).getI32IntegerAttr(Axis));
}

/// If a transpose gives `V`, takes the result's dimension `Dim` out of its order.
static void eraseFromOrder(Value V, unsigned Dim) {
  auto Transpose = V.getDefiningOp<TransposeOp>();
  if (!Transpose)
    return;
  SmallVector<int32_t> Order(Transpose.getOrder());
  const int32_t Lost = Order[Dim];
  Order.erase(Order.begin() + Dim);
  for (int32_t &Source : Order)
    Source -= Source > Lost;
  Transpose.setOrder(Order);
}

static void prependToOrder(Value V) {
  auto Transpose = V.getDefiningOp<TransposeOp>();
  if (!Transpose)
    return;
  SmallVector<int32_t> Order = {0};
  for (int32_t Source : Transpose.getOrder())
    Order.push_back(Source + 1);
  Transpose.setOrder(Order);
}

/// Keeps the listed values of an input whose index lacks the bit `Lost`.
static void halveValues(LoadOp Load, Bits Lost) {
  auto Listed = dyn_cast<DenseElementsAttr>(Load.getSource());
  if (!Listed)
    return;
  SmallVector<Attribute> Kept;
  for (auto [Index, Element] : llvm::enumerate(Listed.getValues<Attribute>()))
    if (!(Index & Lost))
      Kept.push_back(Element);
  Load.setSourceAttr(DenseElementsAttr::get(Load.getType().dropEncoding(), Kept));
}

void halveExtent(const Ties &Tied, const TiedDimensions &Set, unsigned Bit) {
  int64_t Half = extentOf(Set) / 2;
  for (auto [V, Dim] : Set) {
    reshape(
        Tied.Program, V, [&](Coordinates &Extents) { Extents[Dim] = Half; },
        [&](Coordinates &At) { At[Dim] = At[Dim] >> (Bit + 1) << Bit | (At[Dim] & lowBits(Bit)); },
        [](Layout &L) { llvm::erase(L[Level::Register], 0); });
    if (auto Load = V.getDefiningOp<LoadOp>())
      halveValues(Load, bit(shapeOf(V.getType()).shift(Dim) + Bit));
    forEachAxis(V, [&](Operation *Op, unsigned Axis) {
      auto Reduce = dyn_cast<ReduceOp>(Op);
      if (Reduce && Axis == Dim && Reduce.getFirst() >= Half)
        Reduce.setFirst(std::max(*Reduce.getFirst() / 2, 1U));
    });
  }
  followTypes(Tied.Program);
}

void doubleExtent(const Ties &Tied, const TiedDimensions &Set) {
  int64_t Old = extentOf(Set);
  for (auto [V, Dim] : Set)
    reshape(
        Tied.Program, V, [&](Coordinates &Extents) { Extents[Dim] *= 2; }, [](Coordinates &) {},
        [&](Layout &L) { L[Level::Register].push_back(Old << L.shape().shift(Dim)); });
  followTypes(Tied.Program);
}

void eraseDimension(const Ties &Tied, const TiedDimensions &Set) {
  bool IsAxis = false;
  for (auto [V, Dim] : Set)
    forEachAxis(V, [&](Operation *, unsigned Axis) { IsAxis |= Axis == Dim; });
  if (IsAxis)
    return;
  // Last first, so that a value with two of the set keeps the place of the other.
  for (auto [V, Dim] : llvm::reverse(Set)) {
    auto Erase = [&](Coordinates &At) { At.erase(At.begin() + Dim); };
    reshape(Tied.Program, V, Erase, Erase);
    forEachAxis(V, [&](Operation *Op, unsigned Axis) { setAxis(Op, Axis - (Axis > Dim)); });
    eraseFromOrder(V, Dim);
    if (auto Load = V.getDefiningOp<LoadOp>())
      halveValues(Load, 0);
  }
  followTypes(Tied.Program);
}

static void setThreads(ProgramOp Program, Level At, function_ref<unsigned(unsigned)> Change) {
  if (At == Level::Warp)
    Program.setWarps(Change(Program.getWarps()));
  else
    Program.setCtas(Change(Program.getCtas()));
}

void halveThreads(const Ties &Tied, Level At, unsigned Bit) {
  mapLayouts(Tied, [&](Layout L) {
    Bits Lost = L[At][Bit];
    L[At].erase(L[At].begin() + Bit);
    if (!L.map().isSurjective())
      L[Level::Register].push_back(Lost);
    return L;
  });
  setThreads(Tied.Program, At, [](unsigned Count) { return Count / 2; });
}

void doubleThreads(const Ties &Tied, Level At) {
  mapLayouts(Tied, [&](Layout L) {
    L[At].push_back(0);
    return L;
  });
  setThreads(Tied.Program, At, [](unsigned Count) { return Count * 2; });
}

void joinCtas(const Ties &Tied) {
  mapLayouts(Tied, [&](Layout L) {
    L[Level::Warp].push_back(L[Level::Block].front());
    L[Level::Block].erase(L[Level::Block].begin());
    return L;
  });
  setThreads(Tied.Program, Level::Block, [](unsigned Count) { return Count / 2; });
  setThreads(Tied.Program, Level::Warp, [](unsigned Count) { return Count * 2; });
}

static Bits copyingThreads(const Ties &Tied) {
  ProgramOp Program = Tied.Program;
  Bits Copying = 0;
  for (const TiedLayouts &Set : Tied.Layouts)
    if (Set.IsFree)
      Copying |= copyingThreads(Program.layoutOf(Set.Members.front().getType()));
  return Copying;
}

bool hasCopies(ProgramOp Program) { return copyingThreads(Ties(Program)) != 0; }

/// Erases dimensions of extent 1 until every value has room for another. False if one has none.
static bool makeRoomForDimension(ProgramOp Program) {
  for (size_t Next = Ties(Program).Dimensions.size();; --Next) {
    Ties Tied(Program);
    if (llvm::all_of(Tied.Values, [](Value V) { return extentsOf(V.getType()).size() < MaxRank; }))
      return true;
    if (!Next)
      return false;
    if (extentOf(Tied.Dimensions[Next - 1]) == 1)
      eraseDimension(Tied, Tied.Dimensions[Next - 1]);
  }
}

bool replaceCopies(ProgramOp Program) {
  if (!hasCopies(Program) || !makeRoomForDimension(Program))
    return false;
  Ties Tied(Program);
  Bits Copying = copyingThreads(Tied);
  for (Value V : Tied.Values) {
    if (!isa<TensorType, BufferType>(V.getType()))
      continue;
    int64_t Extent = bit(std::popcount(Copying));
    reshape(
        Program, V, [&](Coordinates &Extents) { Extents.insert(Extents.begin(), Extent); },
        [](Coordinates &At) { At.insert(At.begin(), 0); });
    forEachAxis(V, [](Operation *Op, unsigned Axis) { setAxis(Op, Axis + 1); });
    prependToOrder(V);
  }
  mapLayouts(Ties(Program), [&](Layout L) {
    Bits Own = copyingThreads(L), Thread = 1, Next = bit(L.shape().shift(0));
    for (Level At : ThreadLevels)
      for (Bits &Basis : L[At]) {
        if (Own & Thread)
          Basis ^= Next;
        else if (Copying & Thread)
          L[Level::Register].push_back(Next);
        Next <<= (Copying & Thread) != 0;
        Thread <<= 1;
      }
    return L;
  });
  return true;
}

} // namespace lanesmith::lane
