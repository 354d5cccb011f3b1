#pragma once

#include "device/memory-model/Execution.h"
#include "device/simulator/ptx/Register.h"
#include "device/simulator/ptx/Type.h"

#include "llvm/ADT/ArrayRef.h"

namespace lanesmith::sim {

struct Instruction;
struct Warp;

enum class Bank : uint8_t {
  /// The frame of the running function.
  Frame,
  /// Immediates and addresses of variables, which all warps share.
  Constant,
  /// A declared register that has no place in the frame yet; none is left after parsing.
  Virtual,
};

/// One `Register`, or two in a row for 64 bits.
struct Operand {
  uint32_t Slot = 0;
  Bank From = Bank::Constant;
  /// For a source, how much the instruction reads; for a result, the size of the register.
  uint8_t Bytes = 4;

  bool isWide() const { return Bytes == 8; }
};

enum class Space : uint8_t { Generic, Global, Shared, SharedCluster, Local, Const, Param };

/// A CTA is the model's block. One GPU is simulated, so `.sys` is its device.
using memory_model::Scope;

/// Where an instruction may send the lanes that run it.
enum class Control : uint8_t { Next, Branch, BranchByTable, Call, Return, Exit };

/// What an instruction does to ranges of memory, in place of a `MemoryEffect`.
enum class Work : uint8_t {
  None,
  Copy,
  BulkLoad,
  BulkStore,
  RemoteStore,
  MapUpdate,
  MbarrierSetup,
  MbarrierUse,
  Product,
  TensorSetup,
  TensorLoad,
  TensorStore,
  TensorCopy,
  TensorProduct,
};

enum class Rounding : uint8_t { NearestEven, Zero, Down, Up, NearestAway };

struct MemoryEffect {
  Space In = Space::Generic;
  Scope Reach = Scope::Device;
  /// How much each lane touches.
  uint8_t Bytes = 0;
  /// A bit for each element of a vector that is `_`, and is not touched.
  uint8_t Skipped = 0;
  bool Reads : 1 = false;
  bool Writes : 1 = false;
  bool Strong : 1 = false;
  bool IsVector : 1 = false;
  /// `ld.global.nc` or `ldu`.
  bool NonCoherent : 1 = false;
  bool Acquires : 1 = false;
  bool Releases : 1 = false;
  bool Volatile : 1 = false;
  /// The address counts from the start of the running function's frame.
  bool InFrame : 1 = false;
};

struct Modifiers {
  /// Which member of a family this is; each family has its own enumeration.
  uint8_t Variant = 0;
  uint8_t SubVariant = 0;
  Rounding Round = Rounding::NearestEven;
  bool FlushToZero : 1 = false;
  bool Saturate : 1 = false;
  bool SaturateFinite : 1 = false;
  bool Relu : 1 = false;
  bool KeepNaN : 1 = false;
  bool Abs : 1 = false;
  bool XorSign : 1 = false;

  bool operator==(const Modifiers &) const = default;
};

/// One lane's view of an instruction that only computes.
struct Inputs {
  static constexpr unsigned MaxSources = 4;

  const Instruction *I;
  /// Which of the instruction's results is wanted.
  unsigned Result = 0;
  /// Both are zero beyond the size of the source.
  std::array<uint64_t, MaxSources> Value{}, Unknown{};
};

using Handler = void (*)(Warp &, const Instruction &, LaneMask);
using LaneFunction = uint64_t (*)(const Inputs &);

struct Instruction {
  static constexpr unsigned MaxOperands = 10;

  Handler Run = nullptr;
  uint8_t NumResults = 0, NumOperands = 0;
  bool Guarded = false, GuardNegated = false;
  /// False for a step that the decoder added to carry out part of a PTX instruction.
  bool Counted = true;
  /// All the lanes of a warp must run this very instruction.
  bool Aligned : 1 = false;
  /// `.uni`: all the lanes that run it must agree on where to go.
  bool Uniform : 1 = false;
  /// It is `selp`.
  bool Selects : 1 = false;
  /// Its sources are f32, and a NaN in any makes its result one.
  bool PropagatesNan : 1 = false;
  /// Some instruction reads one of its results.
  bool IsUsed : 1 = false;
  /// It is `mov`.
  bool Moves : 1 = false;
  Control Flow = Control::Next;
  Work Does = Work::None;
  Type Ty = Type::B32, SourceTy = Type::B32;
  Operand Guard;
  /// The results, then the sources.
  std::array<Operand, MaxOperands> Operands;
  /// An address's displacement, or an index into one of the function's or module's tables.
  int64_t Immediate = 0;
  MemoryEffect Memory;
  Modifiers Mods;

  /// For an instruction that only computes: a result, and which of its bits are unknown.
  LaneFunction Compute = nullptr, UnknownBits = nullptr;
  /// For an instruction at which lanes meet: what happens once they have.
  Handler Collective = nullptr;

  /// Where the instruction starts in the PTX text.
  uint32_t Position = 0;
  /// The results and then the sources of an instruction that may have too many for `Operands`.
  uint16_t NumListedResults = 0, NumListed = 0;
  Operand *Listed = nullptr;

  Operand result(unsigned Index = 0) const { return Operands[Index]; }
  Operand source(unsigned Index) const { return Operands[NumResults + Index]; }
  unsigned numSources() const { return NumOperands - NumResults; }
  llvm::ArrayRef<Operand> results() const { return {Operands.data(), NumResults}; }
  llvm::ArrayRef<Operand> sources() const { return {Operands.data() + NumResults, numSources()}; }

  llvm::ArrayRef<Operand> listedResults() const { return {Listed, NumListedResults}; }
  llvm::ArrayRef<Operand> listedSources() const {
    return {Listed + NumListedResults, Listed + NumListed};
  }

  template <class Enum>
  Enum variant() const {
    return static_cast<Enum>(Mods.Variant);
  }
};

} // namespace lanesmith::sim
