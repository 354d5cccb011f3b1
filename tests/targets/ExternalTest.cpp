#include "targets/External.h"

#include "ir/dialect/Case.h"
#include "tests/process/Liveness.h"
#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

using llvm::StringRef;
using testing::HasSubstr;

namespace lanesmith {
namespace {

constexpr StringRef Greeting = R"(echo '{"protocol": 1}')";
constexpr StringRef Features = R"("i32": true, "add": true, "rank-1": true, "blocked": true)";
constexpr StringRef GoodAnswer = R"(echo '{"ptx": "good", "kernels": []}')";

std::string sumOf(StringRef Element) {
  return llvm::formatv(R"(#l = #lane.layout<lane = [[1], [2], [4], [8], [16]]>
lane.program version 1 sm_90 warps 1 ctas 1 {{
  func.func @main() {{
    %x = lane.load bits seed 1 : tensor<32x{0}, #l>
    %sum = lane.reduce addi %x axis 0 : tensor<32x{0}, #l>
    lane.store %sum : tensor<{0}>
    return
  }
})",
                       Element);
}

std::string say(const llvm::Twine &Line) { return ("printf '%s\\n' '" + Line + "'").str(); }

std::string describing(const llvm::Twine &Route, StringRef Name = "cc") {
  return say(R"({"name": ")" + Name + R"(", "version": "1", "routes": [{)" + Route + "}]}");
}

/// Commands are shell scripts. `once` succeeds for the first that calls it.
class ExternalTest : public testing::Test {
protected:
  llvm::Expected<TargetChoice> choose(const llvm::Twine &Script) {
    std::string Body = ("cd \"${0%/*}\"; once() { mkdir once 2>/dev/null; }\n" + Script).str();
    return externalTarget(
        {{Folder.writeScript("command", Body)}, valueOf(PrivateFolder::make()), {Time}});
  }

  /// `Reply` is run for each request after the description.
  std::unique_ptr<Target> replying(const llvm::Twine &Reply) {
    return valueOf(choose(Greeting + "\nwhile read -r line; do case $line in\n*describe*) " +
                          describing("\"features\": {" + Features + "}") + ";;\n*) " + Reply +
                          ";;\nesac; done"))
        .Make();
  }

  lane::OwnedProgram program(StringRef Element = "i32") {
    return valueOf(lane::parseCase(sumOf(Element), "case.mlir", *Context));
  }

  /// The PTX, or the verdict and the summary.
  std::string compile(Target &Compiler, StringRef Element = "i32") {
    auto Result = valueOf(Compiler.compile(*program(Element), {})).Result;
    if (const auto *Failure = std::get_if<Problem>(&Result))
      return verdictName(Failure->Kind).str() + ": " + Failure->Summary;
    return std::get<Executable>(Result).Ptx;
  }

  ScratchFolder Folder;
  std::chrono::milliseconds Time = TimeLimit;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
};

TEST_F(ExternalTest, SaysWhyACommandDoesNotStart) {
  for (const auto &[Script, Why] : std::initializer_list<std::pair<std::string, std::string>>{
           {"echo no licence >&2; exit 4", "it ended with exit status 4: no licence"},
           {"echo Welcome; cat", "expected a line of JSON, found 'Welcome'"},
           {say(R"({"protocol": 2})") + "; cat", "it speaks version 2 of the protocol"},
           {say("[]") + "; cat", "expected object"}})
    EXPECT_THAT(errorOf(choose(Script)), HasSubstr("the command did not start: " + Why));
  Time = std::chrono::milliseconds(50);
  EXPECT_THAT(errorOf(choose("sleep 600")), HasSubstr("no answer in 50 ms"));
}

TEST_F(ExternalTest, NamesWhatIsWrongWithADescription) {
  const std::string Good = "\"features\": {" + Features.str() + "}";
  for (const auto &[Answer, Why] : std::initializer_list<std::pair<std::string, std::string>>{
           {describing(Good), "no error"},
           {describing(Good, "a b"), "answer.name"},
           {describing(Good + R"(, "weight": 0)"), "expected a route with some weight"},
           {describing(Good + R"(, "weight": 101)"), "answer.routes[0].weight"},
           {describing(Good + R"(, "name": "a-b")"), "answer.routes[0].name"},
           {describing(R"("features": {"i32": true})"), "expected a type, a combiner"},
           {describing("\"features\": {" + Features + R"(, "i128": true})"),
            "unknown feature 'i128'"},
           {"exit 1", "it ended with exit status 1"}})
    EXPECT_THAT(errorOf(choose(Greeting + "; read -r line; " + Answer + "; cat")), HasSubstr(Why));
}

TEST_F(ExternalTest, KeepsOneProcessWarm) {
  auto Compiler = replying(R"(echo "{\"ptx\": \"$$\", \"kernels\": []}")");
  std::string Pid = compile(*Compiler);
  EXPECT_EQ(compile(*Compiler), Pid);
  Compiler.reset();
  EXPECT_TRUE(eventuallyDies(Pid));
}

TEST_F(ExternalTest, RefusesUnaskedWhatIsNotAccepted) {
  EXPECT_EQ(compile(*replying("exit 1"), "i64"), "refused: the target does not accept i64");
}

TEST_F(ExternalTest, ADeathThatRecursIsACrash) {
  EXPECT_EQ(compile(*replying("echo first >&2; echo last words >&2; kill -SEGV $$")),
            "compile-crash: the compiler ended with signal 11 (Segmentation fault): last words");
  EXPECT_EQ(compile(*replying("printf '{\"ptx'; exit 0")),
            "compile-crash: the compiler ended with exit status 0");
}

TEST_F(ExternalTest, OneDeathIsNoFinding) {
  EXPECT_EQ(compile(*replying("once && exit 1; " + GoodAnswer)), "good");
}

TEST_F(ExternalTest, TwoKindsOfFailureAreUnsupported) {
  EXPECT_THAT(
      compile(*replying("once && exit 1; " + say(R"({"verdict": "timeout", "summary": "late"})"))),
      HasSubstr("unsupported: the compiler failed in two ways"));
}

TEST_F(ExternalTest, AHangIsATimeoutAndLeavesNothingRunning) {
  Time = std::chrono::seconds(2);
  auto Compiler =
      replying("if [ -e cured ]; then " + GoodAnswer + "; else sleep 600 & echo $! >pid; wait; fi");
  EXPECT_EQ(compile(*Compiler), "timeout: the compiler ended with no answer in 4000 ms");
  EXPECT_TRUE(eventuallyDies(Folder.read("pid")));
  Folder.write("cured", "");
  EXPECT_EQ(compile(*Compiler), "good");
}

TEST_F(ExternalTest, ASecondTryIsGivenTwiceTheTime) {
  Time = std::chrono::seconds(30);
  EXPECT_EQ(compile(*replying(R"(case $line in *'"seconds":60'*) )" + GoodAnswer + ";; *) " +
                              say(R"({"verdict": "timeout", "summary": "late"})") + ";; esac")),
            "good");
}

TEST_F(ExternalTest, ASearchForAHangGivesOneShortTry) {
  Time = std::chrono::seconds(30);
  auto Compiler = replying(R"(case $line in *'"seconds":3'[,}]*) )" +
                           say(R"({"verdict": "timeout", "summary": "late"})") + ";; *) " +
                           GoodAnswer.str() + ";; esac");
  EXPECT_EQ(compile(*Compiler), "good");
  EXPECT_EQ(std::get<Problem>(valueOf(Compiler->compile(*program("i32"), {.IsHasty = true})).Result)
                .Summary,
            "late");
}

TEST_F(ExternalTest, NonsenseIsUnsupportedAndTheNextProgramIsUnharmed) {
  auto Launching = [](StringRef Fields) {
    return say(R"({"ptx": "", "kernels": [{"entry": "k", )" + Fields + "}]}");
  };
  for (const auto &[Answer, Why] : std::initializer_list<std::pair<std::string, std::string>>{
           {"echo chatter; " + GoodAnswer.str(), "expected a line of JSON, found 'chatter'"},
           {R"(printf '"\377"\n')", "expected a line of JSON"},
           {"head -c 1000000 /dev/zero | tr '\\0' '['; echo", "expected a line of JSON"},
           {"cat /dev/zero", "a line of over 64 MiB"},
           {say("null"), "expected object"},
           {say("{}"), "answer.ptx"},
           {say(R"({"verdict": "pass", "summary": ""})"), "answer.verdict"},
           {say(R"({"verdict": "race", "summary": ""})"), "answer.verdict"},
           {say(R"({"ptx": "", "kernels": [], "copies": []})"), "a count for each output"},
           {say(R"({"ptx": "", "kernels": [], "copies": [0]})"), "answer.copies"},
           {say(R"({"ptx": "", "kernels": [], "copies": [33]})"), "no more copies than"},
           {Launching(R"("block": [32, 1], "arguments": [])"), "answer.kernels[0].block"},
           {Launching(R"("block": [-1, 1, 1], "arguments": [])"), "answer.kernels[0].block"},
           {Launching(R"("block": [1, 1, 1], "arguments": [{"buffer": "x"}])"), "arguments[0]"},
           {Launching(R"("block": [1, 1, 1], "arguments": [{"bytes": "zz"}])"), "arguments[0]"}}) {
    auto Compiler = replying("if once; then " + Answer + "; else " + GoodAnswer + "; fi");
    EXPECT_THAT(compile(*Compiler),
                AllOf(HasSubstr("unsupported: the command broke the protocol"), HasSubstr(Why)));
    EXPECT_EQ(compile(*Compiler), "good") << Answer;
    std::ignore = llvm::sys::fs::remove(Folder.path("once"));
  }
}

TEST_F(ExternalTest, ALineThatNobodyAskedForAnswersNothing) {
  auto Compiler = replying(
      R"(printf '%s\n' '{"ptx": "good", "kernels": []}' '{"ptx": "stale", "kernels": []}' | cat)");
  EXPECT_EQ(compile(*Compiler), "good");
  EXPECT_EQ(compile(*Compiler), "good");
}

TEST_F(ExternalTest, AFloodOfLogsDoesNotBlock) {
  EXPECT_EQ(compile(*replying("head -c 20000000 /dev/zero >&2; " + GoodAnswer)), "good");
}

TEST_F(ExternalTest, AFailureIsTracedToFindItsPass) {
  const std::string Error = R"({"verdict": "compile-error", "summary": "no")";
  std::unique_ptr<Target> Compiler =
      valueOf(choose(Greeting + "\nwhile read -r line; do case $line in\n*describe*) " +
                     say(R"({"name": "cc", "version": "1", "passes": [{"name": "a"}], "routes": [)"
                         R"({"features": {)" +
                         Features + "}}]}") +
                     ";;\n*'\"skip\":[\"b\"]'*'\"trace\":\"changes\"'*) " +
                     say(Error + R"(, "passes": [{"name": "a", "failed": true}]})") + ";;\n*) " +
                     say(Error + "}") + ";;\nesac; done"))
          .Make();
  const Compilation Made = valueOf(Compiler->compile(*program(), {.Skipped = {"b"}}));
  ASSERT_EQ(Made.Passes.size(), 1U);
  EXPECT_TRUE(Made.Passes.front().Failed);
}

TEST_F(ExternalTest, AttachmentsStayInsideTheirFolder) {
  auto NameGiven = [&](const std::string &Name) {
    auto Compiler = replying(say(R"({"files": [{"name": ")" + Name + R"(", "text": ""}]})"));
    return valueOf(Compiler->attachments(*program())).Files.at(0).Name;
  };
  EXPECT_EQ(NameGiven("stages/a.ll"), "stages/a.ll");
  for (const char *Name : {"../a", "/a", "a//b", ".git/config", "a b", ""})
    EXPECT_EQ(NameGiven(Name), "attachments.txt") << Name;
}

} // namespace
} // namespace lanesmith
