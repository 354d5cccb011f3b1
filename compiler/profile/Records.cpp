#include "compiler/profile/Records.h"

#include "compiler/emit/Hardware.h"
#include "ir/dialect/MemoryPlan.h"

using namespace mlir;
using lanesmith::lane::ProfileSegment;

namespace lanesmith::compiler {

static constexpr unsigned WordBytes = 4;

static Value element(Emitter &E, Value Array, Value Index, unsigned Words) {
  return advance(E, Array, arith::MulIOp::create(E, Index, E.i32(Words * WordBytes)));
}

/// The segment of the warp that `Thread` is in.
static Value segment(Emitter &E, Value Segments, Value Thread) {
  return element(E, Segments, arith::ShRUIOp::create(E, Thread, E.i32(LaneBits)),
                 ProfileSegment::words(E.program().getRecords()));
}

static Value slot(Emitter &E, Value Segment, Value Index) {
  return advance(E, element(E, Segment, Index, ProfileSegment::RecordWords),
                 ProfileSegment::HeaderWords * WordBytes);
}

static Value laneOf(Emitter &E) { return E.masked(E.thread(), WarpSize - 1); }

static void when(Emitter &E, Value Condition, function_ref<void()> Body) {
  E.guarded(Condition, {}, [&] {
    Body();
    return Registers();
  });
}

void emitInit(Emitter &E, Value Buffer) {
  when(E, E.isZero(laneOf(E)),
       [&] { storeVector(E, segment(E, Buffer, threadInCta(E)), E.i32(0)); });
}

void emitRecord(Emitter &E, Value Buffer, uint32_t Tag) {
  Value Clock = readClock(E);
  when(E, E.isZero(laneOf(E)), [&] {
    Value Segment = segment(E, Buffer, threadInCta(E));
    Value Count = loadVector(E, Segment, E.getI32Type(), 1).front();
    storeVector(E, slot(E, Segment, E.masked(Count, E.program().getRecords() - 1)),
                {E.i32(Tag), Clock});
    storeVector(E, Segment, arith::AddIOp::create(E, Count, E.i32(1)).getResult());
  });
}

void emitFinalize(Emitter &E, Value Buffer, Value Profile, unsigned Kernel) {
  lane::ProgramOp Program = E.program();
  synchronize(E, simt::Scope::Warp);
  Value From = segment(E, Buffer, threadInCta(E));
  Value Earlier = E.i32(Kernel * Program.getThreadsPerCta() * Program.getCtas());
  Value To = segment(E, Profile, arith::AddIOp::create(E, E.thread(), Earlier));
  Value Count = loadVector(E, From, E.getI32Type(), 1).front();
  when(E, E.isZero(laneOf(E)), [&] { storeVector(E, To, Count); });

  Value Used = arith::MinUIOp::create(E, Count, E.i32(Program.getRecords()));
  for (unsigned First = 0; First < Program.getRecords(); First += WarpSize) {
    Value Index = E.flip(laneOf(E), First);
    when(E, arith::CmpIOp::create(E, arith::CmpIPredicate::ult, Index, Used), [&] {
      storeVector(E, slot(E, To, Index),
                  loadVector(E, slot(E, From, Index), E.getI32Type(), ProfileSegment::RecordWords));
    });
  }
}

} // namespace lanesmith::compiler
