#include "compiler/Passes.h"
#include "compiler/emit/Access.h"
#include "compiler/emit/Hardware.h"
#include "ir/dialect/BufferPart.h"
#include "ir/dialect/MemoryPlan.h"

using namespace mlir;
using lanesmith::lane::GlobalBuffer;

namespace lanesmith::compiler {

namespace {
class AccessLowering {
public:
  AccessLowering(Emitter &E, const lane::MemoryPlan &Plan, const FaultSet &Faults)
      : E(E), Plan(Plan), Faults(Faults) {}

  void lower(lane::LoadOp Load);
  void lower(lane::StoreOp Store);
  void lower(lane::TemporaryOp Temporary);
  void lower(lane::ReadOp Read);
  void lower(lane::WriteOp Write);
  void lower(lane::LoadAtOp Load);
  void lower(lane::StoreAtOp Store);
  void lower(lane::AtomicOp Update);
  void lower(lane::HandoverOp Handover);
  void lower(lane::GatherOp Gather);
  void lower(lane::HistogramOp Histogram);

private:
  Layout layoutOf(Value Tensor) const { return E.program().layoutOf(Tensor.getType()); }
  /// A buffer that a case declares lies whole in the cluster's first CTA.
  AccessPattern rowMajor(const Layout &L) const {
    return AccessPattern::inFirstCta(L, E.program().getCtas());
  }
  AccessPattern patternOf(const lane::BufferPart &Part) const;
  Value globalView(GlobalBuffer Which, uint64_t Offset, ArrayRef<int64_t> Extents, Type Element);
  /// The same, where each program of the grid has so many elements of its own.
  Value ownView(GlobalBuffer Which, uint64_t Offset, int64_t Elements, Type Element);
  Value arrayOf(lane::ArrayOp Op);
  /// A new shared buffer that holds the tensor, of which only the first copy need be right.
  Value spill(Value Tensor);
  Registers maskOf(Value Mask, Value Tensor);
  /// The registers that hold distinct elements, each with the condition that its mask is true and
  /// this thread is the first to hold it.
  SmallVector<std::pair<unsigned, Value>> firstCopies(lane::ArrayOp Op, Bits Idle);

