#include "device/simulator/ptx/Builder.h"

#include "device/simulator/ptx/SlotAssignment.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace lanesmith::sim {

static constexpr unsigned MaxScopeDepth = 256;
static constexpr uint64_t MaxRegisters = 1 << 22;
/// What CUDA gives a thread.
static constexpr uint64_t MaxFrameBytes = 512 << 10;

Operand ModuleBuilder::constant(uint64_t Value, unsigned Bytes) {
  unsigned Words = divideCeil(Bytes, 4);
  auto [Entry, IsNew] = ConstantSlots.try_emplace({Value, Words}, M.Constants.size());
  for (unsigned Word = 0; IsNew && Word < Words; ++Word)
    M.Constants.push_back(Value >> (32 * Word));
  return {Entry->second, Bank::Constant, static_cast<uint8_t>(Bytes)};
}

Operand ModuleBuilder::addressOf(const SymbolAddress &Target, unsigned Bytes) {
  // Keys that no constant has: a word count above two.
  unsigned Symbol = 3 + (Target.Index << 2 | Target.IsFunction << 1 | unsigned{Target.Generic});
  auto [Entry, IsNew] = ConstantSlots.try_emplace({Target.Addend, Symbol}, M.Constants.size());
  if (IsNew) {
    M.ConstantRelocations.push_back({Target, Entry->second});
    M.Constants.resize(M.Constants.size() + 2);
  }
  return {Entry->second, Bank::Constant, static_cast<uint8_t>(Bytes)};
}

FunctionBuilder::FunctionBuilder(ModuleBuilder &Parent, Function &F) : Parent(Parent), F(F) {
  openScope();
}

void FunctionBuilder::openScope() {
  if (depth() == MaxScopeDepth)
    Parent.Lex.fail("scopes are nested more than " + Twine(MaxScopeDepth) + " deep");
  EnclosingScope.push_back(OpenScopes.empty() ? 0 : OpenScopes.back().Id);
  OpenScopes.push_back({uint32_t(EnclosingScope.size() - 1), Parent.Symbols.mark(), FrameTop});
}

void FunctionBuilder::closeScope() {
  Parent.Symbols.release(OpenScopes.back().SymbolMark);
  FrameTop = std::max(OpenScopes.back().FrameTop, LastingTop);
  OpenScopes.pop_back();
}

uint32_t FunctionBuilder::addRegisters(uint64_t Count, unsigned Bytes) {
  uint32_t First = RegisterIsWide.size();
  if (First + Count > MaxRegisters)
    Parent.Lex.fail("a function has more than " + Twine(MaxRegisters) + " registers");
  else
    RegisterIsWide.resize(First + Count, Bytes == 8);
  return First;
}

void FunctionBuilder::declareRegisters(StringRef Name, Type T, unsigned Elements,
                                       std::optional<uint32_t> Count) {
  Symbol S{.Ty = T, .Elements = static_cast<uint8_t>(Elements), .Count = Count.value_or(1)};
  S.Index = addRegisters(uint64_t{S.Count} * Elements, bytesOf(T));
  Declarations.push_back({S.Index, Name, Count.has_value(), Elements});
  if (Count)
    Parent.Symbols.declareNumbered(Name, S);
  else
    Parent.Symbols.declare(Name, S);
}

Operand FunctionBuilder::temporary(unsigned Bytes) {
  return {addRegisters(1, Bytes), Bank::Virtual, static_cast<uint8_t>(Bytes)};
}

Operand FunctionBuilder::carry() {
  if (Carry)
    return *Carry;
  Operand Flag = temporary(4);
  if (!Parent.Lex.error()) {
    Carry = Flag;
    Declarations.push_back({Flag.Slot, "CC.CF", false, 1});
  }
  return Flag;
}

