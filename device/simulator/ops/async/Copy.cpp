// `cp.async` and its groups, and the way to the other forms of `cp`.

#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/async/Copies.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// The usual `cp.async`: each lane copies 16 known bytes of one buffer. False if it is another.
bool copyWholePieces(Warp &W, const Instruction &I, LaneMask Lanes, const Operation &Work) {
  constexpr unsigned Size = 16;
  const ArrayRef<Operand> Sources = I.listedSources();
  if (I.Mods.Variant != Size || I.Mods.SubVariant || !Sources[2].isWide() ||
      W.M->TracksApproximations ||
      (W.at(Sources[2])[0].Tainted | W.at(Sources[2])[1].Tainted) & Lanes)
    return false;
  OperandReader First(W, I, firstLane(Lanes));
  Window Shared, Global;
  findWindow(W, {.In = Space::Shared}, static_cast<uint32_t>(First.address()), Shared);
  findWindow(W, {.In = Space::Global}, First.address(), Global);
  if (!Shared.In || !Global.In || !Global.In->Unknown.empty() || Shared.Size < Size ||
      Global.Size < Size)
    return false;

  const Plane &Targets = W.at(Sources[0])->Value, &Low = W.at(Sources[2])[0].Value,
              &High = W.at(Sources[2])[1].Value, &Taken = W.at(Sources[4])->Value;
  const uint64_t TargetShift = W.read(Sources[1], 0).Value - Shared.Start,
                 SourceShift = W.read(Sources[3], 0).Value - Global.Start;
  std::array<uint32_t, WarpSize> To, From;
  for (unsigned Lane : LanesOf(Lanes)) {
    const uint64_t Source = (uint64_t{High[Lane]} << 32 | Low[Lane]) + SourceShift;
    To[Lane] = Targets[Lane] + TargetShift;
    From[Lane] = Source;
    if (Taken[Lane] != Size || ((To[Lane] + Shared.Start) | (Source + Global.Start)) % Size != 0 ||
        To[Lane] - Shared.First > Shared.Size - Size || Source - Global.First > Global.Size - Size)
      return false;
  }
  RangeChecker Reader(W, *Global.In, Work), Writer(W, *Shared.In, Work);
  for (unsigned Lane : LanesOf(Lanes)) {
    if (!Reader.read(From[Lane], Size, laneBit(Lane)))
      break;
    uint8_t *Target = &Shared.In->Data[To[Lane]], *Unknown = &Shared.In->Unknown[To[Lane]];
    const uint8_t *Source = &Global.In->Data[From[Lane]];
    Writer.write(To[Lane], Size, laneBit(Lane),
                 std::memcmp(Target, Source, Size) != 0 ||
                     readAt<uint64_t>(Unknown) | readAt<uint64_t>(Unknown + 8));
    std::memcpy(Target, Source, Size);
    std::memset(Unknown, 0, Size);
  }
  return true;
}

/// The sources are two addresses and the bytes to read. With `SubVariant`, the last is a predicate
/// that says to read none. `Variant` is the bytes to write.
void copyAsynchronously(Warp &W, const Instruction &I, LaneMask Lanes) {
  const ArrayRef<Operand> Sources = I.listedSources();
  if (!areKnown(W, {Sources[0], Sources[4]}, Lanes))
    return;
  const unsigned Size = I.Mods.Variant;
  const Operation Work{Lanes, W.site(), Proxy::Generic, queue::Copies};
  if (copyWholePieces(W, I, Lanes, Work))
    return;
  RangeChecker Writer(W, W.Block->Shared, Work);
  std::optional<RangeChecker> Reader;
  Window Shared, Global;
  for (unsigned Lane : LanesOf(Lanes)) {
    OperandReader Operands(W, I, Lane);
    const uint64_t Target = Operands.address(), Source = Operands.address(),
                   Last = Operands.value();
    const uint64_t Taken = !I.Mods.SubVariant ? Last : Last ? 0 : Size;
    const std::optional<Span> To = findSpan(W, Lane, Space::Shared, Target, Size, Size, Shared);
    if (!To)
      return;
    if (Taken > Size)
      return stopAtBadAccess(W, Lane, "reads more than it writes", Source, Taken);
    Parcel Bytes(W, Lane, Size);
    if (Taken > 0) {
      const std::optional<Span> From =
          areKnown(W, Sources[2], laneBit(Lane))
              ? findSpan(W, Lane, Space::Global, Source, Taken, Size, Global)
              : std::nullopt;
      if (!From)
        return;
      if (!Reader || &Reader->region() != From->In)
        Reader.emplace(W, *From->In, Work);
      if (!Reader->read(From->Offset, Taken, laneBit(Lane)))
        return;
      Bytes.fetch(0, *From, Taken);
    }
    storeRange(Bytes, 0, Writer, *To, Size, std::nullopt);
  }
}

void decodePlainCopy(Decoder &D) {
  D.beginWork(Work::Copy);
  const bool HasPolicy = takeCacheHints(D);
  D.require(D.takeSpace() == Space::Shared && D.takeSpace() == Space::Global);
  D.listedAddress(Space::Shared);
  D.listedAddress(Space::Global);
  const uint64_t Size = D.integer();
  D.require(Size == 4 || Size == 8 || Size == 16);
  D.I.Mods.Variant = Size;
  if (D.operandsLeft() > unsigned{HasPolicy}) {
    D.separate();
    const std::optional<Symbol> Named = D.Parent.Symbols.find(D.Lex.peek().Text);
    D.I.Mods.SubVariant = D.Lex.at('!') || (Named && Named->Ty == Type::Pred);
    D.addSource(D.parseSource(D.I.Mods.SubVariant ? Type::Pred : Type::U32, Decoder::Exact));
  } else {
    D.addSource(D.constant(Size, Type::U32));
  }
  if (HasPolicy)
    D.ignoreSource(Type::B64);
  D.I.Run = copyAsynchronously;
}

/// `Variant` has a bit for each queue.
template <bool Commits, bool Waits>
void manageGroups(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (Queue In : LanesOf(I.Mods.Variant)) {
    if (Commits)
      commitGroup(W, In, Lanes);
    if (Waits)
      waitForGroups(W, In, Lanes, I.Immediate);
  }
}

bool decodeGroupInstruction(Decoder &D, bool IsBulk) {
  const std::optional<unsigned> Which = D.takeOneOf({"commit_group", "wait_group", "wait_all"});
  if (!Which)
    return false;
  D.I.Mods.Variant = !IsBulk
                         ? 1 << queue::Copies
                         : 1 << queue::BulkReads | (D.take("read") ? 0 : 1 << queue::BulkWrites);
  D.I.Immediate = Which == 1 ? std::min<uint64_t>(D.integer(), UINT32_MAX) : 0;
  D.I.Run = std::array{manageGroups<true, false>, manageGroups<false, true>,
                       manageGroups<true, true>}[*Which];
  return true;
}

void decodeCopy(Decoder &D) {
  D.require(D.take("async"));
  const bool Reduces = D.take("reduce"), IsBulk = D.take("bulk");
  if (D.take("prefetch"))
    return D.ignoreInstruction();
  if (decodeGroupInstruction(D, IsBulk))
    return;
  if (IsBulk)
    return D.take("tensor") ? decodeTensorCopy(D, Reduces) : decodeBulkCopy(D, Reduces);
  D.require(!Reduces);
  D.take("mbarrier") ? decodeArrivalOfCopies(D) : decodePlainCopy(D);
}

constexpr Opcode Opcodes[] = {{"cp", decodeCopy}};

} // namespace

ArrayRef<Opcode> copyOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
