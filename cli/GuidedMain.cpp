// lanesmith-guided. libFuzzer brings `main`, and calls the functions at the end of this file.

#include "campaign/guided/Coverage.h"
#include "campaign/guided/Feedback.h"
#include "campaign/guided/Feeder.h"
#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "cli/Version.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace lanesmith {
namespace {

constexpr StringRef Usage =
    R"(Usage: lanesmith-guided [--OPTION[=VALUE]...] [-FLAG=VALUE...] [DIR... | CASE...]

libFuzzer over lanesmith's programs, as 'lanesmith fuzz --guided' runs it. By itself it judges each
on the reference compiler and the simulator, and saves the first that fails as crash-HASH.
-help=1 lists libFuzzer's flags.

Options:
)";
constexpr StringRef Example = "lanesmith-guided -max_total_time=60 --without=clusters corpus";

/// With no campaign, a failure is a crash, as libFuzzer expects.
class Alone final : public guided::Harness {
public:
  Alone(GeneratorOptions Wanted, std::optional<OracleOptions> Judging)
      : Harness(std::move(Wanted)) {
    if (Judging)
      Judge.emplace(std::move(*Judging));
  }

  bool run(StringRef Text) override {
    llvm::Expected<lane::ProgramOp> Program = Programs.programOf(Text);
    if (!Program) {
      std::string Why = llvm::toString(Program.takeError());
      // libFuzzer tries blank inputs of its own.
      if (!Text.trim().empty())
        llvm::errs() << "lanesmith: skipped an input: " << forOneLine(Why) << "\n";
      return false;
    }
    if (Judge)
      judge(*Program);
    if (std::optional<guided::Feedback> Given = guided::Feedback::in(Text); Given && !Judge)
      guided::setSignals(Given->Rare);
    else
      guided::trace(*Program);
    return true;
  }

private:
  void judge(lane::ProgramOp Program) {
    Progress Unread;
    // Neither the reference compiler nor the simulator can be unusable.
    Judgement Seen = llvm::cantFail(Judge->judge(Program, {}, Unread));
    if (Seen.verdict() != Verdict::Pass)
      llvm::errs() << forTerminal(Seen.evidence()) << "\n";
    if (isFailure(Seen.verdict()))
      std::abort();
  }

  std::optional<Oracle> Judge;
};

struct Session {
  /// Takes the arguments that start with two dashes, which libFuzzer ignores.
  llvm::Error start(llvm::ArrayRef<char *> Given);

  std::unique_ptr<guided::Harness> Harness;
  std::optional<uint64_t> UnguidedSeed;
  uint64_t NextIndex = 0;
  /// The flags that are given come later, and win.
  std::vector<std::string> Defaults = {
      "-max_len=" + std::to_string(guided::Breeder::MaxBytes),
      // A context holds on to what it allocates, which is no leak.
      "-detect_leaks=0",
      // How often an edge is taken says little but a program's size, and would bloat the corpus.
      "-use_counters=0",
      // With thousands of counters to an input, this schedule takes a quarter of the time.
      "-entropic=0"};
  std::vector<char *> Arguments;
};

/// libFuzzer's callbacks take no context. It is never destroyed, since libFuzzer exits from within.
Session &session() {
  static Session &Only = *new Session;
  return Only;
}

