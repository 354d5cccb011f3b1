#include "ir/dialect/CaseText.h"

#include "ir/dialect/Case.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

using llvm::StringRef;

namespace lanesmith::lane {

/// MLIR takes quadratic time over a long number or list of extents.
static constexpr size_t MaxWordBytes = 256;
/// A diagnostic prints an attribute with its aliases expanded.
static constexpr size_t MaxExpandedBytes = 16 * MaxCaseBytes;
/// MLIR makes room for every result up to the one that a use names.
static constexpr unsigned MaxResultNumber = 255;

namespace {
/// Follows brackets and aliases through MLIR's tokens, and nothing else of its grammar.
class TokenScanner {
public:
  explicit TokenScanner(StringRef Text) : Rest(Text) {}

  /// What is wrong at `token()`, if anything.
  std::optional<std::string> scan();
  StringRef token() const { return Token; }

private:
  /// What a text stands for, once the aliases in it are expanded.
  struct Expansion {
    size_t Depth = 0, Bytes = 0;
  };

  std::optional<std::string> checkComment() const;
  std::optional<std::string> checkToken() const;
  void followBrackets();
  std::optional<std::string> followAliases();

  /// `Previous` is the last token before `Token` that is no comment.
  StringRef Rest, Token, Previous;
  /// The brackets that would close the open ones, innermost last.
  std::string Closers;
  bool InDenseLiteral = false;
  llvm::StringMap<Expansion> Aliases;
  Expansion *Defining = nullptr;
  size_t ExpandedBytes = 0;
};
} // namespace

/// The size of the token or comment at the front of `Text`, or more if it runs to the end.
static size_t tokenSize(StringRef Text) {
  auto IsWord = [](char C) { return llvm::isAlnum(C) || StringRef("_$.").contains(C); };
  if (Text.starts_with("//"))
    return Text.find('\n');
  if (Text.starts_with("->"))
    return 2;
  if (Text.front() == '"') {
    size_t Size = 1;
    while (Size < Text.size() && Text[Size] != '"')
      Size += Text[Size] == '\\' ? 2 : 1;
    return Size + 1;
  }
  bool HasSigil = StringRef("#!%^").contains(Text.front());
  if (Text.size() > HasSigil && llvm::isDigit(Text[HasSigil]))
    return Text.find_if_not(llvm::isDigit, 1);
  if (HasSigil)
    return Text.find_if_not([&](char C) { return IsWord(C) || C == '-'; }, 1);
  if (llvm::isAlpha(Text.front()) || Text.front() == '_' || Text.front() == '@')
    return Text.find_if_not(IsWord, 1);
  return 1;
}

static bool isAbove(StringRef Digits, unsigned Most) {
  unsigned Number = 0;
  return !Digits.empty() && llvm::all_of(Digits, llvm::isDigit) &&
         (Digits.getAsInteger(10, Number) || Number > Most);
}

/// Whether a word is such an integer type, alone or after extents as in `x4xi128`.
static bool isWideInteger(StringRef Word) {
  auto [Front, Width] = Word.rsplit('i');
  return Front.find_first_not_of("0123456789xsu") == StringRef::npos && isAbove(Width, 64);
}

std::optional<std::string> TokenScanner::checkComment() const {
  // MLIR finds the end of a dialect's attribute or type with no regard for comments.
  if (StringRef(Closers).contains('>') && Token.find_first_of("()[]{}<>\"") != StringRef::npos)
    return "a comment between '<' and '>' may hold no brackets or quotes";
  return std::nullopt;
}

std::optional<std::string> TokenScanner::checkToken() const {
  // No case has a use for these. Some nest without brackets, some crash MLIR's parser when they are
  // malformed, and a location would stand for the file in errors.
  static constexpr StringRef Unused[] = {"affine_map", "affine_set", "array",  "dense_resource",
                                         "distinct",   "loc",        "strided"};
  if (Token.front() == '\x1b')
    return "found a terminal's colour code; save the case without them";
  if (!llvm::isASCII(Token.front()))
    return "found a character beyond ASCII, such as a no-break space or a curly quote, outside a "
           "comment or a string";
  if (Token.front() == '`')
    return "found a backquote; save the case without the fence of its Markdown block";
  if (llvm::is_contained(Unused, Token))
    return "a case holds no '" + Token.str() + "'";
  if (Token == "<" && Previous == "sparse")
    return "a case holds no sparse elements";
  if (Token == "{" && Rest.starts_with("-#"))
    return "a case holds no file metadata";
  if (Token == "(" && InDenseLiteral)
    return "a case holds no complex numbers";
  if (Token.front() != '"' && Token.size() > MaxWordBytes)
    return llvm::formatv("a word or number has at most {0} bytes", MaxWordBytes).str();
  if (isWideInteger(Token))
    return "an integer type has at most 64 bits, found '" + Token.str() + "'";
  if (Token.front() == '#' && Previous.starts_with("%") &&
      isAbove(Token.drop_front(), MaxResultNumber))
    return llvm::formatv("a result number is at most {0}", MaxResultNumber).str();
  return std::nullopt;
}

void TokenScanner::followBrackets() {
  if (size_t Kind = StringRef("([{<").find(Token.front()); Kind != StringRef::npos)
    Closers.push_back(")]}>"[Kind]);
  else if (Closers.ends_with(Token.front()))
    Closers.pop_back();
  if (Token == "<" || Token == ">")
    InDenseLiteral = Token == "<" && Previous == "dense";
}

std::optional<std::string> TokenScanner::followAliases() {
  if (Closers.empty() && Token == "=" && (Previous.starts_with("#") || Previous.starts_with("!")))
    Defining = &Aliases[Previous];
  // An alias ends where the program starts, in its short or its generic syntax.
  if (Closers.empty() ? Token == "lane.program" : Token == "(" && Previous == "\"lane.program\"")
    Defining = nullptr;

  Expansion Named = Aliases.lookup(Token);
  size_t Depth = Closers.size() + Named.Depth, Bytes = Token.size() + Named.Bytes;
  if (Depth > MaxNesting)
    return llvm::formatv("nested more than {0} deep", MaxNesting).str();
  if (Defining)
    *Defining = {std::max(Defining->Depth, Depth), Defining->Bytes + Bytes};
  ExpandedBytes += Bytes;
  if (ExpandedBytes > MaxExpandedBytes)
    return llvm::formatv("aliases expand to more than {0} bytes", MaxExpandedBytes).str();
  return std::nullopt;
}

std::optional<std::string> TokenScanner::scan() {
  for (Rest = Rest.ltrim(); !Rest.empty(); Rest = Rest.ltrim()) {
    Token = Rest.take_front(tokenSize(Rest));
    Rest = Rest.drop_front(Token.size());
    bool IsComment = Token.starts_with("//");
    if (std::optional<std::string> Cause = IsComment ? checkComment() : checkToken())
      return Cause;
    if (IsComment)
      continue;
    followBrackets();
    if (std::optional<std::string> Cause = followAliases())
      return Cause;
    Previous = Token;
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
  TokenScanner Scanner(Text);
  if (std::optional<std::string> Cause = Scanner.scan())
    return FailAt(Scanner.token().data() - Text.data(), *Cause);
  return llvm::Error::success();
}

} // namespace lanesmith::lane
