// Operations in flight, proxies and phase barriers, with no simulator.

#include "device/memory-model/Operation.h"
#include "device/memory-model/PhaseBarrier.h"

#include "gtest/gtest.h"

namespace lanesmith::memory_model {
namespace {

constexpr Queue Copies = 1, Products = 2, Deliveries = 3;
constexpr uint32_t Size = 64;
using Misuse = PhaseBarrier::Misuse;

/// The first agent of each of two cohorts, in one block.
class InFlight : public testing::Test, RaceListener {
protected:
  InFlight() {
    One.reset(Run, 0);
    Other.reset(Run, 1);
    Home.Block = 0;
    Memory.cover(Size);
    Home.settle(Run.publish());
  }

  std::optional<Conflict> touch(Cohort &By, bool Writes, Operation Work = {1}, uint32_t Offset = 0,
                                uint32_t Count = Size) {
    OperationChecker Checker(By, Memory, Work);
    Writes ? Checker.write(Offset, Count, 1, /*Changes=*/true) : Checker.read(Offset, Count, 1);
    return std::exchange(Found, std::nullopt);
  }
  std::optional<Conflict> read(Cohort &By, Operation Work = {1}) { return touch(By, false, Work); }
  std::optional<Conflict> write(Cohort &By, Operation Work = {1}) { return touch(By, true, Work); }

  void tell(Cohort &From, Cohort &To) { To.learn(1, From.pastOf(0, Run.publish())); }

  static std::optional<Misuse::Kind> kindOf(std::optional<Misuse> Found) {
    return Found ? std::optional(Found->Is) : std::nullopt;
  }
  auto arrive(Cohort &By, int64_t Bytes = 0) {
    return kindOf(Barrier.signal({By, 1, 0}, {1, Bytes}));
  }
  auto pass(Cohort &By) { return kindOf(Barrier.pass({By, 1, 0}, /*Acquires=*/true)); }

  Execution Run{*this, {2, 1}};
  Domain Home;
  Shadow Memory{&Home};
  Cohort One, Other;
  PhaseBarrier Barrier{1, 0, Deliveries};

private:
  void race(Conflict Why, const Shadow &, uint32_t, const Access &, const Access &) override {
    Found = Why;
  }

  std::optional<Conflict> Found;
};

constexpr Operation Copy{.Issuers = 1, .In = Copies},
    Product{.Issuers = 1, .Through = Proxy::Async, .In = Products};

TEST_F(InFlight, RacesWithItsOwnAgentUntilItsQueueHasGotSoFar) {
  const Tick Before = Run.publish();
  write(One, Copy);
  One.complete(1, Copies, Before);
  One.complete(1, Products, Run.publish());
  EXPECT_EQ(read(One), Conflict::Unordered);
  One.complete(1, Copies, Run.publish());
  EXPECT_EQ(read(One), std::nullopt);
}

TEST_F(InFlight, OthersLearnOfCompletionOnlyFromOneWhoKnows) {
  write(One, Copy);
  tell(One, Other);
  One.complete(1, Copies, Run.publish());
  EXPECT_EQ(read(Other), Conflict::Unordered);
  tell(One, Other);
  EXPECT_EQ(read(Other), std::nullopt);
}

TEST_F(InFlight, RangesConflictOnlyWhereTheyOverlap) {
  touch(One, true, Copy, 16, 17);
  EXPECT_EQ(touch(One, false, {1}, 33, 31), std::nullopt);
  EXPECT_EQ(touch(One, false, {1}, 0, 16), std::nullopt);
  EXPECT_EQ(touch(One, false, {1}, 32, 1), Conflict::Unordered);
}

TEST_F(InFlight, OnlyAPipelineKeepsItsOwnOrder) {
  Operation Pipelined = Product;
  Pipelined.IsPipelined = true;
  write(One, Product);
  EXPECT_EQ(write(One, Pipelined), std::nullopt);
  EXPECT_EQ(write(One, Product), Conflict::Unordered);
}

TEST_F(InFlight, AnotherProxyNeedsItsFenceAfterTheStore) {
  Other.fenceProxy(1, {Proxy::Async, true});
  write(One);
  tell(One, Other);
  Other.fenceProxy(1, {Proxy::Async, false});
  Other.fenceProxy(1, {Proxy::Descriptor, true});
  EXPECT_EQ(read(Other, Product), Conflict::Unfenced);
  Other.fenceProxy(1, {Proxy::Async, true});
  EXPECT_EQ(read(Other, Product), std::nullopt);
}

TEST_F(InFlight, APhaseNeedsItsArrivalsAndItsBytesAndThenCompletesItsDeliveries) {
  arrive(One, Size);
  EXPECT_FALSE(Barrier.hasCompleted(0));
  write(One, {.Issuers = 1, .In = Deliveries, .QueueOwner = Barrier.Identity});
  Barrier.signal({One, 1, 0}, {.Bytes = -int64_t{Size}, .IsDeferred = true});
  ASSERT_TRUE(Barrier.hasCompleted(0));
  EXPECT_EQ(pass(Other), std::nullopt);
  EXPECT_EQ(read(Other), std::nullopt);
  EXPECT_EQ(read(One), Conflict::Unordered);
}

TEST_F(InFlight, AnArrivalMustKnowOfThePhaseBefore) {
  arrive(One);
  EXPECT_EQ(arrive(Other), Misuse::EarlySignal);
  pass(One);
  EXPECT_EQ(arrive(One), std::nullopt);
}

TEST_F(InFlight, APhaseMustNotEndBeforeTheWaitsForTheLast) {
  arrive(One);
  pass(Other);
  EXPECT_EQ(arrive(One), Misuse::MissedPhase);
  pass(Other);
  tell(Other, One);
  EXPECT_EQ(arrive(One), std::nullopt);
}

// A producer's warp waits for a free buffer, and only its elected lane tells the consumer of it.
TEST_F(InFlight, OneMemberSpeaksForTheWaitOfItsCohort) {
  arrive(One);
  Barrier.pass({Other, 0b11, 0}, /*Acquires=*/true);
  tell(Other, One);
  EXPECT_EQ(arrive(One), std::nullopt);
}

} // namespace
} // namespace lanesmith::memory_model
