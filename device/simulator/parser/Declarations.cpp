#include "device/simulator/parser/Declarations.h"

#include "device/simulator/ops/Families.h"
#include "device/simulator/ptx/Literal.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr uint64_t MaxVariableBytes = 256 << 20;
constexpr uint64_t MaxAlignment = 1 << 16;
constexpr size_t MaxRank = 8;

/// What stands between the state space and the name.
struct Element {
  Type Ty = Type::B8;
  unsigned Count = 1;
  uint32_t Alignment = 1;

  uint64_t bytes() const { return Count * bytesOf(Ty); }
};

uint32_t parseAlignment(Lexer &Lex) {
  uint64_t Alignment = parseInteger(Lex, 1, MaxAlignment);
  if (!isPowerOf2_64(Alignment))
    Lex.fail("an alignment is not a power of two");
  return PowerOf2Ceil(Alignment);
}

Element parseElement(Lexer &Lex) {
  Element E;
  bool HasType = false, DescribesPointee = false;
  while (Lex.at(TokenKind::Directive)) {
    if (std::optional<Type> T = parseType(Lex.peek().Text.drop_front())) {
      E.Ty = *T;
      HasType = true;
      Lex.take();
    } else if (Lex.consume(".b128")) {
      // Instructions only move such a value, so it is a pair.
      E.Ty = Type::B64;
      E.Count = 2;
      HasType = true;
    } else if (Lex.consume(".align")) {
      uint32_t Alignment = parseAlignment(Lex);
      E.Alignment = DescribesPointee ? E.Alignment : Alignment;
    } else if (Lex.consume(".v2")) {
      E.Count = 2;
    } else if (Lex.consume(".v4")) {
      E.Count = 4;
    } else if (Lex.consume(".ptr")) {
      DescribesPointee = true;
      if (declaredSpace(Lex.peek().Text))
        Lex.take();
    } else if (Lex.consume(".attribute")) {
      Lex.skipPast(')');
    } else {
      break;
    }
  }
  if (!HasType)
    Lex.failExpecting("a type that the simulator knows");
  E.Alignment = std::max<uint32_t>(E.Alignment, E.bytes());
  return E;
}

/// The bytes of the whole, then of one entry of each array in it, down to one scalar. The first is
/// zero for an array of unstated length.
using Strides = SmallVector<uint64_t, 4>;

Strides parseShape(Lexer &Lex, const Element &E) {
  SmallVector<uint64_t, 4> Extents;
  while (Lex.consume('[')) {
    if (Extents.size() == MaxRank)
      Lex.fail("an array has more than " + Twine(MaxRank) + " dimensions");
    Extents.push_back(Lex.at(']') ? 0 : parseInteger(Lex));
    if (Extents.size() > 1 && Extents.back() == 0)
      Lex.fail("an inner dimension of an array is empty");
    Lex.expect(']');
  }
  if (E.Count > 1)
    Extents.push_back(E.Count);
  Strides Sizes{bytesOf(E.Ty)};
  for (uint64_t Extent : reverse(Extents))
    Sizes.insert(Sizes.begin(), SaturatingMultiply(Sizes.front(), Extent));
  if (*max_element(Sizes) > MaxVariableBytes)
    Lex.fail("a variable is larger than " + Twine(MaxVariableBytes) + " bytes");
  return Sizes;
}

class InitializerParser {
public:
  InitializerParser(ModuleBuilder &B, Variable &V, Type Ty) : B(B), Lex(B.Lex), V(V), Ty(Ty) {}

  /// Returns the offset after the last entry.
  uint64_t parse(uint64_t Offset, ArrayRef<uint64_t> Sizes) {
    if (Sizes.size() == 1) {
      parseScalar(Offset);
      return Offset + Sizes.front();
    }
    uint64_t End = Sizes[0] ? Offset + Sizes[0] : MaxVariableBytes;
    Lex.expect('{');
    while (!Lex.at('}') && !Lex.error()) {
      if (Offset + Sizes[1] > End)
        Lex.fail("an initializer has too many entries");
      parse(Offset, Sizes.drop_front());
      Offset += Sizes[1];
      if (!Lex.consume(','))
        break;
    }
    Lex.expect('}');
    return Offset;
  }

private:
  void parseScalar(uint64_t Offset) {
    uint8_t Bytes = bytesOf(Ty);
    if (Lex.at(TokenKind::Word) && Lex.peek().Text != "WARP_SZ") {
      V.Relocations.push_back({parseAddress(), Offset, Bytes});
    } else if (Lex.at(TokenKind::Number) && Lex.followedBy('(')) {
      // `0xFF00(name)` is one byte of an address.
      uint8_t FirstByte = countr_zero(parseInteger(Lex, 1, UINT64_MAX)) / 8;
      Lex.expect('(');
      V.Relocations.push_back({parseAddress(), Offset, 1, FirstByte});
      Lex.expect(')');
    } else if (uint64_t Value = parseLiteral(Lex, Ty); Value != 0 && !Lex.error()) {
      V.Initial.resize(std::max<uint64_t>(V.Initial.size(), Offset + Bytes));
      std::memcpy(&V.Initial[Offset], &Value, Bytes);
    }
  }

