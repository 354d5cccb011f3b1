#pragma once

#include "compiler/Faults.h"
#include "compiler/simt/Simt.h"

namespace lanesmith::compiler {

/// Where a buffer starts, as far as one function can know.
struct Place {
  enum class Base {
    /// The function's own frame, which each call shifts.
    Frame,
    Arena,
    Temporaries,
    /// A buffer that the caller passed.
    Argument,
  };

  /// None for memory that no two threads can race on.
  static std::optional<Place> of(mlir::Value Buffer);

  Base From = Base::Frame;
  unsigned Argument = 0;
  uint64_t Offset = 0;
  /// The op that names the memory.
  mlir::Operation *Root = nullptr;

  bool operator==(const Place &) const = default;
};

/// What one scatter or gather touches.
struct Footprint {
  static std::optional<Footprint> of(mlir::Operation *Access);
  /// A CTA's start or exit. It conflicts with every access from another CTA to its shared memory.
  static Footprint presence() { return {}; }

  /// The same access as the caller sees it.
  Footprint seenFrom(mlir::func::CallOp Call, const FaultSet &Faults) const;

  bool operator==(const Footprint &Other) const { return Op == Other.Op && Start == Other.Start; }

  mlir::Operation *Op = nullptr;
  Place Start;
  uint64_t Bytes = 0;
  bool Writes = false, Volatile = false, LeavesCta = false;
  /// For each bit of a byte, a register and an active thread: the address that it flips, with the
  /// CTA in the high half, and the bit of the thread that it is.
  BitsList Addresses, Threads;
  Bits FirstAddress = 0;
};

/// The narrowest barrier that orders two accesses: `thread` if they need none.
simt::Scope scopeBetween(const Footprint &A, const Footprint &B, lane::ProgramOp Program,
                         const FaultSet &Faults);

} // namespace lanesmith::compiler
