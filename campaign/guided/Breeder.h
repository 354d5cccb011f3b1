#pragma once

#include "generator/Generator.h"

namespace lanesmith::guided {

/// Makes programs from programs, as the text that libFuzzer keeps. Each is valid and has one
/// defined result.
class Breeder {
public:
  /// No program's text is longer, which is what libFuzzer's `-max_len` must be.
  static constexpr size_t MaxBytes = 64 << 10;

  explicit Breeder(GeneratorOptions Wanted) : Wanted(std::move(Wanted)) {}

  // These three may give nothing. A parent may be any bytes.
  llvm::Expected<llvm::StringRef> generate(uint64_t Seed, uint64_t Index);
  /// Now and then it starts afresh, since no mutation makes a new kind of kernel.
  llvm::Expected<llvm::StringRef> mutate(llvm::StringRef Parent, unsigned Seed);
  llvm::StringRef crossOver(llvm::StringRef Host, llvm::StringRef Donor, unsigned Seed);

  /// Whether it has just made this text, which else comes from a file.
  bool made(llvm::StringRef Text) const { return IsOwn && Text == LastText; }
  /// The program of any text, until the next call. An error says why it is no input.
  llvm::Expected<lane::ProgramOp> programOf(llvm::StringRef Text);

  GeneratorOptions Wanted;
  /// Of libFuzzer's rounds, those that start afresh.
  unsigned FreshPercentage = 40;
  /// Of the later steps of such a round, those that add ops to the last program.
  unsigned GrowthPercentage = 0;

private:
  llvm::StringRef keep(lane::OwnedProgram Program);
  void renewContextIfDue();

  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  /// libFuzzer runs what was made last, and mostly goes on from it: this saves parsing it.
  lane::OwnedProgram Last;
  std::string LastText;
  bool IsOwn = false, IsFreshLine = true;
  uint64_t Calls = 0;
  /// How many it has made or read, and how many it had when the context was new.
  uint64_t Programs = 0, RenewedAt = 0;
};

} // namespace lanesmith::guided
