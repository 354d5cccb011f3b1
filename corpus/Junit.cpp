#include "corpus/Junit.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace lanesmith {

/// XML has no way to write most control characters, U+FFFE or U+FFFF, even as references.
static std::string forXml(llvm::StringRef Text) {
  std::string Clean = llvm::json::fixUTF8(Text), Escaped;
  std::ranges::replace_if(
      Clean, [](unsigned char C) { return C < ' ' && C != '\n' && C != '\t'; }, '?');
  for (llvm::StringRef NoCharacter : {"\uFFFE", "\uFFFF"})
    Clean = llvm::join(llvm::split(Clean, NoCharacter), "?");
  llvm::raw_string_ostream OS(Escaped);
  llvm::printHTMLEscaped(Clean, OS);
  return Escaped;
}

std::optional<Standing> ReplayedCase::standing() const {
  return Kind ? std::optional(standingOf(*Kind, Wanted, Symptoms)) : std::nullopt;
}

std::string ReplayedCase::headline() const {
  if (!Kind)
    return "bad case";
  std::string Name = verdictName(*Kind).str();
  if (standing() == Standing::Expected)
    return Name + ", as expected";
  if (standing() == Standing::Pass || !Wanted.Line)
    return Name;
  if (llvm::is_contained(Wanted.Allowed, *Kind))
    return llvm::formatv("{0}, but line {1} expects the signature '{2}'", Name, Wanted.Line + 1,
                         Wanted.Signature);
  return llvm::formatv("{0}, but line {1} expects {2}", Name, Wanted.Line, Wanted.str());
}

/// Empty for a case that counts as passed.
static llvm::StringRef elementOf(const ReplayedCase &Case, bool Strict) {
  switch (Case.standing().value_or(Standing::Unjudged)) {
  case Standing::Pass:
    return "";
  case Standing::Expected:
    return "skipped";
  case Standing::UnexpectedPass:
    return Strict ? "failure" : "";
  case Standing::Failure:
    return "failure";
  case Standing::Unjudged:
    return "error";
  }
  llvm_unreachable("unknown standing");
}

std::string junitReport(llvm::ArrayRef<ReplayedCase> Cases, bool Strict) {
  std::string Body;
  llvm::StringMap<unsigned> Counts;
  for (const ReplayedCase &Case : Cases) {
    Body += llvm::formatv(R"(  <testcase classname="replay" name="{0}" time="{1:f3}">)",
                          forXml(Case.Path), Case.Seconds);
    llvm::StringRef Element = elementOf(Case, Strict);
    ++Counts[Element];
    if (!Element.empty())
      Body += llvm::formatv(R"(<{0} message="{1}">{2}</{0}>)", Element, forXml(Case.headline()),
                            forXml(Case.Evidence));
    else if (Case.standing() == Standing::UnexpectedPass)
      Body += "<system-out>" + Case.headline() + "</system-out>";
    Body += "</testcase>\n";
  }
  return llvm::formatv(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="lanesmith" tests="{0}" failures="{1}" errors="{2}" skipped="{3}">
{4}</testsuite>
)",
                       Cases.size(), Counts.lookup("failure"), Counts.lookup("error"),
                       Counts.lookup("skipped"), Body);
}

} // namespace lanesmith
