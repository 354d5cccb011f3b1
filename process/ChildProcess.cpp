#include "process/ChildProcess.h"

#include "process/Supervisor.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace lanesmith {

/// Has the kernel kill our whole group when the parent's end of the pipe closes. Unlike the
/// parent-death signal, this also reaches what a foreign program starts; that signal in turn covers
/// a program that closes descriptors it does not know.
static void dieWithParent(int Lifeline) {
  fcntl(Lifeline, F_SETOWN, -getpid());
  fcntl(Lifeline, F_SETSIG, SIGKILL);
  fcntl(Lifeline, F_SETFL, O_ASYNC);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void resetSignals() {
  for (int Signal = 1; Signal < NSIG; ++Signal) {
    // Ignoring discards a Ctrl-C that came before we left the terminal's group.
    std::signal(Signal, SIG_IGN);
    std::signal(Signal, SIG_DFL);
  }
  sigset_t None;
  sigemptyset(&None);
  sigprocmask(SIG_SETMASK, &None, nullptr);
}

static void flushStandardOutput() {
  std::fflush(stdout);
  llvm::outs().flush();
}

/// Empties our copy of the parent's unwritten output, which would else turn up in the child's.
static void discardInheritedOutput() {
  Descriptor Null(open("/dev/null", O_WRONLY));
  dup2(Null.get(), STDOUT_FILENO);
  flushStandardOutput();
}

static void closeDescriptorsFrom(int First) {
  llvm::SmallVector<int> Open;
  std::error_code Code;
  for (llvm::sys::fs::directory_iterator Entry("/proc/self/fd", Code, false), End;
       Entry != End && !Code; Entry.increment(Code))
    if (int Fd = 0; !llvm::sys::path::filename(Entry->path()).getAsInteger(10, Fd) && Fd >= First)
      Open.push_back(Fd);
  for (int Fd : Open)
    close(Fd);
}

static void installDescriptors(llvm::ArrayRef<int> Descriptors, int Lifeline) {
  llvm::SmallVector<int> Sources(Descriptors);
  Sources.push_back(Lifeline);
  const int Count = Sources.size();
  // Move them out of the way first, since one may sit at the number meant for another.
  for (int &Source : Sources)
    Source = fcntl(Source, F_DUPFD, Count);
  discardInheritedOutput();
  for (int Target = 0; Target < Count; ++Target) {
    bool SurvivesExec = Target <= STDERR_FILENO || Target == Count - 1;
    dup3(Sources[Target], Target, SurvivesExec ? 0 : O_CLOEXEC);
  }
  closeDescriptorsFrom(Count);
}

static uint64_t dataBytesInUse() {
  std::ifstream Statistics("/proc/self/statm");
  uint64_t Pages = 0;
  for (int Field = 0; Field < 6; ++Field)
    Statistics >> Pages;
  return Pages * sysconf(_SC_PAGESIZE);
}

/// Sets only the soft limit, so that a worker's own children can have limits of their own.
static void limitMemory(uint64_t Bytes) {
  rlimit Limit{};
  getrlimit(RLIMIT_DATA, &Limit);
  rlim_t Wanted = Bytes ? llvm::SaturatingAdd(dataBytesInUse(), Bytes) : RLIM_INFINITY;
  Limit.rlim_cur = std::min(Wanted, Limit.rlim_max);
  setrlimit(RLIMIT_DATA, &Limit);
}

static void exitAtOnce(int Status, void * /*Unused*/) {
  flushStandardOutput();
  _exit(Status);
}

/// `noexcept`, so that nothing unwinds into our copy of the parent's stack.
[[noreturn]] static void runChild(llvm::ArrayRef<int> Descriptors, int Lifeline,
                                  uint64_t MemoryBytes, llvm::function_ref<void()> Body) noexcept {
  // We still hold a copy of the parent's end. If the parent is already dead, closing that kills us.
  dieWithParent(Lifeline);
  installDescriptors(Descriptors, Lifeline);
  resetSignals();
  const rlimit NoCore{0, 0};
  setrlimit(RLIMIT_CORE, &NoCore);
  limitMemory(MemoryBytes);
  // Exit handlers run last to first, so a library that calls exit() never gets to the parent's.
  on_exit(exitAtOnce, nullptr);
  Body();
  _exit(0);
}

llvm::Expected<ChildProcess> ChildProcess::forkWith(llvm::function_ref<void(int)> Run) {
  Pipe Lifeline;
  if (llvm::Error Failure = Lifeline.open())
    return Failure;

  sigset_t All, Previous;
  sigfillset(&All);
  sigprocmask(SIG_SETMASK, &All, &Previous);
  pid_t Pid = fork();
  if (Pid == 0) {
    setpgid(0, 0);
    Run(Lifeline.Read.get());
  }
  llvm::Error Failure = Pid < 0 ? systemError("start a process") : llvm::Error::success();
  sigprocmask(SIG_SETMASK, &Previous, nullptr);
  if (Failure)
    return Failure;

  // Both sides do this, so that the group exists whichever runs first.
  setpgid(Pid, Pid);
  return ChildProcess(Pid, std::move(Lifeline.Write));
}

llvm::Expected<ChildProcess> ChildProcess::start(llvm::ArrayRef<int> Descriptors,
                                                 uint64_t MemoryBytes,
                                                 llvm::function_ref<void()> Body) {
  return forkWith([&](int Lifeline) { runChild(Descriptors, Lifeline, MemoryBytes, Body); });
}

llvm::Expected<ChildProcess> ChildProcess::startSupervised(llvm::ArrayRef<int> Descriptors,
                                                           uint64_t MemoryBytes,
                                                           llvm::function_ref<void()> Body) {
  llvm::Expected<ChildProcess> Child = forkWith([&](int Lifeline) noexcept {
    installDescriptors(Descriptors, Lifeline);
    supervise(Descriptors.size(), MemoryBytes, Body);
  });
  if (Child)
    Child->IsSupervisor = true;
  return Child;
}

ChildProcess::~ChildProcess() {
  if (Pid != 0)
    stop();
}

bool ChildProcess::hasEnded() const {
  // Left unreaped, the child keeps its number, so `stop` cannot hit a stranger's group.
  siginfo_t Info{};
  return waitid(P_PID, Pid, &Info, WEXITED | WNOHANG | WNOWAIT) != 0 || Info.si_pid != 0;
}

Termination ChildProcess::stop() {
  if (Pid == 0)
    llvm::reportFatalInternalError("a child process was stopped twice");
  const pid_t Child = std::exchange(Pid, 0);
  if (IsSupervisor) {
    Lifeline.close();
    // A stopped supervisor would keep us waiting.
    kill(Child, SIGCONT);
  } else {
    kill(-Child, SIGKILL);
    kill(Child, SIGKILL);
  }
  int Status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0) < 0)
    return {std::nullopt, "an unknown cause"};
  if (WIFEXITED(Status))
    return {WEXITSTATUS(Status), llvm::formatv("exit status {0}", WEXITSTATUS(Status))};
  const int Signal = WTERMSIG(Status);
  return {std::nullopt, llvm::formatv("signal {0} ({1})", Signal, strsignal(Signal)), Signal};
}

} // namespace lanesmith
