#include "campaign/report/Listing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace lanesmith::report {

static bool isInWord(char C) { return llvm::isAlnum(C) || StringRef("%@#!^._").contains(C); }

/// Empty for a word that stays plain.
static StringRef classOf(StringRef Word) {
  if (Word.starts_with("%") || Word.starts_with("@"))
    return "value";
  if (Word.starts_with("#") || Word.starts_with("!") || Word == "tensor")
    return "type";
  bool IsOp = llvm::isAlpha(Word.front()) && Word.contains('.');
  return IsOp || Word == "call" || Word == "return" ? "op" : "";
}

static Markup coloured(StringRef Line) {
  Markup Shown;
  while (!Line.empty() && !Line.starts_with("//")) {
    StringRef Word = Line.take_while(isInWord);
    StringRef Class = Word.empty() ? "" : classOf(Word);
    StringRef Piece =
        Word.empty() ? Line.take_until([](char C) { return isInWord(C) || C == '/'; }) : Word;
    Piece = Piece.empty() ? Line.take_front() : Piece;
    Shown += Class.empty() ? Markup(Piece) : html(R"(<i class="{}">{}</i>)", Class, Piece);
    Line = Line.drop_front(Piece.size());
  }
  return Line.empty() ? Shown : html(R"({}<i class="comment">{}</i>)", Shown, Line);
}

Markup listing(StringRef Case, llvm::ArrayRef<unsigned> Marked) {
  Markup Lines;
  unsigned Number = 0;
  for (StringRef Line : llvm::split(Case.rtrim(), '\n'))
    Lines +=
        html("<span class=\"line{}\">{}\n</span>",
             llvm::is_contained(Marked, ++Number) ? " marked" : "", coloured(Line.rtrim('\r')));
  return html(R"(<pre class="case"><code>{}</code></pre>)", Lines);
}

} // namespace lanesmith::report
