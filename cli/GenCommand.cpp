#include "cli/ProgramOptions.h"

namespace lanesmith {
namespace {

class GenCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.number("seed", Seed, "The campaign's seed");
    Opts.required();
    Opts.number("index", Index, "Which of its programs (default: 0)");
    Flags.declare(Opts);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<GeneratorOptions> Options = Flags.resolve();
    if (!Options)
      return Options.takeError();
    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    llvm::Expected<lane::OwnedProgram> Program = generate(*Context, Seed, Index, *Options);
    if (!Program)
      return badInput(Program.takeError());
    Io.Out << llvm::formatv("// lanesmith gen --seed {0} --index {1} {2}\n", Seed, Index,
                            Flags.str())
           << lane::printCase(**Program);
    return ExitStatus::Clean;
  }

  uint64_t Seed = 0, Index = 0;
  GeneratorFlags Flags;
};

} // namespace

extern const CommandEntry GenEntry{"gen", "Print one program of a campaign", "",
                                   "lanesmith gen --seed 1 --index 42 > case.mlir",
                                   makeCommand<GenCommand>};

} // namespace lanesmith
