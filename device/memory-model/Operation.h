#pragma once

#include "device/memory-model/RaceChecker.h"

namespace lanesmith::memory_model {

/// Work on ranges of memory that some members of a cohort start together. It comes after all that
/// any of them knows of.
struct Operation {
  MemberMask Issuers = 0;
  SiteId Site = 0;
  Proxy Through = Proxy::Generic;
  /// If it has one, its accesses are in flight until someone learns that the queue has got so far.
  Queue In = NoQueue;
  /// The agent whose queue that is, unless each issuer has its own.
  std::optional<AgentId> QueueOwner;
  /// It runs after the operations of the same kind of queue that were started before it.
  bool IsPipelined = false;
  /// As in `ProxyFence`.
  uint8_t Object = 0;
};

/// Checks the accesses of one operation to one allocation, and records them. `By` are the issuers
/// on whose behalf a range is touched.
class OperationChecker {
public:
  OperationChecker(Cohort &Agents, Shadow &Memory, const Operation &Work);

  void read(llvm::ArrayRef<uint32_t> Offsets, uint32_t Size, MemberMask By);
  void write(uint32_t Offset, uint32_t Size, MemberMask By, bool Changes);
  /// Relaxed atomics of the device's scope, on each element.
  void update(uint32_t Offset, uint32_t Size, MemberMask By, uint8_t ElementBytes);

private:
  /// What the issuers know of the accesses with one source and tick. A range has few different
  /// ones.
  struct Knowledge {
    Tick When = 0;
    uint32_t Source = 0;
    MemberMask Ordered = 0, Fenced = 0;
  };

  struct Probe {
    uint32_t Offset;
    MemberMask By;
  };

  template <class Visitor>
  void forEachCell(uint32_t Offset, uint32_t Size, MemberMask By, Visitor Visit);
  Access recordOf(MemberMask By) const;

  Knowledge &entryOf(const Access &Earlier) {
    return Remembered[(Earlier.Source + 4 * Earlier.When + (Earlier.Source >> Access::QueueShift)) %
                      Remembered.size()];
  }
  const Knowledge &knowledgeOf(const Access &Earlier);
  Knowledge find(const Access &Earlier) const;
  MemberMask unordered(const Access &Earlier, MemberMask By);
  /// Reports it, unless it is ordered, and fenced if that is needed.
  void check(const Access &Earlier, bool IsWrite, Probe Now);
  void checkSlowly(const Access &Earlier, bool IsWrite, Probe Now);
  void checkStrong(const History &H, bool Writes, Probe Now);
  void report(Conflict Why, const Access &Earlier, MemberMask Members, Probe Now) const;

  Cohort &Agents;
  Shadow &Memory;
  const Operation Work;
  RaceChecker Cells;
  const Tick Settled, Issued;
  const bool FencesEveryAccess;
  const View Known;
  std::array<Knowledge, 32> Remembered;
};

} // namespace lanesmith::memory_model
