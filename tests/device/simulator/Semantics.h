#pragma once

#include "tests/device/simulator/Harness.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APInt.h"

#include <functional>

namespace lanesmith::test {

/// What an operand is: its bits (1 for a predicate), and the values that are most worth trying.
struct Domain {
  unsigned Bits;
  std::vector<uint64_t> Edges;
};

Domain integers(unsigned Bits);
/// Shift amounts and bit positions.
Domain counts();
Domain floats(const llvm::fltSemantics &Format);
/// Two of a domain in one operand.
Domain pairs(const Domain &Element);

using Operands = llvm::ArrayRef<llvm::APInt>;

/// One form of an instruction, and what it must compute.
struct Form {
  /// A mnemonic, or whole statements that compute `d` from `a`, `b`, `c` and `e`.
  std::string Code;
  unsigned ResultBits;
  std::vector<Domain> Sources;
  std::function<llvm::APInt(Operands)> Reference;
  /// Results that may differ from the reference's and still be right.
  std::function<bool(const llvm::APInt &Found, const llvm::APInt &Expected)> Tolerates = nullptr;
  llvm::StringRef Target = Shape().Target;
  /// In place of `Reference`, for a form that has a range of right results.
  std::function<bool(Operands, const llvm::APInt &Found)> Accepts = nullptr;
};

/// Runs the form on pairs of edge values and on random ones.
void check(const Form &F);

/// Runs it on sources of which some bits are unwritten, and checks that a result bit which those
/// can change is reported.
void checkUnknownBits(const Form &F);

} // namespace lanesmith::test
