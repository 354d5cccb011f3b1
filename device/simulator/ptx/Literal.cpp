#include "device/simulator/ptx/Literal.h"

#include "device/simulator/ptx/Register.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned MaxNesting = 64;

/// Zero unless the current token is a binary operator. C's order.
unsigned precedence(const Lexer &Lex) {
  if (!Lex.at(TokenKind::Punctuation))
    return 0;
  switch (char Operator = Lex.peek().Text.front()) {
  case '*':
  case '/':
    return 6;
  case '+':
  case '-':
    return 5;
  case '<':
  case '>':
    return Lex.followedBy(Operator) ? 4 : 0;
  case '&':
    return 3;
  case '^':
    return 2;
  case '|':
    return 1;
  default:
    return 0;
  }
}

uint64_t apply(Lexer &Lex, char Operator, uint64_t A, uint64_t B) {
  // These two depend on a signedness that is not tracked, unless no operand is negative.
  if ((Operator == '/' || Operator == '>') && (A | B) >> 63)
    Lex.fail("division or right shift of a negative constant");
  switch (Operator) {
  case '*':
    return A * B;
  case '/':
    if (B == 0)
      Lex.fail("division of a constant by zero");
    return B ? A / B : 0;
  case '+':
    return A + B;
  case '-':
    return A - B;
  case '<':
    return B < 64 ? A << B : 0;
  case '>':
    return B < 64 ? A >> B : 0;
  case '&':
    return A & B;
  case '^':
    return A ^ B;
  default:
    return A | B;
  }
}

uint64_t parseExpression(Lexer &Lex, unsigned MinPrecedence, unsigned Depth);

uint64_t parseTerm(Lexer &Lex, unsigned Depth) {
  if (Lex.at(TokenKind::Number)) {
    StringRef Digits = Lex.peek().Text;
    Digits.consume_back("U");
    uint64_t Value = 0;
    if (Digits.getAsInteger(0, Value))
      Lex.failExpecting("an integer");
    Lex.take();
    return Value;
  }
  if (Depth > MaxNesting)
    Lex.fail("a constant is nested too deeply");
  if (Lex.consume('-'))
    return -parseTerm(Lex, Depth + 1);
  if (Lex.consume('+'))
    return parseTerm(Lex, Depth + 1);
  if (Lex.consume('~'))
    return ~parseTerm(Lex, Depth + 1);
  if (Lex.consume('!'))
    return !parseTerm(Lex, Depth + 1);
  if (Lex.consume("WARP_SZ"))
    return WarpSize;
  if (!Lex.consume('(')) {
    Lex.failExpecting("an integer");
    return 0;
  }
  uint64_t Value = parseExpression(Lex, 1, Depth + 1);
  Lex.expect(')');
  return Value;
}

uint64_t parseExpression(Lexer &Lex, unsigned MinPrecedence, unsigned Depth) {
  uint64_t Value = parseTerm(Lex, Depth);
  for (unsigned Level = precedence(Lex); Level >= MinPrecedence; Level = precedence(Lex)) {
    char Operator = Lex.take().front();
    if (Operator == '<' || Operator == '>')
      Lex.take();
    Value = apply(Lex, Operator, Value, parseExpression(Lex, Level + 1, Depth + 1));
  }
  return Value;
}

bool atFloat(const Lexer &Lex) {
  StringRef Text = Lex.peek().Text;
  if (!Lex.at(TokenKind::Number) || Text.size() < 2 || toLower(Text[1]) == 'x')
    return false;
  return any_of(Text, [](char C) { return C == '.' || (toLower(C) >= 'd' && toLower(C) <= 'f'); });
}

uint64_t parseFloat(Lexer &Lex, Type T) {
  StringRef Text = Lex.peek().Text;
  uint64_t Bits = 0;
  double Value = 0;
  bool Single = Text.starts_with_insensitive("0f");
  bool Malformed = Single || Text.starts_with_insensitive("0d")
                       ? Text.size() != (Single ? 10 : 18) || Text.substr(2).getAsInteger(16, Bits)
                       : !to_float(Text, Value) || (Bits = std::bit_cast<uint64_t>(Value), false);
  if (Malformed || !TypeSet{Type::F32, Type::F64, Type::B32, Type::B64}.has(T))
    Lex.failExpecting("a constant of the operand's type");
  Lex.take();
  if (Single == (bytesOf(T) == 4))
    return Bits;
  return Single ? std::bit_cast<uint64_t>(double{std::bit_cast<float>(uint32_t(Bits))})
                : std::bit_cast<uint32_t>(static_cast<float>(std::bit_cast<double>(Bits)));
}

} // namespace

uint64_t parseInteger(Lexer &Lex) { return parseExpression(Lex, 1, 0); }

uint64_t parseInteger(Lexer &Lex, uint64_t Min, uint64_t Max) {
  uint64_t Value = parseTerm(Lex, 0);
  if (Value >= Min && Value <= Max)
    return Value;
  Lex.fail("expected a number from " + Twine(Min) + " to " + Twine(Max) + ", found " +
           Twine(Value));
  return Min;
}

uint64_t parseLiteral(Lexer &Lex, Type T) {
  uint32_t Start = Lex.position();
  bool Negative = Lex.consume('-');
  if (atFloat(Lex))
    return parseFloat(Lex, T) ^ uint64_t { Negative } << (bitsOf(T) - 1);
  if (Negative)
    Lex.rewind(Start);

  uint64_t Value = parseInteger(Lex);
  if (FullFloatTypes.has(T) && Value != 0)
    Lex.fail("an integer constant stands where a float is needed");
  if (T == Type::Pred)
    return Value ? ~0U : 0;
  return Value & maskTrailingOnes<uint64_t>(bitsOf(T));
}

} // namespace lanesmith::sim
