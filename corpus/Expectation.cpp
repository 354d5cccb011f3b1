#include "corpus/Expectation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <compare>

using llvm::StringRef;

namespace lanesmith {
namespace {

/// A version in the order of Python's packages: 3.7.dev1, 3.7rc1, 3.7, 3.7.post1.
struct Release {
  enum class Phase { Development, Alpha, Beta, Candidate, Final, Post };

  static std::optional<Release> parse(StringRef Text);
  auto operator<=>(const Release &) const = default;

  /// With no trailing zeros, so that 3.7 equals 3.7.0.
  std::vector<uint64_t> Numbers;
  /// The suffixes, and then `Final`.
  std::vector<std::pair<Phase, uint64_t>> Suffixes;
};

} // namespace

std::optional<Release> Release::parse(StringRef Text) {
  static constexpr std::pair<StringRef, Phase> Phases[] = {{"dev", Phase::Development},
                                                           {"a", Phase::Alpha},
                                                           {"b", Phase::Beta},
                                                           {"rc", Phase::Candidate},
                                                           {"post", Phase::Post}};
  // What follows a plus names a build, and builds have no order.
  Text = Text.split('+').first;
  Release Result;
  do {
    if (Text.consumeInteger(10, Result.Numbers.emplace_back()))
      return std::nullopt;
  } while (Text.size() > 1 && llvm::isDigit(Text[1]) && Text.consume_front("."));
  while (!Result.Numbers.empty() && Result.Numbers.back() == 0)
    Result.Numbers.pop_back();

  while (!Text.empty()) {
    Text.consume_front(".");
    const auto *Named = llvm::find_if(Phases, [&](auto &P) { return Text.consume_front(P.first); });
    uint64_t Number = 0;
    if (Named == std::end(Phases) || Text.consumeInteger(10, Number))
      return std::nullopt;
    Result.Suffixes.emplace_back(Named->second, Number);
  }
  Result.Suffixes.emplace_back(Phase::Final, 0);
  return Result;
}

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

/// None if the line is about another compiler.
static llvm::Expected<std::optional<ExpectedVerdicts>> readLine(StringRef Text, StringRef Target,
                                                                StringRef Version) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words);
  if (Words.size() != 2 && Words.size() != 3)
    return malformed("TARGET [VERSIONS] VERDICT, with no space inside any", Text.trim());
  if (StringRef("<>=!").contains(Words.front().front()))
    return malformed("a target first", Words.front());

  bool Applies = Words.front() == "*" || Words.front() == asWord(Target);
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
    std::optional<Verdict> Kind = parseVerdict(Name);
    if (!Kind)
      return malformed("a verdict, such as wrong-result, race or refused", Name);
    Wanted.Allowed.push_back(*Kind);
  }
  return Applies ? std::optional(Wanted) : std::nullopt;
}

std::string ExpectedVerdicts::str() const {
  return llvm::join(llvm::map_range(Allowed, verdictName), "|");
}

llvm::Expected<ExpectedVerdicts> expectedVerdicts(StringRef CaseText, StringRef File,
                                                  StringRef Target, StringRef Version) {
  CaseText.consume_front("\xEF\xBB\xBF");
  ExpectedVerdicts First;
  unsigned Number = 0;
  for (StringRef Line : llvm::split(CaseText, '\n')) {
    ++Number;
    auto [Before, Rest] = Line.split("expect:");
    if (Before.size() == Line.size() || Before.trim() != "//")
      continue;
    std::optional<ExpectedVerdicts> Read;
    if (llvm::Error Cause = readLine(Rest, Target, Version).moveInto(Read))
      return llvm::createStringError(File + ":" + llvm::Twine(Number) +
                                     ": bad expectation: " + llvm::toString(std::move(Cause)));
    if (Read && !First.Line)
      First = {Read->Allowed, Number};
  }
  return First;
}

std::string expectationLine(StringRef Target, StringRef Version, Verdict Kind) {
  std::string Range = Release::parse(Version) ? " >=" + Version.split('+').first.str() : "";
  return llvm::formatv("// expect: {0}{1} {2}\n", asWord(Target), Range, verdictName(Kind));
}

Standing standingOf(Verdict Found, const ExpectedVerdicts &Wanted) {
  const bool Allowed = llvm::is_contained(Wanted.Allowed, Found);
  if (Found == Verdict::Pass)
    return Allowed ? Standing::Pass : Standing::UnexpectedPass;
  if (Allowed)
    return Standing::Expected;
  return isFailure(Found) ? Standing::Failure : Standing::Unjudged;
}

StringRef standingName(Standing S) {
  static constexpr StringRef Names[] = {"pass", "expected", "unexpected-pass", "failure",
                                        "unjudged"};
  return Names[static_cast<unsigned>(S)];
}

} // namespace lanesmith
