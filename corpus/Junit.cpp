#include "corpus/Junit.h"

#include "llvm/ADT/StringExtras.h"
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

std::string junitReport(llvm::ArrayRef<ReplayedCase> Cases) {
  std::string Body;
  unsigned Failures = 0, Errors = 0;
  for (const ReplayedCase &Case : Cases) {
    Body += llvm::formatv(R"(  <testcase classname="replay" name="{0}" time="{1:f3}">)",
                          forXml(Case.Path), Case.Seconds);
    if (Case.Kind != Verdict::Pass) {
      bool Failed = Case.Kind && isFailure(*Case.Kind);
      ++(Failed ? Failures : Errors);
      Body +=
          llvm::formatv(R"(<{0} message="{1}">{2}</{0}>)", Failed ? "failure" : "error",
                        Case.Kind ? verdictName(*Case.Kind) : "bad case", forXml(Case.Evidence));
    }
    Body += "</testcase>\n";
  }
  return llvm::formatv(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="lanesmith" tests="{0}" failures="{1}" errors="{2}">
{3}</testsuite>
)",
                       Cases.size(), Failures, Errors, Body);
}

} // namespace lanesmith
