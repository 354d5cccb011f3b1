// The thread all-reduce: each group of consecutive threads reduces one row. A group has a power of
// two of threads, of which any number may hold a value; the others are absent.

#include "compiler/Choice.h"
#include "compiler/emit/Access.h"
#include "compiler/emit/Hardware.h"
#include "compiler/reduce/Partial.h"
#include "ir/dialect/Forms.h"

using namespace mlir;

namespace lanesmith::compiler {

namespace {
class AllReduce {
public:
  explicit AllReduce(Partial &State)
      : State(State), E(State.E), Group(lane::allReduceShape(State.Reduce)),
        GroupBits(llvm::Log2_32(Group.GroupSize)), CtaBits(LaneBits + E.program().getWarpBits()) {}

  void run();

private:
  Layout schedule() const;
  void foldOwnElements();
  void inOneWarp();
  void inSeveralWarps();
  void inSharedTree();
  void shuffleDown(unsigned Extent, uint32_t Members);

  /// Gives each register `2^SlotBits` slots, of which thread bit I selects `SlotOf(I)`.
  AccessPattern slots(unsigned SlotBits, function_ref<Bits(unsigned)> SlotOf) const;
  /// A buffer for each operand.
  SmallVector<Value> allocate(const AccessPattern &Pattern, bool Volatile);
  void put(ValueRange Buffers, const AccessPattern &Pattern);
  void get(ValueRange Buffers, const AccessPattern &Pattern);
  Value isAmongFirst(unsigned Count) {
    return E.isBelow(E.masked(E.thread(), lowBits(GroupBits)), Count);
  }

