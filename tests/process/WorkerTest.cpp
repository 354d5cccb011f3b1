#include "process/Worker.h"

#include "process/Tool.h"
#include "tests/process/Liveness.h"
#include "tests/process/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lanesmith {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using Status = Reply::Status;

/// Does what the request says, and echoes any other.
std::string obey(llvm::StringRef Request, Progress &Stage) {
  if (Request.consume_front("in "))
    Stage.enter(Request);
  if (Request == "pid")
    return std::to_string(getpid());
  if (Request.consume_front("say "))
    llvm::outs() << Request;
  if (Request == "crash") {
    llvm::errs() << "last words";
    raise(SIGSEGV);
  }
  if (Request == "exit")
    std::exit(7);
  if (Request == "throw")
    throw std::runtime_error("from the handler");
  while (Request == "hang")
    pause();
  while (Request == "babble")
    llvm::errs() << std::string(4096, 'x');
  return Request.str();
}

Worker makeWorker(Handler Handle = obey, Limits Bounds = {TimeLimit}) {
  return {[Handle] { return Handle; }, Bounds};
}

TEST(Worker, KeepsOneChildUntilRestarted) {
  Worker W = makeWorker();
  std::string First = valueOf(W.call("pid")).Payload;
  EXPECT_NE(First, std::to_string(getpid()));
  EXPECT_EQ(valueOf(W.call("pid")).Payload, First);
  W.restart();
  EXPECT_TRUE(eventuallyDies(First));
  EXPECT_NE(valueOf(W.call("pid")).Payload, First);
}

TEST(Worker, CarriesEmptyAndLargeBinaryPayloads) {
  Worker W = makeWorker();
  std::string Large(20 << 20, '\0');
  for (size_t I = 0; I < Large.size(); ++I)
    Large[I] = static_cast<char>(I % 251);
  for (const std::string &Request : {std::string(), Large, std::string()}) {
    Reply Answer = valueOf(W.call(Request));
    EXPECT_EQ(Answer.State, Status::Done);
    EXPECT_TRUE(Answer.Payload == Request);
  }
}

TEST(Worker, ReportsWhereAndHowItDiedAndRecovers) {
  Worker W = makeWorker();
  Reply Answer = valueOf(W.call("in crash"));
  EXPECT_EQ(Answer.State, Status::Crashed);
  EXPECT_EQ(Answer.Stage, "crash");
  EXPECT_EQ(Answer.Cause, "signal 11 (Segmentation fault)");
  EXPECT_EQ(Answer.Log, "last words");
  EXPECT_EQ(valueOf(W.call("exit")).Cause, "exit status 7");
  EXPECT_EQ(valueOf(W.call("throw")).Cause, "signal 6 (Aborted)");
  EXPECT_EQ(valueOf(W.call("again")).Payload, "again");
}

TEST(Worker, StageAndLogBelongToOneRequest) {
  Worker W = makeWorker();
  EXPECT_EQ(valueOf(W.call("in say hello")).Log, "hello");
  Reply Answer = valueOf(W.call("exit"));
  EXPECT_EQ(Answer.Stage, "");
  EXPECT_EQ(Answer.Log, "");
}

TEST(Worker, KeepsTheEndOfALongLog) {
  Reply Answer = valueOf(makeWorker().call("say " + std::string(4 << 20, 'x') + "end"));
  EXPECT_EQ(Answer.State, Status::Done);
  EXPECT_EQ(Answer.Log.size(), 16U << 10);
  EXPECT_THAT(Answer.Log, EndsWith("xend"));
}

TEST(Worker, TimesOutWhetherSilentOrNot) {
  Worker W = makeWorker(obey, {500ms});
  for (std::string Request : {"hang", "babble"}) {
    Reply Answer = valueOf(W.call("in " + Request));
    EXPECT_EQ(Answer.State, Status::TimedOut);
    EXPECT_EQ(Answer.Stage, Request);
    EXPECT_EQ(Answer.Cause, "no answer in 500 ms");
  }
}

TEST(Worker, SurvivesADeathInStartUpWhileSending) {
  Worker W([]() -> Handler { std::exit(3); }, {TimeLimit});
  Reply Answer = valueOf(W.call(std::string(8 << 20, 'x')));
  EXPECT_EQ(Answer.State, Status::Crashed);
  EXPECT_EQ(Answer.Stage, "start-up");
  EXPECT_EQ(Answer.Cause, "exit status 3");
}

