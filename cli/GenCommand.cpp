#include "cli/ProgramOptions.h"
#include "cli/Text.h"

namespace lanesmith {
namespace {

class GenCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.number("seed", Seed, "The campaign's seed");
    Opts.required();
    Opts.number("index", Index, "Which of its programs (default: 0)");
    Flags.declare(Opts);
    auto Avoid = [this](llvm::StringRef Names) {
      return FeatureSet::parse(Names).moveInto(Avoided.emplace_back());
    };
    Opts.repeated("avoid", "F,...", Avoid, "Steer away from these features together; may repeat");
    declareTarget(Opts, Compiler);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<GeneratorOptions> Options = Flags.resolve();
    if (!Options)
      return Options.takeError();
    llvm::Expected<TargetChoice> Chosen = resolveTarget(Compiler);
    if (!Chosen)
      return Chosen.takeError();
    Options->Routes = Chosen->Routes;
    Options->Avoided = Avoided;
    std::string Rest = Flags.str();
    if (Compiler.Name != TargetRequest().Name)
      Rest += " " + Chosen->Options;
    for (const FeatureSet &Traits : Avoided)
      Rest += " --avoid " + Traits.str();

    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    llvm::Expected<lane::OwnedProgram> Program = generate(*Context, Seed, Index, *Options);
    if (!Program)
      return badInput(Program.takeError());
    Io.Out << llvm::formatv("// lanesmith gen --seed {0} --index {1} {2}\n", Seed, Index,
                            forOneLine(Rest))
           << lane::printCase(**Program);
    return ExitStatus::Clean;
  }

  uint64_t Seed = 0, Index = 0;
  GeneratorFlags Flags;
  std::vector<FeatureSet> Avoided;
  TargetRequest Compiler;
};

} // namespace

extern const CommandEntry GenEntry{"gen", "Print one program of a campaign", "",
                                   "lanesmith gen --seed 1 --index 42 > case.mlir",
                                   makeCommand<GenCommand>};

} // namespace lanesmith
