#include "device/simulator/ptx/Symbols.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lanesmith::sim {

void SymbolTable::add(Index &To, StringRef Name, const Symbol &S, bool Numbered) {
  uint32_t &Innermost = To[Name];
  Entries.push_back({S, Name, Numbered, Innermost});
  Innermost = Entries.size();
  AnyStemEndsInDigit |= Numbered && isDigit(Name.back());
}

std::optional<Symbol> SymbolTable::find(StringRef Name) const {
  uint32_t Best = Names.lookup(Name), BestNumber = 0;

  // A stem may itself end in a digit, so any split of the trailing digits could be the one.
  constexpr size_t MaxDigits = 8;
  uint32_t Number = 0, Scale = 1;
  for (size_t Digits = 1; Digits < Name.size() && Digits <= MaxDigits; ++Digits, Scale *= 10) {
    char Digit = Name[Name.size() - Digits];
    if (!isDigit(Digit))
      break;
    Number += (Digit - '0') * Scale;
    StringRef Stem = Name.drop_back(Digits);
    if ((Digit == '0' && Digits > 1) || (isDigit(Stem.back()) && !AnyStemEndsInDigit))
      continue;
    for (uint32_t At = Stems.lookup(Stem); At > Best; At = Entries[At - 1].Shadowed)
      if (Number < Entries[At - 1].S.Count) {
        Best = At;
        BestNumber = Number;
      }
  }
  if (Best == 0)
    return std::nullopt;
  Symbol Found = Entries[Best - 1].S;
  Found.Index += BestNumber * Found.Elements;
  return Found;
}

void SymbolTable::release(size_t Mark) {
  for (; Entries.size() > Mark; Entries.pop_back()) {
    const Entry &Last = Entries.back();
    (Last.Numbered ? Stems : Names)[Last.Name] = Last.Shadowed;
  }
}

} // namespace lanesmith::sim
