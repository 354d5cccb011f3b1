#pragma once

#include "process/Descriptor.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <sys/types.h>

namespace lanesmith {

/// How a process ended.
struct Termination {
  /// None if a signal ended it.
  std::optional<int> ExitStatus;
  /// "exit status 1", "signal 11 (Segmentation fault)".
  std::string Cause;
  /// The one that ended it, or 0.
  int Signal = 0;
};

/// A forked child at the head of its own process group. The group dies with this object or with
/// this process, however that ends, and the terminal's signals do not reach it.
class ChildProcess {
public:
  /// Runs `Body` in the child, which then exits with status 0. `Descriptors` become its 0, 1, 2 and
  /// so on, of which those past 2 close on exec; it inherits no others. It runs none of the
  /// parent's signal handlers, exit handlers or destructors, and leaves no core file.
  ///
  /// The calling process must have only one thread, as with any fork.
  static llvm::Expected<ChildProcess> start(llvm::ArrayRef<int> Descriptors, uint64_t MemoryBytes,
                                            llvm::function_ref<void()> Body);

  /// The same for a `Body` that runs a foreign program. Nothing that the program starts outlives
  /// it, even in another process group or session.
  static llvm::Expected<ChildProcess> startSupervised(llvm::ArrayRef<int> Descriptors,
                                                      uint64_t MemoryBytes,
                                                      llvm::function_ref<void()> Body);

  ChildProcess(ChildProcess &&Other) noexcept
      : Pid(std::exchange(Other.Pid, 0)), Lifeline(std::move(Other.Lifeline)),
        IsSupervisor(Other.IsSupervisor) {}
  ~ChildProcess();

  pid_t id() const { return Pid; }
  bool hasEnded() const;

  /// Kills what is left of the group, and says how the child ended. Call it at most once.
  Termination stop();

private:
  ChildProcess(pid_t Pid, Descriptor Lifeline) : Pid(Pid), Lifeline(std::move(Lifeline)) {}

  /// The child calls `Run` with its end of the lifeline and every signal blocked.
  static llvm::Expected<ChildProcess> forkWith(llvm::function_ref<void(int Lifeline)> Run);

  pid_t Pid;
  Descriptor Lifeline;
  bool IsSupervisor = false;
};

} // namespace lanesmith
