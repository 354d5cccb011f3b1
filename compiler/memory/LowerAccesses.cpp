#include "compiler/Passes.h"
#include "compiler/emit/Access.h"
#include "ir/dialect/MemoryPlan.h"

using namespace mlir;

namespace lanesmith::compiler {

/// A buffer that a case declares lies whole in the cluster's first CTA.
static AccessPattern rowMajor(Emitter &E, Type Tensor) {
  return AccessPattern::inFirstCta(E.program().layoutOf(Tensor), E.program().getCtas());
}

static Value globalView(Emitter &E, lane::GlobalBuffer Which, uint64_t Offset,
                        ArrayRef<int64_t> Extents, Type Element) {
  return simt::GlobalOp::create(
      E, lane::BufferType::get(E.getContext(), Extents, Element, lane::Space::Global, false), Which,
      Offset);
}

static void lowerAccess(Emitter &E, const lane::MemoryPlan &Plan, lane::LoadOp Load) {
  RankedTensorType T = Load.getType();
  Value Input = globalView(E, lane::GlobalBuffer::Input, Plan.inputs().lookup(Load), T.getShape(),
                           T.getElementType());
  Load.replaceAllUsesWith(E.pack(T, gather(E, Input, rowMajor(E, T))));
}

static void lowerAccess(Emitter &E, const lane::MemoryPlan &Plan, lane::StoreOp Store) {
  RankedTensorType T = Store.getValue().getType();
  Layout Held = E.program().layoutOf(T);
  Layout Slots(Shape(static_cast<int64_t>(bit(Held.map().inputBits()))));
  unsigned Next = 0;
  for (Level At : {Level::Lane, Level::Warp, Level::Block, Level::Register})
    while (Slots[At].size() < Held[At].size())
      Slots[At].push_back(bit(Next++));
  Value Output = globalView(E, lane::GlobalBuffer::Output, Plan.outputs().lookup(Store),
                            Slots.shape().extents(), T.getElementType());
  scatter(E, E.unpack(Store.getValue()), Output,
          AccessPattern::inFirstCta(Slots, E.program().getCtas()));
}

static void lowerAccess(Emitter &E, const lane::MemoryPlan &Plan, lane::TemporaryOp Temporary) {
  Temporary.replaceAllUsesWith(simt::GlobalOp::create(E, Temporary.getType(),
                                                      lane::GlobalBuffer::Temporaries,
                                                      Plan.offsetOf(Temporary))
                                   .getResult());
}

static void lowerAccess(Emitter &E, const lane::MemoryPlan &, lane::ReadOp Read) {
  Read.replaceAllUsesWith(
      E.pack(Read.getType(), gather(E, Read.getBuffer(), rowMajor(E, Read.getType()))));
}

static void lowerAccess(Emitter &E, const lane::MemoryPlan &, lane::WriteOp Write) {
  AccessPattern Pattern = rowMajor(E, Write.getValue().getType());
  // One copy of each element is written, unless each thread has a buffer of its own.
  if (Write.getBuffer().getType().getSpace() != lane::Space::Local)
    Pattern.Idle = Pattern.Map.map().freeBits() >> Pattern.Map.offset(Level::Lane);
  scatter(E, E.unpack(Write.getValue()), Write.getBuffer(), Pattern);
}

LogicalResult lowerAccesses(lane::ProgramOp Program, const FaultSet &) {
  lane::MemoryPlan Plan(Program);
  rewriteEach<lane::LoadOp, lane::StoreOp, lane::TemporaryOp, lane::ReadOp, lane::WriteOp>(
      Program, [&](Emitter &E, auto Op) { lowerAccess(E, Plan, Op); });
  return success();
}

} // namespace lanesmith::compiler
