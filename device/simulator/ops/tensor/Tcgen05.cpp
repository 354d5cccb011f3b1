// Tensor memory: its allocation, loads and stores, and the waits and fences of `tcgen05`.

#include "device/simulator/ops/tensor/Tcgen05.h"

#include "device/simulator/machine/Mbarriers.h"
#include "device/simulator/machine/Transfer.h"
#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/tensor/Fragments.h"

#include "llvm/Support/FormatVariadic.h"

#include <bitset>

using namespace llvm;

namespace lanesmith::sim {
namespace {

enum class Shape : uint8_t { Lanes32, Bits64, Bits128, Bits256, TwoHalves };

/// Where a thread's word of register `Index` lies, from the address on. With packing, each column
/// of the shape is two. `Split` is the distance between the halves.
TensorAddress placeOf(Shape Form, unsigned Thread, unsigned Index, unsigned Spread,
                      unsigned Split) {
  auto At = [&](unsigned Lane, unsigned Column, unsigned Further = 0) {
    return TensorAddress(Lane << 16 | (Column * Spread + Further));
  };
  switch (Form) {
  case Shape::Lanes32:
    return At(Thread, Index);
  case Shape::Bits64:
    return At(Thread / 4 + 8 * (Thread % 2), Thread / 2 % 2 + 2 * Index);
  case Shape::Bits128:
    return At(Thread / 4 + 8 * (Index % 2), Thread % 4 + 4 * (Index / 2));
  case Shape::Bits256:
    return At(Thread / 4 + 8 * (Index / 2 % 2), 2 * (Thread % 4) + Index % 2 + 8 * (Index / 4));
  case Shape::TwoHalves:
    return At(Thread % 16, Index, Thread / 16 * Split);
  }
  llvm_unreachable("no such shape");
}

Datum partOf(const Datum &Whole, unsigned Part) {
  return {Whole.Value >> 16 * Part, Whole.Unknown >> 16 * Part, Whole.Origin};
}

using ColumnSet = std::bitset<TensorMemory::Columns>;

/// Warps that hold copies of an element each store it, and that is no race.
ColumnSet columnsChangedBy(const Warp &W, const Instruction &Store, const Region &R,
                           TensorAddress Start) {
  const unsigned Spread = Store.Mods.SubVariant ? 2 : 1;
  ColumnSet Changed;
  for (auto [Index, Op] : enumerate(Store.listedSources().drop_front(2)))
    for (unsigned Thread = 0; Thread < WarpSize; ++Thread) {
      const TensorAddress At =
          placeOf(Store.variant<Shape>(), Thread, Index, Spread, Store.Immediate);
      for (unsigned Part = 0; Part < Spread; ++Part)
        if (const unsigned Column = Start.Column + At.Column + Part; !Changed[Column])
          Changed[Column] = wouldChange(R, TensorMemory::offsetOf(Start.Lane + At.Lane, Column),
                                        4 / Spread, partOf(W.read(Op, Thread), Part));
    }
  return Changed;
}

/// `Variant` is the shape, `SubVariant` whether halves are packed, and `Immediate` the split. The
/// first sources are the address.
template <bool IsStore>
void transfer(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes) || !areKnown(W, I.listedSources().take_front(2), Lanes))
    return;
  checkTensorFence(W, Lanes);
  const ArrayRef<Operand> Registers = IsStore ? I.listedSources().drop_front(2) : I.listedResults();
  const auto Form = I.variant<Shape>();
  const unsigned Spread = I.Mods.SubVariant ? 2 : 1, Height = Form == Shape::Lanes32 ? 32 : 16;
  const unsigned Width =
      Registers.size() * Spread * (Form == Shape::Lanes32 || Form == Shape::TwoHalves ? 1 : 2);
  const TensorAddress Start(OperandReader(W, I, 0).address());
  const unsigned Own = WarpSize * (W.IndexInCta % 4);
  if (Start.Lane < Own || Start.Lane + Height > Own + WarpSize || Start.Lane % 16 != 0)
    return W.M->stop(
        Verdict::BadAccess,
        formatv("a warp accesses tensor memory from lane {0}, but its own lanes are {1} to {2}",
                Start.Lane, Own, Own + WarpSize - 1),
        {{W.site(), W.Id, Lanes}});

  TensorMemory &Memory = TensorMemory::of(*W.M, *W.Block);
  Region &R = Memory.Cells;
  RangeChecker Checker(
      W, R,
      {AllLanes, W.site(), Proxy::Generic, IsStore ? queue::TensorStores : queue::TensorLoads});
  const unsigned Halves = Form == Shape::TwoHalves && I.Immediate ? 2 : 1;
  for (unsigned Half = 0; Half < Halves; ++Half)
    if (!Memory.requireColumns(W, 0, Start.Column + Half * I.Immediate, Width))
      return;
  ColumnSet Changed = IsStore ? columnsChangedBy(W, I, R, Start) : ColumnSet();
  bool IsApproximate = false;
  for (unsigned Half = 0; Half < Halves; ++Half) {
    const unsigned First = Start.Column + Half * I.Immediate;
    for (unsigned Column = First; Column < First + Width; ++Column) {
      const uint32_t Offset = TensorMemory::offsetOf(Start.Lane, Column);
      IsStore ? Checker.write(Offset, 4 * Height, AllLanes, Changed[Column])
              : Checker.read(Offset, 4 * Height, AllLanes);
      // Two halves may overlap, and then hold the same.
      Changed.reset(Column);
      if (W.M->TracksApproximations) {
        IsApproximate |= W.M->Approximations.isMarked(R, Offset, 4 * Height);
        if (IsStore)
          W.M->Approximations.markRange(W, R, Offset, 4 * Height, false);
      }
    }
  }

