#include "corpus/ExpectedVerdicts.h"

#include "support/Escape.h"
#include "support/Release.h"
#include "support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using llvm::StringRef;

namespace lanesmith {

static llvm::Error malformed(const llvm::Twine &Wanted, StringRef Found) {
  constexpr size_t Longest = 60;
  return llvm::createStringError("expected " + Wanted + ", found '" + Found.take_front(Longest) +
                                 (Found.size() > Longest ? "...'" : "'"));
}

static llvm::Expected<bool> meetsBound(StringRef Version, StringRef Bound) {
  StringRef Relation = Bound.take_while([](char C) { return StringRef("<>=!").contains(C); });
  StringRef Named = Bound.drop_front(Relation.size());
  std::optional<Release> Limit = Release::parse(Named), Own = Release::parse(Version);
  if (!Limit || !llvm::is_contained<StringRef>({"<", "<=", "==", "!=", ">=", ">"}, Relation))
    return malformed("one of < <= == != >= > and then a version, as in >=3.6.0", Bound);
  StringRef Build = Named.split('+').second;
  const bool IsEquality = Relation == "==" || Relation == "!=";
  if (!Build.empty() && !IsEquality)
    return malformed("== or != before a build, since builds have no order", Bound);
  if (!Own)
    return false;
  if (IsEquality)
    return (Own == Limit && (Build.empty() || Build == Version.split('+').second)) ==
           (Relation == "==");
  return Own == Limit ? Relation.ends_with("=") : (Own < Limit) == Relation.starts_with("<");
}

/// A target names itself, and its name must be one word of a line.
static std::string asWord(StringRef Target) {
  std::string Word = Target.str();
  std::ranges::replace_if(Word, [](char C) { return C == ' ' || !llvm::isPrint(C); }, '_');
  return Word;
}

static constexpr std::array<StringRef, 5> BuiltInTargets = {"reference", "triton", "tvm", "mosaic",
                                                            "tilelang"};
/// It marks the name of any other compiler, which could not otherwise be told from a misspelling.
static constexpr StringRef ExternalPrefix = "exec:";

static llvm::Expected<bool> namesTarget(StringRef Word, StringRef Target) {
  const bool IsExternal = Word.consume_front_insensitive(ExternalPrefix);
  if (Word == "*" || Word.equals_insensitive(asWord(Target)))
    return true;
  if (IsExternal || llvm::is_contained(BuiltInTargets, Word.lower()))
    return false;
  return malformed("a target: " + llvm::join(BuiltInTargets, ", ") +
                       ", * or, for another compiler, exec:NAME",
                   Word);
}

/// None if the line is about another compiler.
static llvm::Expected<std::optional<ExpectedVerdicts>> readLine(StringRef Text, StringRef Target,
                                                                StringRef Version) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  if (Words.size() != 2 && Words.size() != 3)
    return malformed("TARGET [VERSIONS] VERDICT, with no space inside any", Text.trim());
  if (StringRef("<>=!").contains(Words.front().front()))
    return malformed("a target first", Words.front());

  bool Applies = false;
  if (llvm::Error Unknown = namesTarget(Words.front(), Target).moveInto(Applies))
    return Unknown;
  llvm::SmallVector<StringRef> Bounds, Names;
  if (Words.size() == 3)
    Words[1].split(Bounds, ',');
  for (StringRef Bound : Bounds) {
    llvm::Expected<bool> Met = meetsBound(Version, Bound);
    if (!Met)
      return Met.takeError();
    Applies &= *Met;
  }

  ExpectedVerdicts Wanted{.Allowed = {}};
  Words.back().split(Names, '|');
  for (StringRef Name : Names) {
    std::optional<Verdict> Kind = parseVerdict(Name.lower());
    if (!Kind)
      return malformed("a verdict, such as wrong-result, race or refused", Name);
    Wanted.Allowed.push_back(*Kind);
  }
  return Applies ? std::optional(Wanted) : std::nullopt;
}

std::string ExpectedVerdicts::str() const {
  return llvm::join(llvm::map_range(Allowed, verdictName), "|");
}

static constexpr StringRef SignatureMarker = "// expect-signature:";

std::string signatureText(StringRef Symptom) { return forOneLine(Symptom.trim()); }

llvm::Expected<ExpectedVerdicts> expectedVerdicts(StringRef CaseText, StringRef File,
                                                  StringRef Target, StringRef Version) {
  const llvm::Regex Marker("//[/!]*[ \t]*expect(s|ed)?([ \t]*:|[ \t])(.*)",
                           llvm::Regex::IgnoreCase);
  const std::string Text = plainText(CaseText);
  ExpectedVerdicts First;
  unsigned Number = 0;
  for (StringRef Line : llvm::split(Text, '\n')) {
    ++Number;
    if (StringRef Rest = Line.trim(); Rest.consume_front(SignatureMarker)) {
      if (First.Line && First.Line + 1 == Number)
        First.Signature = Rest.trim();
      continue;
    }
    llvm::SmallVector<StringRef, 4> Parts;
    if (!Line.contains_insensitive("expect") || !Marker.match(Line, &Parts))
      continue;
    std::optional<ExpectedVerdicts> Read;
    if (llvm::Error Cause = readLine(Parts[3], Target, Version).moveInto(Read)) {
      const std::string Why = llvm::toString(std::move(Cause));
      // With "expected:", or with no colon, what is no expectation is prose.
      if (Parts[1].empty() && Parts[2].ends_with(":"))
        return llvm::createStringError(File + ":" + llvm::Twine(Number) +
                                       ": bad expectation: " + Why);
    }
    if (Read && !First.Line)
      First = {Read->Allowed, Number};
  }
  return First;
}

std::string expectationLines(StringRef Target, StringRef Version, Verdict Kind,
                             StringRef Signature) {
  std::string Range = Release::parse(Version) ? " >=" + Version.split('+').first.str() : "";
  return llvm::formatv("// expect: {0}{1}{2} {3}\n{4}",
                       llvm::is_contained(BuiltInTargets, Target) ? "" : ExternalPrefix,
                       asWord(Target), Range, verdictName(Kind),
                       Signature.empty() || Signature == verdictName(Kind)
                           ? ""
                           : (SignatureMarker + " " + signatureText(Signature) + "\n").str());
}

Standing standingOf(Verdict Found, const ExpectedVerdicts &Wanted,
                    llvm::ArrayRef<std::string> Symptoms) {
  const bool Allowed = llvm::is_contained(Wanted.Allowed, Found);
  if (isClean(Found))
    return Allowed || llvm::is_contained(Wanted.Allowed, Verdict::Pass) ? Standing::Pass
                                                                        : Standing::UnexpectedPass;
  const bool ShowsIt =
      Wanted.Signature.empty() || !isFailure(Found) ||
      llvm::is_contained(llvm::map_range(Symptoms, signatureText), Wanted.Signature);
  if (Allowed && ShowsIt)
    return Standing::Expected;
  return isFailure(Found) ? Standing::Failure : Standing::Unjudged;
}

StringRef standingName(Standing S) {
  static constexpr StringRef Names[] = {"pass", "expected", "unexpected-pass", "failure",
                                        "unjudged"};
  return Names[static_cast<unsigned>(S)];
}

} // namespace lanesmith
