#pragma once

#include "device/memory-model/Execution.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/SmallVector.h"

namespace lanesmith::memory_model {

/// A vector clock: for each agent, the tick up to which its accesses happen before the holder's.
///
/// Ticks are global, so a barrier gives all its agents the same entry, and neighbours are stored as
/// runs. The runs are the leaves of an immutable radix tree whose nodes copies share. A join skips
/// what both sides share, so each link of a chain of releases costs the logarithm of its length.
class Clock {
public:
  Clock() = default;
  static Clock ofMembers(CohortId Cohort, MemberMask Members, Tick Upto);
  static Clock ofRange(AgentId Begin, AgentId End, Tick Upto);
  /// `Ticks[N]` is the entry for agent `First + N`.
  static Clock ofTicks(AgentId First, llvm::ArrayRef<Tick> Ticks);

  void join(const Clock &Other) {
    if (Other.Root && Other.Root != Root)
      Root = merge(Root, Other.Root);
  }

  /// The members of `Cohort` whose accesses at `When` are covered.
  MemberMask covered(CohortId Cohort, Tick When) const;
  bool knowsAnyOf(AgentId Begin, AgentId End) const { return knowsAny(Root.get(), Begin, End); }

  bool empty() const { return !Root; }
  bool sharesStorageWith(const Clock &Other) const { return Root == Other.Root; }

private:
  static constexpr unsigned LeafShift = 8, LeafAgents = 1U << LeafShift;

  /// Lasts until the next run begins, or the leaf ends.
  struct Run {
    AgentId Begin;
    Tick Upto;
  };

  struct Node;
  using NodeRef = llvm::IntrusiveRefCntPtr<const Node>;

  /// Stands for `1 << Shift` agents from `First` on. A leaf has runs, the first at `First`; any
  /// other node has a subtree within each of its halves.
  struct Node : llvm::RefCountedBase<Node> {
    AgentId First = 0;
    unsigned Shift = LeafShift;
    NodeRef Halves[2];
    llvm::SmallVector<Run, 4> Runs;

    bool isLeaf() const { return Shift == LeafShift; }
    bool holds(AgentId Agent) const { return (Agent ^ First) >> Shift == 0; }
    unsigned halfOf(AgentId Agent) const { return Agent >> (Shift - 1) & 1; }
  };

  static void append(llvm::SmallVectorImpl<Run> &Runs, Run Next);
  /// The runs may span several leaves, and the last has tick 0.
  static Clock ofRuns(llvm::ArrayRef<Run> Runs);
  static NodeRef branch(unsigned Shift, NodeRef Low, NodeRef High);
  static NodeRef merge(const NodeRef &A, const NodeRef &B);
  static NodeRef mergeLeaves(const NodeRef &A, const NodeRef &B);
  static const Run *runAt(const Node &Leaf, AgentId Agent);
  static bool knowsAny(const Node *In, AgentId Begin, AgentId End);

  NodeRef Root;
};

} // namespace lanesmith::memory_model
