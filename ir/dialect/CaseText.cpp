#include "ir/dialect/CaseText.h"

#include "ir/dialect/Case.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

using llvm::StringRef;

namespace lanesmith::lane {

namespace {
/// Follows brackets and aliases through MLIR's tokens, and nothing else of its grammar.
class NestingScanner {
public:
  explicit NestingScanner(StringRef Text) : Rest(Text) {}

  /// What is wrong at `rest()`, if anything.
  std::optional<std::string> scan();
  StringRef rest() const { return Rest; }

private:
  /// What an alias stands for, once the aliases in it are expanded.
  struct Expansion {
    size_t Depth = 0, Tokens = 0;
  };

  StringRef takeToken();

  StringRef Rest;
  llvm::StringMap<Expansion> Aliases;
};
} // namespace

StringRef NestingScanner::takeToken() {
  auto IsWord = [](char C) { return llvm::isAlnum(C) || StringRef("_$.").contains(C); };
  size_t Size = 1;
  if (Rest.starts_with("//")) {
    Size = Rest.find_first_of("\r\n");
  } else if (Rest.starts_with("->")) {
    Size = 2;
  } else if (Rest.front() == '"') {
    while (Size < Rest.size() && Rest[Size] != '"')
      Size += Rest[Size] == '\\' ? 2 : 1;
    ++Size;
  } else if (StringRef("#!%^").contains(Rest.front())) {
    Size = Rest.find_if_not([&](char C) { return IsWord(C) || C == '-'; }, 1);
  } else if (llvm::isAlpha(Rest.front())) {
    Size = Rest.find_if_not(IsWord);
  }
  StringRef Token = Rest.take_front(Size);
  Rest = Rest.substr(Size).ltrim();
  return Token;
}

std::optional<std::string> NestingScanner::scan() {
  size_t Depth = 0;
  Expansion *Defining = nullptr;
  while (!Rest.empty()) {
    StringRef Token = takeToken();
    // Affine expressions nest without brackets, and no case has a use for them.
    if (Token == "affine_map" || Token == "affine_set")
      return "a case holds no affine attributes";
    if (Depth == 0 && Token == "lane.program")
      Defining = nullptr;
    if (Depth == 0 && StringRef("#!").contains(Token.front()) && Rest.starts_with("="))
      Defining = &Aliases[Token];
    else if (StringRef("([{<").contains(Token.front()))
      ++Depth;
    else if (Depth && StringRef(")]}>").contains(Token.front()))
      --Depth;

    Expansion Named = Aliases.lookup(Token);
    if (Depth + Named.Depth > MaxNesting)
      return llvm::formatv("nested more than {0} deep", MaxNesting).str();
    if (Defining) {
      Defining->Depth = std::max(Defining->Depth, Depth + Named.Depth);
      Defining->Tokens += 1 + Named.Tokens;
      if (Defining->Tokens > MaxCaseBytes)
        return "an alias expands beyond the size of a case";
    }
  }
  return std::nullopt;
}

llvm::Error checkCaseText(StringRef Text, StringRef Name) {
  auto FailAt = [&](size_t Offset, const llvm::Twine &Cause) {
    StringRef Before = Text.take_front(Offset);
    return llvm::createStringError(Name + ":" + llvm::Twine(Before.count('\n') + 1) + ":" +
                                   llvm::Twine(Offset - Before.rfind('\n')) + ": " + Cause);
  };
  if (Text.trim().empty())
    return llvm::createStringError(Name + ": the case is empty");
  if (Text.size() > MaxCaseBytes)
    return llvm::createStringError(Name + ": a case has at most " + llvm::Twine(MaxCaseBytes) +
                                   " bytes");
  if (size_t Offset = Text.find('\0');
      Offset != StringRef::npos || !llvm::json::isUTF8(Text, &Offset))
    return FailAt(Offset, "a case is UTF-8 text, found binary data");
  NestingScanner Scanner(Text);
  if (std::optional<std::string> Cause = Scanner.scan())
    return FailAt(Text.size() - Scanner.rest().size(), *Cause);
  return llvm::Error::success();
}

} // namespace lanesmith::lane
