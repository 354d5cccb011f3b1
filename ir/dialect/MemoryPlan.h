#pragma once

#include "ir/dialect/Lane.h"

#include "llvm/ADT/MapVector.h"

namespace lanesmith::lane {

inline constexpr unsigned NumGlobalBuffers = getMaxEnumValForGlobalBuffer() + 1;

/// One warp's circular buffer, in 32-bit words: the count of records ever made, a word of padding,
/// then a tag and a clock for each record. Record N lies in slot N modulo the capacity.
struct ProfileSegment {
  static constexpr unsigned HeaderWords = 2, RecordWords = 2;
  static unsigned words(unsigned Capacity) { return HeaderWords + Capacity * RecordWords; }
  static uint32_t tag(unsigned Region, Edge E) { return Region * 2 + (E == Edge::End); }
  static unsigned regionOf(uint32_t Tag) { return Tag / 2; }
  static Edge edgeOf(uint32_t Tag) { return Tag % 2 ? Edge::End : Edge::Begin; }
};

uint64_t bytesOfContents(mlir::Operation *InputOrArray);

/// Where a program's inputs, outputs, temporaries and records lie: the contract between a compiler
/// and the oracle. An input is row-major, with a gap between it and the next. An output has a slot
/// for each register of each thread of the cluster, threads fastest, and a guard zone on either
/// side. In a grid, the slots of each program follow those of the one before. An array lies among
/// the inputs if it is loaded, and else among the outputs. A handover has its flags among the
/// outputs, and its mailboxes among the temporaries.
class MemoryPlan {
public:
  /// What `cudaMalloc` gives, and the width of the widest access that every GPU has.
  static constexpr unsigned FullAlignment = 256, LeastAlignment = 16;

  /// Below `FullAlignment`, each part starts at an odd multiple of `Alignment`, which shows a
  /// compiler that counts on more than it asked for.
  explicit MemoryPlan(ProgramOp Program, unsigned Alignment = FullAlignment);

  uint64_t bytes(GlobalBuffer Which) const { return Sizes[static_cast<unsigned>(Which)]; }
  /// Of all the buffers, without their gaps and guard zones.
  uint64_t totalBytes() const { return UsedBytes; }

  const llvm::MapVector<mlir::Operation *, uint64_t> &inputs() const { return Inputs; }
  const llvm::MapVector<mlir::Operation *, uint64_t> &outputs() const { return Outputs; }
  uint64_t offsetOf(TemporaryOp Op) const { return Temporaries.lookup(Op.getNameAttr()); }
  uint64_t mailboxesOf(HandoverOp Op) const { return Mailboxes.lookup(Op); }

  /// The profile has a segment for each warp of each CTA of each kernel, warps fastest.
  llvm::ArrayRef<mlir::StringAttr> regionNames() const { return RegionNames; }
  uint32_t tagOf(RecordOp Op) const;

private:
  /// Leaves at least `Gap` bytes free before the new part.
  uint64_t reserve(GlobalBuffer Which, uint64_t Gap, uint64_t Bytes);

  unsigned Alignment;
  uint64_t UsedBytes = 0;
  std::array<uint64_t, NumGlobalBuffers> Sizes = {};
  llvm::MapVector<mlir::Operation *, uint64_t> Inputs, Outputs;
  llvm::DenseMap<mlir::Operation *, uint64_t> Mailboxes;
  llvm::DenseMap<mlir::StringAttr, uint64_t> Temporaries;
  llvm::DenseMap<mlir::StringAttr, unsigned> Regions;
  llvm::SmallVector<mlir::StringAttr> RegionNames;
};

} // namespace lanesmith::lane
