#pragma once

#include "device/launch/Launch.h"
#include "device/memory-model/Shadow.h"
#include "device/simulator/ptx/Instruction.h"
#include "device/simulator/state/Screen.h"

#include "llvm/ADT/STLExtras.h"

#include <cstring>

namespace lanesmith::sim {

struct Cta;

/// The simulator's address map. No two spaces share an address, and buffers lie far apart, so an
/// address that is used in the wrong space or runs off its buffer hits nothing.
namespace address {

/// As on sm_90, where the first KiB is the system's.
inline constexpr uint32_t SharedBase = 0x400;
/// A shared address has its CTA's rank up here, as on a GPU. Code for pairs of CTAs counts on that.
inline constexpr unsigned RankShift = 24;
inline constexpr uint32_t WithinCta = (1U << RankShift) - 1;
inline constexpr uint32_t LocalBase = 0x40000000, ConstBase = 0x50000000, ParamBase = 0x60000000,
                          FunctionBase = 0x70000000;

/// Adding this to one of the addresses above makes it generic.
inline constexpr uint64_t GenericWindow = uint64_t{1} << 32;

/// No instruction takes these addresses. Reports name the bytes of tensor memory by them.
inline constexpr uint64_t TensorWindow = uint64_t{2} << 32;
inline constexpr unsigned TensorLanes = 128;

inline constexpr unsigned RegionShift = 36;

/// Tells apart the tensor maps that one CTA uses, unless they lie 32 KiB apart.
constexpr uint8_t tagOfTensorMap(uint64_t Generic) {
  return (Generic >> 7) + 61 * (Generic >> RegionShift);
}

inline constexpr uint64_t FirstRegion = 0x700;

constexpr uint64_t ofRegion(size_t Index) {
  return (FirstRegion + Index) << RegionShift | uint64_t{1} << (RegionShift - 1);
}

constexpr bool isInWindow(uint64_t Generic) { return Generic >> 32 == GenericWindow >> 32; }

/// `Space::Generic` if it is in none.
constexpr Space spaceOf(uint32_t Short) {
  if (Short < LocalBase)
    return Space::Shared;
  if (Short < ConstBase)
    return Space::Local;
  if (Short < ParamBase)
    return Space::Const;
  return Short < FunctionBase ? Space::Param : Space::Generic;
}

} // namespace address

/// A part of a region that has bounds of its own.
struct Allocation {
  /// From the region's first address, and from its first byte. Shared variables have room between
  /// their addresses that takes no bytes.
  uint32_t Address = 0, Offset = 0, Size = 0;
  llvm::StringRef Name;
};

/// Of several allocations in order, the one that holds `Address` or is nearest to it.
inline const Allocation &nearest(llvm::ArrayRef<Allocation> All, int64_t Address) {
  const Allocation *After =
      llvm::partition_point(All, [=](const Allocation &A) { return A.Address <= Address; });
  if (After == All.begin())
    return *After;
  const Allocation &Before = After[-1];
  return After != All.end() && After->Address - Address <= Address - Before.Address - Before.Size
             ? *After
             : Before;
}

/// A buffer, a global variable, a CTA's shared memory, the constants or a kernel's parameters.
struct Region : memory_model::Shadow {
  static constexpr unsigned PageBytes = memory_model::Page::Bytes;

  /// How reports speak of it; shared memory is named after its `Owner`.
  std::string Name;
  /// Empty if the memory is the caller's.
  Bytes Storage;
  llvm::MutableArrayRef<uint8_t> Data;
  /// A bit for each bit of `Data`; empty until one is unknown.
  Bytes Unknown;
  /// For each byte with unknown bits; zero, or no page, where nothing has written.
  std::vector<std::vector<OriginId>> OriginPages;

  /// Not zero for each byte that depends on an approximate instruction; empty if none does.
  Bytes Approximate;
  /// For a buffer that stands for several allocations; otherwise empty.
  std::vector<Allocation> Parts;
  Cta *Owner = nullptr;
  bool IsTensorMemory = false;
  /// Checks the accesses in place of a shadow, and `Home` is then null.
  Screen *Screened = nullptr;

  /// Makes `Storage` the data, of which all or nothing is known, and sizes the rest to fit.
  void prepare(bool Written) {
    Data = Storage;
    Unknown.assign(Written ? 0 : Data.size(), 0xFF);
    Approximate.clear();
    cover(Data.size());
    for (std::vector<OriginId> &Origins : OriginPages)
      Origins.clear();
  }

  bool hasUnknown(uint32_t Offset, size_t Size) const {
    uint8_t Any = 0;
    for (size_t Byte = 0; Byte < (Unknown.empty() ? 0 : Size); ++Byte)
      Any |= Unknown[Offset + Byte];
    return Any != 0;
  }

  OriginId originAt(uint32_t Offset) const {
    size_t Index = Offset / PageBytes;
    bool Present = Index < OriginPages.size() && !OriginPages[Index].empty();
    return Present ? OriginPages[Index][Offset % PageBytes] : 0;
  }
};

template <class T>
[[gnu::always_inline]] inline T readAt(const uint8_t *From) {
  T Value;
  std::memcpy(&Value, From, sizeof(T));
  return Value;
}

} // namespace lanesmith::sim
