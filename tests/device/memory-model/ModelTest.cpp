// The model by itself, on a device whose blocks have 64 agents and whose clusters have two blocks.

#include "device/memory-model/RaceChecker.h"

#include "gtest/gtest.h"

#include <random>
#include <set>

namespace lanesmith::memory_model {
namespace {

constexpr AgentId BlockSize = 64, ClusterSize = 2 * BlockSize, NumAgents = 4 * ClusterSize;
/// Agents at each distance from agent 0.
constexpr AgentId SameBlock = 63, SameCluster = BlockSize, Far = ClusterSize, Farther = 2 * Far;
constexpr uint32_t Data = 0, Signal = 8, Other = 16;

constexpr StrongAccess Load{.Reads = true, .Observes = true}, Store{.Writes = true},
    Update{.Reads = true, .Writes = true, .Observes = true},
    Reduction{.Reads = true, .Writes = true},
    Acquire{.Reads = true, .Observes = true, .Acquires = true},
    Release{.Writes = true, .Releases = true};
constexpr Fence AcquireRelease, Sequential{.SequentiallyConsistent = true};

template <class Operation>
Operation within(Scope Reach, Operation Kind) {
  Kind.Reach = Reach;
  return Kind;
}

class Device : RaceListener {
public:
  explicit Device(size_t Bytes = 64, size_t PackingLimit = PagePacker::DefaultLimit) {
    for (CohortId Id = 0; Id < Cohorts.size(); ++Id)
      Cohorts[Id].reset(Run, Id);
    Whole.Packer = PagePacker(PackingLimit);
    OfBlock.Block = 0;
    Global.cover(Bytes);
    Local.cover(Bytes);
    settle();
  }

  void settle() {
    for (Domain *Each : {&Whole, &OfBlock})
      Each->settle(Run.publish());
  }

  void read(AgentId By, uint32_t Offset, unsigned Shift = 2, Proxy Through = Proxy::Generic) {
    RaceChecker Checker(cohortOf(By), *Memory, 0, Through);
    Checker.forEachCell(Offset, Shift,
                        [&](Cell &C, uint32_t At, unsigned) { Checker.read(C, bitOf(By), At); });
  }

  void write(AgentId By, uint32_t Offset, unsigned Shift = 2, bool Changes = true) {
    RaceChecker Checker(cohortOf(By), *Memory, 0);
    Checker.forEachCell(Offset, Shift, [&](Cell &C, uint32_t At, unsigned) {
      Checker.write(C, bitOf(By), At, [=] { return Changes; });
    });
  }

  void strong(AgentId By, StrongAccess Kind, uint32_t Offset = Signal) {
    Tick Before = Run.publish();
    RaceChecker(cohortOf(By), Global, 0)
        .accessStrongly(Kind, By % CohortSize, Offset, Kind.Writes, Before);
  }

  void fence(AgentId By, Fence Kind) { cohortOf(By).fence(bitOf(By), Kind); }

  void barrier(std::initializer_list<AgentId> Among) {
    View Known;
    Tick Upto = Run.publish();
    for (AgentId Each : Among)
      Known.join(cohortOf(Each).pastOf(Each % CohortSize, Upto));
    for (AgentId Each : Among)
      cohortOf(Each).learn(bitOf(Each), Known);
  }

  bool racesAt(uint32_t Offset) const {
    return std::ranges::any_of(Races, [=](auto &Race) { return std::get<0>(Race) == Offset; });
  }

  Execution Run{*this, {BlockSize / CohortSize, ClusterSize / BlockSize}};
  Domain Whole, OfBlock;
  Shadow Global{&Whole}, Local{&OfBlock};
  /// Where weak accesses go.
  Shadow *Memory = &Global;
  std::set<std::tuple<uint32_t, AgentId, AgentId>> Races;

private:
  void race(Conflict, const Shadow &, uint32_t Offset, const Access &Earlier,
            const Access &Later) override {
    auto AgentOf = [](const Access &A) { return agentId(A.cohort(), std::countr_zero(A.Members)); };
    Races.insert({Offset, AgentOf(Earlier), AgentOf(Later)});
  }

  Cohort &cohortOf(AgentId Agent) { return Cohorts[Agent / CohortSize]; }
  static MemberMask bitOf(AgentId Agent) { return memberBit(Agent % CohortSize); }