  Partial &State;
  Emitter &E;
  const lane::AllReduceShape Group;
  const unsigned GroupBits, CtaBits;
};
} // namespace

static Layout withThreadBases(Layout L, function_ref<Bits(unsigned)> BasisOf) {
  unsigned Position = 0;
  for (Level At : ThreadLevels)
    for (Bits &Basis : L[At])
      Basis = BasisOf(Position++);
  return L;
}

/// The axis on the lowest thread bits, then on the lowest registers; the rows on what is left.
Layout AllReduce::schedule() const {
  Bits Axis = State.axisMask(), Rows = lowBits(State.Current.shape().indexBits()) & ~Axis;
  auto TakeLowest = [](Bits &From) {
    Bits Lowest = From & -From;
    From ^= Lowest;
    return Lowest;
  };
  Layout Result = withThreadBases(State.Current, [&](unsigned Position) {
    return TakeLowest(Position < GroupBits ? Axis : Rows);
  });
  Result[Level::Register].clear();
  while (Axis | Rows)
    Result[Level::Register].push_back(TakeLowest(Axis ? Axis : Rows));
  return Result;
}

void AllReduce::foldOwnElements() {
  // Where a thread holds several elements, all threads are present and the identity stands in.
  if (State.Current.shape().extents()[State.Axis] > Group.GroupSize)
    State.padWithIdentity();
  reduceRegisters(State);
}

void AllReduce::shuffleDown(unsigned Extent, uint32_t Members) {
  for (unsigned Distance = std::bit_floor(Extent - 1); Distance; Distance /= 2) {
    // The shuffle itself stays outside the condition: all lanes must reach it.
    Value HasPartner;
    if (2 * Distance > Extent && !State.Faults.has(Fault::AbsentLaneCombined))
      HasPartner = isAmongFirst(Extent - Distance);
    for (Tuple &Own : State.Tuples) {
      Tuple Combined =
          State.combine(Own, llvm::map_to_vector<2>(Own, [&](Value V) {
                          return shuffle(E, Shuffle::Down, V, E.i32(Distance), Members);
                        }));
      for (auto [V, Next] : llvm::zip_equal(Own, Combined))
        V = HasPartner ? E.select(HasPartner, Next, V) : Next;
    }
  }
}

void AllReduce::inOneWarp() {
  if (Group.GroupSize == 1)
    return;
  shuffleDown(Group.Extent,
              State.Faults.has(Fault::ShuffleMaskNarrow) ? lowBits(Group.GroupSize) : AllLanes);
  Value Leader = State.Faults.has(Fault::GroupIndexIgnored)
                     ? E.i32(0)
                     : E.masked(E.thread(), WarpSize - Group.GroupSize);
  for (Tuple &Own : State.Tuples)
    for (Value &V : Own)
      V = shuffle(E, Shuffle::Index, V, Leader);
}

AccessPattern AllReduce::slots(unsigned SlotBits, function_ref<Bits(unsigned)> SlotOf) const {
  size_t RegisterBits = State.Current[Level::Register].size();
  Shape Slots(static_cast<int64_t>(bit(RegisterBits + SlotBits)));
  Layout Elements =
      withThreadBases(State.Current.transformed(Slots, [](Bits) { return 0; }),
                      [&](unsigned Position) { return Position < CtaBits ? SlotOf(Position) : 0; });
  for (auto [I, Basis] : llvm::enumerate(Elements[Level::Register]))
    Basis = bit(SlotBits + I);
  return AccessPattern::inOwnCta(Elements);
}

SmallVector<Value> AllReduce::allocate(const AccessPattern &Pattern, bool Volatile) {
  return llvm::map_to_vector(State.Tuples.front(), [&](Value Member) -> Value {
    return lane::AllocOp::create(
        E,
        lane::BufferType::get(E.getContext(), Pattern.Map.shape().extents().back(),
                              Member.getType(), lane::Space::Shared, Volatile),
        IntegerAttr());
  });
}

void AllReduce::put(ValueRange Buffers, const AccessPattern &Pattern) {
  for (auto [I, Buffer] : llvm::enumerate(Buffers))
    scatter(E, State.member(I), Buffer, Pattern);
}

void AllReduce::get(ValueRange Buffers, const AccessPattern &Pattern) {
  for (auto [I, Buffer] : llvm::enumerate(Buffers))
    State.setMember(I, gather(E, Buffer, Pattern));
}

void AllReduce::inSeveralWarps() {
  unsigned WarpBits = CtaBits - LaneBits, GroupWarpBits = GroupBits - LaneBits;
  unsigned Warps = Group.Extent / WarpSize;
  shuffleDown(WarpSize, AllLanes);
  AccessPattern OfWarp = slots(WarpBits, [](unsigned I) { return bit(I) >> LaneBits; });
  OfWarp.Idle = lowBits(LaneBits);
  SmallVector<Value> Staging = allocate(OfWarp, /*Volatile=*/false);
  put(Staging, OfWarp);

  AccessPattern OfLane = slots(WarpBits, [&](unsigned I) {
    return I < GroupWarpBits ? bit(I) : I < GroupBits ? 0 : bit(I) >> LaneBits;
  });
  OfLane.Idle = lowBits(GroupBits) & ~lowBits(GroupWarpBits);
  get(Staging, OfLane);
  shuffleDown(Warps, AllLanes);

  AccessPattern OfGroup =
      slots(CtaBits - GroupBits, [&](unsigned I) { return bit(I) >> GroupBits; });
  AccessPattern OfLeader = OfGroup;
  OfLeader.Idle = lowBits(GroupBits);
  SmallVector<Value> Result = allocate(OfGroup, /*Volatile=*/true);
  put(Result, OfLeader);
  get(Result, OfGroup);
}

void AllReduce::inSharedTree() {
  const AccessPattern OfThread = slots(CtaBits, bit);
  SmallVector<Value> Tree = allocate(OfThread, /*Volatile=*/true);
  put(Tree, OfThread);
  // Barrier insertion sees which threads each step joins, so the tail gets warp barriers.
  for (unsigned Half = std::bit_floor(Group.Extent - 1); Half; Half /= 2) {
    AccessPattern Own = OfThread;
    Own.Idle = Group.GroupSize - Half;
    if (2 * Half > Group.Extent)
      Own.Guard = isAmongFirst(Group.Extent - Half);
    AccessPattern Partner = Own;
    Partner.Flip = Half;
    get(Tree, Partner);
    SmallVector<Tuple> Theirs = State.Tuples;
    get(Tree, Own);
    for (auto [Mine, Other] : llvm::zip_equal(State.Tuples, Theirs))
      Mine = State.combine(Mine, Other);
    put(Tree, Own);
  }
  get(Tree, slots(CtaBits, [&](unsigned I) { return bit(I) & ~lowBits(GroupBits); }));
}

void AllReduce::run() {
  State.convertTo(schedule());
  foldOwnElements();
  Choice::report(State.Reduce, "all-reduce", static_cast<unsigned>(Group.Path));
  switch (Group.Path) {
  case lane::AllReducePath::OneWarp:
    return inOneWarp();
  case lane::AllReducePath::SeveralWarps:
    return inSeveralWarps();
  case lane::AllReducePath::SharedTree:
    return inSharedTree();
  }
}

void reduceByThreads(Partial &State) { AllReduce(State).run(); }

} // namespace lanesmith::compiler
