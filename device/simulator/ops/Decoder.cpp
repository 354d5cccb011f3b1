#include "device/simulator/ops/Decoder.h"

#include "device/simulator/machine/Warp.h"
#include "device/simulator/ops/Families.h"
#include "device/simulator/ptx/Literal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lanesmith::sim {

Instruction makeInstruction(Handler Run, ArrayRef<Operand> Results, ArrayRef<Operand> Sources) {
  Instruction I{.Run = Run};
  I.NumResults = Results.size();
  I.NumOperands = Results.size() + Sources.size();
  copy(Sources, copy(Results, I.Operands.begin()));
  return I;
}

Decoder::Decoder(FunctionBuilder &Builder, uint32_t Position)
    : Builder(Builder), Parent(Builder.Parent), Lex(Parent.Lex) {
  I.Position = Position;
}

void Decoder::parseGuard() {
  Lex.expect('@');
  I.GuardNegated = Lex.consume('!');
  I.Guard = parseSource(Type::Pred, Exact);
  I.Guarded = !Lex.error();
}

StringRef Decoder::splitMnemonic(StringRef Mnemonic) {
  for (size_t Dot = Mnemonic.size(); Dot-- > 0;)
    if (Mnemonic[Dot] == '.') {
      Remaining.push_back(Mnemonic.substr(Dot + 1));
      Mnemonic = Mnemonic.take_front(Dot);
    }
  std::reverse(Remaining.begin(), Remaining.end());
  // Inline assembly may have a space before a modifier.
  while (Lex.at(TokenKind::Directive)) {
    StringRef Last = Lex.take();
    const char *Start = Last.begin() + 1;
    while (Lex.consume(':') && Lex.consume(':'))
      Last = Lex.take();
    StringRef(Start, Last.end() - Start).split(Remaining, '.');
  }
  return Mnemonic;
}

void Decoder::finish() {
  if (!Remaining.empty())
    reject("the simulator does not know `." + Remaining.front() + "` here");
  if (!Lex.at(';'))
    Lex.failExpecting("`;`");
  if (Lex.error())
    return;
  if (!Listed.empty()) {
    I.NumListed = Listed.size();
    I.Listed = Parent.M.OperandLists.emplace_back(std::move(Listed)).data();
  }
  if (Target)
    Builder.referTo(Target->first, Target->second);
  Builder.F.Code.push_back(I);
  append_range(Builder.F.Code, Following);
  Lex.take();
}

std::optional<unsigned> Decoder::takeOneOf(std::initializer_list<StringRef> Modifiers) {
  for (auto *At = Remaining.begin(); At != Remaining.end(); ++At)
    for (const StringRef &Candidate : Modifiers)
      if (At->size() == Candidate.size() && At->front() == Candidate.front() && *At == Candidate) {
        Remaining.erase(At);
        return &Candidate - Modifiers.begin();
      }
  return std::nullopt;
}

unsigned Decoder::requireOneOf(std::initializer_list<StringRef> Modifiers) {
  std::optional<unsigned> Index = takeOneOf(Modifiers);
  if (!Index)
    reject("expected one of the modifiers ." + join(Modifiers, ", ."));
  return Index.value_or(0);
}

void Decoder::dropModifiersIf(function_ref<bool(StringRef)> IsIrrelevant) {
  erase_if(Remaining, IsIrrelevant);
}

Type Decoder::takeType(TypeSet Allowed) {
  for (auto *At = Remaining.begin(); At != Remaining.end(); ++At)
    if (std::optional<Type> T = parseType(*At); T && Allowed.has(*T)) {
      Remaining.erase(At);
      return *T;
    } else if (T) {
      break;
    }
  reject("the simulator does not know this instruction with this type");
  auto Fallback = Type::Pred;
  while (!Allowed.has(Fallback))
    Fallback = static_cast<Type>(static_cast<unsigned>(Fallback) + 1);
  return Fallback;
}

bool Decoder::hasType(TypeSet Types) const {
  std::optional<Type> T = Remaining.empty() ? std::nullopt : parseType(Remaining.back());
  return T && Types.has(*T);
}

unsigned Decoder::takeVectorLength() {
  std::optional<unsigned> Index = takeOneOf({"v2", "v4", "v8"});
  return Index ? 2U << *Index : 1;
}

Space Decoder::takeSpace() {
  using enum Space;
  static constexpr Space Spaces[] = {Global, Shared, Param,         Local, Const,
                                     Shared, Param,  SharedCluster, Param};
  std::optional<unsigned> Index =
      takeOneOf({"global", "shared", "param", "local", "const", "shared::cta", "param::entry",
                 "shared::cluster", "param::func"});
  const Space In = Index ? Spaces[*Index] : Generic;
  Parent.M.MapsSharedMemory |= In == SharedCluster;
  return In;
}

void Decoder::separate() {
  if (std::exchange(NeedsComma, true))
    Lex.expect(',');
}