TEST(Worker, DoesNotBlameARequestForAnEarlierDeath) {
  Worker W = makeWorker();
  std::string Pid = valueOf(W.call("pid")).Payload;
  kill(std::stoi(Pid), SIGKILL);
  ASSERT_TRUE(eventuallyDies(Pid));
  EXPECT_EQ(valueOf(W.call("innocent")).State, Status::Done);
}

TEST(Worker, LeavesInterruptsToTheParent) {
  Worker W = makeWorker();
  std::string Pid = valueOf(W.call("pid")).Payload;
  EXPECT_NE(getpgid(std::stoi(Pid)), getpgrp());
  kill(std::stoi(Pid), SIGINT);
  kill(std::stoi(Pid), SIGTERM);
  EXPECT_EQ(valueOf(W.call("pid")).Payload, Pid);
}

std::string tryToMap(llvm::StringRef Megabytes, Progress &) {
  void *Start = mmap(nullptr, std::stoul(Megabytes.str()) << 20, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Start == MAP_FAILED ? "refused" : "granted";
}

TEST(Worker, LimitsItsOwnMemoryButNotItsWorkers) {
  const Limits Small{TimeLimit, 256 << 20};
  Worker W = makeWorker(tryToMap, Small);
  EXPECT_EQ(valueOf(W.call("64")).Payload, "granted");
  EXPECT_EQ(valueOf(W.call("512")).Payload, "refused");
  auto Delegate = [](llvm::StringRef Request, Progress &) {
    return valueOf(makeWorker(tryToMap).call(Request)).Payload;
  };
  EXPECT_EQ(valueOf(makeWorker(Delegate, Small).call("512")).Payload, "granted");
}

TEST(Worker, InheritsNoDescriptorsAndDumpsNoCore) {
  Worker Sibling = makeWorker();
  valueOf(Sibling.call(""));
  Worker W = makeWorker([](llvm::StringRef, Progress &) {
    unsigned Open = 0;
    for (int Fd = 0; Fd < 256; ++Fd)
      Open += fcntl(Fd, F_GETFD) != -1;
    rlimit Core{};
    getrlimit(RLIMIT_CORE, &Core);
    return std::to_string(Open) + " open, core " + std::to_string(Core.rlim_max);
  });
  // The standard three, the socket and the lifeline.
  EXPECT_EQ(valueOf(W.call("")).Payload, "5 open, core 0");
}

TEST(Worker, RunsNoneOfTheParentsExitHandlersAndRepeatsNoneOfItsOutput) {
  Worker Parent = makeWorker([](llvm::StringRef, Progress &) {
    std::atexit([] { llvm::errs() << "exit handler"; });
    llvm::outs() << "unflushed";
    return valueOf(makeWorker().call("exit")).Log;
  });
  Reply Answer = valueOf(Parent.call(""));
  EXPECT_EQ(Answer.Payload, "");
  EXPECT_EQ(Answer.Log, "unflushed");
}

TEST(Worker, NoDescendantOutlivesAKilledParent) {
  ScratchFolder Folder;
  // parent -> worker -> worker -> supervisor -> shell -> sleep, which has a session of its own.
  std::string Script = Folder.writeScript(
      "script",
      R"(setsid sleep 600 & echo "$1 $PPID $$ $!" > "$0.new"; mv "$0.new" "$0.pids"; wait)");
  auto Inner = [&](llvm::StringRef OuterPid, Progress &) {
    return valueOf(runTool({Script, OuterPid.str()}, "", {10min})).Cause;
  };
  auto Outer = [&](llvm::StringRef, Progress &) {
    return valueOf(makeWorker(Inner, {10min}).call(std::to_string(getpid()))).Cause;
  };
  pid_t Parent = fork();
  ASSERT_GE(Parent, 0);
  if (Parent == 0) {
    valueOf(makeWorker(Outer, {10min}).call(""));
    _exit(0);
  }
  bool Started = eventually([&] { return !Folder.read("script.pids").empty(); });
  kill(Parent, SIGKILL);
  waitpid(Parent, nullptr, 0);
  ASSERT_TRUE(Started);

  std::string Text = Folder.read("script.pids");
  llvm::SmallVector<llvm::StringRef> Pids;
  llvm::SplitString(Text, Pids);
  ASSERT_EQ(Pids.size(), 4U);
  for (llvm::StringRef Pid : Pids)
    EXPECT_TRUE(eventuallyDies(Pid.str())) << Pid.str() << " of " << Text;
}

} // namespace
} // namespace lanesmith
