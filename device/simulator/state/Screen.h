#pragma once

#include "device/launch/Launch.h"

#include "llvm/ADT/ArrayRef.h"

#include <atomic>
#include <mutex>

namespace lanesmith::sim {

/// Proves that a buffer has no race without keeping its history: either nothing writes it, or
/// nothing reads it and no byte is written twice. Most buffers are used in one of these ways, in
/// which the order of the accesses does not matter, so several threads may share a screen.
///
/// An access that it refuses need not be a race. The run must then start again, with a history.
class Screen {
public:
  /// With `KeepsOriginal`, the buffer is copied before its first write.
  Screen(llvm::MutableArrayRef<uint8_t> Memory, bool KeepsOriginal)
      : Memory(Memory), KeepsOriginal(KeepsOriginal) {}

  bool admitsRead() { return !(note(Read) & Written); }

  /// If so, `claim` must agree to each byte before it is written.
  bool admitsWrite() {
    if (note(Written) & Read)
      return false;
    std::call_once(FirstWrite, [this] { prepareForWrites(); });
    return true;
  }

  /// False if one of these bytes has been claimed before.
  bool claim(uint32_t Offset, uint32_t Size);

  bool wasWritten() const { return Uses & Written; }

  /// Copies the buffer, if that has not been done.
  void keepOriginal();
  /// Forgets all accesses, and puts the original back if there is one. Without it, a new run still
  /// does the same: it writes again whatever it could read of this run's writes, or else it races.
  void rewind();

private:
  enum Use : uint8_t { Read = 1, Written = 2 };

  uint8_t note(Use How) {
    uint8_t SoFar = Uses.load(std::memory_order_relaxed);
    return SoFar & How ? SoFar : Uses.fetch_or(How, std::memory_order_relaxed);
  }

  void prepareForWrites();

  llvm::MutableArrayRef<uint8_t> Memory;
  bool KeepsOriginal;
  std::optional<Bytes> Original;
  std::atomic<uint8_t> Uses = 0;
  std::once_flag FirstWrite;
  /// A bit for each byte.
  std::vector<uint64_t> Claimed;
};

} // namespace lanesmith::sim
