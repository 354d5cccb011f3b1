#include "corpus/Export.h"

#include "corpus/BugReport.h"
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

TEST(Report, FollowsTheCompilersTemplateAndShowsItsLanguage) {
  using enum ReportForm::Part;
  Finding F{.Title = "wrong sum", .Campaign = {.Target = "cc", .CompilerVersion = "1.2"}};
  F.Case = {
      .Reduced = "lane.program",
      .Kind = Verdict::WrongResult,
      .Blame = "It goes away without fold.",
      .Problems = {{.Kind = Verdict::WrongResult, .Output = WrongOutput{0, {}, "[3]", "7", "9"}}},
      .Arch = "sm_90",
      .Form = {"CC",
               "[Bug] ",
               {"k.py", "python", "def k(): pass"},
               {},
               {{"Description", "", {Summary, Source, Expected, Actual, Pass}}},
               {{"repro.py", "needs a GPU"}}}};
  EXPECT_THAT(reportOf(F, {{"repro.py"}}),
              testing::AllOf(
                  testing::StartsWith("# \\[Bug\\] wrong sum\n\n### Description\n\nCC 1.2 compiles "
                                      "this kernel for sm_90 to code that gives a wrong result.\n\n"
                                      "```python\ndef k(): pass\n```\n\nElement `[3]`"),
                  HasSubstr("should be 7.\n\nElement `[3]` of output 0 is 9."),
                  HasSubstr("without fold"), HasSubstr("- `repro.py` needs a GPU.\n\n"),
                  HasSubstr("### Environment"), Not(HasSubstr("lane.program"))));
  EXPECT_THAT(reportOf(F, {}, ReportStyle::Terminal),
              testing::AllOf(Not(HasSubstr("\\")), Not(HasSubstr("`"))));
}

TEST(Report, HasNoLocalPath) {
  EXPECT_EQ(withoutLocalPaths(R"(check a --target tvm --python '/my env'\''s/python' --on sim)"),
            "check a --target tvm --on sim");
  EXPECT_EQ(withoutLocalPaths("check a --target 'exec:/opt/bin/python /home/me/cc.py' --on sim"),
            "check a --target 'exec:python cc.py' --on sim");
}

TEST(Report, NamesEachPackageAndVariableOnceAndWithoutItsFolder) {
  Finding F{.Campaign = {.Target = "cc",
                         .CompilerVersion = "1.2",
                         .CompilerBuild = "1a2b, NVRTC 13.0, LIBRARY=/home/me/cc/a.so"}};
  F.Case.Form.Environment = {"cc 1.2", "NVRTC 13.0", "Python 3", "LIBRARY=cc/a.so", "AS=/opt/as"};
  EXPECT_THAT(reportOf(F), HasSubstr("\n\n- cc 1.2 (1a2b, NVRTC 13.0, LIBRARY=a.so)\n"
                                     "- Python 3\n- AS=as\n- "));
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
