#include "device/simulator/ptx/Lexer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <array>

using namespace llvm;

namespace lanesmith::sim {
namespace {

enum CharacterClass : uint8_t { Blank = 1, Letter = 2, Digit = 4, Dot = 8 };

constexpr std::array<uint8_t, 256> Classes = [] {
  std::array<uint8_t, 256> Table{};
  for (int C = 'a'; C <= 'z'; ++C)
    Table[C] = Table[C - 'a' + 'A'] = Letter;
  for (int C = '0'; C <= '9'; ++C)
    Table[C] = Digit;
  Table['_'] = Table['$'] = Letter;
  Table['.'] = Dot;
  Table[' '] = Table['\t'] = Table['\n'] = Table['\r'] = Table['\f'] = Table['\v'] = Blank;
  return Table;
}();

bool isIn(char C, unsigned Wanted) { return Classes[static_cast<uint8_t>(C)] & Wanted; }

const char *skip(const char *From, const char *End, unsigned Wanted) {
  while (From != End && isIn(*From, Wanted))
    ++From;
  return From;
}

const char *endOfWord(const char *From, const char *End) {
  From = skip(From, End, Letter | Digit | Dot);
  while (StringRef(From, End - From).starts_with("::"))
    From = skip(From + 2, End, Letter | Digit | Dot);
  return From;
}

const char *endOfNumber(const char *Start, const char *End) {
  const char *Last = skip(Start, End, Letter | Digit | Dot);
  bool HasSignedExponent = Last != End && (*Last == '+' || *Last == '-') &&
                           toLower(Last[-1]) == 'e' && skip(Start, End, Digit | Dot) == Last - 1;
  return HasSignedExponent ? skip(Last + 1, End, Digit) : Last;
}

const char *endOfString(const char *From, const char *End) {
  while (From != End && *From != '"')
    From += *From == '\\' && From + 1 != End ? 2 : 1;
  return From == End ? End : From + 1;
}

} // namespace

void Lexer::skipBlanksAndComments() {
  while (true) {
    Cursor = skip(Cursor, Text.end(), Blank);
    StringRef Rest(Cursor, Text.end() - Cursor);
    if (Rest.starts_with("//"))
      Cursor = Rest.substr(Rest.find('\n')).data();
    else if (Rest.starts_with("/*"))
      Cursor = Rest.substr(Rest.find("*/", 2)).substr(2).data();
    else
      return;
  }
}

void Lexer::advance() {
  skipBlanksAndComments();
  const char *Start = Cursor, *End = Text.end();
  if (Start == End) {
    Current = {TokenKind::End, StringRef(End, 0)};
    return;
  }
  TokenKind Kind = TokenKind::Punctuation;
  ++Cursor;
  if (isIn(*Start, Letter) || (*Start == '%' && Cursor != End && isIn(*Cursor, Letter | Digit))) {
    Kind = TokenKind::Word;
    Cursor = endOfWord(Cursor, End);
  } else if (isIn(*Start, Digit)) {
    Kind = TokenKind::Number;
    Cursor = endOfNumber(Start, End);
  } else if (*Start == '.') {
    Kind = TokenKind::Directive;
    Cursor = skip(Cursor, End, Letter | Digit);
  } else if (*Start == '"') {
    Kind = TokenKind::String;
    Cursor = endOfString(Cursor, End);
  }
  Current = {Kind, StringRef(Start, Cursor - Start)};
}

void Lexer::skipPast(char C) {
  while (!at(TokenKind::End) && !at(C))
    advance();
  expect(C);
}

void Lexer::fail(const Twine &Message) {
  if (!Error)
    Error = SyntaxError{position(), Message.str()};
  Cursor = Text.end();
  advance();
}

void Lexer::failExpecting(const Twine &What) {
  if (at(TokenKind::End))
    return fail("expected " + What + ", found the end of the text");
  std::string Found;
  raw_string_ostream Out(Found);
  printEscapedString(Current.Text.take_front(40), Out);
  fail("expected " + What + ", found `" + Found + "`");
}

void Lexer::rewind(uint32_t Position) {
  Error.reset();
  Cursor = Text.data() + Position;
  advance();
}

} // namespace lanesmith::sim
