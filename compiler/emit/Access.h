#pragma once

#include "compiler/emit/Emitter.h"

namespace lanesmith::compiler {

/// No access is wider than this.
inline constexpr unsigned MaxVectorBytes = 16;

/// Which element each register of each thread accesses, as `simt.scatter` describes it.
struct AccessPattern {
  /// Sends a location to element `Elements(location)` of CTA 0, or of global or local memory.
  static AccessPattern inFirstCta(const Layout &Elements, unsigned Ctas);
  /// Sends it to that element of the thread's own CTA.
  static AccessPattern inOwnCta(const Layout &Elements);

  /// Of shape CTAs by elements.
  Layout Map;
  Bits Idle = 0, Flip = 0;
  mlir::Value Guard;
};

/// These access each distinct address once, in the widest vectors that are aligned.
void scatter(Emitter &E, const Registers &Values, mlir::Value Buffer, const AccessPattern &Pattern);
Registers gather(Emitter &E, mlir::Value Buffer, const AccessPattern &Pattern);

/// Each register adds its index, which has only bits of `Spread`, to the element of the pattern.
Registers gatherAt(Emitter &E, mlir::Value Buffer, const AccessPattern &Pattern,
                   const Registers &Indices, Bits Spread);
void addAt(Emitter &E, const Registers &Values, mlir::Value Buffer, const AccessPattern &Pattern,
           const Registers &Indices, Bits Spread);

/// The bytes that an allocation of this size is aligned to.
unsigned allocationAlignment(uint64_t Bytes);

/// The map of a scatter or a gather.
Layout accessMap(lane::ProgramOp Program, lane::LayoutAttr Map, lane::BufferType Buffer);

/// Whether a thread that is not `Idle` accesses another CTA than its own under that map.
bool leavesCta(const Layout &Map, Bits Idle);

} // namespace lanesmith::compiler
