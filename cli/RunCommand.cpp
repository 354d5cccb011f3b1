#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "device/launch/LaunchFile.h"
#include "oracle/LaunchJudge.h"
#include "process/Message.h"
#include "process/WorkerPool.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace lanesmith {

namespace {

struct FileResult {
  LaunchJudgement Judgement;
  /// Why there is no judgement.
  std::optional<std::string> Error;
  bool FileIsToBlame = false;
  double Seconds = 0;
  std::vector<NamedFile> ChangedBuffers;
};

void fields(auto &Visit, FileResult &R) {
  Visit(R.Judgement, R.Error, R.FileIsToBlame, R.Seconds, R.ChangedBuffers);
}

FileResult judgeFile(LaunchJudge &Judge, llvm::StringRef Path, bool WithBuffers, Progress &Stage) {
  const Deadline Start = Deadline::clock::now();
  FileResult Result;
  Stage.enter("reading the launch");
  llvm::Expected<Launch> L = readLaunchFile(Path);
  Stage.enter("running the launch");
  if (!L) {
    Result.FileIsToBlame = true;
    Result.Error = llvm::toString(L.takeError());
  } else if (llvm::Error Failure = Judge.judge(*L).moveInto(Result.Judgement)) {
    Result.FileIsToBlame = Failure.isA<InputError>();
    Result.Error = Path.str() + ": " + llvm::toString(std::move(Failure));
  }
  if (auto Final = std::exchange(Result.Judgement.Buffers, std::nullopt); Final && WithBuffers)
    for (auto [B, Contents] : llvm::zip_equal(L->Buffers, *Final))
      if (!B.Temporary && Contents != B.Initial)
        Result.ChangedBuffers.push_back({B.Name, llvm::toStringRef(Contents).str()});
  Result.Seconds = std::chrono::duration<double>(Deadline::clock::now() - Start).count();
  return Result;
}

FileResult resultOf(const Reply &Answer) {
  if (Answer.State == Reply::Status::Done)
    return unpackMessage<FileResult>(Answer.Payload);
  // A fault of lanesmith's own, or of the machine's, says nothing about the kernel.
  return {{.Problems = {{Verdict::Unsupported,
                         "lanesmith ended with " + Answer.Cause + " while " + Answer.Stage,
                         Answer.Log}}}};
}

class RunCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.operands("LAUNCH.json", Files);
    declareOn(Opts, On);
    Opts.flag("trust-volatile", TrustVolatile,
              "Count no race between volatile accesses to shared memory either");
    Opts.flag("pedantic", Pedantic,
              "Also report what the ISA forbids but mainstream compilers emit");
    Opts.flag("buffers", WithBuffers,
              "With --json, give the final bytes of each buffer that changed");
    declareJobs(Opts, Jobs);
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (WithBuffers && !Json)
      return badInput("--buffers needs --json");
    if (llvm::Error Failure = choosePlacement(On, Io.Err).moveInto(Place))
      return Failure;
    if (llvm::Error Failure = judgeAll(Io))
      return Failure;
    if (!Json)
      printSummary(Io.Out);
    return BadFiles != 0 ? ExitStatus::BadInput : Tally.status();
  }

  Handler makeHandler() const {
    LaunchJudge::Executors Chosen{Place.On != RunOn::Gpu, std::nullopt, /*GpuIsOptional=*/!On};
    if (Place.Gpu)
      Chosen.Gpu.emplace(Place.Gpu, Place.Assembler.value());
    auto Judge = std::make_shared<LaunchJudge>(
        std::move(Chosen), SimulatorOptions{.TrustVolatile = TrustVolatile, .Pedantic = Pedantic});
    return [this, Judge](llvm::StringRef Path, Progress &Stage) {
      return packMessage(judgeFile(*Judge, Path, WithBuffers, Stage));
    };
  }

  /// Shows the results in the order of the files, each as soon as its turn comes.
  llvm::Error judgeAll(const Console &Io) {
    // The simulator and the GPU executor have budgets of their own.
    constexpr auto Unlimited = std::chrono::milliseconds::max();
    WorkerPool Pool(Jobs, [this] { return makeHandler(); }, {Unlimited});
    std::map<uint64_t, FileResult> Early;
    for (size_t Submitted = 0, Shown = 0; Shown < Files.size();) {
      for (; Submitted < Files.size() && Pool.hasIdle(); ++Submitted)
        if (llvm::Error Failure = Pool.submit(Submitted, Files[Submitted]))
          return Failure;
      for (; auto Next = Early.extract(Shown); ++Shown)
        if (llvm::Error Failure = show(Files[Shown], Next.mapped(), Io))
          return Failure;
      Io.Out.flush();

      std::optional<WorkerPool::Finished> Done;
      if (llvm::Error Failure = Pool.wait(Unlimited).moveInto(Done))
        return Failure;
      if (Done)
        Early.emplace(Done->Ticket, resultOf(Done->Result));
    }
    return llvm::Error::success();
  }

  llvm::Error show(llvm::StringRef File, const FileResult &Result, const Console &Io) {
    if (Result.Error && !Result.FileIsToBlame)
      return llvm::createStringError(*Result.Error);
    const LaunchJudgement &J = Result.Judgement;
    if (Json)
      printFileJson(Io.Out, {File, Result.Error, J.Problems, Place.of(J.RanOnGpu), J.Counts,
                             Result.Seconds, J.Notes, J.Printed,
                             WithBuffers ? std::optional(llvm::ArrayRef(Result.ChangedBuffers))
                                         : std::nullopt});
    if (Result.Error) {
      ++BadFiles;
      Io.report(badInput(*Result.Error));
      return llvm::Error::success();
    }
    Tally.add(verdictOf(J.Problems));
    RanOnGpu += J.RanOnGpu;
    if (Json)
      return llvm::Error::success();
    printVerdict(Io.Out, File, J.Problems);
    printNotes(Io.Out, J.Notes);
    if (!J.Printed.empty())
      Io.Out << "  printed:\n" << indentLines(forTerminal(J.Printed), 4);
    return llvm::Error::success();
  }

  void printSummary(llvm::raw_ostream &Out) const {
    if (Tally.total() == 0)
      return;
    Out << counted(Tally.total(), "launch", "launches") << " on "
        << forOneLine(Place.describe(RanOnGpu, Tally.total())) << ": " << Tally.describe();
    if (BadFiles != 0)
      Out << "; " << counted(BadFiles, "bad file", "bad files");
    Out << "\n";
  }

  std::vector<std::string> Files;
  std::optional<RunOn> On;
  bool TrustVolatile = false, Pedantic = false, WithBuffers = false, Json = false;
  unsigned Jobs = 0;

  Placement Place;
  VerdictTally Tally;
  uint64_t BadFiles = 0, RanOnGpu = 0;
};

} // namespace

extern const CommandEntry RunEntry{
    "run", "Run any PTX kernel with all checks",
    "The simulator finds races, bad accesses, barrier errors and uninitialized values; a GPU "
    "judges\n"
    "only values. A launch that cannot be judged is 'unsupported', and exits with status 3.\n",
    "lanesmith run --on sim kernels/*/launch.json", makeCommand<RunCommand>};

} // namespace lanesmith
