#pragma once

#include "device/simulator/ptx/Lexer.h"
#include "device/simulator/ptx/Type.h"

namespace lanesmith::sim {

/// Parses an integer constant expression.
uint64_t parseInteger(Lexer &Lex);

/// As `parseInteger`, and fails unless the value is from `Min` to `Max`.
uint64_t parseInteger(Lexer &Lex, uint64_t Min, uint64_t Max);

/// Parses a constant and gives its bits as a value of type `T`.
uint64_t parseLiteral(Lexer &Lex, Type T);

} // namespace lanesmith::sim
