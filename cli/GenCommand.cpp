#include "cli/ProgramOptions.h"
#include "cli/Text.h"
#include "support/Output.h"

namespace lanesmith {
namespace {

class GenCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.number("seed", Seed, "The campaign's seed");
    Opts.required();
    Opts.number("index", Index, "Which of its programs (default: 0)");
    Opts.number("count", Count, "How many, from there on; needs -o (default: 1)", 1, MostPrograms);
    Opts.text("output,o", "DIR", Folder, "Write each to DIR/INDEX.mlir");
    Flags.declare(Opts);
    Flags.declareRoute(Opts);
    auto Avoid = [this](llvm::StringRef Names) {
      return FeatureSet::parse(Names).moveInto(Avoided.emplace_back());
    };
    Opts.repeated("avoid", "F,...", Avoid, "Steer away from these features together; may repeat");
    declareTarget(Opts, Compiler);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (Count > 1 && !Folder)
      return badInput("--count needs -o DIR, since a file holds one case");
    if (Count - 1 > UINT64_MAX - Index)
      return badInput("--count reaches past the last index");
    if (llvm::Error Unfit = Folder ? checkOutputFolder(*Folder) : llvm::Error::success())
      return Unfit;
    llvm::Expected<GeneratorOptions> Options = Flags.resolve();
    if (!Options)
      return Options.takeError();
    llvm::Expected<TargetChoice> Chosen = resolveTarget(Compiler);
    if (!Chosen)
      return Chosen.takeError();
    if (llvm::Error Unfit = Flags.takeRoutes(Chosen->Routes, *Options))
      return Unfit;
    Options->Avoided = Avoided;
    std::string Rest = Flags.str();
    if (Compiler.Name != TargetRequest().Name)
      Rest += " " + Chosen->Options;
    for (const FeatureSet &Traits : Avoided)
      Rest += " --avoid " + Traits.str();

    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    FolderUpdate Written(Folder.value_or(""));
    for (uint64_t I = Index; I - Index < Count; ++I) {
      llvm::Expected<lane::OwnedProgram> Program = generate(*Context, Seed, I, *Options);
      if (!Program)
        return badInput(Program.takeError());
      const std::string Case = llvm::formatv("// lanesmith gen --seed {0} --index {1} {2}\n{3}",
                                             Seed, I, forOneLine(Rest), lane::printCase(**Program));
      if (!Folder)
        Io.Out << Case;
      else if (llvm::Error Failure = Written.add(std::to_string(I) + ".mlir", Case))
        return Failure;
    }
    if (llvm::Error Failure = Written.commit())
      return Failure;
    return ExitStatus::Clean;
  }

  static constexpr uint64_t MostPrograms = 100'000;
  uint64_t Seed = 0, Index = 0, Count = 1;
  std::optional<std::string> Folder;
  GeneratorFlags Flags;
  std::vector<FeatureSet> Avoided;
  TargetRequest Compiler;
};

} // namespace

extern const CommandEntry GenEntry{"gen", "Print programs of a campaign", "",
                                   "lanesmith gen --seed 1 --index 42 > case.mlir",
                                   makeCommand<GenCommand>};

} // namespace lanesmith