  SymbolAddress parseAddress() {
    SymbolAddress Address;
    Address.Generic = Lex.consume("generic");
    if (Address.Generic)
      Lex.expect('(');
    std::optional<Symbol> S = B.Symbols.find(Lex.peek().Text);
    if (!S || (S->Is != Symbol::Kind::Variable && S->Is != Symbol::Kind::Function)) {
      Lex.failExpecting("a variable or function declared earlier");
      return {};
    }
    Lex.take();
    Address.IsFunction = S->Is == Symbol::Kind::Function;
    Address.Index = S->Index;
    if (Address.Generic)
      Lex.expect(')');
    if (Lex.at('+') || Lex.at('-'))
      Address.Addend = parseInteger(Lex);
    return Address;
  }

  ModuleBuilder &B;
  Lexer &Lex;
  Variable &V;
  Type Ty;
};

uint32_t addVariable(ModuleBuilder &B, Variable V, Type Ty) {
  uint32_t Index = B.M.Variables.size();
  B.Symbols.declare(V.Name, {.Is = Symbol::Kind::Variable, .Ty = Ty, .Index = Index});
  B.M.Variables.push_back(std::move(V));
  return Index;
}

FrameSpan addFrameVariable(FunctionBuilder &B, StringRef Name, const Element &E, bool Lasting) {
  FrameSpan Span = B.allocate(parseShape(B.Parent.Lex, E).front(), E.Alignment, Lasting);
  B.Parent.Symbols.declare(
      Name,
      {.Is = Symbol::Kind::FrameVariable, .Ty = E.Ty, .Index = Span.Slot, .Count = Span.Words});
  return Span;
}

void parseParameter(FunctionBuilder &B, bool IsResult) {
  Lexer &Lex = B.Parent.Lex;
  bool InRegister = !B.F.IsKernel && Lex.consume(".reg");
  if (!InRegister && !Lex.consume(".param"))
    Lex.failExpecting("a parameter");
  Element E = parseElement(Lex);
  StringRef Name = Lex.expect(TokenKind::Word, "a name");

  if (B.F.IsKernel) {
    Variable V{Name, Space::Param, parseShape(Lex, E).front(), E.Alignment};
    B.F.KernelParameters.push_back(addVariable(B.Parent, std::move(V), E.Ty));
    return;
  }
  FrameSpan Span;
  if (InRegister) {
    if (E.Count != 1)
      Lex.fail("a vector register is a parameter");
    Span = B.allocate(E.bytes(), E.Alignment, /*Lasting=*/true);
    B.Parent.Symbols.declare(Name, {.Ty = E.Ty, .From = Bank::Frame, .Index = Span.Slot});
  } else {
    Span = addFrameVariable(B, Name, E, /*Lasting=*/true);
  }
  (IsResult ? B.F.Results : B.F.Parameters).push_back(Span);
  if (IsResult)
    B.F.Unwritten.push_back({Span, B.nameStorage(Name)});
}

} // namespace

std::optional<Space> declaredSpace(StringRef Directive) {
  return StringSwitch<std::optional<Space>>(Directive)
      .Case(".global", Space::Global)
      .Case(".shared", Space::Shared)
      .Case(".const", Space::Const)
      .Case(".local", Space::Local)
      .Case(".param", Space::Param)
      .Default(std::nullopt);
}

void parseVariables(ModuleBuilder &B, Space In, bool IsExtern) {
  Element E = parseElement(B.Lex);
  do {
    Variable V{B.Lex.expect(TokenKind::Word, "a name"), In, 0, E.Alignment, IsExtern};
    Strides Sizes = parseShape(B.Lex, E);
    V.Size = Sizes.front();
    if (In != Space::Shared && B.Lex.consume('='))
      V.Size = std::max(V.Size, InitializerParser(B, V, E.Ty).parse(0, Sizes));
    addVariable(B, std::move(V), E.Ty);
  } while (B.Lex.consume(','));
  B.Lex.expect(';');
}

void parseFrameVariables(FunctionBuilder &B, Space In) {
  Lexer &Lex = B.Parent.Lex;
  uint32_t Position = Lex.position();
  Element E = parseElement(Lex);
  // Each call has a scope of its own for its arguments, and all of those share their place.
  bool Lasting = In == Space::Local || B.depth() <= 2;
  do {
    StringRef Name = Lex.expect(TokenKind::Word, "a name");
    UnwrittenSpan Fresh{addFrameVariable(B, Name, E, Lasting), B.nameStorage(Name)};
    if (Lasting)
      B.F.Unwritten.push_back(Fresh);
    else
      B.F.Code.emplace_back(makeForget(B.Parent, Fresh)).Position = Position;
  } while (Lex.consume(','));
  Lex.expect(';');
}

void parseRegisters(FunctionBuilder &B) {
  Lexer &Lex = B.Parent.Lex;
  Element E = parseElement(Lex);
  do {
    StringRef Name = Lex.expect(TokenKind::Word, "a name");
    std::optional<uint32_t> Count;
    if (Lex.consume('<')) {
      Count = parseInteger(Lex, 0, UINT32_MAX);
      Lex.expect('>');
    }
    if (!Lex.error())
      B.declareRegisters(Name, E.Ty, E.Count, Count);
  } while (Lex.consume(','));
  Lex.expect(';');
}

void parseParameters(FunctionBuilder &B, bool AreResults) {
  Lexer &Lex = B.Parent.Lex;
  if (!Lex.consume('(') || Lex.consume(')'))
    return;
  do
    parseParameter(B, AreResults);
  while (Lex.consume(','));
  Lex.expect(')');
}

} // namespace lanesmith::sim
