#include "device/memory-model/Clock.h"

#include "gtest/gtest.h"

#include <random>

namespace lanesmith::memory_model {
namespace {

TEST(Clock, AgreesWithAPlainVector) {
  constexpr unsigned Agents = 6000 / CohortSize * CohortSize, NumClocks = 6;
  for (unsigned Seed = 0; Seed < 20; ++Seed) {
    SCOPED_TRACE(Seed);
    std::mt19937 Random(Seed);
    auto Below = [&](unsigned Limit) -> unsigned { return Random() % Limit; };
    const CohortId Base = Seed % 2 ? (1U << 24) - 70 : 0;
    std::vector<Clock> Clocks(NumClocks);
    std::vector<std::vector<Tick>> Plain(NumClocks, std::vector<Tick>(Agents));
    for (unsigned Step = 0; Step < 100; ++Step) {
      unsigned To = Below(NumClocks), From = Below(NumClocks), Begin = Below(Agents);
      unsigned End = std::min(Agents, Begin + 1 + Below(Below(4) ? 40 : 2500));
      Tick Upto = 1 + Below(20);
      std::vector<Tick> News(Agents);
      if (unsigned Kind = Below(4); Kind == 0) {
        News = Plain[From];
        Clocks[To].join(Clocks[From]);
      } else if (Kind == 1) {
        std::fill(News.begin() + Begin, News.begin() + End, Upto);
        Clocks[To].join(Clock::ofRange(agentId(Base) + Begin, agentId(Base) + End, Upto));
      } else if (Kind == 2) {
        std::generate(News.begin() + Begin, News.begin() + End, [&] { return Below(3) * Upto; });
        Clocks[To].join(
            Clock::ofTicks(agentId(Base) + Begin, llvm::ArrayRef(&News[Begin], End - Begin)));
      } else {
        MemberMask Members = Random();
        forEachMember(Members, [&](unsigned N) { News[agentId(Begin / CohortSize, N)] = Upto; });
        Clocks[To].join(Clock::ofMembers(Base + Begin / CohortSize, Members, Upto));
      }
      for (unsigned Agent = 0; Agent < Agents; ++Agent)
        Plain[To][Agent] = std::max(Plain[To][Agent], News[Agent]);

      for (CohortId Each = 0; Each < Agents / CohortSize; ++Each) {
        MemberMask Expected = 0;
        for (unsigned Member = 0; Member < CohortSize; ++Member)
          Expected |= Plain[To][agentId(Each, Member)] >= Upto ? memberBit(Member) : 0;
        ASSERT_EQ(Clocks[To].covered(Base + Each, Upto), Expected);
      }
      ASSERT_EQ(Clocks[From].knowsAnyOf(agentId(Base) + Begin, agentId(Base) + End),
                std::any_of(Plain[From].begin() + Begin, Plain[From].begin() + End,
                            [](Tick T) { return T != 0; }));
    }
  }
}

TEST(Clock, AJoinThatAddsNothingSharesStorage) {
  Clock Early, Late;
  for (CohortId Each = 0; Each < 1000; ++Each) {
    Late.join(Clock::ofMembers(Each * 8, 1, Each + 1));
    Early = Each == 400 ? Late : Early;
  }
  Clock Before = Late;
  Late.join(Early);
  Early.join(Late);
  EXPECT_TRUE(Late.sharesStorageWith(Before));
  EXPECT_TRUE(Early.sharesStorageWith(Before));
}

} // namespace
} // namespace lanesmith::memory_model
