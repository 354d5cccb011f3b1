#include "device/memory-model/Cohort.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace lanesmith::memory_model {

/// With room for its hash table and its own part of a clock.
static constexpr size_t PatternBytes = 4 * sizeof(OpenPatterns);

void Cohort::reset(Execution &Within, CohortId Number) {
  if (!Patterns.empty()) {
    Run->Bytes -= Patterns.size() * PatternBytes;
    Patterns.shrink_and_clear();
  }
  Run = &Within;
  Id = Number;
  LastAccess = 0;
  Groups.assign(1, {AllMembers, View()});
  Fences.clear();
}

const View &Cohort::viewOf(unsigned Member) const {
  const Group *G = Groups.begin();
  while (!(G->Members & memberBit(Member)))
    ++G;
  return G->Known;
}

void Cohort::learn(MemberMask Members, const View &News) {
  while (Members && !News.empty()) {
    const Group &G = *find_if(Groups, [=](const Group &G) { return G.Members & Members; });
    MemberMask Learners = G.Members & Members;
    View Known = G.Known;
    Known.join(News);
    if (!Known.sharesStorageWith(G.Known))
      replace(Learners, Known);
    Members &= ~Learners;
  }
}

void Cohort::regroup(MemberMask Members, const View &News) {
  for (Group &G : Groups) {
    if (G.Known.sharesStorageWith(News))
      Members |= G.Members;
    G.Members &= ~Members;
  }
  erase_if(Groups, [](const Group &G) { return G.Members == 0; });
  if (Members)
    Groups.push_back({Members, News});
}

void Cohort::synchronize(MemberMask Members) {
  View Known = joined(Members);
  Known.join(Clock::ofMembers(Id, Members, Run->publish()));
  replace(Members, Known);
}

View Cohort::pastOf(unsigned Member, Tick Upto) const {
  View Past = viewOf(Member);
  Past.join(Clock::ofMembers(Id, memberBit(Member), Upto));
  return Past;
}

Cohort::FenceState &Cohort::fencesOf(unsigned Member) {
  Fences.resize(CohortSize);
  return Fences[Member];
}

void Cohort::fenceAllMemory(unsigned Member, const Fence &Kind, Tick Upto) {
  FenceState &State = fencesOf(Member);
  View Known = viewOf(Member);
  if (Kind.Acquires)
    forEachScopeUpTo(Kind.Reach,
                     [&](Scope Level) { Known.join(std::exchange(State.Observed[Level], {})); });
  if (Kind.SequentiallyConsistent) {
    SmallVector<Facet, NumScopes> Fenced;
    forEachScopeUpTo(Kind.Reach, [&](Scope Level) {
      Known.join(Known.facet({Facet::Communicated, Level, instanceOf(Level)}));
      Fenced.push_back({Facet::Fenced, Level, instanceOf(Level)});
    });
    Known.join(Clock::ofMembers(Id, memberBit(Member), Upto));
    Known.join(Fenced, Known.ordered());
  }
  if (Kind.Releases)
    forEachScopeUpTo(Kind.Reach, [&](Scope Level) { State.Released[Level] = {Known, Upto}; });
  if (!Known.sharesStorageWith(viewOf(Member)))
    replace(memberBit(Member), Known);
}

void Cohort::fenceBlockMemory(unsigned Member, const Fence &Kind, Tick Upto) {
  FenceState &State = fencesOf(Member);
  const Facet OwnBlock{Facet::BlockMemory, Scope::Block, instanceOf(Scope::Block)},
      OwnCluster{Facet::BlockMemory, Scope::Cluster, instanceOf(Scope::Cluster)};
  if (Kind.Acquires)
    forEachScopeUpTo(Kind.Reach, [&](Scope Level) {
      View News = State.Observed[Level].transformed({}, [](Facet Which) {
        return Which.Is == Facet::BlockMemory ? std::optional(Which) : std::nullopt;
      });
      News.join(OwnCluster, State.Observed[Level].ordered());
      learn(memberBit(Member), News);
    });
  if (!Kind.Releases)
    return;
  View Past = pastOf(Member, Upto);
  for (const Clock &Part : {Past.ordered(), Past.facet(OwnBlock), Past.facet(OwnCluster)})
    forEachScopeUpTo(Kind.Reach,
                     [&](Scope Level) { State.Released[Level].first.join(OwnBlock, Part); });
}

void Cohort::fence(MemberMask Members, const Fence &Kind) {
  Tick Upto = Run->publish();
  forEachMember(Members, [&](unsigned Member) {
    Kind.OnlyBlockMemory ? fenceBlockMemory(Member, Kind, Upto)
                         : fenceAllMemory(Member, Kind, Upto);
  });
}

void Cohort::fenceProxy(MemberMask Members, ProxyFence Kind) {
  const View Known = joined(Members);
  Clock Past = Known.ordered();
  Past.join(Clock::ofMembers(Id, Members, Run->publish()));
  if (Kind.InBlockMemory) {
    Past.join(Known.facet({Facet::BlockMemory, Scope::Block, instanceOf(Scope::Block)}));
    Past.join(Known.facet({Facet::BlockMemory, Scope::Cluster, instanceOf(Scope::Cluster)}));
  }
  View News;
  if (Run->FencesEveryAccess)
    News = Known.completions().transformed(
        {}, [&](Facet Completed) { return Facet::ofProxyFence(Kind, Completed.Instance); });
  News.join(Facet::ofProxyFence(Kind, NoQueue), Past);
  learn(Members, News);
}

void Cohort::complete(MemberMask Members, Queue In, Tick Upto) {
  View News;
  News.join(Facet::ofQueue(In), Clock::ofMembers(Id, Members, Upto));
  learn(Members, News);
}

View Cohort::releasedByFences(unsigned Member, Scope Level) const {
  if (Fences.empty())
    return {};
  auto [Past, Upto] = Fences[Member].Released[Level];
  if (Upto != 0)
    Past.join(Clock::ofMembers(Id, memberBit(Member), Upto));
  return Past;
}

void Cohort::observe(unsigned Member, Scope Level, const View &Published) {
  fencesOf(Member).Observed[Level].join(Published);
}

OpenPatterns &Cohort::patternsAt(unsigned Member, const Shadow &In, uint32_t Offset) {
  auto [Entry, IsNew] = Patterns.try_emplace({Member, &In, Offset});
  Run->Bytes += IsNew ? PatternBytes : 0;
  return Entry->second;
}

const OpenPatterns *Cohort::findPatternsAt(unsigned Member, const Shadow &In,
                                           uint32_t Offset) const {
  auto Found = Patterns.find({Member, &In, Offset});
  return Found == Patterns.end() ? nullptr : &Found->second;
}

} // namespace lanesmith::memory_model
