#pragma once

#include "device/launch/Outcome.h"

// Reads what compilers say when they fail.

namespace lanesmith {

/// The line that tells why a compiler failed. A crash that only names its signal may have left an
/// assertion in its log. Empty if there is none.
llvm::StringRef compilerMessage(const Problem &P);

/// Whether that line has the protocol's form "ValueError raised in reduce: ...".
bool namesItsFunction(const Problem &P);

/// Takes out paths, and places in the compiled program.
std::string withoutPlaces(llvm::StringRef Message);

/// Also takes out the rest that changes from case to case: numbers, names of values and types,
/// and what a failed check prints after its condition.
std::string normalisedMessage(llvm::StringRef Message);

} // namespace lanesmith
