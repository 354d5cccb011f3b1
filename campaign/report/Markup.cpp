#include "campaign/report/Markup.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

using llvm::StringRef;

namespace lanesmith::report {

Markup::Markup(StringRef Text) {
  const std::string Valid = llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
  llvm::raw_string_ostream OS(Source);
  for (StringRef Rest = Valid; !Rest.empty();) {
    StringRef Character = Rest.take_front(llvm::getNumBytesForUTF8(Rest.front()));
    Rest = Rest.drop_front(Character.size());
    if (Character == "\n" || Character == "\t" ||
        llvm::sys::unicode::columnWidthUTF8(Character) >= 0)
      llvm::printHTMLEscaped(Character, OS);
    else
      for (unsigned char Byte : Character)
        OS << llvm::formatv("\\x{0:x-2}", static_cast<unsigned>(Byte));
  }
}

Markup::Markup(double Number) : Source(llvm::formatv("{0:f1}", Number)) {
  if (Source.ends_with(".0"))
    Source.resize(Source.size() - 2);
}

Markup Markup::fill(llvm::StringLiteral Pattern, llvm::ArrayRef<Markup> Parts) {
  if (Pattern.count("{}") != Parts.size())
    llvm::reportFatalInternalError("the wrong number of parts for " + Pattern);
  Markup Result;
  for (StringRef Piece : llvm::split(Pattern, "{}")) {
    Result.Source += Piece;
    if (!Parts.empty())
      Result += Parts.consume_front();
  }
  return Result;
}

Markup figure(StringRef Kind, double Width, double Height, const Markup &Shapes,
              const Markup &Caption) {
  return html(R"(<figure class="{}"><svg role="img" aria-label="{}" width="{}" height="{}" )"
              R"(viewBox="0 0 {} {}">{}</svg><figcaption>{}</figcaption></figure>)",
              Kind, llvm::join(llvm::split(Kind, '-'), " "), Width, Height, Width, Height, Shapes,
              Caption);
}

std::string grouped(uint64_t Number) { return llvm::formatv("{0:N}", Number); }

std::string amount(uint64_t Count, StringRef Noun) {
  return grouped(Count) + " " + Noun.str() + (Count == 1 ? "" : "s");
}

std::string duration(double Seconds) {
  auto [Count, Unit] = Seconds < 100    ? std::pair(Seconds, " s")
                       : Seconds < 6000 ? std::pair(Seconds / 60, " min")
                                        : std::pair(Seconds / 3600, " h");
  return Markup(Count < 10 ? Count : std::round(Count)).str() + Unit;
}

std::string minuteOf(StringRef Time) {
  return (Time.take_front(10) + " " + Time.substr(11, 5)).str();
}

} // namespace lanesmith::report
