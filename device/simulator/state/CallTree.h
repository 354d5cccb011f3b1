#pragma once

#include "device/simulator/ptx/Module.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"

namespace lanesmith::sim {

/// A thread is an agent of the memory model, and a warp is a cohort. Warps are numbered so that
/// those of a CTA, and those of a cluster, are consecutive.
using ThreadId = memory_model::AgentId;
using WarpId = memory_model::CohortId;
static_assert(WarpSize == memory_model::CohortSize);

constexpr ThreadId threadId(WarpId Warp, unsigned Lane = 0) { return Warp * WarpSize + Lane; }

/// An instruction together with the calls that led to it; see `CallTree`.
using memory_model::SiteId;

/// How the threads of one kernel are arranged and numbered. CTAs count cluster by cluster.
struct Geometry {
  Dim3 Grid, Block, Cluster;

  uint32_t warpsPerCta() const { return (Block.volume() + WarpSize - 1) / WarpSize; }
  uint32_t ctaOf(WarpId Warp) const { return Warp / warpsPerCta(); }
  Dim3 clusters() const { return {Grid.X / Cluster.X, Grid.Y / Cluster.Y, Grid.Z / Cluster.Z}; }

  static Dim3 unravel(uint32_t Index, Dim3 Shape) {
    return {Index % Shape.X, Index / Shape.X % Shape.Y, Index / Shape.X / Shape.Y};
  }

  Dim3 threadIndex(ThreadId Thread) const {
    return unravel(Thread % (warpsPerCta() * WarpSize), Block);
  }
  Dim3 clusterIndex(uint32_t Cta) const { return unravel(Cta / Cluster.volume(), clusters()); }
  Dim3 indexInCluster(uint32_t Cta) const { return unravel(Cta % Cluster.volume(), Cluster); }

  Dim3 ctaIndex(uint32_t Cta) const {
    Dim3 Outer = clusterIndex(Cta), Inner = indexInCluster(Cta);
    return {Outer.X * Cluster.X + Inner.X, Outer.Y * Cluster.Y + Inner.Y,
            Outer.Z * Cluster.Z + Inner.Z};
  }
};

/// A function as reached by one chain of calls. All threads that get there have their frame at the
/// same place in their stack, so lanes can part and rejoin across calls with no more bookkeeping.
struct Context {
  const Function *Fn = nullptr;
  const Context *Caller = nullptr;
  const Instruction *Call = nullptr;
  Geometry Shape;
  uint32_t Depth = 0, FrameBase = 0;
  SiteId FirstSite = 0;

  SiteId siteOf(const Instruction *I) const { return FirstSite + (I - Fn->Code.data()); }
};

/// The contexts of a launch. Each has a range of sites, so one word names an instruction and its
/// whole call stack.
class CallTree {
public:
  const Context *addKernel(const Function &Kernel, const Geometry &Shape) {
    return add({.Fn = &Kernel, .Shape = Shape});
  }

  /// Null if there are too many contexts.
  const Context *enter(const Context &Caller, const Instruction &Call, const Function &Callee) {
    const Context *&Known = Callees[{Caller.siteOf(&Call), &Callee}];
    if (!Known) {
      uint32_t Base =
          llvm::alignTo(Caller.FrameBase + Caller.Fn->FrameWords, Callee.AlignmentWords);
      Known = add({&Callee, &Caller, &Call, Caller.Shape, Caller.Depth + 1, Base});
    }
    return Known;
  }

  const Context &contextOf(SiteId Site) const {
    return *std::prev(
        llvm::partition_point(Contexts, [=](const Context &C) { return C.FirstSite <= Site; }));
  }

  const Instruction &instructionAt(SiteId Site) const {
    const Context &C = contextOf(Site);
    return C.Fn->Code[Site - C.FirstSite];
  }

  void clear() {
    Contexts.clear();
    Callees.clear();
    NextSite = 0;
  }

private:
  const Context *add(Context C) {
    constexpr size_t MaxContexts = 1 << 20, MaxSites = 1U << 31;
    if (Contexts.size() == MaxContexts || NextSite + C.Fn->Code.size() > MaxSites)
      return nullptr;
    C.FirstSite = NextSite;
    NextSite += C.Fn->Code.size();
    return &Contexts.emplace_back(C);
  }

  std::deque<Context> Contexts;
  llvm::DenseMap<std::pair<SiteId, const Function *>, const Context *> Callees;
  SiteId NextSite = 0;
};

} // namespace lanesmith::sim