  Emitter &E;
  const lane::MemoryPlan &Plan;
  const FaultSet &Faults;
};
} // namespace

Value AccessLowering::globalView(GlobalBuffer Which, uint64_t Offset, ArrayRef<int64_t> Extents,
                                 Type Element) {
  return simt::GlobalOp::create(
      E, lane::BufferType::get(E.getContext(), Extents, Element, lane::Space::Global, false), Which,
      Offset);
}

Value AccessLowering::ownView(GlobalBuffer Which, uint64_t Offset, int64_t Elements, Type Element) {
  Value View = globalView(Which, Offset, Elements, Element);
  if (E.program().getGrid())
    View.getDefiningOp<simt::GlobalOp>().setStride(Elements * lane::bytesOf(Element));
  return View;
}

void AccessLowering::lower(lane::LoadOp Load) {
  RankedTensorType T = Load.getType();
  Value Input =
      globalView(GlobalBuffer::Input, Plan.inputs().lookup(Load), T.getShape(), T.getElementType());
  Load.replaceAllUsesWith(E.pack(T, gather(E, Input, rowMajor(layoutOf(Load)))));
}

void AccessLowering::lower(lane::StoreOp Store) {
  Layout Held = layoutOf(Store.getValue());
  Layout Slots(Shape(static_cast<int64_t>(bit(Held.map().inputBits()))));
  unsigned Next = 0;
  for (Level At : {Level::Lane, Level::Warp, Level::Block, Level::Register})
    while (Slots[At].size() < Held[At].size())
      Slots[At].push_back(bit(Next++));
  Value Output = ownView(GlobalBuffer::Output, Plan.outputs().lookup(Store), Slots.shape().size(),
                         getElementTypeOrSelf(Store.getValue()));
  scatter(E, E.unpack(Store.getValue()), Output, rowMajor(Slots));
}

void AccessLowering::lower(lane::TemporaryOp Temporary) {
  Temporary->replaceAllUsesWith(simt::GlobalOp::create(
      E, Temporary.getType(), GlobalBuffer::Temporaries, Plan.offsetOf(Temporary)));
}

AccessPattern AccessLowering::patternOf(const lane::BufferPart &Part) const {
  const Layout Held = layoutOf(Part.Tensor);
  const Shape Whole(Part.Buffer.getType().getShape());
  AccessPattern Pattern = rowMajor(Held.transformed(Whole, [&](Bits Basis) {
    Coordinates At(Whole.rank());
    for (auto [Dim, Along] : llvm::enumerate(Part.Order))
      At[Along] = Held.shape().coordinate(Basis, Dim);
    return Whole.index(At);
  }));
  Coordinates Corner = Part.extents();
  for (auto [At, Tile] : llvm::zip_equal(Corner, Part.Tile))
    At *= Tile;
  Pattern.Flip = Whole.index(Corner);
  return Pattern;
}

void AccessLowering::lower(lane::ReadOp Read) {
  AccessPattern Pattern = patternOf(lane::BufferPart(Read));
  if (Faults.has(Fault::TileOffsetDropped))
    Pattern.Flip = 0;
  Read.replaceAllUsesWith(E.pack(Read.getType(), gather(E, Read.getBuffer(), Pattern)));
}

void AccessLowering::lower(lane::WriteOp Write) {
  AccessPattern Pattern = patternOf(lane::BufferPart(Write));
  // One copy of each element is written, unless each thread has a buffer of its own.
  if (Write.getBuffer().getType().getSpace() != lane::Space::Local)
    Pattern.Idle = copyingThreads(Pattern.Map);
  scatter(E, E.unpack(Write.getValue()), Write.getBuffer(), Pattern);
}

Value AccessLowering::spill(Value Tensor) {
  const auto T = cast<RankedTensorType>(Tensor.getType());
  Value Buffer =
      lane::AllocOp::create(E,
                            lane::BufferType::get(E.getContext(), T.getShape(), T.getElementType(),
                                                  lane::Space::Shared, false),
                            /*offset=*/nullptr);
  AccessPattern Pattern = rowMajor(layoutOf(Tensor));
  Pattern.Idle = copyingThreads(Pattern.Map);
  scatter(E, E.unpack(Tensor), Buffer, Pattern);
  return Buffer;
}

Registers AccessLowering::maskOf(Value Mask, Value Tensor) {
  return Mask ? E.unpack(Mask)
              : Registers(lane::numRegistersOf(Tensor.getType()), E.constant(E.getBoolAttr(true)));
}

Value AccessLowering::arrayOf(lane::ArrayOp Op) {
  const RankedTensorType T = contentsOf(Op);
  const bool IsInput = isa<lane::LoadAtOp>(Op);
  return globalView(IsInput ? GlobalBuffer::Input : GlobalBuffer::Output,
                    (IsInput ? Plan.inputs() : Plan.outputs()).lookup(Op), T.getShape(),
                    T.getElementType());
}

static SmallVector<unsigned> distinctRegisters(const Layout &L) {
  return rebase(llvm::to_vector(llvm::seq(L.numRegisters())), L[Level::Register],
                withDistinctRegisters(L)[Level::Register]);
}

SmallVector<std::pair<unsigned, Value>> AccessLowering::firstCopies(lane::ArrayOp Op, Bits Idle) {
  const Registers Mask = maskOf(Op.getMask(), Op.getValue());
  Value IsFirst = Idle ? E.isZero(E.masked(E.thread(), Idle)) : Value();
  return llvm::map_to_vector(distinctRegisters(layoutOf(Op.getValue())), [&](unsigned R) {
    return std::pair<unsigned, Value>(R, IsFirst ? Value(arith::AndIOp::create(E, IsFirst, Mask[R]))
                                                 : Mask[R]);
  });
}

void AccessLowering::lower(lane::LoadAtOp Load) {
  Value Array = arrayOf(Load);
  const Registers Offsets = E.unpack(Load.getOffsets()), Mask = maskOf(Load.getMask(), Load);
  Registers Loaded;
  for (auto [Offset, Holds] : llvm::zip_equal(Offsets, Mask))
    Loaded.push_back(
        simt::LoadOp::create(E, getElementTypeOrSelf(Load.getType()), Array, Offset, Holds));
  if (Load.getOther() && !Faults.has(Fault::FillValueDropped))
    for (auto [Own, Holds, Other] : llvm::zip_equal(Loaded, Mask, E.unpack(Load.getOther())))
      Own = E.select(Holds, Own, Other);
  Load.replaceAllUsesWith(E.pack(Load.getType(), Loaded));
}

void AccessLowering::lower(lane::StoreAtOp Store) {
  Value Array = arrayOf(Store);
  const Registers Values = E.unpack(Store.getValue()), Offsets = E.unpack(Store.getOffsets());
  for (auto [R, Guard] : firstCopies(Store, copyingThreads(layoutOf(Store.getValue()))))
    simt::StoreOp::create(E, Values[R], Array, Offsets[R], Guard);
}

void AccessLowering::lower(lane::AtomicOp Update) {
  Value Array = arrayOf(Update);
  const Layout Held = layoutOf(Update.getValue());
  const Bits Idle = copyingThreads(Held);
  const Registers Values = E.unpack(Update.getValue()), Offsets = E.unpack(Update.getOffsets());
  Registers Old;
  for (auto [R, Guard] : firstCopies(Update, Faults.has(Fault::AtomicByEveryCopy) ? 0 : Idle))
    Old.push_back(simt::AtomicOp::create(E, Values[R].getType(), Update.getCombiner(),
                                         Update.getOrdering(), Values[R], Array, Offsets[R],
                                         Guard));
  if (!Update.getOld())
    return;
  Value Result =
      E.pack(Update.getOld().getType(),
             rebase(Old, withDistinctRegisters(Held)[Level::Register], Held[Level::Register]));
  if (Idle)
    Result = E.pack(Result.getType(), gather(E, spill(Result), rowMajor(Held)));
  Update.getOld().replaceAllUsesWith(Result);
}

void AccessLowering::lower(lane::HandoverOp Handover) {
  const Layout Held = layoutOf(Handover);
  const Type Element = Handover.getType().getElementType();
  Value Mailbox =
      ownView(GlobalBuffer::Temporaries, Plan.mailboxesOf(Handover), Held.shape().size(), Element);
  Value OfThread = E.linear(Held.threadBases());
  auto IndexOf = [&](unsigned R) { return E.flip(OfThread, sumOf(Held[Level::Register], R)); };
  Registers Values = E.unpack(Handover.getInput());
  Value IsFirstCopy = E.isZero(E.masked(E.thread(), copyingThreads(Held)));
  for (unsigned R : distinctRegisters(Held))
    simt::StoreOp::create(E, Values[R], Mailbox, IndexOf(R), IsFirstCopy);

  const simt::Scope Whole = E.program().getCtas() > 1 ? simt::Scope::Cluster : simt::Scope::Cta;
  simt::RelayOp::create(
      E, ownView(GlobalBuffer::Output, Plan.outputs().lookup(Handover), 1, E.getI32Type()),
      Faults.has(Fault::ReleaseWithoutBarrier) ? simt::Scope::Thread : Whole);

  Value Follows = arith::CmpIOp::create(E, arith::CmpIPredicate::ne, programIndex(E), E.i32(0));
  for (auto [R, Own] : llvm::enumerate(Values)) {
    Value Before = arith::SubIOp::create(E, IndexOf(R), E.i32(Held.shape().size()));
    Own = E.select(Follows, simt::LoadOp::create(E, Element, Mailbox, Before, Follows), Own);
  }
  Handover.replaceAllUsesWith(E.pack(Handover.getType(), Values));
}

void AccessLowering::lower(lane::GatherOp Gather) {
  Value Buffer = spill(Gather.getInput());
  const unsigned Axis = Gather.getAxis();
  const Shape From = layoutOf(Gather.getInput()).shape();
  const Layout To = layoutOf(Gather);
  const Layout RowStarts = To.transformed(From, [&](Bits Basis) {
    Coordinates At = To.shape().coordinates(Basis);
    At[Axis] = 0;
    return From.index(At);
  });
  Bits Kept = lowBits(From.bits(Axis));
  if (Faults.has(Fault::GatherWithinWarp))
    Kept &= WarpSize - 1;
  const Registers Indices = llvm::map_to_vector(E.unpack(Gather.getIndices()), [&](Value Index) {
    return Value(arith::ShLIOp::create(E, E.masked(Index, Kept), E.i32(From.shift(Axis))));
  });
  Gather.replaceAllUsesWith(
      E.pack(Gather.getType(), gatherAt(E, Buffer, rowMajor(RowStarts), Indices, From.mask(Axis))));
}

void AccessLowering::lower(lane::HistogramOp Histogram) {
  const Layout Held = layoutOf(Histogram.getInput()), Bins = layoutOf(Histogram);
  Value Counts = spill(E.pack(Bins, Registers(Bins.numRegisters(), E.i32(0))));
  const Registers Values = E.unpack(Histogram.getInput()),
                  Mask = maskOf(Histogram.getMask(), Histogram.getInput());
  Registers Ones, Indices;
  for (unsigned R : distinctRegisters(Held)) {
    Ones.push_back(arith::ExtUIOp::create(E, E.getI32Type(), Mask[R]));
    Indices.push_back(E.masked(Values[R], Bins.shape().mask(0)));
  }
  AccessPattern Pattern =
      rowMajor(withDistinctRegisters(Held).transformed(Bins.shape(), [](Bits) { return 0; }));
  Pattern.Idle = copyingThreads(Held);
  if (Faults.has(Fault::HistogramCountsCopies))
    Pattern.Idle &= WarpSize - 1;
  addAt(E, Ones, Counts, Pattern, Indices, Bins.shape().mask(0));
  Histogram.replaceAllUsesWith(E.pack(Bins, gather(E, Counts, rowMajor(Bins))));
}

LogicalResult lowerAccesses(lane::ProgramOp Program, const FaultSet &Faults) {
  using namespace lane;
  MemoryPlan Plan(Program);
  rewriteEach<LoadOp, StoreOp, TemporaryOp, ReadOp, WriteOp, LoadAtOp, StoreAtOp, AtomicOp,
              HandoverOp, GatherOp, HistogramOp>(
      Program, [&](Emitter &E, auto Op) { AccessLowering(E, Plan, Faults).lower(Op); });
  return success();
}

} // namespace lanesmith::compiler
