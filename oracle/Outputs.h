#pragma once

#include "device/launch/Outcome.h"
#include "ir/dialect/MemoryPlan.h"
#include "ir/interpreter/Interpreter.h"
#include "targets/Target.h"

namespace lanesmith {

/// Outputs and their guard zones start as this byte, so that a missing or a stray store shows.
inline constexpr uint8_t OutputFill = 0xa5;

/// The buffers of a launch, in the order of `lane::GlobalBuffer`.
std::vector<Buffer> initialBuffers(const lane::MemoryPlan &Plan, const Interpretation &Wanted);

/// What lies where in the output of a store, or in an array that is written.
struct OutputSlots {
  /// `Copies` is that output's entry in the `OutputForm`, if there is one.
  OutputSlots(mlir::Operation *Writer, std::optional<uint32_t> Copies, bool HasPadding);

  /// The row-major index of the element that each slot holds.
  std::vector<uint32_t> Elements;
  /// For a store.
  std::optional<Shape> Tile;
  /// If it keeps to a layout: that, and the location that each bit of a slot's number stands for.
  std::optional<Layout> Held;
  BitsList Bases;
};

/// What one program of the grid leaves in the output of a store, or what all leave in an array.
struct StoredOutput {
  mlir::Operation *Writer;
  uint32_t Number;
  /// For people.
  std::string Name;
  const OutputSlots &Slots;
  const Tensor &Values;
  uint64_t Offset;
};

/// In the order of their offsets.
void forEachOutput(const lane::MemoryPlan &Plan, const Interpretation &Wanted,
                   const OutputForm &Form, llvm::function_ref<void(const StoredOutput &)> Visit);

using ApproximateBytes = llvm::function_ref<bool(uint64_t Offset, uint64_t Size)>;

/// Judges every copy of every element on its own, and every byte that nothing should have stored.
/// An exact output that is wrong only in bytes that an
/// approximate instruction gave is `unsupported`.
std::vector<Problem> judgeOutputs(const lane::MemoryPlan &Plan, const Interpretation &Wanted,
                                  const Bytes &Output, const OutputForm &Form = {},
                                  ApproximateBytes IsApproximate = nullptr);

/// No program stores to its inputs.
std::vector<Problem> judgeInputs(const Bytes &Initial, const Bytes &Final);

} // namespace lanesmith
