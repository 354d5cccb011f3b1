// The special registers.

#include "device/simulator/machine/Machine.h"
#include "device/simulator/ops/Decoder.h"
#include "device/simulator/ops/Families.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// An H100's.
constexpr uint32_t NumMultiprocessors = 132, WarpsPerMultiprocessor = 64;

const Geometry &shape(const Warp &W) { return W.Ctx->Shape; }

/// Time is the number of warp instructions run so far, by the whole launch.
uint64_t clock(const Warp &W) {
  ++W.M->ClockReadings;
  return W.M->Counts.WarpInstructions;
}

uint64_t clockHigh(const Warp &W) { return clock(W) >> 32; }

void broadcast(Warp &W, const Instruction &I, LaneMask Lanes, uint64_t Value) {
  for (unsigned Word = 0; Word <= unsigned{I.result().isWide()}; ++Word)
    W.at(I.result())[Word].setKnown(splat(Value >> (32 * Word)), Lanes);
}

void scatter(Warp &W, const Instruction &I, LaneMask Lanes, const Plane &Values) {
  W.at(I.result())->setKnown(Values, Lanes);
  if (I.result().isWide())
    W.at(I.result())[1].setKnown({}, Lanes);
}

uint32_t along(const Instruction &I, Dim3 Value) {
  return std::array{Value.X, Value.Y, Value.Z, 0U}[I.Mods.Variant];
}

template <auto ValueOf>
void ofWarp(Warp &W, const Instruction &I, LaneMask Lanes) {
  if constexpr (std::is_same_v<decltype(ValueOf(W)), Dim3>)
    broadcast(W, I, Lanes, along(I, ValueOf(W)));
  else
    broadcast(W, I, Lanes, ValueOf(W));
}

template <auto ValueOf>
void ofLane(Warp &W, const Instruction &I, LaneMask Lanes) {
  scatter(W, I, Lanes, planeOf(ValueOf));
}

void readThreadIndex(Warp &W, const Instruction &I, LaneMask Lanes) {
  Dim3 Block = shape(W).Block;
  uint32_t First = W.IndexInCta * WarpSize;
  if (Block.Y == 1 && Block.Z == 1 && I.Mods.Variant == 0)
    return scatter(W, I, Lanes, planeOf([&](unsigned Lane) { return First + Lane; }));
  scatter(W, I, Lanes,
          planeOf([&](unsigned Lane) { return along(I, Geometry::unravel(First + Lane, Block)); }));
}

struct SpecialRegister {
  StringRef Name;
  Handler Read;
};

constexpr SpecialRegister Vectors[] = {
    {"%tid", readThreadIndex},
    {"%ntid", ofWarp<[](const Warp &W) { return shape(W).Block; }>},
    {"%ctaid", ofWarp<[](const Warp &W) { return shape(W).ctaIndex(W.Block->Serial); }>},
    {"%nctaid", ofWarp<[](const Warp &W) { return shape(W).Grid; }>},
    {"%clusterid", ofWarp<[](const Warp &W) { return shape(W).clusterIndex(W.Block->Serial); }>},
    {"%nclusterid", ofWarp<[](const Warp &W) { return shape(W).clusters(); }>},
    {"%cluster_ctaid",
     ofWarp<[](const Warp &W) { return shape(W).indexInCluster(W.Block->Serial); }>},
    {"%cluster_nctaid", ofWarp<[](const Warp &W) { return shape(W).Cluster; }>},
};

constexpr SpecialRegister Scalars[] = {
    {"%laneid", ofLane<[](unsigned Lane) { return Lane; }>},
    {"%lanemask_eq", ofLane<[](unsigned Lane) { return laneBit(Lane); }>},
    {"%lanemask_lt", ofLane<[](unsigned Lane) { return laneBit(Lane) - 1; }>},
    {"%lanemask_le", ofLane<[](unsigned Lane) { return 2 * laneBit(Lane) - 1; }>},
    {"%lanemask_gt", ofLane<[](unsigned Lane) { return AllLanes << Lane << 1; }>},
    {"%lanemask_ge", ofLane<[](unsigned Lane) { return AllLanes << Lane; }>},
    {"%warpid", ofWarp<[](const Warp &W) { return W.IndexInCta; }>},
    {"%nwarpid", ofWarp<[](const Warp &) { return WarpsPerMultiprocessor; }>},
    {"%smid", ofWarp<[](const Warp &W) { return W.Block->Serial % NumMultiprocessors; }>},
    {"%nsmid", ofWarp<[](const Warp &) { return NumMultiprocessors; }>},
    {"%gridid", ofWarp<[](const Warp &W) { return W.M->Current.Entry->FirstSite; }>},
    {"%cluster_ctarank", ofWarp<[](const Warp &W) { return W.Block->Rank; }>},
    {"%cluster_nctarank", ofWarp<[](const Warp &W) { return shape(W).Cluster.volume(); }>},
    {"%is_explicit_cluster", ofWarp<[](const Warp &W) {
       return shape(W).Cluster.volume() > 1 || W.M->Current.Entry->Fn->RequiredCluster ? ~0U : 0;
     }>},
    {"%dynamic_smem_size", ofWarp<[](const Warp &W) { return W.M->Current.DynamicSharedBytes; }>},
    {"%total_smem_size",
     ofWarp<[](const Warp &W) { return alignTo(W.M->Current.SharedBytes, 128); }>},
    {"%clock", ofWarp<clock>},
    {"%clock64", ofWarp<clock>},
    {"%clock_hi", ofWarp<clockHigh>},
    {"%globaltimer", ofWarp<clock>},
    {"%globaltimer_lo", ofWarp<clock>},
    {"%globaltimer_hi", ofWarp<clockHigh>},
};

} // namespace

std::optional<Instruction> makeSpecialRegisterRead(StringRef Name, Operand Result) {
  auto [Stem, Axis] = Name.split('.');
  size_t AxisIndex = Axis.empty() ? 0 : StringRef("xyzw").find(Axis);
  if (Axis.size() > 1 || AxisIndex == StringRef::npos)
    return std::nullopt;
  for (const SpecialRegister &Special : Axis.empty() ? ArrayRef(Scalars) : ArrayRef(Vectors))
    if (Special.Name == Stem) {
      Instruction I = makeInstruction(Special.Read, Result, {});
      I.Mods.Variant = AxisIndex;
      return I;
    }
  return std::nullopt;
}

} // namespace lanesmith::sim
