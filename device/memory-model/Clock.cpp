#include "device/memory-model/Clock.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

using namespace llvm;

namespace lanesmith::memory_model {

void Clock::append(SmallVectorImpl<Run> &Runs, Run Next) {
  if (!Runs.empty() && Runs.back().Begin == Next.Begin)
    Runs.pop_back();
  if (Runs.empty() || Runs.back().Upto != Next.Upto)
    Runs.push_back(Next);
}

Clock Clock::ofRuns(ArrayRef<Run> Runs) {
  Clock Result;
  Tick Current = 0;
  for (AgentId First = Runs.front().Begin & -LeafAgents; !Runs.empty(); First += LeafAgents) {
    auto Leaf = makeIntrusiveRefCnt<Node>();
    Leaf->First = First;
    Leaf->Runs.push_back({First, Current});
    while (!Runs.empty() && Leaf->holds(Runs.front().Begin))
      append(Leaf->Runs, Runs.consume_front());
    Current = Leaf->Runs.back().Upto;
    if (Leaf->Runs.size() > 1 || Current != 0)
      Result.Root = Result.Root ? merge(Result.Root, Leaf) : NodeRef(std::move(Leaf));
  }
  return Result;
}

Clock Clock::ofMembers(CohortId Cohort, MemberMask Members, Tick Upto) {
  SmallVector<Run, CohortSize + 1> Runs;
  forEachMember(Members ^ Members << 1, [&](unsigned Member) {
    Runs.push_back({agentId(Cohort, Member), Members & memberBit(Member) ? Upto : 0});
  });
  Runs.push_back({agentId(Cohort + 1), 0});
  return ofRuns(Runs);
}

Clock Clock::ofRange(AgentId Begin, AgentId End, Tick Upto) {
  return ofRuns({{Begin, Upto}, {End, 0}});
}

Clock Clock::ofTicks(AgentId First, ArrayRef<Tick> Ticks) {
  SmallVector<Run, 64> Runs;
  for (size_t Index = 0; Index < Ticks.size(); ++Index)
    if (Runs.empty() || Ticks[Index] != Runs.back().Upto)
      Runs.push_back({static_cast<AgentId>(First + Index), Ticks[Index]});
  Runs.push_back({static_cast<AgentId>(First + Ticks.size()), 0});
  return ofRuns(Runs);
}

Clock::NodeRef Clock::branch(unsigned Shift, NodeRef Low, NodeRef High) {
  auto Fresh = makeIntrusiveRefCnt<Node>();
  Fresh->First = Low->First >> Shift << Shift;
  Fresh->Shift = Shift;
  Fresh->Halves[0] = std::move(Low);
  Fresh->Halves[1] = std::move(High);
  return Fresh;
}

Clock::NodeRef Clock::mergeLeaves(const NodeRef &A, const NodeRef &B) {
  const Run *Mine = A->Runs.begin(), *Theirs = B->Runs.begin();
  const Run *MyLast = &A->Runs.back(), *TheirLast = &B->Runs.back();
  const AgentId End = A->First + LeafAgents;
  std::array<Run, LeafAgents> Merged;
  unsigned Count = 0;
  bool MineAdd = false, TheirsAdd = false;
  for (AgentId At = A->First; At != End;) {
    MineAdd |= Mine->Upto > Theirs->Upto;
    TheirsAdd |= Theirs->Upto > Mine->Upto;
    if (Tick Upto = std::max(Mine->Upto, Theirs->Upto);
        Count == 0 || Merged[Count - 1].Upto != Upto)
      Merged[Count++] = {At, Upto};
    AgentId MyEnd = Mine == MyLast ? End : Mine[1].Begin;
    AgentId TheirEnd = Theirs == TheirLast ? End : Theirs[1].Begin;
    At = std::min(MyEnd, TheirEnd);
    Mine += MyEnd == At;
    Theirs += TheirEnd == At;
  }
  if (!MineAdd || !TheirsAdd)
    return MineAdd ? A : B;
  auto Fresh = makeIntrusiveRefCnt<Node>();
  Fresh->First = A->First;
  Fresh->Runs.append(Merged.begin(), Merged.begin() + Count);
  return Fresh;
}

/// Returns a node that exists already wherever one will do, so that later joins can skip it.
Clock::NodeRef Clock::merge(const NodeRef &A, const NodeRef &B) {
  if (!A || A == B)
    return B;
  const NodeRef &Outer = A->Shift > B->Shift ? A : B, &Inner = A->Shift > B->Shift ? B : A;
  if (!Outer->holds(Inner->First)) {
    unsigned Shift = std::bit_width(A->First ^ B->First);
    return A->First < B->First ? branch(Shift, A, B) : branch(Shift, B, A);
  }
  if (Outer->isLeaf())
    return mergeLeaves(A, B);

  NodeRef Halves[2] = {Outer->Halves[0], Outer->Halves[1]};
  if (A->Shift == B->Shift) {
    for (unsigned Half : {0, 1})
      Halves[Half] = merge(A->Halves[Half], B->Halves[Half]);
  } else {
    NodeRef &Half = Halves[Outer->halfOf(Inner->First)];
    Half = Outer == A ? merge(Half, B) : merge(A, Half);
  }
  if (equal(Halves, B->Halves))
    return B;
  if (equal(Halves, A->Halves))
    return A;
  return branch(Outer->Shift, std::move(Halves[0]), std::move(Halves[1]));
}

const Clock::Run *Clock::runAt(const Node &Leaf, AgentId Agent) {
  return partition_point(Leaf.Runs, [=](Run R) { return R.Begin <= Agent; }) - 1;
}

MemberMask Clock::covered(CohortId Cohort, Tick When) const {
  AgentId First = agentId(Cohort);
  const Node *Leaf = Root.get();
  while (Leaf && !Leaf->isLeaf())
    Leaf = Leaf->Halves[Leaf->halfOf(First)].get();
  if (!Leaf || !Leaf->holds(First))
    return 0;
  const Run *R = runAt(*Leaf, First);
  MemberMask Members = R->Upto >= When ? AllMembers : 0;
  for (++R; R != Leaf->Runs.end() && R->Begin < First + CohortSize; ++R) {
    MemberMask Onwards = AllMembers << (R->Begin - First);
    Members = R->Upto >= When ? Members | Onwards : Members & ~Onwards;
  }
  return Members;
}

bool Clock::knowsAny(const Node *In, AgentId Begin, AgentId End) {
  if (!In || End <= In->First || (Begin >= In->First && !In->holds(Begin)))
    return false;
  if (!In->isLeaf())
    return any_of(In->Halves, [=](const NodeRef &Half) { return knowsAny(&*Half, Begin, End); });
  for (const Run *R = runAt(*In, std::max(Begin, In->First)); R != In->Runs.end() && R->Begin < End;
       ++R)
    if (R->Upto != 0)
      return true;
  return false;
}

} // namespace lanesmith::memory_model
