#include "corpus/Export.h"

#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;
using testing::Not;

TEST(Report, ACompilersTextCannotBecomeMarkup) {
  std::string Report =
      reportOf({.Title = "<b>\n# x", .Case = {.Evidence = "```\n# heading\n"}}, {});
  EXPECT_THAT(Report, testing::StartsWith("# \\<b\\> \\# x\n"));
  EXPECT_THAT(Report, HasSubstr("````text\n```\n# heading\n````\n"));
}

TEST(Report, WhatATerminalWouldObeyIsSpelledOut) {
  const std::string Rude = "\x1b[2J\0"s + "\u202e\u202c\u200f";
  const std::string Report = reportOf(
      {.Title = Rude, .Case = {.Evidence = Rude, .Blame = Rude}, .Campaign = {.Version = Rude}});
  for (const std::string &Raw : {"\x1b"s, "\0"s, "\xe2\x80"s})
    EXPECT_THAT(Report, Not(HasSubstr(Raw)));
  EXPECT_THAT(Report, HasSubstr(R"(\x1b[2J\x00\xe2\x80\xae)"));
}

TEST(Report, NamesAGpuOnlyIfTheCaseRanThere) {
  Finding F{.Campaign = {.Placement = "--on both", .Gpu = "RTX 5090"}};
  EXPECT_THAT(reportOf(F), testing::AllOf(Not(HasSubstr("RTX")), HasSubstr("--on sim")));
  F.Case.RanOnGpu = true;
  EXPECT_THAT(reportOf(F), testing::AllOf(HasSubstr("RTX"), HasSubstr("--on both")));
}

TEST(Export, EveryAttachmentGetsAFileInsideTheFolder) {
  ScratchFolder Folder;
  const std::vector<std::pair<std::string, std::string>> Names = {
      {"a", "a"},       {"a/b", "a-2/b"},
      {"a/c", "a-2/c"}, {"d/e", "d/e"},
      {"d", "d-2"},     {"report.md", "report-2.md"},
      {"../up", "up"},  {"/", "attachment"},
      {"./a", "a-3"},   {"case.mlir/x", "case-2.mlir/x"}};
  std::vector<NamedFile> Files;
  for (const auto &[Given, Written] : Names)
    Files.push_back({Given, "holds " + Given});
  EXPECT_EQ(llvm::toString(exportFinding({.Title = "title"}, Files, Folder.path("out"))), "");
  for (const auto &[Given, Written] : Names)
    EXPECT_EQ(Folder.read("out/" + Written), "holds " + Given);
  EXPECT_THAT(Folder.read("out/report.md"), testing::StartsWith("# title"));
}

TEST(Promote, ATitleInAnyScriptGivesAReadableName) {
  ScratchFolder Folder;
  Finding F{.Target = "triton", .Title = "crash: Überlauf in 归约\x1b"};
  const Promoted First = valueOf(promoteFinding(F, Folder.path()));
  EXPECT_THAT(First.Path, HasSubstr("/crash-Überlauf-in-归约-"));
  EXPECT_THAT(Folder.read(llvm::sys::path::filename(First.Path)),
              testing::StartsWith("// crash: Überlauf in 归约\\x1b\n"));

  F.Title = "a smaller case, with another title";
  const Promoted Again = valueOf(promoteFinding(F, Folder.path()));
  EXPECT_TRUE(Again.WasThere);
  EXPECT_TRUE(llvm::sys::fs::equivalent(Again.Path, First.Path));
}

} // namespace
} // namespace lanesmith