llvm::Error Session::start(llvm::ArrayRef<char *> Given) {
  Arguments = {Given.front()};
  for (std::string &Flag : Defaults)
    Arguments.push_back(Flag.data());
  llvm::append_range(Arguments, Given.drop_front());
  Arguments.push_back(nullptr);

  GeneratorFlags Programs;
  TargetRequest Compiler;
  bool LowerOnly = false;
  std::optional<std::string> Campaign;
  Options Opts;
  Programs.declare(Opts);
  declareInject(Opts, Compiler.Faults);
  Opts.flag("lower-only", LowerOnly, "Judge nothing: only grow, merge or measure a corpus");
  Opts.number("unguided", UnguidedSeed, "Mutate nothing: take the programs of this seed, in order");
  Opts.text("campaign", "VERSION", Campaign, "Serve the 'lanesmith fuzz' that started this");
  std::vector<std::string> Own;
  llvm::copy_if(Given.drop_front(), std::back_inserter(Own),
                [](StringRef Argument) { return Argument.starts_with("--"); });
  if (llvm::is_contained(Own, "--help")) {
    llvm::outs() << Usage << Opts.help() << "\nExample:\n  " << Example << "\n";
    std::exit(0);
  }
  if (llvm::Error Failure = Opts.parse(Own))
    return badInput(llvm::toString(std::move(Failure)) +
                    "\nWrite --OPTION=VALUE, and see 'lanesmith-guided --help'.");

  if (Campaign && *Campaign != versionText())
    return llvm::createStringError("this is " + guided::ExecutableName + " " + versionText() +
                                   ", and lanesmith is " + *Campaign);
  if (Campaign)
    return guided::Feeder::start().moveInto(Harness);
  llvm::Expected<GeneratorOptions> Wanted = Programs.resolve();
  if (!Wanted)
    return Wanted.takeError();
  llvm::Expected<TargetChoice> Reference = resolveTarget(Compiler);
  if (!Reference)
    return Reference.takeError();
  Harness = std::make_unique<Alone>(*Wanted, LowerOnly ? std::nullopt
                                                       : std::optional(OracleOptions{*Reference}));
  return llvm::Error::success();
}

void exitOn(llvm::Error Failure) {
  // After `exit`, libFuzzer would report a crash.
  if (Failure)
    std::_Exit(static_cast<int>(Console{llvm::outs(), llvm::errs()}.report(std::move(Failure))));
}

/// A size of zero has libFuzzer try again.
size_t handOver(StringRef Text, uint8_t *Into, size_t Room) {
  return Text.size() <= Room ? llvm::copy(Text, Into) - Into : 0;
}

StringRef textOf(const uint8_t *Data, size_t Size) {
  return llvm::toStringRef(llvm::ArrayRef(Data, Size));
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

int LLVMFuzzerInitialize(int *Count, char ***Arguments) {
  exitOn(session().start(llvm::ArrayRef(*Arguments, *Count)));
  *Arguments = session().Arguments.data();
  *Count = session().Arguments.size() - 1;
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  if (session().Harness->run(textOf(Data, Size)))
    return 0;
  guided::clearCounters();
  return -1;
}

size_t LLVMFuzzerCustomMutator(uint8_t *Data, size_t Size, size_t Room, unsigned Seed) {
  Session &S = session();
  if (const std::string Judged = S.Harness->beforeMutation(); !Judged.empty())
    return handOver(Judged, Data, Room);
  guided::Breeder &Programs = S.Harness->Programs;
  llvm::Expected<StringRef> Made = S.UnguidedSeed
                                       ? Programs.generate(*S.UnguidedSeed, S.NextIndex++)
                                       : Programs.mutate(textOf(Data, Size), Seed);
  exitOn(Made.takeError());
  return handOver(*Made, Data, Room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *Host, size_t HostSize, const uint8_t *Donor,
                                 size_t DonorSize, uint8_t *Into, size_t Room, unsigned Seed) {
  Session &S = session();
  if (S.UnguidedSeed)
    return 0;
  if (const std::string Judged = S.Harness->beforeMutation(); !Judged.empty())
    return handOver(Judged, Into, Room);
  return handOver(
      S.Harness->Programs.crossOver(textOf(Host, HostSize), textOf(Donor, DonorSize), Seed), Into,
      Room);
}

/// LLVM's archives are built without the sanitizer, and do not undo the poisoning of its headers.
const char *__asan_default_options() { return "allow_user_poisoning=0"; }

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

} // namespace lanesmith
