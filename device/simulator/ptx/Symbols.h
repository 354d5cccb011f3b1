#pragma once

#include "device/simulator/ptx/Module.h"

#include "llvm/ADT/DenseMap.h"

namespace lanesmith::sim {

struct Symbol {
  enum class Kind : uint8_t { Register, FrameVariable, Variable, Function };

  Kind Is = Kind::Register;
  Type Ty = Type::B32;
  /// Where a register is. One that is a parameter has its place in the frame from the start.
  Bank From = Bank::Virtual;
  /// Of a vector register, which takes that many indices.
  uint8_t Elements = 1;
  /// A register's or frame variable's slot, or an index into one of the module's tables.
  uint32_t Index = 0;
  /// The registers that `%r<9>` declares, or the words of a frame variable.
  uint32_t Count = 1;
};

/// Names in nested scopes.
class SymbolTable {
public:
  void declare(llvm::StringRef Name, const Symbol &S) { add(Names, Name, S, false); }
  /// Declares `Stem` followed by each number below `S.Count`.
  void declareNumbered(llvm::StringRef Stem, const Symbol &S) { add(Stems, Stem, S, true); }

  std::optional<Symbol> find(llvm::StringRef Name) const;

  size_t mark() const { return Entries.size(); }
  /// Forgets what was declared since `Mark`.
  void release(size_t Mark);

private:
  /// Names are a few characters long, too short for a general hash function to pay.
  struct NameInfo : llvm::DenseMapInfo<llvm::StringRef> {
    static unsigned getHashValue(llvm::StringRef Name) {
      unsigned Hash = 0;
      for (char C : Name)
        Hash = (Hash ^ static_cast<uint8_t>(C)) * 0x01000193;
      return Hash ^ Hash >> 15;
    }
  };

  /// Holds one more than the index of the innermost entry; zero for none.
  using Index = llvm::DenseMap<llvm::StringRef, uint32_t, NameInfo>;

  struct Entry {
    Symbol S;
    llvm::StringRef Name;
    bool Numbered;
    uint32_t Shadowed;
  };

  void add(Index &To, llvm::StringRef Name, const Symbol &S, bool Numbered);

  std::vector<Entry> Entries;
  Index Names, Stems;
  bool AnyStemEndsInDigit = false;
};

} // namespace lanesmith::sim