FrameSpan FunctionBuilder::allocate(uint64_t Bytes, uint32_t Alignment, bool Lasting) {
  uint32_t AlignmentWords = divideCeil(Alignment, 4);
  uint64_t Start = alignTo(Lasting ? F.AddressableWords : FrameTop, AlignmentWords);
  uint64_t Words = divideCeil(Bytes, 4);
  if (4 * (Start + Words) > MaxFrameBytes || Alignment > MaxFrameBytes) {
    Parent.Lex.fail("a frame is larger than " + Twine(MaxFrameBytes) + " bytes");
    return {};
  }
  FrameTop = Start + Words;
  if (Lasting)
    LastingTop = FrameTop;
  F.AddressableWords = std::max(F.AddressableWords, FrameTop);
  F.AlignmentWords = std::max(F.AlignmentWords, AlignmentWords);
  return {static_cast<uint32_t>(Start), static_cast<uint32_t>(Words)};
}

uint32_t FunctionBuilder::nameStorage(StringRef Stem, std::optional<uint32_t> Number) {
  Parent.M.StorageNames.push_back({Stem, Number});
  return Parent.M.StorageNames.size() - 1;
}

uint32_t FunctionBuilder::nameRegister(uint32_t Id) {
  auto After = partition_point(Declarations, [&](const auto &D) { return D.First <= Id; });
  if (After == Declarations.begin())
    return nameStorage("_");
  const RegisterDeclaration &D = After[-1];
  return D.Numbered ? nameStorage(D.Name, (Id - D.First) / D.Elements) : nameStorage(D.Name);
}

FunctionBuilder::LabelUse FunctionBuilder::use(StringRef Name, bool IsJumpTable) const {
  return {Name, OpenScopes.back().Id, Parent.Lex.position(), IsJumpTable};
}

void FunctionBuilder::define(StringRef Name, Label L) {
  if (!Labels.try_emplace({OpenScopes.back().Id, Name}, L).second)
    Parent.Lex.fail("label `" + Name + "` is defined twice");
}

void FunctionBuilder::defineLabel(StringRef Name) {
  define(Name, {uint32_t(F.Code.size()), false});
}

void FunctionBuilder::defineJumpTable(StringRef Name, ArrayRef<StringRef> Targets) {
  define(Name, {static_cast<uint32_t>(JumpTables.size()), true});
  JumpTables.emplace_back();
  for (StringRef Target : Targets)
    JumpTables.back().push_back(use(Target, false));
}

void FunctionBuilder::referTo(StringRef Name, bool IsJumpTable) {
  Branches.emplace_back(F.Code.size(), use(Name, IsJumpTable));
}

uint32_t FunctionBuilder::resolve(const LabelUse &Use) {
  for (uint32_t Id = Use.ScopeId; Id != 0; Id = EnclosingScope[Id]) {
    auto Found = Labels.find({Id, Use.Name});
    if (Found != Labels.end() && Found->second.IsJumpTable == Use.IsJumpTable)
      return Found->second.Target;
  }
  if (!Parent.Lex.error()) {
    Parent.Lex.rewind(Use.Position);
    Parent.Lex.fail("label `" + Use.Name + "` is not defined");
  }
  return 0;
}

void FunctionBuilder::finish() {
  while (depth() > 0)
    closeScope();
  if (F.Code.empty())
    return;

  std::vector<bool> IsBranchTarget(F.Code.size());
  for (const auto &[Branch, Use] : Branches) {
    F.Code[Branch].Immediate = resolve(Use);
    if (!Use.IsJumpTable)
      IsBranchTarget[F.Code[Branch].Immediate] = true;
  }
  for (const std::vector<LabelUse> &Uses : JumpTables) {
    std::vector<uint32_t> &Table = F.JumpTables.emplace_back();
    for (const LabelUse &Use : Uses)
      IsBranchTarget[Table.emplace_back(resolve(Use))] = true;
  }
  if (!Parent.Lex.error())
    assignSlots(F, RegisterIsWide, IsBranchTarget, [&](uint32_t Id) { return nameRegister(Id); });
}

} // namespace lanesmith::sim
