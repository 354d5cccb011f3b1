#pragma once

#include "device/launch/Launch.h"
#include "device/simulator/ptx/Instruction.h"

#include "llvm/ADT/SmallVector.h"

#include <deque>
#include <map>

namespace lanesmith::sim {

/// A variable or a function, as something with an address.
struct SymbolAddress {
  bool IsFunction = false;
  /// In the generic address space, not the variable's own.
  bool Generic = false;
  uint32_t Index = 0;
  int64_t Addend = 0;
};

/// Asks for bytes of an address to be put at `Offset` once the address is known.
struct Relocation {
  SymbolAddress Target;
  uint64_t Offset = 0;
  uint8_t Bytes = 8;
  uint8_t FirstByte = 0;
};

/// A variable that is in no frame: global, shared or constant, or a kernel's parameter.
struct Variable {
  llvm::StringRef Name;
  Space In = Space::Global;
  uint64_t Size = 0;
  uint32_t Alignment = 1;
  bool IsExtern = false;
  /// Zeros follow.
  Bytes Initial;
  std::vector<Relocation> Relocations;
};

/// Consecutive registers of a frame.
struct FrameSpan {
  uint32_t Slot = 0, Words = 0;
};

/// Part of a frame that may be read before it is written.
struct UnwrittenSpan {
  FrameSpan Span;
  /// Indexes `Module::StorageNames`.
  uint32_t Name = 0;
};

struct CallSite {
  /// Indexes `Module::Functions`; none if the call is through a pointer.
  std::optional<uint32_t> Callee;
  llvm::SmallVector<FrameSpan, 4> Arguments, Results;
};

/// A frame holds parameters and local variables, a word to a `Register`, and then the registers.
struct Function {
  llvm::StringRef Name;
  bool IsKernel = false;
  /// Empty if the function is only declared.
  std::vector<Instruction> Code;

  uint32_t AddressableWords = 0, FrameWords = 0, AlignmentWords = 1;
  llvm::SmallVector<FrameSpan, 4> Parameters, Results;
  std::vector<UnwrittenSpan> Unwritten;
  std::vector<CallSite> Calls;
  /// Indices into `Code`. A plain branch has its target in `Instruction::Immediate` instead.
  std::vector<std::vector<uint32_t>> JumpTables;
  std::vector<SymbolAddress> References;

  /// Indices into `Module::Variables`.
  std::vector<uint32_t> KernelParameters;
  std::optional<Dim3> RequiredBlock, MaxBlock, RequiredCluster;
};

/// The name of a register or of a variable in a frame. `%r<9>` declares numbered ones.
struct StorageName {
  llvm::StringRef Stem;
  std::optional<uint32_t> Number;
};

/// Line 0 is no place.
struct SourcePlace {
  uint32_t File = 0, Line = 0, Column = 0;

  bool operator==(const SourcePlace &) const = default;
};

/// A `.loc` directive, which holds from `Position` in the text to the next one.
struct SourceLine {
  uint32_t Position;
  SourcePlace Place;
  std::optional<SourcePlace> InlinedAt;
};

/// Decoded PTX. It refers to the text that it was parsed from.
struct Module {
  /// What reports call the text.
  llvm::StringRef Name;
  llvm::StringRef Text;
  /// The positions of its line feeds, once a report has needed a line number.
  mutable std::vector<uint32_t> LineEnds;
  /// 90 for sm_90 and sm_90a.
  unsigned Architecture = 0;
  std::deque<Function> Functions;
  std::vector<Variable> Variables;
  /// What `Instruction::Listed` points into.
  std::deque<std::vector<Operand>> OperandLists;

  /// The words of the constant bank, and the addresses among them, at offsets counted in words.
  std::vector<uint32_t> Constants;
  std::vector<Relocation> ConstantRelocations;

  /// Whether any thread can name the shared memory of another CTA.
  bool MapsSharedMemory = false;
  bool Approximates = false, LoadsNonCoherently = false;
  /// A barrier then no longer orders all that came before it.
  bool IsAsynchronous = false;
  bool UsesTensorCores = false, LendsRegisters = false, FencesMbarrierInit = false;
  /// Whether volatile accesses to shared memory are relaxed, as all others are, and not plain. Code
  /// that counts on lanes running in step uses them too, and its races are worth reporting.
  bool RelaxesVolatileShared = false;

  std::vector<StorageName> StorageNames;
  std::vector<SourceLine> SourceLines;
  std::map<uint32_t, llvm::StringRef> SourceFiles;
  /// Why each instruction that could not be decoded is unsupported.
  std::vector<std::string> Objections;
};

} // namespace lanesmith::sim
