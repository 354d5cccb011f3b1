#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <concepts>
#include <string>

namespace lanesmith::report {

/// A piece of HTML or SVG. Whatever converts to it is text, and safe between tags and in a quoted
/// attribute. Only a string literal can bring tags in, by way of `html`.
class Markup {
public:
  Markup() = default;
  /// What a browser would hide or obey is spelled out, as in "\x1b".
  Markup(llvm::StringRef Text);
  Markup(const std::string &Text) : Markup(llvm::StringRef(Text)) {}
  Markup(const char *Text) : Markup(llvm::StringRef(Text)) {}
  Markup(std::integral auto Number) : Source(std::to_string(Number)) {}
  /// For a coordinate.
  Markup(double Number);

  /// Each "{}" of the pattern stands for the next part.
  static Markup fill(llvm::StringLiteral Pattern, llvm::ArrayRef<Markup> Parts);

  Markup &operator+=(const Markup &More) {
    Source += More.Source;
    return *this;
  }
  bool empty() const { return Source.empty(); }
  const std::string &str() const { return Source; }

private:
  std::string Source;
};

template <typename... Ts>
Markup html(llvm::StringLiteral Pattern, const Ts &...Parts) {
  return Markup::fill(Pattern, std::initializer_list<Markup>{Parts...});
}

/// A picture of so many pixels, with what it shows below it. `Kind` is its class.
Markup figure(llvm::StringRef Kind, double Width, double Height, const Markup &Shapes,
              const Markup &Caption);

/// "12,345".
std::string grouped(uint64_t Number);
/// "1 hit", "12,345 hits".
std::string amount(uint64_t Count, llvm::StringRef Noun);
/// "4.2 s", "12 min", "7.5 h".
std::string duration(double Seconds);
/// "2026-03-01 07:15", from a time of the database.
std::string minuteOf(llvm::StringRef Time);

} // namespace lanesmith::report
