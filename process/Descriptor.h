#pragma once

#include "process/Limits.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <poll.h>
#include <string>
#include <utility>

namespace lanesmith {

/// Owns a file descriptor.
class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int Fd) : Fd(Fd) {}
  Descriptor(Descriptor &&Other) noexcept : Fd(std::exchange(Other.Fd, -1)) {}
  Descriptor &operator=(Descriptor Other) noexcept {
    std::swap(Fd, Other.Fd);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return Fd; }
  bool isOpen() const { return Fd >= 0; }
  void close();

private:
  int Fd = -1;
};

/// Reading never blocks; writing does.
struct Pipe {
  Descriptor Read, Write;

  llvm::Error open();
};

/// Appends what `Source` has ready, up to a megabyte so that an endless writer cannot hold us here,
/// and closes it at its end. Returns whether anything came.
bool readAvailable(Descriptor &Source, std::string &Text);

/// The same, but keeps only the last `MaxLogBytes` of `Log`.
void readLogTail(Descriptor &Source, std::string &Log);
inline constexpr size_t MaxLogBytes = 16 << 10;

/// Sleeps until a descriptor is ready or the deadline passes. Returns false if a signal came first.
bool waitForAny(llvm::MutableArrayRef<pollfd> Descriptors, Deadline When);

/// "cannot <Action>: <what errno says>".
llvm::Error systemError(const llvm::Twine &Action);

} // namespace lanesmith
