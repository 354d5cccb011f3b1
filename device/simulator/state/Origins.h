#pragma once

#include "device/simulator/state/CallTree.h"

namespace lanesmith::sim {

/// Why bits are unknown. Where several causes meet, the earliest here is blamed. A bare register
/// comes last, because compilers use those as padding.
enum class OriginKind : uint8_t { UnwrittenMemory = 1, AbsentLane, UnwrittenStorage };

/// A step in the life of an unknown value.
struct OriginRecord {
  SiteId Site = 0;
  /// None if the record stands for all the threads that ran the instruction.
  std::optional<ThreadId> Thread;
  /// The generic address that was read, or the lane that was absent.
  uint64_t Where = 0;
  /// For a store to global memory, the origin of what was stored.
  OriginId Stored = 0;
};

/// An `OriginId` is a cause and an index: into `Module::StorageNames` for `UnwrittenStorage`, into
/// the records here otherwise.
class Origins {
public:
  static OriginId ofStorage(uint32_t Name) { return pack(OriginKind::UnwrittenStorage, Name); }
  static OriginKind kindOf(OriginId Id) { return static_cast<OriginKind>(Id >> KindShift); }
  static uint32_t indexOf(OriginId Id) { return Id & (HasRecord - 1); }

  /// Of two origins, or zeros for none, the one to blame.
  static OriginId prefer(OriginId A, OriginId B) { return A - 1 < B - 1 ? A : B; }

  OriginId add(OriginKind Why, OriginRecord Record) {
    constexpr size_t MaxDetailed = 1 << 18;
    if (Record.Thread && Records.size() < MaxDetailed) {
      Records.push_back(Record);
      return pack(Why, HasRecord | (Records.size() - 1));
    }
    auto [Entry, IsNew] = BySite.try_emplace(Record.Site, Records.size());
    if (IsNew)
      Records.push_back({Record.Site});
    return pack(Why, HasRecord | Entry->second);
  }

  /// Notes that a value from `Id` was stored to global memory, while there is room for such detail.
  OriginId addStore(OriginId Id, SiteId Site, ThreadId Thread) {
    constexpr size_t MaxWithStores = 1 << 17;
    if (const OriginRecord *Earlier = record(Id); Earlier && Earlier->Stored)
      Id = Earlier->Stored;
    return Records.size() < MaxWithStores ? add(kindOf(Id), {Site, Thread, 0, Id}) : Id;
  }

  const OriginRecord *record(OriginId Id) const {
    return Id & HasRecord ? &Records[indexOf(Id)] : nullptr;
  }

  void clear() {
    Records.clear();
    BySite.clear();
  }

private:
  static constexpr unsigned KindShift = 29;
  static constexpr uint32_t HasRecord = 1U << 28;

  static OriginId pack(OriginKind Why, uint32_t Index) {
    return static_cast<uint32_t>(Why) << KindShift | Index;
  }

  std::vector<OriginRecord> Records;
  llvm::DenseMap<SiteId, uint32_t> BySite;
};

} // namespace lanesmith::sim
