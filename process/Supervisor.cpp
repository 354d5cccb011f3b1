#include "process/Supervisor.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <csignal>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lanesmith {

/// Collects the orphans that have ended, and says whether `Program` has.
static bool reapAllBut(pid_t Program) {
  while (true) {
    siginfo_t Info{};
    if (waitid(P_ALL, 0, &Info, WEXITED | WNOHANG | WNOWAIT) != 0 || Info.si_pid == Program)
      return true;
    if (Info.si_pid == 0)
      return false;
    waitpid(Info.si_pid, nullptr, 0);
  }
}

static void waitForEnd(pid_t Program, int Lifeline) {
  sigset_t Deaths;
  sigemptyset(&Deaths);
  sigaddset(&Deaths, SIGCHLD);
  Descriptor Notices(signalfd(-1, &Deaths, SFD_NONBLOCK));
  std::array<pollfd, 2> Watched{{{Lifeline, POLLIN, 0}, {Notices.get(), POLLIN, 0}}};
  while (!Watched[0].revents && !reapAllBut(Program)) {
    poll(Watched.data(), Watched.size(), -1);
    signalfd_siginfo Notice;
    std::ignore = read(Notices.get(), &Notice, sizeof Notice);
  }
}

/// Returns whether any child was found, whose own children are ours by now.
static bool killChildren() {
  siginfo_t Info{};
  if (waitid(P_ALL, 0, &Info, WEXITED | WNOHANG | WNOWAIT) != 0)
    return false;
  bool Found = false;
  std::error_code Code;
  for (llvm::sys::fs::directory_iterator Entry("/proc", Code, false), End; Entry != End && !Code;
       Entry.increment(Code)) {
    pid_t Pid = 0;
    if (llvm::sys::path::filename(Entry->path()).getAsInteger(10, Pid))
      continue;
    // Waiting works only for a child, so no stranger is ever signalled.
    const pid_t Ended = waitpid(Pid, nullptr, WNOHANG);
    Found |=
        Ended == Pid || (Ended == 0 && kill(Pid, SIGKILL) == 0 && waitpid(Pid, nullptr, 0) > 0);
  }
  return Found;
}

[[noreturn]] static void endAs(const Termination &End) {
  if (End.Signal) {
    // A core file of ours would show nothing.
    prctl(PR_SET_DUMPABLE, 0);
    std::signal(End.Signal, SIG_DFL);
    sigset_t Fatal;
    sigemptyset(&Fatal);
    sigaddset(&Fatal, End.Signal);
    sigprocmask(SIG_UNBLOCK, &Fatal, nullptr);
    raise(End.Signal);
  }
  _exit(End.ExitStatus.value_or(EXIT_FAILURE));
}

void supervise(int Lifeline, uint64_t MemoryBytes, llvm::function_ref<void()> Body) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // It must outlast a `killall -9 lanesmith`.
  prctl(PR_SET_NAME, "supervisor");
  const auto Inherited = llvm::to_vector(llvm::seq(Lifeline));
  llvm::Expected<ChildProcess> Program = ChildProcess::start(Inherited, MemoryBytes, Body);
  if (!Program) {
    llvm::errs() << llvm::toString(Program.takeError()) << "\n";
    _exit(127);
  }
  llvm::for_each(Inherited, close);

  waitForEnd(Program->id(), Lifeline);
  const Termination End = Program->stop();
  while (killChildren())
    continue;
  endAs(End);
}

} // namespace lanesmith