void Decoder::addSource(Operand Op) {
  if (IsListing)
    return Listed.push_back(Op);
  if (I.NumOperands == Instruction::MaxOperands)
    return reject("there are too many operands");
  I.Operands[I.NumOperands++] = Op;
}

void Decoder::addResult(Operand Op) {
  if (IsListing) {
    Listed.insert(Listed.begin() + I.NumListedResults++, Op);
    return;
  }
  addSource(Op);
  if (Lex.error())
    return;
  auto *Operands = I.Operands.begin();
  std::rotate(Operands + I.NumResults++, Operands + I.NumOperands - 1, Operands + I.NumOperands);
}

std::optional<Symbol> Decoder::findRegister(StringRef Name) const {
  size_t Element = StringRef::npos;
  if (Name.size() > 2 && Name[Name.size() - 2] == '.') {
    Element = StringRef("xyzwrgba").find(Name.back());
    if (Element == StringRef::npos)
      return std::nullopt;
    Name = Name.drop_back(2);
  }
  std::optional<Symbol> S = Parent.Symbols.find(Name);
  if (!S || S->Is != Symbol::Kind::Register)
    return std::nullopt;
  if (Element == StringRef::npos)
    return S;
  if (S->Elements == 1 || Element % 4 >= S->Elements)
    return std::nullopt;
  S->Index += Element % 4;
  S->Elements = 1;
  return S;
}

Operand Decoder::registerOperand(const Symbol &S, Type T, Fit Size) {
  uint8_t Bytes = bytesOf(S.Ty);
  if (S.Elements != 1 || (S.Ty == Type::Pred) != (T == Type::Pred) || Bytes < bytesOf(T) ||
      (Bytes > bytesOf(T) && Size == Exact))
    reject("register `" + Lex.peek().Text + "` does not have the operand's type");
  return {S.Index, S.From, Bytes};
}

Operand Decoder::parseResult(Type T, Fit Size) {
  if (Lex.consume("_"))
    return Builder.temporary(bytesOf(T));
  std::optional<Symbol> S = findRegister(Lex.peek().Text);
  if (!S) {
    Lex.failExpecting("a declared register");
    return {};
  }
  Operand Op = registerOperand(*S, T, Size);
  Lex.take();
  return Op;
}

Operand Decoder::parseSource(Type T, Fit Size) {
  bool Negated = T == Type::Pred && Lex.consume('!');
  Operand Op = Lex.at(TokenKind::Word) && Lex.peek().Text != "WARP_SZ"
                   ? parseNamedSource(T, Size)
                   : constant(parseLiteral(Lex, T), T);
  Op.Bytes = bytesOf(T);
  if (!Negated)
    return Op;
  Operand Inverse = Builder.temporary(Op.Bytes);
  before(makeNot(*this, Inverse, Op));
  return Inverse;
}

Operand Decoder::parseNamedSource(Type T, Fit Size) {
  StringRef Name = Lex.peek().Text;
  if (std::optional<Symbol> S = findRegister(Name)) {
    Operand Op = registerOperand(*S, T, Size);
    Lex.take();
    return Op;
  }
  std::optional<Symbol> S = Parent.Symbols.find(Name);
  if (!S || S->Is == Symbol::Kind::Register) {
    Operand Copy = Builder.temporary(bytesOf(T));
    if (std::optional<Instruction> Read = makeSpecialRegisterRead(Name, Copy))
      before(*Read);
    else
      reject("`" + Name + "` is neither declared nor a special register that the simulator knows");
    Lex.take();
    return Copy;
  }
  if (bytesOf(T) < 4 || T == Type::Pred)
    reject("an address does not fit the operand's type");
  Lex.take();
  int64_t Displacement = parseDisplacement(*S);
  if (S->Is == Symbol::Kind::FrameVariable) {
    Operand Address = Builder.temporary(bytesOf(T));
    before(makeFrameAddress(Address, 4 * uint64_t{S->Index} + Displacement));
    return Address;
  }
  SymbolAddress Address{S->Is == Symbol::Kind::Function, false, S->Index, Displacement};
  Builder.F.References.push_back(Address);
  return Parent.addressOf(Address, bytesOf(T));
}

int64_t Decoder::parseDisplacement(const Symbol &S) {
  if (Lex.consume('[')) {
    uint64_t Index = parseInteger(Lex);
    Lex.expect(']');
    return Index * bytesOf(S.Ty);
  }
  return Lex.at('+') || Lex.at('-') ? parseInteger(Lex) : 0;
}

void Decoder::operands(unsigned NumSources) {
  result(I.Ty);
  for (unsigned Index = 0; Index < NumSources; ++Index)
    source(I.Ty);
}

bool Decoder::secondResult() {
  if (!Lex.consume('|'))
    return false;
  addResult(parseResult(Type::Pred, Exact));
  return true;
}

