#include "process/WorkerPool.h"

#include "process/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace lanesmith {

WorkerPool::WorkerPool(unsigned Size, const HandlerFactory &Factory, Limits Bounds) {
  if (Size == 0)
    llvm::reportFatalInternalError("a pool needs at least one worker");
  Slots.reserve(Size);
  while (Slots.size() < Size)
    Slots.push_back({Worker(Factory, Bounds), std::nullopt});
}

bool WorkerPool::hasIdle() const { return llvm::any_of(Slots, std::mem_fn(&Slot::isIdle)); }

bool WorkerPool::hasBusy() const {
  return !Ready.empty() || !llvm::all_of(Slots, std::mem_fn(&Slot::isIdle));
}

llvm::Error WorkerPool::submit(uint64_t Ticket, llvm::StringRef Request) {
  auto Idle = llvm::find_if(Slots, std::mem_fn(&Slot::isIdle));
  if (Idle == Slots.end())
    llvm::reportFatalInternalError("a request was submitted to a pool with no idle worker");
  if (Idle->Requests++ % RequestsPerWorker == 0)
    Idle->Process.restart();
  if (llvm::Error Failure = Idle->Process.begin(Request))
    return Failure;
  Idle->Ticket = Ticket;
  return llvm::Error::success();
}

bool WorkerPool::advanceAll(Deadline GiveUp) {
  struct Watched {
    Slot *Busy;
    Deadline Due;
    size_t FirstDescriptor, EndDescriptor;
  };
  llvm::SmallVector<Watched, 16> All;
  llvm::SmallVector<pollfd, 32> Descriptors;
  for (Slot &S : Slots) {
    if (S.isIdle())
      continue;
    size_t First = Descriptors.size();
    Deadline Due = S.Process.watch(Descriptors);
    All.push_back({&S, Due, First, Descriptors.size()});
    GiveUp = std::min(GiveUp, Due);
  }
  if (!waitForAny(Descriptors, GiveUp))
    return false;

  for (const Watched &W : All) {
    bool Stirred =
        std::any_of(Descriptors.begin() + W.FirstDescriptor, Descriptors.begin() + W.EndDescriptor,
                    [](const pollfd &Polled) { return Polled.revents != 0; });
    if (!Stirred && !hasPassed(W.Due))
      continue;
    if (std::optional<Reply> Result = W.Busy->Process.advance())
      Ready.push_back({*std::exchange(W.Busy->Ticket, std::nullopt), std::move(*Result)});
  }
  return true;
}

llvm::Expected<std::optional<WorkerPool::Finished>>
WorkerPool::wait(std::chrono::milliseconds AtMost) {
  const Deadline GiveUp = deadlineAfter(AtMost);
  while (Ready.empty() && hasBusy())
    if (!advanceAll(GiveUp) || hasPassed(GiveUp))
      break;
  if (Ready.empty())
    return std::nullopt;
  Finished Next = std::move(Ready.front());
  Ready.pop_front();
  return Next;
}

void WorkerPool::cancelAll() {
  Ready.clear();
  for (Slot &S : Slots)
    if (std::exchange(S.Ticket, std::nullopt))
      S.Process.restart();
}

} // namespace lanesmith
