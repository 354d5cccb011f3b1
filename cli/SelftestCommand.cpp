#include "campaign/Selftest.h"
#include "cli/ProgramOptions.h"
#include "compiler/Faults.h"

#include "llvm/Support/JSON.h"

namespace lanesmith {
namespace {

class SelftestCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.number("seed", Seed, "Decides every program (default: drawn, and printed)");
    Opts.number("count", Stream.Count, "The most programs to try on each fault (default: 2000)", 1);
    Opts.list("inject", "FAULT", Names, "Try only this fault; may repeat");
    declareJobs(Opts, Stream.Workers);
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<FaultSet> Chosen = FaultSet::parse(Names);
    if (!Chosen)
      return badInput(Chosen.takeError());
    Stream.Seed = seedOrDraw(Seed);
    Io.Err << "seed " << Stream.Seed << "\n";

    constexpr const char *Row = "{0,-28}{1,-24}{2,-15}{3,8}{4,5}\n";
    llvm::raw_ostream &Table = Json ? Io.Err : Io.Out;
    Table << llvm::formatv(Row, "fault", "pass", "verdict", "programs", "ops");
    llvm::json::Array Results;
    unsigned Missed = 0;
    for (const FaultInfo &F : AllFaults) {
      if (!Names.empty() && !Chosen->has(F.Id))
        continue;
      llvm::Expected<FaultTrial> Trial = tryFault(F.Name, Stream);
      if (!Trial)
        return Trial.takeError();
      Missed += !Trial->Kind;
      llvm::StringRef Kind = Trial->Kind ? verdictName(*Trial->Kind) : "MISSED";
      (Table << llvm::formatv(Row, F.Name, F.Pass, Kind, Trial->Programs, Trial->Ops)).flush();
      Results.push_back(
          llvm::json::Object{{"name", F.Name},
                             {"effect", F.Effect},
                             {"caught", Trial->Kind.has_value()},
                             {"verdict", Trial->Kind ? llvm::json::Value(Kind) : nullptr},
                             {"programs", Trial->Programs},
                             {"ops", Trial->Ops}});
    }
    Table << llvm::formatv("{0} of {1} caught\n", Results.size() - Missed, Results.size());
    if (Json)
      Io.Out << llvm::json::Value(
                    llvm::json::Object{{"seed", Stream.Seed}, {"faults", std::move(Results)}})
             << "\n";
    return Missed ? ExitStatus::Failures : ExitStatus::Clean;
  }

  std::optional<uint64_t> Seed;
  std::vector<std::string> Names;
  StreamOptions Stream{.Count = 2000};
  bool Json = false;
};

} // namespace

extern const CommandEntry SelftestEntry{
    "selftest", "Inject each known fault and show that it is caught",
    "Each fault meets the ordinary programs of the seed, on the simulator. The first failure is\n"
    "reduced, and must pass without the fault.\n",
    "lanesmith selftest --seed 1", makeCommand<SelftestCommand>};

} // namespace lanesmith
