#include "process/WorkerPool.h"

#include "tests/process/Liveness.h"
#include "tests/process/Scratch.h"

#include "gtest/gtest.h"

#include <csignal>
#include <map>
#include <sys/time.h>
#include <unistd.h>

namespace lanesmith {
namespace {

using namespace std::chrono_literals;

Handler echo() {
  return [](llvm::StringRef Request, Progress &) {
    if (Request == "crash")
      std::abort();
    while (Request == "hang")
      pause();
    return Request.str();
  };
}

TEST(WorkerPool, ReturnsEachTicketOnceThroughCrashes) {
  WorkerPool Pool(3, echo, {TimeLimit});
  auto RequestOf = [](uint64_t Ticket) {
    return Ticket % 7 == 0 ? "crash" : std::string(Ticket * 10'000, 'x');
  };
  std::map<uint64_t, Reply> Replies;
  for (uint64_t Next = 0; Next < 60 || Pool.hasBusy();) {
    for (; Next < 60 && Pool.hasIdle(); ++Next)
      llvm::cantFail(Pool.submit(Next, RequestOf(Next)));
    std::optional<WorkerPool::Finished> Done = valueOf(Pool.wait(TimeLimit));
    ASSERT_TRUE(Done);
    EXPECT_TRUE(Replies.emplace(Done->Ticket, Done->Result).second);
  }
  ASSERT_EQ(Replies.size(), 60U);
  for (const auto &[Ticket, Answer] : Replies)
    EXPECT_TRUE(Ticket % 7 == 0 ? Answer.State == Reply::Status::Crashed
                                : Answer.Payload == RequestOf(Ticket))
        << Ticket;
}

TEST(WorkerPool, AHungWorkerHoldsUpNoOtherAndCanBeCancelled) {
  WorkerPool Pool(2, echo, {std::chrono::milliseconds::max()});
  llvm::cantFail(Pool.submit(1, "hang"));
  llvm::cantFail(Pool.submit(2, "quick"));
  EXPECT_FALSE(Pool.hasIdle());
  EXPECT_EQ(valueOf(Pool.wait(TimeLimit)).value().Ticket, 2U);
  EXPECT_FALSE(valueOf(Pool.wait(10ms)));
  EXPECT_TRUE(Pool.hasBusy());

  Pool.cancelAll();
  EXPECT_FALSE(Pool.hasBusy());
  llvm::cantFail(Pool.submit(3, "after"));
  EXPECT_EQ(valueOf(Pool.wait(TimeLimit)).value().Result.Payload, "after");
}

TEST(WorkerPool, ReplacesAWorkerThatHasServedLong) {
  auto Counting = []() -> Handler {
    return [Served = 0](llvm::StringRef, Progress &) mutable { return std::to_string(Served++); };
  };
  WorkerPool Pool(1, Counting, {TimeLimit});
  for (unsigned Ticket = 0; Ticket < 2 * WorkerPool::RequestsPerWorker + 1; ++Ticket) {
    llvm::cantFail(Pool.submit(Ticket, ""));
    std::optional<WorkerPool::Finished> Done = valueOf(Pool.wait(TimeLimit));
    ASSERT_TRUE(Done);
    ASSERT_EQ(Done->Result.Payload, std::to_string(Ticket % WorkerPool::RequestsPerWorker));
  }
}

TEST(WorkerPool, TimesOutAHungWorker) {
  WorkerPool Pool(1, echo, {50ms});
  llvm::cantFail(Pool.submit(1, "hang"));
  EXPECT_EQ(valueOf(Pool.wait(TimeLimit)).value().Result.State, Reply::Status::TimedOut);
}

TEST(WorkerPool, AParentThatComesBackLateCausesNoTimeout) {
  WorkerPool Pool(1, echo, {1s});
  llvm::cantFail(Pool.submit(1, std::string(4 << 20, 'x')));
  std::this_thread::sleep_for(1200ms);
  EXPECT_EQ(valueOf(Pool.wait(TimeLimit)).value().Result.State, Reply::Status::Done);
}

TEST(WorkerPool, ASignalEndsTheWait) {
  WorkerPool Pool(1, echo, {TimeLimit});
  llvm::cantFail(Pool.submit(1, "hang"));
  auto *Previous = std::signal(SIGALRM, [](int) {});
  const itimerval Repeating{{0, 20'000}, {0, 20'000}}, Off{};
  setitimer(ITIMER_REAL, &Repeating, nullptr);
  // Without the signal, this would return the worker's timeout.
  EXPECT_FALSE(valueOf(Pool.wait(2 * TimeLimit)));
  setitimer(ITIMER_REAL, &Off, nullptr);
  std::signal(SIGALRM, Previous);
}

} // namespace
} // namespace lanesmith