  const unsigned Size = 4 / Spread;
  for (auto [Index, Op] : enumerate(Registers)) {
    Register &Words = *W.at(Op);
    if (!IsStore)
      Words.Approximate = IsApproximate ? AllLanes : 0;
    if (const uint32_t Offset = TensorMemory::offsetOf(Start.Lane, Start.Column + Index);
        Form == Shape::Lanes32 && Spread == 1 &&
        (IsStore ? !Words.Tainted : !R.hasUnknown(Offset, sizeof(Plane)))) {
      if (IsStore) {
        std::memcpy(&R.Data[Offset], &Words.Value, sizeof(Plane));
        std::memset(&R.Unknown[Offset], 0, sizeof(Plane));
      } else {
        Words.setKnown(readAt<Plane>(&R.Data[Offset]), AllLanes);
      }
      continue;
    }
    for (unsigned Thread = 0; Thread < WarpSize; ++Thread) {
      const TensorAddress At = placeOf(Form, Thread, Index, Spread, I.Immediate);
      Datum Whole = IsStore ? W.read(Op, Thread) : Datum();
      for (unsigned Part = 0; Part < Spread; ++Part) {
        const uint32_t Offset =
            TensorMemory::offsetOf(Start.Lane + At.Lane, Start.Column + At.Column + Part);
        const Window Cells{.Start = address::TensorWindow, .In = &R};
        if (IsStore) {
          writeDatum(W, Cells, Thread, Offset, Size, partOf(Whole, Part));
        } else {
          const Datum Each = readDatum(W, Cells, Thread, Offset, Size);
          Whole = {Whole.Value | Each.Value << 16 * Part, Whole.Unknown | Each.Unknown << 16 * Part,
                   Origins::prefer(Whole.Origin, Each.Origin)};
        }
      }
      if (!IsStore)
        W.write(Op, Thread, Whole);
    }
  }
}

template <bool IsStore>
void decodeTransfer(Decoder &D) {
  D.beginWork(IsStore ? Work::TensorStore : Work::TensorLoad);
  D.I.Mods.Variant = D.requireOneOf({"32x32b", "16x64b", "16x128b", "16x256b", "16x32bx2"});
  D.I.Mods.SubVariant = D.take(IsStore ? "unpack::16b" : "pack::16b");
  const auto Form = D.I.variant<Shape>();
  const unsigned Count = (Form == Shape::Bits256   ? 4
                          : Form == Shape::Bits128 ? 2
                                                   : 1)
                         << D.requireOneOf({"x1", "x2", "x4", "x8", "x16", "x32", "x64", "x128"});
  D.require(D.take("sync") && D.take("aligned") && D.take("b32") && Count <= 128);
  if (!IsStore)
    D.results(Type::B32, Count);
  D.listedAddress(Space::Shared);
  D.I.Immediate = Form == Shape::TwoHalves ? D.integer() : 0;
  D.require(static_cast<uint64_t>(D.I.Immediate) < TensorMemory::Columns);
  if (IsStore)
    D.sources(Type::B32, Count);
  D.meetAsWarp(transfer<IsStore>, /*Aligned=*/true);
}

/// In a pair each CTA allocates for itself, and so both get the same columns.
void allocate(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes) || !areKnown(W, I.listedSources(), Lanes))
    return;
  OperandReader Operands(W, I, 0);
  const std::optional<Span> To = findSpan(W, 0, I.Memory.In, Operands.address(), 4, 4);
  if (To && To->In != &W.Block->Shared)
    return stopAtBadAccess(W, 0, "outside the CTA's shared memory",
                           addressIn(*W.M, *To->In, To->Offset), 4);
  if (const std::optional<uint32_t> Column =
          To ? TensorMemory::of(*W.M, *W.Block).allocate(W, Operands.value()) : std::nullopt) {
    RangeChecker(W, *To->In, {Lanes, W.site(), Proxy::Generic, queue::Allocations})
        .write(To->Offset, 4, Lanes);
    W.Agents.complete(Lanes, queue::Allocations, W.M->Model.publish());
    writeDatum(W, {.In = To->In}, 0, To->Offset, 4, {*Column});
  }
}

void release(Warp &W, const Instruction &I, LaneMask Lanes) {
  if (!requireWholeWarp(W, I, Lanes) || !areKnown(W, I.listedSources(), Lanes))
    return;
  OperandReader Operands(W, I, 0);
  const uint32_t Address = Operands.value();
  TensorMemory::of(*W.M, *W.Block).release(W, Address, Operands.value());
}

