#include "campaign/Resume.h"
#include "cli/CampaignMonitor.h"
#include "cli/CampaignSummary.h"
#include "cli/Interrupt.h"
#include "cli/SourceOptions.h"
#include "cli/Text.h"
#include "cli/Version.h"
#include "corpus/Files.h"
#include "ir/layout/Total.h"
#include "targets/Reference.h"

#include "llvm/Support/FileSystem.h"

namespace lanesmith {
namespace {

llvm::Error parseShard(llvm::StringRef Text, Shard &Part) {
  constexpr uint64_t MostShards = 1 << 20;
  auto [Index, Count] = Text.split('/');
  if (Index.getAsInteger(10, Part.Index) || Count.getAsInteger(10, Part.Count) ||
      Part.Index >= Part.Count || Part.Count > MostShards)
    return llvm::createStringError("expected I/N, with I from 0 to N - 1 and N up to 1048576");
  return llvm::Error::success();
}

/// A bad one is an error now, and not after the campaign has begun.
llvm::Expected<std::vector<std::string>> validCasesIn(llvm::StringRef Folder) {
  llvm::Expected<std::vector<std::string>> Paths = casesIn(Folder);
  if (!Paths)
    return badInput(Paths.takeError());
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  for (const std::string &Path : *Paths)
    if (llvm::Error Invalid = lane::readCase(Path, *Context).takeError())
      return badInput(std::move(Invalid));
  return Paths;
}

class FuzzCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.number("seed", Seed, "Decides every program (default: drawn, and printed)");
    Opts.number("count", Count, "Stop after so many programs", 1);
    Opts.duration("time", Time, "Stop after this long, reduction included: 90s, 30m, 8h");
    Programs.declare(Opts);
    Programs.declareRoute(Opts);
    Origin.declare(Opts);
    Opts.flag("no-steer", NoSteer, "Do not steer programs round the bugs that it has found");
    Opts.text("known", "DIR", Known, "The bugs that the cases in this folder show are known");
    Opts.text("baseline", "PYTHON", Baseline,
              "Report only what is worse than with the compiler that this interpreter holds");
    Opts.value(
        "shard", "I/N", [this](llvm::StringRef Text) { return parseShard(Text, Stream.Part); },
        "Run part I, from 0, of N; needs --seed");
    Opts.flag("resume", Resume, "Go on where the database's last campaign stopped");
    Opts.text("checkpoint", "FILE", CheckpointPath,
              "Merge the database into this one every minute; --resume also reads it");
    Opts.percentage(
        "reduce-share", ReducePercent,
        "The percentage of time that reductions may take (default: 50, or no limit with "
        "--count alone)");
    Judging.declare(Opts);
    declareDatabase(Opts, Summary.Database);
    declareMaxUnsupported(Opts, Summary.MaxUnsupported);
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    catchInterrupts();
    if (llvm::Error Failure = prepare(Io))
      return Failure;
    llvm::Expected<Store> Db = Store::open(Summary.Database, Access::Create);
    if (!Db)
      return badInput(Db.takeError());
    llvm::Expected<CampaignRecord> Record = chooseRecord(*Db);
    if (!Record)
      return Record.takeError();
    Stream.Seed = Record->Seed;
    Stream.Done = Summary.ResumedFrom = totalOf(Record->Verdicts);
    llvm::Expected<std::unique_ptr<ProgramSource>> Source = Origin.open(Stream, Oracle, *Record);
    if (!Source)
      return Source.takeError();
    if (llvm::Error Failure = Db->begin(*Record))
      return Failure;

    Io.Err << llvm::formatv("seed {0}, {1}{2}, with {3}", Stream.Seed,
                            stringifyArch(Programs.Target),
                            Summary.OnlyCompiles ? ", compiled only"
                                                 : " on " + forOneLine(Summary.Place.describe()),
                            counted(Stream.Workers, "worker", "workers"))
           << (Stream.Done ? ", resumed after " + counted(Stream.Done, "program", "programs") : "")
           << "\n";
    Ledger Book(*Db, std::move(*Record));
    llvm::Error Failure = runCampaign(**Source, Book, Io);
    if (Json)
      Summary.printJson(Io.Out);
    else
      Summary.print(Io.Out);
    if (Failure)
      return Failure;
    return Summary.status();
  }

