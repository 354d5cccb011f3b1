#pragma once

#include "device/memory-model/View.h"

#include "llvm/ADT/DenseMap.h"

#include <array>
#include <vector>

namespace lanesmith::memory_model {

template <class T>
struct ByScope : std::array<T, NumScopes> {
  T &operator[](Scope Level) { return this->data()[static_cast<unsigned>(Level)]; }
  const T &operator[](Scope Level) const { return this->data()[static_cast<unsigned>(Level)]; }
};

/// The release and acquire patterns that one agent has begun on one location.
struct OpenPatterns {
  /// By its releasing writes there. Its later strong writes there publish this again.
  ByScope<View> Released;
  /// By its relaxed reads there. A later acquiring read there completes them.
  ByScope<View> Observed;
};

/// The state of the agents of one cohort. Members that last synchronized together share a view.
///
/// A barrier is the caller's to build: it joins the views of those who arrive, adds their own
/// accesses up to a tick from `Execution::publish`, and has those who wait `learn` the result.
class Cohort {
public:
  /// Makes its members new agents, which know nothing.
  void reset(Execution &Within, CohortId Number);

  Execution &execution() const { return *Run; }
  CohortId id() const { return Id; }
  uint32_t instanceOf(Scope Level) const { return Run->Shape.instanceOf(Level, Id); }

  const View &viewOf(unsigned Member) const;
  /// Adds all that any of `Members` knows.
  void tell(View &Listener, MemberMask Members) const {
    for (const Group &G : Groups)
      if (G.Members & Members)
        Listener.join(G.Known);
  }
  View joined(MemberMask Members) const {
    View Result;
    tell(Result, Members);
    return Result;
  }

  void learn(MemberMask Members, const View &News);
  /// As `learn`, if `News` includes all that the members knew.
  void replace(MemberMask Members, const View &News) {
    if (Members == AllMembers && Groups.size() == 1)
      Groups.front().Known = News;
    else
      regroup(Members, News);
  }

  /// A barrier among `Members`.
  void synchronize(MemberMask Members);
  /// Each of `Members` runs a fence of its own.
  void fence(MemberMask Members, const Fence &Kind);

  /// The members run one proxy fence together.
  void fenceProxy(MemberMask Members, ProxyFence Kind);
  /// The members have waited together for the operations that they put into a queue up to `Upto`.
  void complete(MemberMask Members, Queue In, Tick Upto);

  /// All that happens before the member's next step, with its own accesses up to `Upto`.
  View pastOf(unsigned Member, Tick Upto) const;
  /// What the member's releasing fences have prepared for its strong writes to publish.
  View releasedByFences(unsigned Member, Scope Level) const;
  bool hasFenced() const { return !Fences.empty(); }
  /// Keeps what a relaxed read saw published, for the member's next acquiring fence.
  void observe(unsigned Member, Scope Level, const View &Published);

  OpenPatterns &patternsAt(unsigned Member, const Shadow &In, uint32_t Offset);
  /// Null if the member has begun none there.
  const OpenPatterns *findPatternsAt(unsigned Member, const Shadow &In, uint32_t Offset) const;

  /// The tick of the latest access by any member.
  Tick LastAccess = 0;

private:
  struct Group {
    MemberMask Members;
    View Known;
  };

  struct FenceState {
    /// The member's view at its latest releasing fence, and the tick of that fence. Most fences
    /// are followed by no strong write, so the two are joined only when one comes.
    ByScope<std::pair<View, Tick>> Released;
    ByScope<View> Observed;
  };

  void regroup(MemberMask Members, const View &News);
  FenceState &fencesOf(unsigned Member);
  void fenceAllMemory(unsigned Member, const Fence &Kind, Tick Upto);
  void fenceBlockMemory(unsigned Member, const Fence &Kind, Tick Upto);

  Execution *Run = nullptr;
  CohortId Id = 0;
  llvm::SmallVector<Group, 2> Groups;
  /// Empty until a member first needs it, then one for each.
  std::vector<FenceState> Fences;
  llvm::DenseMap<std::tuple<unsigned, const Shadow *, uint32_t>, OpenPatterns> Patterns;
};

} // namespace lanesmith::memory_model
