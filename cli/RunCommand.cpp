#include "cli/LaunchJudge.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "device/launch/LaunchFile.h"
#include "process/Message.h"
#include "process/WorkerPool.h"

#include <map>

namespace lanesmith {

// In the type's own namespace, where `packMessage` looks for it.
static void fields(auto &Visit, LaunchJudgement &J) { Visit(J.On, J.Problems, J.Counts); }

namespace {

struct FileResult {
  LaunchJudgement Judgement;
  /// Why there is no judgement.
  std::optional<std::string> Error;
  bool FileIsToBlame = false;
  double Seconds = 0;
};

void fields(auto &Visit, FileResult &R) { Visit(R.Judgement, R.Error, R.FileIsToBlame, R.Seconds); }

FileResult judgeFile(LaunchJudge &Judge, llvm::StringRef Path, Progress &Stage) {
  const Deadline Start = Deadline::clock::now();
  FileResult Result;
  Stage.enter("reading");
  if (llvm::Expected<Launch> L = readLaunchFile(Path); !L) {
    Result.FileIsToBlame = true;
    Result.Error = llvm::toString(L.takeError());
  } else if (llvm::Error Failure = Judge.judge(*L, Stage).moveInto(Result.Judgement)) {
    Result.FileIsToBlame = Failure.isA<InputError>();
    Result.Error = Path.str() + ": " + llvm::toString(std::move(Failure));
  }
  Result.Seconds = std::chrono::duration<double>(Deadline::clock::now() - Start).count();
  return Result;
}

FileResult resultOf(const Reply &Answer, RunOn On) {
  if (Answer.State == Reply::Status::Done)
    return unpackMessage<FileResult>(Answer.Payload);
  // A fault of lanesmith's own, or of the machine's, says nothing about the kernel.
  return {{On,
           {{Verdict::Unsupported,
             "lanesmith ended with " + Answer.Cause + " while " + Answer.Stage, Answer.Log}}}};
}

class RunCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.operands("LAUNCH.json", Files);
    declareOn(Opts, On);
    Opts.flag("trust-volatile", TrustVolatile,
              "Count no race between two volatile accesses, as in PTX");
    declareJobs(Opts, Jobs);
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (llvm::Error Failure = choosePlacement(On, Io.Err).moveInto(Place))
      return Failure;
    if (llvm::Error Failure = judgeAll(Io))
      return Failure;
    if (!Json)
      printSummary(Io.Out);
    return BadFiles != 0 ? ExitStatus::BadInput : Tally.status();
  }

  Handler makeHandler() const {
    auto Judge = std::make_shared<LaunchJudge>(Place, /*GpuIsOptional=*/!On,
                                               SimulatorOptions{.TrustVolatile = TrustVolatile});
    return [Judge](llvm::StringRef Path, Progress &Stage) {
      return packMessage(judgeFile(*Judge, Path, Stage));
    };
  }

  /// Shows the results in the order of the files, each as soon as its turn comes.
  llvm::Error judgeAll(const Console &Io) {
    // The simulator and the GPU executor have budgets of their own.
    constexpr auto Unlimited = std::chrono::milliseconds::max();
    WorkerPool Pool(Place.workersFor(Jobs), [this] { return makeHandler(); }, {Unlimited});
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
        Early.emplace(Done->Ticket, resultOf(Done->Result, Place.On));
    }
    return llvm::Error::success();
  }

  llvm::Error show(llvm::StringRef File, const FileResult &Result, const Console &Io) {
    if (Result.Error && !Result.FileIsToBlame)
      return llvm::createStringError(*Result.Error);
    if (Json)
      printFileJson(Io.Out, {File, Result.Error, Result.Judgement.Problems, Result.Judgement.On,
                             Result.Judgement.Counts, Result.Seconds});
    if (Result.Error) {
      ++BadFiles;
      Io.report(badInput(*Result.Error));
      return llvm::Error::success();
    }
    Tally.add(verdictOf(Result.Judgement.Problems));
    OnlySimulated += Result.Judgement.On != Place.On;
    if (!Json)
      printVerdict(Io.Out, File, Result.Judgement.Problems);
    return llvm::Error::success();
  }

  void printSummary(llvm::raw_ostream &Out) const {
    if (Tally.total() == 0)
      return;
    Out << counted(Tally.total(), "launch", "launches") << " on " << forOneLine(Place.describe())
        << ": " << Tally.describe();
    if (OnlySimulated != 0)
      Out << "; " << OnlySimulated << " only simulated, being for another GPU";
    if (BadFiles != 0)
      Out << "; " << counted(BadFiles, "bad file", "bad files");
    Out << "\n";
  }

  std::vector<std::string> Files;
  std::optional<RunOn> On;
  bool TrustVolatile = false, Json = false;
  unsigned Jobs = 0;

  Placement Place;
  VerdictTally Tally;
  uint64_t BadFiles = 0, OnlySimulated = 0;
};

} // namespace

extern const CommandEntry RunEntry{
    "run", "Run any PTX kernel with all checks",
    "The simulator finds races, bad accesses, barrier errors and uninitialized values; a GPU "
    "judges\n"
    "only values. A launch that cannot be judged is 'unsupported', and exits with status 3.\n",
    "lanesmith run --on sim kernels/*/launch.json", makeCommand<RunCommand>};

} // namespace lanesmith
