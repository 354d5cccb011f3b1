// Follows a program along the path that it takes, and keeps who touched each byte. A buffer must
// keep what was written to it, and a barrier must lie between two threads' conflicting accesses.

#include "compiler/memory/Frames.h"
#include "compiler/validate/Accesses.h"
#include "compiler/validate/Validate.h"
#include "ir/dialect/MemoryPlan.h"

#include <deque>

using namespace mlir;
using lanesmith::simt::Scope;

namespace lanesmith::compiler {

namespace {
/// The memory that one run of an `alloc` gives, or all the arena, or all the temporaries.
struct Storage {
  enum class Kind { Buffer, Profile, Arena, Temporaries } Is = Kind::Buffer;
  uint64_t End = UINT64_MAX;
  /// The serials of the calls that it was passed to. It is live throughout each.
  SmallVector<unsigned, 2> PassedTo = {};
};

struct Pointer {
  Storage *Into = nullptr;
  uint64_t Address = 0;
  /// The op that names the memory.
  Operation *Root = nullptr;
};

/// A call or a trip of a loop that is under way. `Serial` tells it from the others of its op.
struct Activation {
  Operation *Op;
  unsigned Serial;
  bool operator==(const Activation &) const = default;
};

/// One run of an op that accesses memory.
struct Access {
  Operation *Op;
  Pointer Buffer;
  bool Writes, IsVolatile;
  SmallVector<Activation, 4> Within;
  /// How many barriers of at least each scope had been passed.
  std::array<unsigned, 4> Passed;
};

/// The threads of an access that touch one byte: the first, and the bits in which they differ.
struct Touch {
  const Access *By = nullptr;
  unsigned Thread = 0, Differing = 0;
};

struct Byte {
  Touch Write;
  SmallVector<Touch, 1> ReadsSince;
  /// The others that it has been written for.
  SmallVector<const Storage *, 1> Earlier;
};

class Replay {
public:
  Replay(lane::ProgramOp Program, const std::vector<bool> &Decisions, std::vector<Violation> &Found)
      : Program(Program), Decision(Decisions.begin()), Found(Found) {}

  void runKernel(func::FuncOp Kernel);

private:
  void walk(Block &Body, uint64_t Frame);
  void enter(Operation *Op, Block &Body, uint64_t Frame);
  void define(Operation *Op, uint64_t Frame);
  const Access &begin(Operation *Op, Pointer Buffer, bool Writes, bool IsVolatile = false);
  void access(Operation *Op, TypedValue<lane::BufferType> Buffer);
  void accessProfile(Operation *Op, Pointer Buffer);
  void touch(const Access &Now, unsigned Thread, unsigned Cta, uint64_t Offset, unsigned Bytes);
  void checkOrder(const Touch &Earlier, const Access &Now, unsigned Thread);
  void reportOverlap(const Access &Earlier, const Access &Now);
  void reportUnordered(const Access &Earlier, const Access &Now, Scope Needed);
  void reportEarlyWriteBack(Operation *Op);

  lane::ProgramOp Program;
  std::vector<bool>::const_iterator Decision;
  std::vector<Violation> &Found;