  llvm::Error prepare(const Console &Io) {
    constexpr unsigned SampleEvery = 50;
    if (Stream.Part.Count > 1 && !Seed)
      return badInput("--shard needs --seed, which all the shards share");
    if (llvm::Error Failure = Programs.resolve().moveInto(Stream.Generator))
      return Failure;
    if (Known)
      if (llvm::Error Failure = validCasesIn(*Known).moveInto(Wanted.KnownCases))
        return Failure;
    if (llvm::Error Failure = Judging.resolve(Io, stringifyArch(Programs.Target)).moveInto(Oracle))
      return Failure;
    if (Baseline) {
      JudgeFlags Other = Judging;
      Other.Compiler.Python = *Baseline;
      if (llvm::Error Failure =
              Other.resolve(Io, stringifyArch(Programs.Target)).moveInto(Wanted.Baseline))
        return Failure;
    }
    if (TargetChoice Own = llvm::cantFail(referenceTarget()); Own.Name != Oracle.Compiler.Name) {
      Wanted.Reference = Oracle;
      Wanted.Reference->Compiler = std::move(Own);
    }

    if (llvm::Error Unfit = Programs.takeRoutes(Oracle.Compiler.Routes, Stream.Generator))
      return Unfit;
    if (llvm::Error Unknown = Origin.checkAims(Oracle.Compiler))
      return Unknown;
    Stream.Count = Count.value_or(UINT64_MAX);
    Stream.Workers = Judging.Jobs;
    if (Judging.Assembled != JudgeFlags::Assemble::None)
      Stream.AssembleEvery = Judging.Assembled == JudgeFlags::Assemble::All ? 1 : SampleEvery;
    Stream.CountsPasses = !Oracle.Compiler.Passes.empty();
    Wanted.Passes = Oracle.Compiler.Passes;
    // Steering must not skip what the campaign is aimed at.
    for (PassInfo &Pass : Wanted.Passes)
      Pass.IsOptional &= !llvm::is_contained(Origin.Aims, Pass.Name);
    Wanted.Generator = Stream.Generator;
    Wanted.BaselineWorkers = Judging.Jobs;
    Wanted.Steer = !NoSteer && !Baseline;
    // With no clock in it, a campaign of so many programs is the same on every machine.
    Wanted.ReduceShare = ReducePercent.value_or(Count && !Time ? 100 : 50) / 100.0;

    if (Oracle.Gpu)
      Wanted.Gpu = Oracle.Gpu->Name + ", driver for CUDA " + Oracle.Gpu->DriverVersion;
    Summary.Place = Judging.Place;
    Summary.OnlyCompiles = !lane::architectureOf(Programs.Target).takesPtx();
    if (!CheckpointPath)
      return llvm::Error::success();
    if (llvm::Error Unfit = Checkpoint::at(*CheckpointPath).moveInto(Wanted.Saved))
      return badInput(std::move(Unfit));
    return llvm::sys::fs::equivalent(*CheckpointPath, Summary.Database)
               ? badInput("--checkpoint needs another file than --db")
               : llvm::Error::success();
  }

  llvm::Expected<CampaignRecord> describe() const {
    CampaignRecord R{.Seed = seedOrDraw(Seed),
                     .Shard = Stream.Part.Index,
                     .Shards = Stream.Part.Count,
                     .Generator = Programs.str(),
                     .Placement = "--on " + runOnName(Judging.Place.On).str(),
                     .Settings = llvm::formatv("--assemble {0}", Judging.assembleName()),
                     .Version = versionText().str()};
    describeCompiler(Oracle.Compiler, R);
    for (const std::string &Option :
         {Count ? "--count " + std::to_string(*Count) : "", Origin.str(),
          std::string(Wanted.Steer ? "" : "--no-steer"),
          Baseline ? "--baseline " + Wanted.Baseline->Compiler.Build : ""})
      R.Settings += Option.empty() ? "" : " " + Option;
    if (Oracle.Assembler)
      if (llvm::Error Failure = Oracle.Assembler->version().moveInto(R.PtxasVersion))
        return Failure;
    return R;
  }

  /// The campaign to resume, or a new one that has no id yet.
  llvm::Expected<CampaignRecord> chooseRecord(Store &Db) const {
    llvm::Expected<CampaignRecord> Fresh = describe();
    if (!Fresh || !Resume)
      return Fresh;
    return campaignToResume(Db, Wanted.Saved, {*Fresh, Seed.has_value(), Count.has_value()});
  }

  /// Fills in the summary, after an error too.
  llvm::Error runCampaign(ProgramSource &Source, Ledger &Book, const Console &Io) {
    using std::chrono::milliseconds;
    Tally &Counts = Book.Counts;
    for (const Route &Way : Stream.Generator.Routes)
      if (std::optional<FeatureFilter> Own = Stream.Generator.Filter.without(~Way.Accepted))
        Counts.Allowed = Counts.Allowed | Own->Allowed;
    Wanted.GenCommand = llvm::formatv("lanesmith gen --seed {0} {1}", Stream.Seed, Programs.str());
    if (Wanted.Reference)
      Wanted.GenCommand += " " + Oracle.Compiler.Options;
    auto Spent = milliseconds(std::lround(1000 * (Counts.WallSeconds - Counts.TimeLimitStart)));
    CampaignMonitor Progress(Io.Err, Time ? *Time - Spent : milliseconds::max());

    Campaign Running(Source, Book, Wanted, Progress);
    llvm::Error Failure = Running.run();
    if (!Failure) {
      Book.Record.IsFinished = Count ? Running.isDone() : Progress.isOutOfTime();
      if (Progress.isOutOfTime())
        Counts.TimeLimitStart = Book.seconds();
    }
    Failure = llvm::joinErrors(std::move(Failure), Running.close());
    Summary.Record = Book.Record;
    Summary.Counts = Counts;
    Summary.GenCommand = Origin.str().empty() ? Wanted.GenCommand : "";
    Summary.Unexplained = Running.unexplained();
    Summary.take(Book.findings());
    std::vector<Backlog> Backlogs;
    Failure = llvm::joinErrors(std::move(Failure), Book.Db.backlogs().moveInto(Backlogs));
    for (const Backlog &B : Backlogs)
      if (B.Campaign.buildId() == Book.Record.buildId())
        Summary.Pending = B.Failures;
    return Failure;
  }

  std::optional<uint64_t> Seed, Count, ReducePercent;
  std::optional<std::chrono::milliseconds> Time;
  std::optional<std::string> Known, Baseline, CheckpointPath;
  GeneratorFlags Programs;
  SourceFlags Origin;
  JudgeFlags Judging;
  bool NoSteer = false, Resume = false, Json = false;

  OracleOptions Oracle;
  StreamOptions Stream;
  CampaignOptions Wanted;
  CampaignSummary Summary;
};

} // namespace

extern const CommandEntry FuzzEntry{
    "fuzz", "Run a campaign: generate, compile, execute, compare, reduce and log",
    "It starts by replaying the database's findings. With neither --count nor --time it runs "
    "until\n"
    "Ctrl-C, which also ends it with a summary.\n",
    "lanesmith fuzz --seed 1 --time 10m --without clusters", makeCommand<FuzzCommand>};

} // namespace lanesmith
