#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <optional>
#include <string>

namespace lanesmith::sim {

enum class TokenKind : uint8_t {
  End,
  /// An identifier with any dotted suffixes: `%tid.x`, `ld.shared::cta.b32`.
  Word,
  /// A dot and one name: `.reg`.
  Directive,
  Number,
  String,
  Punctuation,
};

struct Token {
  TokenKind Kind = TokenKind::End;
  llvm::StringRef Text;
};

struct SyntaxError {
  uint32_t Position = 0;
  std::string Message;
};

/// Tokens of PTX, one at a time. After `fail` it yields only `End`, so every loop of a parser
/// finishes and the first error is the one that is kept.
class Lexer {
public:
  explicit Lexer(llvm::StringRef Text) : Text(Text) { rewind(0); }

  const Token &peek() const { return Current; }
  bool at(TokenKind Kind) const { return Current.Kind == Kind; }
  bool at(char C) const { return at(TokenKind::Punctuation) && Current.Text.front() == C; }
  uint32_t position() const { return Current.Text.data() - Text.data(); }
  /// Whether the character straight after the current token is `C`.
  bool followedBy(char C) const { return Cursor != Text.end() && *Cursor == C; }

  llvm::StringRef take() {
    llvm::StringRef Taken = Current.Text;
    advance();
    return Taken;
  }

  bool consume(char C) { return at(C) && (advance(), true); }
  bool consume(llvm::StringRef Spelling) { return Current.Text == Spelling && (advance(), true); }

  void expect(char C) {
    if (!consume(C))
      failExpecting("`" + llvm::Twine(C) + "`");
  }

  llvm::StringRef expect(TokenKind Kind, const char *What) {
    if (!at(Kind))
      failExpecting(What);
    return take();
  }

  /// Moves past the next `C`.
  void skipPast(char C);

  void fail(const llvm::Twine &Message);
  void failExpecting(const llvm::Twine &What);
  const std::optional<SyntaxError> &error() const { return Error; }

  /// Goes to `Position` and forgets any failure.
  void rewind(uint32_t Position);

private:
  void advance();
  void skipBlanksAndComments();

  llvm::StringRef Text;
  const char *Cursor = nullptr;
  Token Current;
  std::optional<SyntaxError> Error;
};

} // namespace lanesmith::sim
