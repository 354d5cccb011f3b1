// `clusterlaunchcontrol`: a cluster takes over the work of one that has not started.

#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/Lanewise.h"
#include "device/simulator/ops/async/Copies.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// The index of the cancelled cluster's first CTA, and whether there is one.
using Response = std::array<uint32_t, 4>;

/// A cluster takes enough to go round its loop, and leaves the rest to others that it may race
/// with.
Response cancel(Machine &M, Cluster &Own) {
  constexpr unsigned MostCancellations = 2;
  if (M.UnstartedBegin == M.UnstartedEnd || Own.Cancellations == MostCancellations)
    return {};
  ++Own.Cancellations;
  const Dim3 First = M.Current.Shape.ctaIndex(--M.UnstartedEnd * Own.Ctas.size());
  return {First.X, First.Y, First.Z, 1};
}

void tryToCancel(Warp &W, const Instruction &I, LaneMask Lanes) {
  constexpr unsigned Size = sizeof(Response);
  Cluster &Own = *W.Block->Group;
  for (unsigned Lane : LanesOf(areKnown(W, I.listedSources(), Lanes) ? Lanes : 0)) {
    OperandReader Operands(W, I, Lane);
    const std::optional<Span> To = findSpan(W, Lane, I.Memory.In, Operands.address(), Size, Size);
    const std::optional<Span> Barrier = findMbarrierSpan(W, Lane, I.Memory.In, Operands.address());
    if (!To || !Barrier)
      return;
    Parcel Bytes(W, Lane, Size);
    std::memcpy(Bytes.Data.data(), cancel(*W.M, Own).data(), Size);
    const auto All =
        I.Mods.Variant ? std::optional(maskTrailingOnes<uint16_t>(Own.Ctas.size())) : std::nullopt;
    for (auto [Each, Signalled] :
         findDestinations(W, Lane, *To, *Barrier, All, /*InPairs=*/false)) {
      RangeChecker Writer(W, *Each.In, deliveryTo(W, Lane, *Signalled, Proxy::Async));
      storeRange(Bytes, 0, Writer, Each, Size, std::nullopt);
      deliverBytes(W, Lane, *Signalled, Size);
    }
  }
}

/// `Variant` is the first word of the response that it gives.
void decodeQuery(Decoder &D) {
  const unsigned Which = D.requireOneOf({"get_first_ctaid::x", "get_first_ctaid::y",
                                         "get_first_ctaid::z", "is_canceled", "get_first_ctaid"});
  D.I.Mods.Variant = Which % 4;
  D.I.Ty = D.takeType({Type::Pred, Type::B32});
  D.require(D.take("b128"));
  D.results(D.I.Ty, D.takeVectorLength());
  D.sources(Type::B64, 2);
  computeByLane(D.I, [](const Inputs &In) -> uint64_t {
    const unsigned Word = (In.I->Mods.Variant + In.Result) % 4;
    const uint32_t Value = In.Value[Word / 2] >> 32 * (Word % 2);
    return In.I->Ty == Type::Pred ? truth(Value != 0) : Value;
  });
}

void decodeLaunchControl(Decoder &D) {
  if (D.take("query_cancel"))
    return decodeQuery(D);
  D.beginWork(Work::BulkLoad);
  D.require(D.take("try_cancel") && D.take("async") && D.take("mbarrier::complete_tx::bytes") &&
            D.take("b128"));
  D.I.Mods.Variant = D.take("multicast::cluster::all");
  D.Parent.M.MapsSharedMemory |= D.I.Mods.Variant != 0;
  D.I.Memory.In = D.takeSpace();
  D.listedAddress(D.I.Memory.In);
  D.listedAddress(D.I.Memory.In);
  D.I.Run = tryToCancel;
}

constexpr Opcode Opcodes[] = {{"clusterlaunchcontrol", decodeLaunchControl}};

} // namespace

ArrayRef<Opcode> launchControlOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
