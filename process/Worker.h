#pragma once

#include "process/Limits.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <poll.h>
#include <string>

namespace lanesmith {

/// Where a worker has got to. It lies in a page that the parent reads if the worker dies or hangs.
class Progress {
public:
  /// Costs a copy of the name, which is cut at 127 bytes.
  void enter(llvm::StringRef Stage);
  std::string stage() const;

private:
  std::array<char, 128> Name{};
};

using Handler = std::function<std::string(llvm::StringRef Request, Progress &)>;
/// Runs in the forked child, once for each child, as the stage "start-up".
using HandlerFactory = std::function<Handler()>;

struct Reply {
  enum class Status { Done, Crashed, TimedOut };

  Status State = Status::Done;
  /// What the handler returned.
  std::string Payload;
  /// The last stage that the handler entered during this request.
  std::string Stage;
  /// "signal 11 (Segmentation fault)", "exit status 1" or "no answer in 500 ms"; empty when done.
  std::string Cause;
  /// The end of what the child wrote to its standard output and error during this request.
  std::string Log;
};

/// A forked child that answers requests one at a time. It starts with the first request, and again
/// after a death. Start-up and each request get the time limit afresh.
///
/// The child ignores SIGINT and SIGTERM, which a batch system sends to every process of a job: the
/// parent decides when it ends. `ChildProcess` has the other guarantees.
class Worker {
public:
  Worker(HandlerFactory Factory, Limits Bounds);
  Worker(Worker &&) noexcept;
  Worker &operator=(Worker &&) noexcept;
  ~Worker();

  /// Whatever the child does is a reply. An error means that no child could be started.
  llvm::Expected<Reply> call(llvm::StringRef Request);

  /// Kills the child, so that the next request gets a fresh one.
  void restart();

private:
  friend class WorkerPool;
  struct Session;

  llvm::Error begin(llvm::StringRef Request);
  /// Adds the descriptors that the request in flight waits on, and returns when it falls due.
  Deadline watch(llvm::SmallVectorImpl<pollfd> &Descriptors) const;
  /// Moves the request in flight on without blocking.
  std::optional<Reply> advance();

  HandlerFactory Factory;
  Limits Bounds;
  std::unique_ptr<Session> Current;
};

} // namespace lanesmith
