#pragma once

#include "device/simulator/ptx/Builder.h"

namespace lanesmith::sim {

/// The state space that a directive such as `.shared` declares a variable in.
std::optional<Space> declaredSpace(llvm::StringRef Directive);

/// Parses what follows `.global`, `.shared` or `.const`, up to and with the semicolon.
void parseVariables(ModuleBuilder &B, Space In, bool IsExtern);

/// Parses what follows `.local` or `.param` in a function's body.
void parseFrameVariables(FunctionBuilder &B, Space In);

/// Parses what follows `.reg` in a function's body.
void parseRegisters(FunctionBuilder &B);

/// Parses a function's parameters or results, if a parenthesis is next.
void parseParameters(FunctionBuilder &B, bool AreResults);

} // namespace lanesmith::sim
