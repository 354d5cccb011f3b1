#include "support/Escape.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

namespace lanesmith {

std::string forJson(llvm::StringRef Text) { return llvm::json::fixUTF8(Text); }

static std::string escapeUnprintable(llvm::StringRef Text, llvm::StringRef Kept) {
  const std::string Valid = llvm::json::fixUTF8(Text);
  std::string Result;
  for (llvm::StringRef Rest = Valid; !Rest.empty();) {
    llvm::StringRef Character = Rest.take_front(llvm::getNumBytesForUTF8(Rest.front()));
    Rest = Rest.drop_front(Character.size());
    if (Kept.contains(Character) || llvm::sys::unicode::columnWidthUTF8(Character) >= 0)
      Result += Character;
    else
      for (unsigned char Byte : Character)
        Result += llvm::formatv("\\x{0:x-2}", static_cast<unsigned>(Byte));
  }
  return Result;
}

std::string forTerminal(llvm::StringRef Text) { return escapeUnprintable(Text, "\n\t"); }

std::string forOneLine(llvm::StringRef Text) { return escapeUnprintable(Text, ""); }

std::string forShell(llvm::StringRef Word) {
  auto IsPlain = [](char C) { return llvm::isAlnum(C) || llvm::StringRef("+,-./:_").contains(C); };
  if (!Word.empty() && llvm::all_of(Word, IsPlain))
    return Word.str();
  if (forOneLine(Word) == Word)
    return "'" + llvm::join(llvm::split(Word, '\''), R"('\'')") + "'";
  std::string Result = "$'";
  for (unsigned char Byte : Word)
    Result += IsPlain(Byte) ? std::string(1, Byte)
                            : llvm::formatv("\\{0}{1}{2}", Byte / 64, Byte / 8 % 8, Byte % 8).str();
  return Result + "'";
}

} // namespace lanesmith
