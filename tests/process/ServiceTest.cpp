#include "process/Service.h"

#include "process/Worker.h"
#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

#include <csignal>
#include <thread>
#include <unistd.h>

namespace lanesmith {
namespace {

using namespace std::chrono_literals;

Service answering(Service::Responder Respond) {
  return valueOf(Service::start([&] { return Respond; }));
}

std::string ask(const Service &S, llvm::StringRef Request) {
  return valueOf(S.ask(Request, deadlineAfter(1min))).value();
}

TEST(Service, OneChildAnswersTheParentAndItsWorkers) {
  const Service Counter = answering([Count = 0](llvm::StringRef Request) mutable {
    return Request.str() + std::to_string(++Count);
  });
  Worker Other(
      [&] { return [&](llvm::StringRef Request, Progress &) { return ask(Counter, Request); }; },
      {1min});
  EXPECT_EQ(ask(Counter, ""), "1");
  EXPECT_EQ(valueOf(Other.call("b")).Payload, "b2");
  const std::string Large(5 << 20, 'x');
  EXPECT_TRUE(ask(Counter, Large) == Large + "3");
}

TEST(Service, ARequestGivesUpIfItsTurnDoesNotComeAndIsThenNotServed) {
  ScratchFolder Folder;
  const Service Slow = answering([&](llvm::StringRef Request) {
    Folder.write("served", Folder.read("served") + Request.str());
    while (Folder.read("go").empty())
      std::this_thread::sleep_for(1ms);
    return "done";
  });
  ChildProcess First = valueOf(ChildProcess::start({0, 1, 2}, 0, [&] { ask(Slow, "a"); }));
  while (Folder.read("served").empty())
    std::this_thread::sleep_for(1ms);
  EXPECT_EQ(valueOf(Slow.ask("b", deadlineAfter(20ms))), std::nullopt);
  // Nor does an asker that dies keep the others waiting.
  First.stop();
  Folder.write("go", "now");
  EXPECT_EQ(ask(Slow, "c"), "done");
  EXPECT_EQ(Folder.read("served"), "ac");
}

TEST(Service, ItsDeathIsAnError) {
  const Service Dying = answering([](llvm::StringRef) { return std::to_string(raise(SIGKILL)); });
  for (int Try = 0; Try < 2; ++Try)
    EXPECT_THAT(errorOf(Dying.ask("", deadlineAfter(1min))), testing::HasSubstr("has died"));
}

} // namespace
} // namespace lanesmith
