// Tensor maps that a kernel makes or changes itself.

#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/async/Copies.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

struct Field {
  StringRef Name;
  unsigned Offset, Bytes;
  /// How many there are, for a field with an ordinal.
  unsigned Count = 0;
};

#define LANESMITH_FIELD(Name, Member) {Name, offsetof(TensorMap, Member), sizeof(TensorMap::Member)}
#define LANESMITH_FIELDS(Name, Member)                                                             \
  {Name, offsetof(TensorMap, Member), sizeof(TensorMap::Member[0]),                                \
   std::tuple_size_v<decltype(TensorMap::Member)>}
constexpr Field Fields[] = {
    LANESMITH_FIELD("global_address", Address), LANESMITH_FIELD("rank", LastAxis),
    LANESMITH_FIELDS("box_dim", Box),           LANESMITH_FIELDS("global_dim", Extents),
    LANESMITH_FIELDS("global_stride", Strides), LANESMITH_FIELDS("element_stride", Steps),
    LANESMITH_FIELD("elemtype", Type),          LANESMITH_FIELD("interleave_layout", Interleave),
    LANESMITH_FIELD("swizzle_mode", Swizzle),   LANESMITH_FIELD("swizzle_atomicity", SwizzleAtom),
    LANESMITH_FIELD("fill_mode", FillsNan),
};
#undef LANESMITH_FIELD
#undef LANESMITH_FIELDS

/// The sources are the map and the value, which goes into `Variant` bytes at offset `Immediate`.
/// The ISA counts it as an access to the whole object.
void replaceField(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Lane : LanesOf(areKnown(W, I.listedSources(), Lanes) ? Lanes : 0)) {
    OperandReader Operands(W, I, Lane);
    const std::optional<Span> Map = findSpan(W, Lane, I.Memory.In, Operands.address(),
                                             TensorMap::ObjectBytes, TensorMap::ObjectAlignment);
    if (!Map)
      return;
    if (!Map->In->Home && !Map->In->Screened)
      return stopAtBadAccess(W, Lane, "in memory that is read-only",
                             addressIn(*W.M, *Map->In, Map->Offset), 0);
    // A value that is too large must not pass for a small one.
    const uint64_t Value = std::min(Operands.value(), maxUIntN(8 * I.Mods.Variant));
    const Span To{Map->In, static_cast<uint32_t>(Map->Offset + I.Immediate)};
    Parcel Bytes(W, Lane, I.Mods.Variant);
    std::memcpy(Bytes.Data.data(), &Value, I.Mods.Variant);
    if (!RangeChecker(W, *Map->In, {laneBit(Lane), W.site()})
             .write(Map->Offset, TensorMap::ObjectBytes, laneBit(Lane),
                    Bytes.differs(0, To, I.Mods.Variant)))
      return;
    Bytes.deliver(0, To, I.Mods.Variant);
  }
}

void publish(Warp &W, const Instruction &I, LaneMask Lanes) {
  constexpr unsigned Size = TensorMap::ObjectBytes;
  const unsigned Lane = firstLane(Lanes);
  if (!areKnown(W, I.listedSources(), Lanes))
    return;
  OperandReader Operands(W, I, Lane);
  const std::optional<Span> To = findSpan(W, Lane, Space::Global, Operands.address(), Size, Size),
                            From = findSpan(W, Lane, Space::Shared, Operands.address(), Size, Size);
  if (!To || !From)
    return;
  RangeChecker(W, *From->In, {Lanes, W.site()}).read(From->Offset, Size, Lanes);
  Parcel Bytes(W, Lane, Size);
  Bytes.fetch(0, *From, Size);
  if (RangeChecker(W, *To->In, {Lanes, W.site()})
          .write(To->Offset, Size, Lanes, Bytes.differs(0, *To, Size)))
    Bytes.deliver(0, *To, Size);
}

void decodePublish(Decoder &D) {
  D.require(D.takeSpace() == Space::Global && D.takeSpace() == Space::Shared &&
            D.take("tensormap::generic") && D.take("release") && takeScope(D) && D.take("sync") &&
            D.take("aligned"));
  D.listedAddress(Space::Global);
  D.listedAddress(Space::Shared);
  D.require(D.integer() == TensorMap::ObjectBytes);
  D.meetAsWarp(publish, /*Aligned=*/true);
}

void decodeTensorMap(Decoder &D) {
  D.beginWork(Work::MapUpdate);
  if (D.take("cp_fenceproxy"))
    return decodePublish(D);
  const Field *Which = find_if(Fields, [&](const Field &Each) { return D.take(Each.Name); });
  D.require(D.take("replace") && D.take("tile") && D.take("b1024") && Which != std::end(Fields));
  if (D.Lex.error())
    return;
  D.I.Memory.In = D.takeSpace();
  D.listedAddress(D.I.Memory.In);
  const uint64_t Ordinal = Which->Count ? D.integer() : 0;
  D.require(Ordinal < std::max(Which->Count, 1U));
  D.source(D.takeType({Type::B32, Type::B64}));
  D.I.Immediate = Which->Offset + Ordinal * Which->Bytes;
  D.I.Mods.Variant = Which->Bytes;
  D.I.Run = replaceField;
}

void acquire(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (LaneMask Left = areKnown(W, I.listedSources(), Lanes) ? Lanes : 0; Left;) {
    const uint64_t Address = OperandReader(W, I, firstLane(Left)).address();
    const LaneMask Alike = Left & lanesWhere([&](unsigned Lane) {
                             return OperandReader(W, I, Lane).address() == Address;
                           });
    W.Agents.fenceProxy(
        Alike, {Proxy::Descriptor, /*InBlockMemory=*/false, address::tagOfTensorMap(Address)});
    Left &= ~Alike;
  }
}

constexpr Opcode Opcodes[] = {{"tensormap", decodeTensorMap}};

} // namespace

ArrayRef<Opcode> tensorMapOpcodes() { return Opcodes; }

void decodeTensorMapFence(Decoder &D) {
  // The release is taken on trust.
  if (D.take("release"))
    return D.ignoreInstruction();
  D.beginWork(Work::MapUpdate);
  D.require(D.take("acquire") && takeScope(D));
  D.listedAddress(Space::Generic);
  D.require(D.integer() == TensorMap::ObjectBytes);
  D.I.Run = acquire;
}

} // namespace lanesmith::sim
