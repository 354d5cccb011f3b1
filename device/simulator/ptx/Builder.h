#pragma once

#include "device/simulator/ptx/HostVectors.h"
#include "device/simulator/ptx/Lexer.h"
#include "device/simulator/ptx/Symbols.h"

namespace lanesmith::sim {

struct DecodeOptions {
  bool HostVectors = false;
};

/// What the parsers of one module share.
struct ModuleBuilder {
  ModuleBuilder(Module &M, DecodeOptions Options) : M(M), Options(Options), Lex(M.Text) {}

  Operand constant(uint64_t Value, unsigned Bytes);
  Operand addressOf(const SymbolAddress &Target, unsigned Bytes);

  template <Handler Body>
  Handler vectorized() const {
    return Options.HostVectors ? Handler{withHostVectors<Body>} : Body;
  }

  Module &M;
  DecodeOptions Options;
  Lexer Lex;
  SymbolTable Symbols;
  /// From a pragma: a bit for each byte that the next instruction needs, if that is a load.
  std::optional<uint32_t> UsedBytes;

private:
  llvm::DenseMap<std::pair<uint64_t, unsigned>, uint32_t> ConstantSlots;
};

/// Lays out one function's frame, gathers its code and resolves its labels.
class FunctionBuilder {
public:
  FunctionBuilder(ModuleBuilder &Parent, Function &F);

  void openScope();
  void closeScope();
  unsigned depth() const { return OpenScopes.size(); }

  /// Declares `Name`, or with a `Count` that many numbered registers.
  void declareRegisters(llvm::StringRef Name, Type T, unsigned Elements,
                        std::optional<uint32_t> Count);
  Operand temporary(unsigned Bytes);
  /// The flag that `add.cc` and its kin write.
  Operand carry();

  /// Memory in the frame. Unless `Lasting`, it is used again after the current scope.
  FrameSpan allocate(uint64_t Bytes, uint32_t Alignment, bool Lasting);
  uint32_t nameStorage(llvm::StringRef Stem, std::optional<uint32_t> Number = std::nullopt);

  void defineLabel(llvm::StringRef Name);
  void defineJumpTable(llvm::StringRef Name, llvm::ArrayRef<llvm::StringRef> Targets);
  /// The next instruction gets the label's target, or the table's index, as its `Immediate`.
  void referTo(llvm::StringRef Label, bool IsJumpTable);

  void finish();

  ModuleBuilder &Parent;
  Function &F;

private:
  struct OpenScope {
    uint32_t Id;
    size_t SymbolMark;
    uint32_t FrameTop;
  };

  struct Label {
    uint32_t Target;
    bool IsJumpTable;
  };

  struct LabelUse {
    llvm::StringRef Name;
    uint32_t ScopeId, Position;
    bool IsJumpTable;
  };

  struct RegisterDeclaration {
    uint32_t First;
    llvm::StringRef Name;
    bool Numbered;
    unsigned Elements;
  };

  uint32_t addRegisters(uint64_t Count, unsigned Bytes);
  LabelUse use(llvm::StringRef Name, bool IsJumpTable) const;
  void define(llvm::StringRef Name, Label L);
  uint32_t resolve(const LabelUse &Use);
  uint32_t nameRegister(uint32_t Id);

  std::vector<OpenScope> OpenScopes;
  std::vector<uint32_t> EnclosingScope;
  uint32_t FrameTop = 0, LastingTop = 0;

  std::vector<bool> RegisterIsWide;
  std::vector<RegisterDeclaration> Declarations;
  std::optional<Operand> Carry;

  llvm::DenseMap<std::pair<uint32_t, llvm::StringRef>, Label> Labels;
  std::vector<std::pair<uint32_t, LabelUse>> Branches;
  std::vector<std::vector<LabelUse>> JumpTables;
};

} // namespace lanesmith::sim
