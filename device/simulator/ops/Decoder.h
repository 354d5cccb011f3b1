#pragma once

#include "device/simulator/ptx/Builder.h"

namespace lanesmith::sim {

/// What the decoder of one instruction works with. It takes the modifiers that it knows and reads
/// the operands in their order; anything left over makes the instruction unsupported. After a
/// rejection every method still returns something harmless.
class Decoder {
public:
  /// ld, st and cvt accept registers that are wider than their type.
  enum Fit : uint8_t { Exact, OrWider };

  Decoder(FunctionBuilder &Builder, uint32_t Position);

  void parseGuard();
  /// Returns the opcode, and keeps the modifiers.
  llvm::StringRef splitMnemonic(llvm::StringRef Mnemonic);
  /// Checks that nothing is left, and appends the instruction unless it was rejected.
  void finish();

  bool take(llvm::StringRef Modifier) {
    for (auto *At = Remaining.begin(); At != Remaining.end(); ++At)
      if (*At == Modifier) {
        Remaining.erase(At);
        return true;
      }
    return false;
  }

  bool hasModifiers() const { return !Remaining.empty(); }
  /// The index of the one among `Modifiers` that is present.
  std::optional<unsigned> takeOneOf(std::initializer_list<llvm::StringRef> Modifiers);
  unsigned requireOneOf(std::initializer_list<llvm::StringRef> Modifiers);
  void dropModifiersIf(llvm::function_ref<bool(llvm::StringRef)> IsIrrelevant);

  /// Takes the first remaining type.
  Type takeType(TypeSet Allowed);
  /// Whether the last modifier is one of these types.
  bool hasType(TypeSet Types) const;
  /// `.v2`, `.v4` or `.v8`; otherwise 1.
  unsigned takeVectorLength();
  Space takeSpace();

  void result(Type T, Fit Size = Exact) {
    separate();
    addResult(parseResult(T, Size));
  }

  void source(Type T, Fit Size = Exact) {
    separate();
    addSource(parseSource(T, Size));
  }

  /// A result and `NumSources` sources, all of the instruction's type.
  void operands(unsigned NumSources);
  /// The predicate in `d|p`, if there is one.
  bool secondResult();
  /// A braced list or a vector register; for one element, also a plain operand.
  void results(Type T, unsigned Count, Fit Size = Exact);
  void sources(Type T, unsigned Count, Fit Size = Exact);
  /// A bit for each entry of the latest list that was `_`.
  uint8_t sinks() const { return Sinks; }
  /// How many entries the next operand has if it is a list; otherwise zero.
  unsigned listLength();
  /// `[base + offset]` in `I.Memory.In`, as a source and `I.Immediate`.
  void address();
  uint64_t integer();
  /// Puts the operands that follow into `I.Listed`, which has room for any number.
  void listOperands() { IsListing = true; }
  std::vector<Operand> takeListed() { return std::exchange(Listed, {}); }
  /// Lists them too, for asynchronous work.
  void beginWork(Work What);
  /// An address as two sources, a base and a displacement.
  void listedAddress(Space In);
  /// Takes the first modifier that `Parse` makes something of.
  template <class Parser>
  auto takeParsed(Parser Parse) -> decltype(Parse(llvm::StringRef())) {
    for (auto *At = Remaining.begin(); At != Remaining.end(); ++At)
      if (auto Found = Parse(*At)) {
        Remaining.erase(At);
        return Found;
      }
    return std::nullopt;
  }
  /// The next operand is in brackets.
  bool isAtAddress();
  /// For instructions without lists among their operands.
  unsigned operandsLeft() const;

  void ignoreSource(Type T) {
    separate();
    parseSource(T, Exact);
  }

  /// Passes over the modifiers and operands that are left.
  void ignoreTheRest();
  /// The same, for an instruction that has no effect here.
  void ignoreInstruction();
  /// Ends an instruction that all the live lanes of the warp take part in.
  void meetAsWarp(Handler Collective, bool Aligned);

  // For operands of unusual shape.
  void separate();
  Operand parseResult(Type T, Fit Size);
  Operand parseSource(Type T, Fit Size);
  void addResult(Operand Op);
  void addSource(Operand Op);
  Operand constant(uint64_t Value, Type T) { return Parent.constant(Value, bytesOf(T)); }

  /// Adds an uncounted step before this instruction, or after it and under the same guard.
  void before(Instruction Step);
  void after(Instruction Step);
  void referTo(llvm::StringRef Label, bool IsJumpTable) { Target = {Label, IsJumpTable}; }

  template <Handler Body>
  Handler vectorized() const {
    return Parent.vectorized<Body>();
  }

  void reject(const llvm::Twine &Reason) { Lex.fail(Reason); }
  void require(bool Condition) {
    if (!Condition)
      reject("the simulator does not know this combination of modifiers");
  }

  Instruction I;
  FunctionBuilder &Builder;
  ModuleBuilder &Parent;
  Lexer &Lex;

private:
  std::optional<Symbol> findRegister(llvm::StringRef Name) const;
  Operand registerOperand(const Symbol &S, Type T, Fit Size);
  Operand parseNamedSource(Type T, Fit Size);
  int64_t parseDisplacement(const Symbol &S);
  void list(Type T, unsigned Count, Fit Size, bool AreResults);

  llvm::SmallVector<llvm::StringRef, 8> Remaining;
  std::vector<Operand> Listed;
  bool NeedsComma = false, IsListing = false;
  uint8_t Sinks = 0;
  std::vector<Instruction> Following;
  std::optional<std::pair<llvm::StringRef, bool>> Target;
};

/// An instruction with these operands and nothing else set.
Instruction makeInstruction(Handler Run, llvm::ArrayRef<Operand> Results,
                            llvm::ArrayRef<Operand> Sources);

} // namespace lanesmith::sim
