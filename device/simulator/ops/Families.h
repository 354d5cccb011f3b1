#pragma once

#include "device/simulator/ptx/Builder.h"

namespace lanesmith::sim {

class Decoder;

struct Opcode {
  llvm::StringRef Name;
  void (*Decode)(Decoder &);
};

// Each family of instructions is one file, with its decoders and what they run.
llvm::ArrayRef<Opcode> approximateOpcodes();
llvm::ArrayRef<Opcode> atomicOpcodes();
llvm::ArrayRef<Opcode> barrierOpcodes();
llvm::ArrayRef<Opcode> bitOpcodes();
llvm::ArrayRef<Opcode> collectiveOpcodes();
llvm::ArrayRef<Opcode> compareOpcodes();
llvm::ArrayRef<Opcode> controlOpcodes();
llvm::ArrayRef<Opcode> convertOpcodes();
llvm::ArrayRef<Opcode> copyOpcodes();
llvm::ArrayRef<Opcode> floatOpcodes();
llvm::ArrayRef<Opcode> integerOpcodes();
llvm::ArrayRef<Opcode> launchControlOpcodes();
llvm::ArrayRef<Opcode> matrixOpcodes();
llvm::ArrayRef<Opcode> mbarrierOpcodes();
llvm::ArrayRef<Opcode> memoryOpcodes();
llvm::ArrayRef<Opcode> mmaOpcodes();
llvm::ArrayRef<Opcode> moveOpcodes();
llvm::ArrayRef<Opcode> tcgen05Opcodes();
llvm::ArrayRef<Opcode> tensorMapOpcodes();
llvm::ArrayRef<Opcode> wgmmaOpcodes();

enum class Approximated : uint8_t {
  FastQuotient,
  Quotient,
  Reciprocal,
  SquareRoot,
  ReciprocalSquareRoot,
  Sine,
  Cosine,
  Logarithm,
  Power,
  HyperbolicTangent
};

/// Decodes what follows `.approx` or `.full`.
void decodeApproximation(Decoder &D, Approximated What);

/// Decodes a `cvt` to or from floats of under 8 bits or scales. False if it is another.
bool decodeNarrowConvert(Decoder &D);

/// Decodes the statement that starts at `Position` and appends it to the function. `Mnemonic` has
/// been read already, unless it is empty because the statement starts with a guard.
void decodeInstruction(FunctionBuilder &Builder, uint32_t Position, llvm::StringRef Mnemonic);

// Steps that the parser and the decoders add of their own accord.
Instruction makeReturn();
Instruction makeUnsupported(uint32_t Objection);
Instruction makeForget(const ModuleBuilder &Parent, const UnwrittenSpan &Fresh);
Instruction makeFrameAddress(Operand Result, int64_t Offset);
Instruction makeMove(const Decoder &D, Operand Result, Operand Source);
Instruction makeNot(const Decoder &D, Operand Result, Operand Source);
Instruction makeWiden(const Decoder &D, Operand Result, Operand Source, Type Narrow);
std::optional<Instruction> makeSpecialRegisterRead(llvm::StringRef Name, Operand Result);

} // namespace lanesmith::sim