  Storage Arena{Storage::Kind::Arena}, Temporaries{Storage::Kind::Temporaries};
  std::deque<Storage> Allocated;
  std::deque<Access> Accesses;
  llvm::DenseMap<Value, Pointer> Pointers;
  llvm::DenseMap<uint64_t, Byte> Memory;
  llvm::DenseSet<std::pair<const Access *, const Access *>> Reported;
  SmallVector<Activation, 4> Within;
  std::array<unsigned, 4> Passed = {};
  unsigned Serial = 0, Records = 0;
  Operation *WriteBack = nullptr;
  /// It must come before any access to the CTA from another.
  const Access *KernelStart = nullptr;
  /// An access to another CTA that no cluster barrier has followed.
  Operation *Remote = nullptr;
};
} // namespace

static std::string linesOf(Operation *A, Operation *B) {
  const std::string First = lineOf(A), Second = lineOf(B);
  return First == Second ? First : First + " and " + Second;
}

void Replay::reportOverlap(const Access &Earlier, const Access &Now) {
  constexpr std::array Victims = {"a buffer that is still live", "the profiling buffer",
                                  "the arena"};
  const Storage::Kind Victim = std::max(Earlier.Buffer.Into->Is, Now.Buffer.Into->Is);
  if (Victim == Storage::Kind::Profile && WriteBack && WriteBack != Now.Op)
    reportEarlyWriteBack(Now.Op);
  else if (Reported.insert({&Earlier, &Now}).second)
    addViolation(Found,
                 {nameOfPass(allocate),
                  std::string("places memory over ") + Victims[static_cast<unsigned>(Victim)],
                  {},
                  linesOf(Earlier.Op, Now.Op)});
}

void Replay::reportUnordered(const Access &Earlier, const Access &Now, Scope Needed) {
  if (!Reported.insert({&Earlier, &Now}).second)
    return;
  const auto [Left, Entered] = std::ranges::mismatch(Earlier.Within, Now.Within);
  const ArrayRef<Activation> Ended(Left, Earlier.Within.end()), Begun(Entered, Now.Within.end());
  auto IsCall = [](const Activation &A) { return isa<func::CallOp>(A.Op); };
  auto IsShifted = [&](const Activation &A) {
    return IsCall(A) && frameOffset(cast<func::CallOp>(A.Op));
  };
  const auto Narrower = static_cast<unsigned>(Scope::Warp);

  Violation V{nameOfPass(insertBarriers), "leaves out a barrier", {}, linesOf(Earlier.Op, Now.Op)};
  for (auto [Holds, Phrase] : {
           std::pair(Needed > Scope::Warp && Earlier.Passed[Narrower] != Passed[Narrower],
                     "after a narrower barrier"),
           {llvm::any_of(Begun, IsShifted) || llvm::any_of(Ended, IsShifted),
            "at a call whose frame has an offset"},
           {llvm::any_of(Begun, IsCall), "on the way into a call"},
           {llvm::any_of(Ended, IsCall), "on the way out of a call"},
           {!Ended.empty() && !Begun.empty() && Ended.front().Op == Begun.front().Op &&
                !IsCall(Begun.front()),
            "between two trips of a loop"},
           {Now.IsVolatile, "before a volatile access"},
           {Now.Buffer.Into == &Arena && Earlier.Buffer.Into == &Arena &&
                Earlier.Buffer.Root != Now.Buffer.Root,
            "between two slices"},
       })
    if (Holds)
      V.Circumstances.emplace_back(Phrase);
  addViolation(Found, std::move(V));
}

void Replay::reportEarlyWriteBack(Operation *Op) {
  addViolation(Found,
               {nameOfPass(instrument), "writes the profile back too early", {}, lineOf(Op)});
}

static bool isArgumentDuring(const Storage &S, const Access &Moment) {
  return llvm::any_of(Moment.Within, [&](const Activation &Call) {
    return llvm::is_contained(S.PassedTo, Call.Serial);
  });
}

void Replay::checkOrder(const Touch &Earlier, const Access &Now, unsigned Thread) {
  const unsigned Apart = (Earlier.Thread ^ Thread) | Earlier.Differing;
  // The threads of one store may write copies of an element.
  if (!Earlier.By || Earlier.By == &Now || !Apart)
    return;
  const Scope Needed = Apart >= Program.getThreadsPerCta() ? Scope::Cluster
                       : Apart >= WarpSize                 ? Scope::Cta
                                                           : Scope::Warp;
  if (const auto At = static_cast<unsigned>(Needed); Earlier.By->Passed[At] != Passed[At])
    return;
  // Only plain buffers may take turns in the same bytes, and not while a callee holds one.
  const Storage *A = Earlier.By->Buffer.Into, *B = Now.Buffer.Into;
  if (A != B && (std::max(A->Is, B->Is) != Storage::Kind::Buffer || isArgumentDuring(*A, Now) ||
                 isArgumentDuring(*B, *Earlier.By)))
    reportOverlap(*Earlier.By, Now);
  else if (B->Is != Storage::Kind::Profile)
    reportUnordered(*Earlier.By, Now, Needed);
}

void Replay::touch(const Access &Now, unsigned Thread, unsigned Cta, uint64_t Offset,
                   unsigned Bytes) {
  constexpr unsigned CtaShift = 32;
  const Storage *Own = Now.Buffer.Into;
  const uint64_t Start = Now.Buffer.Address + Offset;
  // That is for the check of the pass that made the access.
  if (Start + Bytes > Own->End)
    return;
  const uint64_t Space = uint64_t{Own == &Temporaries ? lane::MaxCtas : Cta} << CtaShift;
  for (uint64_t Address = Start; Address < Start + Bytes; ++Address) {
    Byte &B = Memory[Space + Address];
    const Storage *Holder = B.Write.By ? B.Write.By->Buffer.Into : Own;
    if (!Now.Writes && Holder != Own && llvm::is_contained(B.Earlier, Own))
      reportOverlap(*B.Write.By, Now);
    checkOrder(B.Write, Now, Thread);
    if (Now.Writes) {
      for (const Touch &Read : std::exchange(B.ReadsSince, {}))
        checkOrder(Read, Now, Thread);
      if (Holder != Own)
        B.Earlier.push_back(Holder);
    } else if (B.ReadsSince.empty() || B.ReadsSince.back().By != &Now) {
      B.ReadsSince.emplace_back();
    }
    Touch &Last = Now.Writes ? B.Write : B.ReadsSince.back();
    if (Last.By == &Now)
      Last.Differing |= Last.Thread ^ Thread;
    else
      Last = {&Now, Thread};
  }
}

const Access &Replay::begin(Operation *Op, Pointer Buffer, bool Writes, bool IsVolatile) {
  return Accesses.emplace_back(Access{Op, Buffer, Writes, IsVolatile, Within, Passed});
}

void Replay::access(Operation *Op, TypedValue<lane::BufferType> Buffer) {
  const Pointer Start = Pointers.lookup(Buffer);
  if (!Start.Into)
    return;
  const Access &Now = begin(Op, Start, isa<simt::ScatterOp>(Op), Buffer.getType().getIsVolatile());
  bool LeavesCta = false;
  forEachElement(Op, [&](const ElementAccess &A) {
    LeavesCta |= A.Cta != A.Thread / Program.getThreadsPerCta();
    touch(Now, A.Thread, A.Cta, A.Offset, A.Bytes);
  });
  if (!LeavesCta || Start.Into == &Temporaries)
    return;
  Remote = Op;
  if (!Passed[static_cast<unsigned>(Scope::Cluster)])
    reportUnordered(*KernelStart, Now, Scope::Cluster);
}

/// The first lane of each warp stands for it.
void Replay::accessProfile(Operation *Op, Pointer Buffer) {
  using lane::ProfileSegment;
  constexpr unsigned WordBytes = 4, RecordBytes = ProfileSegment::RecordWords * WordBytes,
                     HeaderBytes = ProfileSegment::HeaderWords * WordBytes;
  const unsigned Capacity = Program.getRecords();
  auto InEachWarp = [&](bool Writes, unsigned Offset, unsigned Bytes) {
    const Access &Now = begin(Op, Buffer, Writes);
    for (unsigned Warp = 0; Warp < Program.getWarps() * Program.getCtas(); ++Warp)
      touch(Now, Warp * WarpSize, Warp / Program.getWarps(),
            (Warp % Program.getWarps()) * ProfileSegment::words(Capacity) * WordBytes + Offset,
            Bytes);
  };
  Buffer.Into->Is = Storage::Kind::Profile;
  if (!isa<simt::InitOp>(Op))
    InEachWarp(/*Writes=*/false, 0, WordBytes);
  if (isa<simt::FinalizeOp>(Op)) {
    WriteBack = Op;
    return InEachWarp(/*Writes=*/false, HeaderBytes, std::min(Records, Capacity) * RecordBytes);
  }
  InEachWarp(/*Writes=*/true, 0, WordBytes);
  if (isa<simt::InitOp>(Op))
    return;
  InEachWarp(/*Writes=*/true, HeaderBytes + Records++ % Capacity * RecordBytes, RecordBytes);
  if (WriteBack)
    reportEarlyWriteBack(Op);
}

void Replay::define(Operation *Op, uint64_t Frame) {
  Pointer Start;
  if (auto Alloc = dyn_cast<lane::AllocOp>(Op); Alloc && Alloc.getOffset()) {
    const uint64_t Address = Frame + *Alloc.getOffset();
    Start = {&Allocated.emplace_back(Storage{.End = Address + Alloc.getType().getBytes()}), Address,
             Op};
  } else if (auto Slice = dyn_cast<lane::SliceOp>(Op)) {
    Start = {&Arena, Slice.getOffset(), Op};
  } else if (auto View = dyn_cast<lane::ViewOp>(Op)) {
    Start = Pointers.lookup(View.getSource());
    Start.Address += View.getOffset();
  } else if (auto Global = dyn_cast<simt::GlobalOp>(Op);
             Global && Global.getBuffer() == lane::GlobalBuffer::Temporaries) {
    Start = {&Temporaries, Global.getOffset(), Op};
  }
  if (Start.Into)
    Pointers[Op->getResult(0)] = Start;
}

void Replay::enter(Operation *Op, Block &Body, uint64_t Frame) {
  Within.push_back({Op, Serial++});
  walk(Body, Frame);
  Within.pop_back();
}

void Replay::walk(Block &Body, uint64_t Frame) {
  for (Operation &Op : Body) {
    if (auto Barrier = dyn_cast<simt::BarrierOp>(Op)) {
      for (unsigned At = 0; At <= static_cast<unsigned>(Barrier.getScope()); ++At)
        ++Passed[At];
      Remote = Barrier.getScope() == Scope::Cluster ? nullptr : Remote;
    } else if (TypedValue<lane::BufferType> Buffer = accessedBuffer(&Op)) {
      access(&Op, Buffer);
    } else if (isa<simt::InitOp, simt::CircularRecordOp, simt::FinalizeOp>(Op)) {
      accessProfile(&Op, Pointers.at(Op.getOperand(0)));
    } else if (auto Call = dyn_cast<func::CallOp>(Op)) {
      auto Callee = Program.lookupSymbol<func::FuncOp>(Call.getCallee());
      for (auto [Argument, Operand] : llvm::zip_equal(Callee.getArguments(), Call.getOperands())) {
        const Pointer Given = Pointers.lookup(Operand);
        Pointers.insert_or_assign(Argument, Given);
        if (Given.Into)
          Given.Into->PassedTo.push_back(Serial);
      }
      enter(Call, Callee.front(), Frame + frameOffset(Call));
    } else if (auto Loop = dyn_cast<scf::ForOp>(Op)) {
      lane::forEachTrip(Loop, Decision, [&] { enter(Loop, *Loop.getBody(), Frame); });
    } else if (auto Branch = dyn_cast<scf::IfOp>(Op)) {
      for (Block &Arm : *Decision++ ? Branch.getThenRegion() : Branch.getElseRegion())
        walk(Arm, Frame);
    } else {
      define(&Op, Frame);
    }
  }
}

void Replay::runKernel(func::FuncOp Kernel) {
  Memory.clear();
  Passed = {};
  Records = 0;
  WriteBack = Remote = nullptr;
  KernelStart = &begin(Kernel, {}, /*Writes=*/true);
  walk(Kernel.front(), /*Frame=*/0);
  if (Remote)
    addViolation(Found, {nameOfPass(insertBarriers),
                         "lets a CTA exit while others access its memory",
                         {},
                         lineOf(Remote),
                         /*CanSpoilValues=*/false});
}

void validateSharedMemory(lane::ProgramOp Program, const std::vector<bool> &Decisions,
                          std::vector<Violation> &Found) {
  Replay Accesses(Program, Decisions, Found);
  for (func::FuncOp Kernel : Program.getKernels())
    for (unsigned Left = Program.getNumPrograms(); Left; --Left)
      Accesses.runKernel(Kernel);
}

} // namespace lanesmith::compiler