void relinquish(Warp &W, const Instruction &, LaneMask) {
  TensorMemory::of(*W.M, *W.Block).relinquish();
}

void decodeManagement(Decoder &D, Handler Run) {
  D.beginWork(Work::TensorSetup);
  takeCtaGroup(D);
  D.require(D.take("sync") && D.take("aligned") && (Run == relinquish || D.take("b32")));
  D.I.Memory.In = D.takeSpace();
  if (Run != relinquish) {
    Run == allocate ? D.listedAddress(D.I.Memory.In) : D.source(Type::B32);
    D.source(Type::U32);
  }
  D.meetAsWarp(Run, /*Aligned=*/true);
}

/// The sources are an mbarrier, and perhaps a mask of CTAs.
void commit(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Lane : LanesOf(areKnown(W, I.listedSources(), Lanes) ? Lanes : 0)) {
    OperandReader Operands(W, I, Lane);
    const std::optional<Span> Named = findMbarrierSpan(W, Lane, I.Memory.In, Operands.address());
    if (!Named)
      return;
    for (unsigned Rank :
         LanesOf(I.listedSources().size() > 2 ? Operands.value() : 1U << Named->In->Owner->Rank)) {
      const std::optional<Span> At = inCta(W, Lane, *Named, Rank);
      Mbarrier *Barrier = At ? useMbarrier(W, laneBit(Lane), *At) : nullptr;
      if (!Barrier)
        return;
      signalMbarrier(W, laneBit(Lane), *Barrier,
                     {.Arrivals = 1, .IsDeferred = true, .Completes = queue::TensorPipeline});
    }
  }
}

void decodeCommit(Decoder &D) {
  D.beginWork(Work::MbarrierUse);
  takeCtaGroup(D);
  D.require(D.take("mbarrier::arrive::one") && D.take("b64"));
  D.I.Memory.In = D.takeSpace();
  D.listedAddress(D.I.Memory.In);
  if (D.take("multicast::cluster")) {
    D.Parent.M.MapsSharedMemory = true;
    D.source(Type::B16);
  }
  // Compilers also give it a shared address in 64 bits, with no state space.
  D.I.Memory.In = Space::SharedCluster;
  D.I.Run = commit;
}

void wait(Warp &W, const Instruction &I, LaneMask Lanes) {
  W.Agents.complete(Lanes, I.Mods.Variant, W.M->Model.publish());
}

void decodeTcgen05(Decoder &D) {
  if (D.take("mma"))
    return decodeTensorProduct(D);
  if (D.take("cp"))
    return decodeCopyToTensorMemory(D);
  if (D.take("commit"))
    return decodeCommit(D);
  if (std::optional<unsigned> IsStore = D.takeOneOf({"ld", "st"}))
    return *IsStore ? decodeTransfer<true>(D) : decodeTransfer<false>(D);
  if (std::optional<unsigned> Which = D.takeOneOf({"alloc", "dealloc", "relinquish_alloc_permit"}))
    return decodeManagement(D, std::array{allocate, release, relinquish}[*Which]);
  if (D.take("fence::before_thread_sync"))
    return D.ignoreInstruction();
  if (D.take("fence::after_thread_sync")) {
    D.I.Run = [](Warp &W, const Instruction &, LaneMask) { W.NeedsTensorFence = false; };
    return;
  }
  D.I.Mods.Variant =
      D.requireOneOf({"wait::ld", "wait::st"}) ? queue::TensorStores : queue::TensorLoads;
  D.require(D.take("sync") && D.take("aligned"));
  D.meetAsWarp(wait, /*Aligned=*/true);
}

constexpr Opcode Opcodes[] = {{"tcgen05", decodeTcgen05}};

} // namespace

ArrayRef<Opcode> tcgen05Opcodes() { return Opcodes; }

bool takeCtaGroup(Decoder &D) {
  const bool InPairs = D.requireOneOf({"cta_group::1", "cta_group::2"});
  D.Parent.M.MapsSharedMemory |= InPairs;
  return InPairs;
}

void checkTensorFence(Warp &W, LaneMask Lanes) {
  if (W.M->Options.Pedantic && W.NeedsTensorFence)
    W.M->Reports.at(
        Verdict::Race, "a tcgen05 operation follows a wait for other threads with no fence",
        {{W.site(), W.Id, Lanes}}, "tcgen05.fence::after_thread_sync is missing before it");
}

void blameUnknownWords(Warp &W, TensorMemory &Memory, unsigned Lane, unsigned Column,
                       unsigned Count, OriginId Origin) {
  for (unsigned Each = Lane; Each < Lane + Count; ++Each)
    if (uint32_t Bits = *Memory.unknownAt(Each, Column);
        Bits && !Memory.Cells.originAt(TensorMemory::offsetOf(Each, Column)))
      writeDatum(W, {.In = &Memory.Cells}, 0, TensorMemory::offsetOf(Each, Column), 4,
                 {*Memory.wordsAt(Each, Column), Bits, Origin});
}

} // namespace lanesmith::sim