  std::array<Cohort, NumAgents / CohortSize> Cohorts;
};

/// Whether what agent 0 writes before `Between` is ordered with what `Reader` reads after it.
template <class Steps>
bool orders(AgentId Reader, Steps Between, bool InBlockMemory = false) {
  Device D;
  D.Memory = InBlockMemory ? &D.Local : &D.Global;
  D.write(0, Data);
  Between(D);
  D.read(Reader, Data);
  return !D.racesAt(Data);
}

TEST(Model, OnlyProgramOrderComesForFree) {
  for (AgentId Reader : {0U, 1U, SameBlock, Far})
    EXPECT_EQ(orders(Reader, [](Device &) {}), Reader == 0);
  EXPECT_TRUE(orders(Far, [](Device &D) { D.settle(); }));
}

TEST(Model, ABarrierOrdersThoseAtItAndIsTransitive) {
  EXPECT_TRUE(orders(SameBlock, [](Device &D) { D.barrier({0, SameBlock}); }));
  EXPECT_FALSE(orders(SameBlock, [](Device &D) { D.barrier({1, SameBlock}); }));
  EXPECT_TRUE(orders(Far, [](Device &D) { D.barrier({0, 1}), D.barrier({1, Far}); }));
  EXPECT_FALSE(orders(Far, [](Device &D) { D.barrier({1, Far}), D.barrier({0, 1}); }));
}

TEST(Model, EachScopeMustHoldTheOtherAgent) {
  const std::pair<AgentId, Scope> Readers[] = {
      {SameBlock, Scope::Block}, {SameCluster, Scope::Cluster}, {Far, Scope::Device}};
  for (auto [Reader, Needed] : Readers)
    forEachScopeUpTo(Scope::Device, [&](Scope First) {
      forEachScopeUpTo(Scope::Device, [&](Scope Second) {
        auto Handoff = [&](Device &D) {
          D.strong(0, within(First, Release));
          D.strong(Reader, within(Second, Acquire));
          EXPECT_EQ(D.racesAt(Signal), std::min(First, Second) < Needed);
        };
        EXPECT_EQ(orders(Reader, Handoff), std::min(First, Second) >= Needed);
      });
    });
}

TEST(Model, AReleaseSequenceGoesThroughUpdatesAndTheReleasersOwnStores) {
  auto Through = [](std::vector<std::pair<AgentId, StrongAccess>> Writes) {
    return orders(Far, [&](Device &D) {
      D.strong(0, Release);
      for (auto [By, Kind] : Writes)
        D.strong(By, Kind);
      D.strong(Far, Acquire);
    });
  };
  EXPECT_TRUE(Through({{Farther, Update}, {1, Reduction}}));
  EXPECT_FALSE(Through({{Farther, Store}}));
  EXPECT_TRUE(Through({{Farther, Store}, {0, Store}}));
  EXPECT_FALSE(Through({{Farther, Update}, {Farther, Store}}));
}

TEST(Model, AnAcquireCompletesOnlyTheReadsOfItsOwnLocation) {
  for (uint32_t Where : {Signal, Other}) {
    auto Steps = [&](Device &D) {
      D.strong(0, Release), D.strong(Far, Load), D.strong(Farther, Store);
      D.strong(Far, Acquire, Where);
    };
    EXPECT_EQ(orders(Far, Steps), Where == Signal);
  }
}

TEST(Model, AReductionStartsNoAcquirePattern) {
  for (StrongAccess Kind : {Update, Reduction}) {
    auto Steps = [&](Device &D) {
      D.strong(0, Release), D.strong(Far, Kind), D.fence(Far, AcquireRelease);
    };
    EXPECT_EQ(orders(Far, Steps), Kind.Observes);
  }
}

TEST(Model, OneCommunicationOrdersSequentiallyConsistentFences) {
  auto Through = [](Fence Kind, StrongAccess First, StrongAccess Second) {
    return orders(Far + 1, [&](Device &D) {
      D.fence(0, Kind), D.barrier({0, 1}), D.strong(1, First);
      D.strong(Far, Second), D.barrier({Far, Far + 1}), D.fence(Far + 1, Kind);
    });
  };
  EXPECT_TRUE(Through(Sequential, Store, Load));
  EXPECT_TRUE(Through(Sequential, Load, Store));
  EXPECT_TRUE(Through(Sequential, Store, Store));
  EXPECT_FALSE(Through(Sequential, Load, Load));
  EXPECT_FALSE(Through(AcquireRelease, Store, Load));
  EXPECT_FALSE(Through(within(Scope::Cluster, Sequential), Store, Load));
  EXPECT_FALSE(orders(Far, [](Device &D) { D.fence(0, Sequential), D.fence(Far, Sequential); }));
  // Two do not.
  EXPECT_FALSE(orders(Far, [](Device &D) {
    D.fence(0, Sequential), D.strong(0, Store);
    D.strong(Farther, Load), D.strong(Farther, Store, Other);
    D.strong(Far, Load, Other), D.fence(Far, Sequential);
  }));
}

TEST(Model, ARestrictedFenceOrdersOnlyBlockMemory) {
  for (bool InBlockMemory : {false, true})
    for (bool OnRelease : {false, true}) {
      auto Steps = [&](Device &D) {
        D.fence(0, {.Reach = Scope::Cluster, .Acquires = false, .OnlyBlockMemory = OnRelease});
        D.strong(0, Store), D.strong(SameCluster, Load);
        D.fence(SameCluster,
                {.Reach = Scope::Cluster, .Releases = false, .OnlyBlockMemory = !OnRelease});
      };
      EXPECT_EQ(orders(SameCluster, Steps, InBlockMemory), InBlockMemory);
    }
}

TEST(Model, NothingButSettlingOrdersANonCoherentRead) {
  for (bool Settles : {false, true})
    for (bool ReadsFirst : {false, true}) {
      Device D;
      auto Access = [&](bool Reads) {
        Reads ? D.read(0, Data, 2, Proxy::NonCoherent) : D.write(0, Data);
      };
      Access(ReadsFirst);
      D.read(0, Data);
      Settles ? D.settle() : D.barrier({0, 1});
      Access(!ReadsFirst);
      EXPECT_EQ(D.racesAt(Data), !Settles);
    }
}

TEST(Model, ExcusesEqualStoresButNotAtomicsOfTwoSizes) {
  Device D;
  D.write(0, Data), D.write(Far, Data, 2, /*Changes=*/false);
  D.strong(0, Update), D.strong(Far, Update);
  EXPECT_TRUE(D.Races.empty());
  D.strong(Farther, {.Bytes = 8, .Reads = true, .Writes = true});
  EXPECT_TRUE(D.racesAt(Signal));
}

TEST(Packing, ChangesNoRace) {
  constexpr uint32_t Bytes = 64 * Page::Bytes;
  for (unsigned Seed = 0; Seed < 10; ++Seed) {
    Device Unpacked(Bytes), Packed(Bytes, /*PackingLimit=*/1);
    for (Device *D : {&Unpacked, &Packed}) {
      std::mt19937 Random(Seed);
      for (unsigned Step = 0; Step < 4000; ++Step) {
        AgentId By = Random() % 4 * 100;
        unsigned Shift = Random() % 5, Kind = Random() % 1000;
        uint32_t Offset = (Random() % 64 * Page::Bytes + Random() % 64) >> Shift << Shift;
        if (Kind < 990)
          Kind % 2 ? D->read(By, Offset, Shift) : D->write(By, Offset, Shift);
        else
          Kind < 999 ? D->barrier({0, By}) : D->settle();
      }
    }
    EXPECT_GT(Unpacked.Races.size(), 100U);
    EXPECT_EQ(Packed.Races, Unpacked.Races) << Seed;
  }
}

TEST(Packing, ARegularSweepTakesLessThanItsData) {
  constexpr uint32_t Bytes = 1 << 20;
  Device D(Bytes, /*PackingLimit=*/256 << 10);
  for (uint32_t Offset = 0; Offset < Bytes; Offset += 4)
    D.write(Offset / 4 % NumAgents, Offset);
  EXPECT_LT(D.Run.Bytes, Bytes / 2);
  EXPECT_TRUE(D.Races.empty());
  D.read(0, 4 * 777);
  EXPECT_EQ(D.Races, (decltype(D.Races){{4 * 777, 777 % NumAgents, 0}}));
}

} // namespace
} // namespace lanesmith::memory_model