void Decoder::list(Type T, unsigned Count, Fit Size, bool AreResults) {
  separate();
  auto Add = [&](Operand Op) { AreResults ? addResult(Op) : addSource(Op); };
  bool Braced = Lex.consume('{');
  Sinks = 0;
  if (!Braced && Count > 1) {
    std::optional<Symbol> S = findRegister(Lex.peek().Text);
    if (!S || S->Elements != Count)
      return Lex.failExpecting("a vector of " + Twine(Count) + " elements");
    for (S->Elements = 1; Count-- > 0; ++S->Index)
      Add(registerOperand(*S, T, Exact));
    Lex.take();
    return;
  }
  for (unsigned Index = 0; Index < Count; ++Index) {
    if (Index > 0)
      Lex.expect(',');
    Sinks |= Index < 8 && Lex.peek().Text == "_" ? 1 << Index : 0;
    if (AreResults)
      Add(parseResult(T, Size));
    else if (I.Memory.Writes && !I.Memory.Reads && Count > 1 && Lex.consume("_"))
      Add(constant(0, T));
    else
      Add(parseSource(T, Size));
  }
  if (Braced)
    Lex.expect('}');
}

void Decoder::results(Type T, unsigned Count, Fit Size) { list(T, Count, Size, true); }
void Decoder::sources(Type T, unsigned Count, Fit Size) { list(T, Count, Size, false); }

unsigned Decoder::listLength() {
  if (NeedsComma)
    Lex.expect(',');
  NeedsComma = false;
  if (!Lex.at('{'))
    return 0;
  unsigned Length = 1;
  for (Lexer Ahead = Lex; !Ahead.at('}') && !Ahead.at(';') && !Ahead.at(TokenKind::End);
       Ahead.take())
    Length += Ahead.at(',');
  return Length;
}

void Decoder::address() {
  separate();
  bool Bracketed = Lex.consume('[');
  MemoryEffect &Memory = I.Memory;
  std::optional<Symbol> S = Parent.Symbols.find(Lex.peek().Text);
  if (!S || (S->Is == Symbol::Kind::Register && !Bracketed) || S->Is == Symbol::Kind::Function) {
    if (!Bracketed || Lex.at(TokenKind::Word))
      Lex.failExpecting("an address");
    addSource(constant(parseInteger(Lex), Type::B64));
    return Lex.expect(']');
  }

  if (S->Is == Symbol::Kind::Register) {
    addSource(registerOperand(*S, Type::B32, OrWider));
  } else if (S->Is == Symbol::Kind::FrameVariable) {
    require(Memory.In == Space::Generic || Memory.In == Space::Local || Memory.In == Space::Param);
    Memory.In = Space::Local;
    Memory.InFrame = true;
    addSource(constant(4 * S->Index, Type::B32));
  } else {
    SymbolAddress Address{false, Memory.In == Space::Generic, S->Index};
    Builder.F.References.push_back(Address);
    addSource(Parent.addressOf(Address, 8));
  }
  Lex.take();
  I.Immediate = parseDisplacement(*S);
  if (Bracketed)
    Lex.expect(']');
}

void Decoder::beginWork(Work What) {
  listOperands();
  I.Does = What;
  Parent.M.IsAsynchronous = true;
}

void Decoder::listedAddress(Space In) {
  const int64_t Immediate = std::exchange(I.Immediate, 0);
  const Space Own = std::exchange(I.Memory.In, In);
  address();
  require(!I.Memory.InFrame);
  addSource(constant(std::exchange(I.Immediate, Immediate), Type::B64));
  I.Memory.In = Own;
}

bool Decoder::isAtAddress() {
  if (std::exchange(NeedsComma, false))
    Lex.expect(',');
  return Lex.at('[');
}

uint64_t Decoder::integer() {
  separate();
  return parseInteger(Lex);
}

unsigned Decoder::operandsLeft() const {
  unsigned Commas = 0;
  for (Lexer Ahead = Lex; !Ahead.at(';') && !Ahead.at(TokenKind::End); Ahead.take())
    Commas += Ahead.at(',');
  return Commas;
}

void Decoder::ignoreTheRest() {
  Remaining.clear();
  while (!Lex.at(';') && !Lex.at(TokenKind::End))
    Lex.take();
}

void Decoder::ignoreInstruction() {
  ignoreTheRest();
  I.Run = [](Warp &, const Instruction &, LaneMask) {};
}

void Decoder::meetAsWarp(Handler Collective, bool Aligned) {
  IsListing = false;
  addSource(constant(AllLanes, Type::B32));
  I.Run = meet;
  I.Collective = Collective;
  I.Aligned = Aligned;
}

void Decoder::before(Instruction Step) {
  if (Lex.error())
    return;
  Step.Counted = false;
  Step.Position = I.Position;
  Builder.F.Code.push_back(Step);
}

void Decoder::after(Instruction Step) {
  Step.Counted = false;
  Step.Position = I.Position;
  Step.Guarded = I.Guarded;
  Step.GuardNegated = I.GuardNegated;
  Step.Guard = I.Guard;
  Following.push_back(Step);
}

} // namespace lanesmith::sim
