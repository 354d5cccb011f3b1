#pragma once

#include "generator/Filter.h"
#include "generator/Random.h"

namespace lanesmith {

/// These keep a kernel within the shared memory of every architecture, whatever it combines.
inline constexpr unsigned MaxIndexBits = 12, MaxGeneratedRegisterBits = 5;
inline constexpr unsigned MaxTupleBytes = 48 << 10, MaxBufferBytes = 32 << 10,
                          MaxArenaBytes = 16 << 10;

/// Some programs keep to one kind of kernel, since optimisers look for those.
enum class Leaning {
  None,
  /// It mostly loops over tiles of f32, and reduces their rows.
  Accumulating,
  /// It mostly moves data between arrays, at offsets that it computes.
  Indexing,
  /// It mostly loops over products of tiles.
  Multiplying,
};

/// The mix of one program, drawn before any of it. Each program leaves out most features and leans
/// on the rest, so that rare combinations come up.
struct Policy {
  Policy(Random &Draw, const FeatureFilter &Filter, lane::Arch Target);

  bool uses(Feature F) const { return Enabled.has(F); }
  /// One of the enabled members of a group that every program has.
  Feature pick(Random &Draw, FeatureGroup Group) const;
  unsigned threadBits() const { return LaneBits + WarpBits + BlockBits; }

  Leaning Leans;
  FeatureSet Enabled;
  unsigned WarpBits, BlockBits;
  /// The most register bits of a layout, unless its shape needs more.
  unsigned RegisterBits;
  /// Percentages: that a hardware bit holds copies, that an operand is an earlier value, and that
  /// a reduction of a program that has the construct uses it.
  unsigned ZeroBasis, Reuse, Tuple, Partial, AllReduce, Inexact;
  unsigned Kernels, Steps, CallDepth, Records;
  /// Empty for none.
  llvm::SmallVector<int32_t, lane::MaxGridRank> Grid;
  llvm::SmallVector<int32_t> RaggedExtents;
  /// A program of large tiles has higher limits than the others.
  unsigned MostIndexBits = MaxIndexBits, MostRegisterBits = MaxGeneratedRegisterBits,
           MostScratchBytes = MaxTupleBytes;

private:
  void drawGrid(Random &Draw, const FeatureFilter &Filter);
  void drawRaggedExtents(Random &Draw);
  void drawOutsize(Random &Draw, const FeatureFilter &Filter);
};

/// Whether the operands of an op that may exchange them through scratch have at most so many bytes.
bool fitsScratch(mlir::Operation *Op, uint64_t MostBytes);

} // namespace lanesmith
