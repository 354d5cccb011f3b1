#pragma once

#include "ir/dialect/CaseOp.h"
#include "ir/layout/Layout.h"
#include "support/Architecture.h"

namespace lanesmith::lane {

/// The newest version of the case format. A program is written with the lowest that holds it.
inline constexpr unsigned FormatVersion = 2;

inline constexpr unsigned MaxRank = 4;
inline constexpr unsigned MaxElementBits = 20;
inline constexpr unsigned MaxRegisterBits = 8;
inline constexpr unsigned MaxWarps = 32;
inline constexpr unsigned MaxCtas = 16;
inline constexpr unsigned MaxRecords = 256;
inline constexpr unsigned MaxCallDepth = 32;
inline constexpr unsigned MaxGridRank = 3, MaxPrograms = 64;

/// What an argument that is marked `divisible` is a multiple of.
inline constexpr unsigned ArgumentDivisor = 16;

/// The least depth of a product, and the elements along it that share a scale.
inline constexpr unsigned LeastDepth = 16, ScaleBlock = 32;
/// The rows of a window's tensor start at multiples of so many elements.
inline constexpr unsigned WindowAlignment = 16;

bool isElementType(mlir::Type T);
bool isLaneTensor(mlir::Type T);
/// The i1 tensor of the same shape and layout. Any other type stays as it is.
mlir::Type maskTypeOf(mlir::Type Tensor);

} // namespace lanesmith::lane

#include "ir/dialect/LaneDialect.h.inc"
#include "ir/dialect/LaneEnums.h.inc"

#define GET_ATTRDEF_CLASSES
#include "ir/dialect/LaneAttrs.h.inc"
#define GET_TYPEDEF_CLASSES
#include "ir/dialect/LaneTypes.h.inc"
#define GET_OP_CLASSES
#include "ir/dialect/LaneOps.h.inc"

namespace lanesmith::lane {

/// A context with the dialects of a case loaded, and no threads: workers are processes.
std::unique_ptr<mlir::MLIRContext> makeContext();

/// In memory an i1 takes a byte.
unsigned bytesOf(mlir::Type Element);

const Architecture &architectureOf(Arch A);

Shape shapeOf(mlir::Type Tensor);
/// The layout of a tensor of rank 1 or more. `ProgramOp::layoutOf` takes rank 0 too.
Layout layoutOf(mlir::Type Tensor);
unsigned numRegistersOf(mlir::Type Tensor);
mlir::RankedTensorType tensorOf(const Layout &L, mlir::Type Element);
/// The type that reducing `Tensor` along `Axis` gives.
mlir::RankedTensorType sliceOf(mlir::Type Tensor, unsigned Axis);

/// The layout that holds each pair of a join in the thread that held its two elements. The second
/// has the highest register bit set.
Layout joinedLayout(const Layout &Half);

/// All that an input, an array or the flags of a handover hold, as a tensor with no layout.
mlir::RankedTensorType contentsOf(mlir::Operation *InputOrArray);

ProgramOp programOf(mlir::Operation *Op);

/// Whether it belongs to `arith` or `math`.
bool isArithmetic(mlir::Operation *Op);
bool isComparison(mlir::Operation *Op);
/// Whether it is a loop or a branch.
bool runsRegions(mlir::Operation *Op);
/// Whether its region combines elements, and so holds none of the program's own ops.
bool hasCombiner(mlir::Operation *Op);

/// How often a loop runs, if it counts from 0, by 1, to a constant.
std::optional<int64_t> constantTripCount(mlir::scf::ForOp Loop);

/// Which way each branch that runs goes, and for each loop with no constant count of trips, whether
/// there is another. They are in the order of execution.
using Decisions = std::vector<bool>;
/// Calls `Trip` as often as `Loop` runs, and takes from `Next` what that depends on.
void forEachTrip(mlir::scf::ForOp Loop, Decisions::const_iterator &Next,
                 llvm::function_ref<void()> Trip);

} // namespace lanesmith::lane
