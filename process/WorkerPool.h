#pragma once

#include "process/Cores.h"
#include "process/Worker.h"

#include <deque>
#include <vector>

namespace lanesmith {

/// Workers of one kind, driven from one thread. Each starts when it is first needed.
class WorkerPool {
public:
  struct Finished {
    uint64_t Ticket = 0;
    Reply Result;
  };

  /// A worker is replaced after this many, and what it has cached or leaked goes with it.
  static constexpr unsigned RequestsPerWorker = 1000;

  WorkerPool(unsigned Size, const HandlerFactory &Factory, Limits Bounds);

  unsigned size() const { return Slots.size(); }
  bool hasIdle() const;
  /// Whether `wait` has yet to return some request that was submitted.
  bool hasBusy() const;

  /// Hands the request to an idle worker, of which there must be one. Does not block.
  llvm::Error submit(uint64_t Ticket, llvm::StringRef Request);

  /// The next request to end, in whatever way. None if `AtMost` passes, if a signal arrives, or if
  /// nothing is busy.
  llvm::Expected<std::optional<Finished>> wait(std::chrono::milliseconds AtMost);

  /// Forgets every request in flight, and kills the workers that hold one.
  void cancelAll();

private:
  struct Slot {
    Worker Process;
    std::optional<uint64_t> Ticket;
    uint64_t Requests = 0;

    bool isIdle() const { return !Ticket; }
  };

  /// Sleeps until something happens, and moves those workers on. Returns false after a signal.
  bool advanceAll(Deadline GiveUp);

  std::vector<Slot> Slots;
  std::deque<Finished> Ready;
};

} // namespace lanesmith
