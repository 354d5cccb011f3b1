#include "campaign/Campaign.h"
#include "cli/CampaignSummary.h"
#include "cli/Interrupt.h"
#include "cli/ProgramOptions.h"
#include "cli/SourceOptions.h"
#include "cli/Text.h"
#include "cli/Verdicts.h"
#include "cli/Version.h"

namespace lanesmith {
namespace {

/// Keeps one line of progress on a terminal, under the lines that stay.
class Monitor final : public CampaignObserver {
public:
  Monitor(llvm::raw_ostream &Err, std::optional<std::chrono::milliseconds> Time)
      : Err(Err), End(deadlineAfter(Time.value_or(std::chrono::milliseconds::max()))) {}
  ~Monitor() override { clearLine(); }

  bool shouldStop(const Tally &SoFar, bool Reducing) override {
    if (Err.is_displayed() && hasPassed(NextDraw)) {
      NextDraw = deadlineAfter(std::chrono::milliseconds(200));
      // With wrapping off, a narrow terminal cuts the line instead of scrolling.
      clearLine() << llvm::formatv("\x1b[?7l{0:f0} s  {1} programs  {2:f0}/s  {3}{4}\x1b[?7h",
                                   Watch.seconds(), SoFar.Programs,
                                   SoFar.Programs / Watch.seconds(), describeVerdicts(SoFar),
                                   Reducing ? "  reducing" : "");
    }
    return wasInterrupted() || hasPassed(End);
  }

  void newFinding(int64_t Id, llvm::StringRef Title, uint64_t Index) override {
    clearLine() << llvm::formatv("program {0}: finding {1}, {2}\n", Index, Id, Title);
  }

  void notJudged(uint64_t Index, const Judgement &Why) override {
    constexpr unsigned MostShown = 5;
    if (NotJudged++ < MostShown)
      printVerdict(clearLine(), "program " + std::to_string(Index), Why.Problems);
  }

  double seconds() const { return Watch.seconds(); }

private:
  llvm::raw_ostream &clearLine() { return Err << (Err.is_displayed() ? "\r\x1b[K" : ""); }

  llvm::raw_ostream &Err;
  Stopwatch Watch;
  Deadline End, NextDraw;
  uint64_t NotJudged = 0;
};

class FuzzCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.number("seed", Seed, "Decides every program (default: drawn, and printed)");
    Opts.number("count", Stream.Count, "Stop after so many programs", 1);
    Opts.duration("time", Time, "Stop after this long, reduction included: 90s, 30m, 8h");
    Programs.declare(Opts);
    Origin.declare(Opts);
    Judging.declare(Opts);
    declareDatabase(Opts, Summary.Database);
    declareMaxUnsupported(Opts, Summary.MaxUnsupported);
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<OracleOptions> Oracle = prepare();
    if (!Oracle)
      return Oracle.takeError();
    llvm::Expected<Store> Db = Store::open(Summary.Database, /*MayCreate=*/true);
    if (!Db)
      return badInput(Db.takeError());
    Io.Err << llvm::formatv("seed {0}, {1} on {2}, with {3}\n", Stream.Seed,
                            stringifyArch(Programs.Target), forOneLine(Summary.Place),
                            counted(Stream.Workers, "worker", "workers"));
    if (llvm::Error Failure = runCampaign(*Oracle, *Db, Io))
      return Failure;

    if (Json)
      Summary.printJson(Io.Out);
    else
      Summary.print(Io.Out);
    if (!Summary.Findings.empty())
      return ExitStatus::Failures;
    return Summary.hasTooManyUnsupported() || !Summary.Counts.Programs ? ExitStatus::Unable
                                                                       : ExitStatus::Clean;
  }

  llvm::Expected<OracleOptions> prepare() {
    constexpr unsigned SampleEvery = 50;
    if (llvm::Error Failure = Programs.resolve().moveInto(Stream.Generator))
      return Failure;
    llvm::Expected<OracleOptions> Oracle = Judging.resolve(stringifyArch(Programs.Target));
    if (!Oracle)
      return Oracle;
    Stream.Generator.Routes = Oracle->Compiler.Routes;
    Stream.Seed = seedOrDraw(Seed);
    Stream.Workers = Judging.Jobs;
    if (Judging.Assembled != JudgeFlags::Assemble::None)
      Stream.AssembleEvery = Judging.Assembled == JudgeFlags::Assemble::All ? 1 : SampleEvery;

    Summary.Allowed = Stream.Generator.Filter.Allowed;
    Summary.Place = Judging.Place.describe();
    Summary.On = runOnName(Judging.Place.On);
    Summary.Record = {Stream.Seed, Oracle->Compiler.Options, Programs.str(), "--on " + Summary.On,
                      versionText().str()};
    if (Oracle->Gpu)
      Summary.Record.Gpu = Oracle->Gpu->Name + ", driver for CUDA " + Oracle->Gpu->DriverVersion;
    if (Oracle->Assembler)
      if (llvm::Error Failure = Oracle->Assembler->version().moveInto(Summary.Record.PtxasVersion))
        return Failure;
    return Oracle;
  }

  llvm::Error runCampaign(const OracleOptions &Oracle, Store &Db, const Console &Io) {
    llvm::Expected<int64_t> Id = Db.beginCampaign(Summary.Record);
    if (!Id)
      return Id.takeError();
    catchInterrupts();
    Monitor Progress(Io.Err, Time);
    llvm::Expected<std::unique_ptr<ProgramSource>> Source = Origin.open(Stream, Oracle, Judging);
    if (!Source)
      return Source.takeError();
    if (llvm::Error Failure = Campaign(**Source, Db, *Id, Progress).run().moveInto(Summary.Counts))
      return Failure;
    Summary.WallSeconds = Progress.seconds();
    return Db.findingsOf(*Id).moveInto(Summary.Findings);
  }

  std::optional<uint64_t> Seed;
  std::optional<std::chrono::milliseconds> Time;
  GeneratorFlags Programs;
  SourceFlags Origin;
  JudgeFlags Judging;
  bool Json = false;

  StreamOptions Stream;
  CampaignSummary Summary;
};

} // namespace

extern const CommandEntry FuzzEntry{
    "fuzz", "Run a campaign: generate, compile, execute, compare, reduce and log",
    "With neither --count nor --time it runs until Ctrl-C, which also ends it with a summary.\n",
    "lanesmith fuzz --seed 1 --time 10m --without clusters", makeCommand<FuzzCommand>};

} // namespace lanesmith
