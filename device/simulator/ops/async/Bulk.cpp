// Bulk copies and reductions of contiguous bytes, `st.async` and `red.async`, and the steps that
// tensor copies share with them.

#include "device/simulator/ops/async/Copies.h"

using namespace llvm;

namespace lanesmith::sim {

static constexpr unsigned BulkAlignment = 16;

SmallVector<Destination, 2> findDestinations(Warp &W, unsigned Lane, Span To, Span Barrier,
                                             std::optional<uint16_t> Mask, bool InPairs) {
  SmallVector<Destination, 2> All;
  if (!To.In->Owner) {
    stopAtBadAccess(W, Lane, "outside shared memory", addressIn(*W.M, *To.In, To.Offset), 0);
    return {};
  }
  const unsigned Signalled = Barrier.In->Owner->Rank;
  for (unsigned Rank : LanesOf(Mask.value_or(1U << To.In->Owner->Rank))) {
    const unsigned Near = InPairs ? (Rank & ~1U) | (Signalled & 1) : Rank;
    if (!Mask && Near != Signalled)
      stopAtBadAccess(W, Lane, "signals an mbarrier of another CTA than it writes to",
                      addressIn(*W.M, *Barrier.In, Barrier.Offset), 0);
    const std::optional<Span> Each = inCta(W, Lane, To, Rank),
                              Object = inCta(W, Lane, Barrier, Near);
    Mbarrier *Found = W.M->Halted ? nullptr : useMbarrier(W, laneBit(Lane), *Object);
    if (!Found)
      return {};
    if (Rank != W.Block->Rank && Near == Rank)
      visit(W, *Each->In->Owner, laneBit(Lane));
    All.push_back({*Each, Found});
  }
  return All;
}

const Destination &nearestOf(const Warp &W, ArrayRef<Destination> All) {
  const auto *Own =
      find_if(All, [&](const Destination &Each) { return Each.To.In->Owner == W.Block; });
  return Own == All.end() ? All.front() : *Own;
}

BulkStore::BulkStore(Warp &W, unsigned Lane)
    : Reading{laneBit(Lane), W.site(), Proxy::Async, queue::BulkReads},
      Writing{laneBit(Lane), W.site(), Proxy::Async, queue::BulkWrites} {
  const memory_model::Access Started{W.M->Model.Now, W.Id, laneBit(Lane), W.site()};
  if (memory_model::AccessList &Stores = flightOf(W).BulkStores; !Stores.renew(Started))
    Stores.add(Started);
  ++W.M->Progress;
}

bool storeRange(const Parcel &From, size_t At, RangeChecker &Checker, Span To, uint32_t Size,
                std::optional<Reduction> How) {
  const LaneMask By = laneBit(From.Lane);
  if (!How) {
    // A screen needs no comparison, and another thread may be writing.
    if (!Checker.write(To.Offset, Size, By, To.In->Screened || From.differs(At, To, Size)))
      return false;
    From.deliver(At, To, Size);
    return true;
  }
  const unsigned Width = bytesOf(How->Element);
  if (!Checker.update(To.Offset, Size, By, Width))
    return false;
  Parcel Sum(From.W, From.Lane, Size);
  Sum.fetch(0, To, Size);
  Sum.IsApproximate |= From.IsApproximate;
  Sum.Origin = Origins::prefer(Sum.Origin, From.Origin);
  Sum.Unknown.resize(Sum.Origin ? Size : 0);
  auto ElementOf = [&](ArrayRef<uint8_t> Bytes, size_t Offset) {
    uint64_t Value = 0;
    if (!Bytes.empty())
      std::memcpy(&Value, &Bytes[Offset], Width);
    return Value;
  };
  for (size_t Offset = 0; Offset < Size; Offset += Width) {
    const uint64_t Value =
        updateElement(How->Kind, How->Element, !To.In->Owner, ElementOf(Sum.Data, Offset),
                      ElementOf(From.Data, At + Offset));
    std::memcpy(&Sum.Data[Offset], &Value, Width);
    if (ElementOf(Sum.Unknown, Offset) | ElementOf(From.Unknown, At + Offset))
      std::fill_n(&Sum.Unknown[Offset], Width, 0xFF);
  }
  Sum.deliver(0, To, Size);
  return true;
}

namespace {

/// `Variant` is the kind of reduction, if `SubVariant` says that there is one.
std::optional<Reduction> reductionOf(const Instruction &I) {
  return I.Mods.SubVariant ? std::optional(Reduction{I.variant<Update>(), I.Ty}) : std::nullopt;
}

void takeReduction(Decoder &D) {
  D.I.Mods = {.Variant = static_cast<uint8_t>(takeUpdate(D)), .SubVariant = 1};
  D.require(D.I.variant<Update>() > Update::CompareAndSwap);
  D.take("noftz");
}

/// The sources are the destination, the source and the size; for a load also an mbarrier, and
/// perhaps a mask of CTAs. `I.Memory.In` is the destination's space, and `Immediate` the source's.
void copyInBulk(Warp &W, const Instruction &I, LaneMask Lanes) {
  constexpr size_t WithMask = 8;
  for (unsigned Lane : LanesOf(areKnown(W, I.listedSources(), Lanes) ? Lanes : 0)) {
    OperandReader Operands(W, I, Lane);
    const uint64_t Target = Operands.address(), Source = Operands.address(),
                   Size = Operands.value();
    const std::optional<Span> To = findSpan(W, Lane, I.Memory.In, Target, Size, BulkAlignment),
                              From = findSpan(W, Lane, static_cast<Space>(I.Immediate), Source,
                                              Size, BulkAlignment);
    if (Size % BulkAlignment != 0)
      stopAtBadAccess(W, Lane, "of a size that is not a multiple of 16",
                      toGeneric(Target, I.Memory.In), Size);
    if (W.M->Halted)
      return;
    if (Size == 0)
      continue;
    Parcel Bytes(W, Lane, Size);
    auto Fetch = [&](const Operation &Reading) {
      if (RangeChecker(W, *From->In, Reading).read(From->Offset, Size, laneBit(Lane)))
        Bytes.fetch(0, *From, Size);
      return !W.M->Halted;
    };
    if (I.Does == Work::BulkStore) {
      const BulkStore Store(W, Lane);
      if (RangeChecker Writer(W, *To->In, Store.Writing);
          !Fetch(Store.Reading) || !storeRange(Bytes, 0, Writer, *To, Size, reductionOf(I)))
        return;
      continue;
    }
    const std::optional<Span> Barrier = findMbarrierSpan(W, Lane, I.Memory.In, Operands.address());
    const auto Mask = I.listedSources().size() == WithMask
                          ? std::optional<uint16_t>(Operands.value())
                          : std::nullopt;
    const auto All = Barrier ? findDestinations(W, Lane, *To, *Barrier, Mask, /*InPairs=*/false)
                             : SmallVector<Destination, 2>();
    if (All.empty() || !Fetch(deliveryTo(W, Lane, *nearestOf(W, All).Barrier, Proxy::Async)))
      return;
    for (auto [Each, Signalled] : All) {
      RangeChecker Writer(W, *Each.In, deliveryTo(W, Lane, *Signalled, Proxy::Async));
      storeRange(Bytes, 0, Writer, Each, Size, reductionOf(I));
      deliverBytes(W, Lane, *Signalled, Size);
    }
  }
}

/// The sources are the destination, the values and an mbarrier.
void storeRemotely(Warp &W, const Instruction &I, LaneMask Lanes) {
  const ArrayRef<Operand> Sources = I.listedSources(), Values = Sources.drop_front(2).drop_back(2);
  const unsigned Width = bytesOf(I.Ty), Size = Width * Values.size();
  for (unsigned Lane : LanesOf(areKnown(W, {Sources[0], Sources.end()[-2]}, Lanes) ? Lanes : 0)) {
    OperandReader Operands(W, I, Lane);
    const std::optional<Span> To = findSpan(W, Lane, I.Memory.In, Operands.address(), Size, Size);
    Parcel Bytes(W, Lane, Size);
    for (auto [Index, Value] : enumerate(Values)) {
      const Datum Given = W.read(Value, Lane);
      Operands.value();
      std::memcpy(&Bytes.Data[Index * Width], &Given.Value, Width);
      if (Given.Unknown) {
        Bytes.Unknown.resize(Size);
        Bytes.Origin = Given.Origin;
        std::memcpy(&Bytes.Unknown[Index * Width], &Given.Unknown, Width);
      }
    }
    const std::optional<Span> Barrier = findMbarrierSpan(W, Lane, I.Memory.In, Operands.address());
    if (W.M->Halted)
      return;
    for (auto [Each, Signalled] :
         findDestinations(W, Lane, *To, *Barrier, std::nullopt, /*InPairs=*/false)) {
      RangeChecker Writer(W, *Each.In, deliveryTo(W, Lane, *Signalled, Proxy::Generic));
      storeRange(Bytes, 0, Writer, Each, Size, reductionOf(I));
      deliverBytes(W, Lane, *Signalled, Size);
    }
  }
}

} // namespace

void decodeBulkCopy(Decoder &D, bool Reduces) {
  const bool IsStore = D.requireOneOf({"mbarrier::complete_tx::bytes", "bulk_group"});
  D.beginWork(IsStore ? Work::BulkStore : Work::BulkLoad);
  if (Reduces) {
    takeReduction(D);
    D.I.Ty = D.takeType(PlainTypes | TypeSet{Type::F16, Type::BF16});
  }
  const bool HasMask = D.take("multicast::cluster"), HasPolicy = takeCacheHints(D);
  const Space To = D.I.Memory.In = D.takeSpace(), From = D.takeSpace();
  D.require(IsStore ? To == Space::Global && From == Space::Shared
                    : hasShortAddresses(To) && From != Space::Generic);
  D.I.Immediate = static_cast<int64_t>(From);
  D.listedAddress(To);
  D.listedAddress(From);
  D.source(Type::U32);
  if (!IsStore)
    D.listedAddress(To);
  if (HasMask)
    D.source(Type::B16);
  if (HasPolicy)
    D.ignoreSource(Type::B64);
  D.I.Run = copyInBulk;
}

void decodeRemoteStore(Decoder &D, bool Reduces) {
  D.beginWork(Work::RemoteStore);
  D.require(D.take("mbarrier::complete_tx::bytes"));
  D.takeOneOf({"weak", "relaxed"});
  D.take("cluster");
  if (Reduces)
    takeReduction(D);
  D.I.Memory.In = D.takeSpace();
  D.Parent.M.MapsSharedMemory = true;
  const unsigned Count = D.takeVectorLength();
  D.I.Ty = D.takeType(PlainTypes);
  D.listedAddress(D.I.Memory.In);
  D.sources(D.I.Ty, Count);
  D.listedAddress(D.I.Memory.In);
  D.I.Run = storeRemotely;
}

} // namespace lanesmith::sim
