#include "cli/ProgramOptions.h"
#include "ir/dialect/Case.h"
#include "support/Output.h"

namespace lanesmith {
namespace {

class CompileCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.operand("CASE", Path);
    Opts.text(
        "emit", "WHAT", What,
        "source, ptx, cubin, or the name of a stage or a pass of the compiler (default: ptx)");
    Opts.text("output,o", "FILE", Output, "Where to write it (default: standard output)");
    declareTarget(Opts, Request);
    declareInject(Opts, Request.Faults);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    if (What == "cubin" && Output == "-" && Io.Out.is_displayed())
      return badInput("a cubin is binary: name a file with -o");
    if (llvm::Error Unfit = checkOutput(Output, Path))
      return Unfit;
    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    llvm::Expected<lane::OwnedProgram> Program = lane::readCase(Path, *Context);
    if (!Program)
      return badInput(Program.takeError());
    llvm::Expected<TargetChoice> Chosen = resolveTarget(Request);
    if (!Chosen)
      return Chosen.takeError();

    const bool TakesPtx = lane::architectureOf((*Program)->getArch()).takesPtx();
    const bool IsFinal = TakesPtx && (What == "ptx" || What == "cubin");
    llvm::Expected<Compilation> Made =
        Chosen->Make()->compile(**Program, {.Trace = IsFinal ? Tracing::None : Tracing::Ir});
    if (!Made)
      return Made.takeError();
    const std::vector<NamedFile> Texts = textsOf(*Made);
    // What came before a failure is there all the same.
    if (auto Found = std::ranges::find(Texts, What, &NamedFile::Name);
        !IsFinal && Found != Texts.end())
      return write(Found->Contents);
    const auto *Failure = std::get_if<Problem>(&Made->Result);
    if (Failure && !isClean(Failure->Kind))
      return rejected(Io, *Failure, Made->Passes);
    if (!IsFinal)
      return badInput(
          llvm::formatv("--emit: expected {0}{1}, found '{2}'",
                        llvm::join(llvm::map_range(Texts, std::mem_fn(&NamedFile::Name)), ", "),
                        !TakesPtx       ? ""
                        : Texts.empty() ? "ptx or cubin"
                                        : ", ptx or cubin",
                        What));

    const std::string &Ptx = std::get<Executable>(Made->Result).Ptx;
    if (What == "ptx")
      return write(Ptx);
    llvm::Expected<Ptxas> Assembler = assemblerOf(*Chosen, **Program);
    llvm::Expected<Assembly> Cubin = Assembler ? Assembler->assemble(Ptx) : Assembler.takeError();
    if (!Cubin)
      return Cubin.takeError();
    return Cubin->Accepted ? write(llvm::toStringRef(Cubin->Cubin))
                           : rejected(Io, {Verdict::CompileError, Cubin->Log}, {});
  }

  /// The stages, and then the IR after the last change of each pass.
  static std::vector<NamedFile> textsOf(const Compilation &Made) {
    std::vector<NamedFile> Texts = Made.Stages;
    std::erase_if(Texts, [](const NamedFile &Stage) { return Stage.Name == "ptx"; });
    for (const PassRun &Run : Made.Passes)
      if (Run.Changed) {
        auto Earlier = std::ranges::find(Texts, Run.Name, &NamedFile::Name);
        (Earlier == Texts.end() ? Texts.emplace_back() : *Earlier) = {Run.Name, Run.After};
      }
    return Texts;
  }

  static llvm::Expected<Ptxas> assemblerOf(const TargetChoice &Chosen, lane::ProgramOp Program) {
    auto Own = Chosen.Assemblers.find(stringifyArch(Program.getArch()).str());
    if (Own == Chosen.Assemblers.end())
      return Ptxas::find();
    return Ptxas(Own->second).with(Chosen.AssemblerOptions);
  }

  ExitStatus rejected(const Console &Io, const Problem &Why, llvm::ArrayRef<PassRun> Passes) const {
    const bool NamesPass = !Passes.empty() && Passes.back().Failed;
    Io.report(llvm::createStringError(
        Path + " does not compile: " + (NamesPass ? Passes.back().Name + ": " : "") + Why.Summary));
    return isFailure(Why.Kind) ? ExitStatus::Failures : ExitStatus::Unable;
  }

  llvm::Expected<ExitStatus> write(llvm::StringRef Contents) const {
    if (llvm::Error Failure = writeFile(Output, Contents))
      return Failure;
    return ExitStatus::Clean;
  }

  std::string Path, Output = "-", What = "ptx";
  TargetRequest Request;
};

} // namespace

extern const CommandEntry CompileEntry{
    "compile", "Compile a case, and print what the compiler is given or makes",
    "The reference compiler's stages are mlir and llvm. A wrong name lists those of any "
    "compiler.\n",
    "lanesmith compile case.mlir --emit ptx -o kernel.ptx", makeCommand<CompileCommand>};

} // namespace lanesmith
