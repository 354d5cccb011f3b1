#include "cli/ProgramOptions.h"
#include "compiler/Compiler.h"
#include "support/Output.h"

namespace lanesmith {
namespace {

class CompileCommand final : public Command {
  enum class Emit { Mlir, Llvm, Ptx, Cubin };

  void declare(Options &Opts) override {
    Opts.operand("CASE", Path);
    Opts.choice(
        "emit", What,
        {{"mlir", Emit::Mlir}, {"llvm", Emit::Llvm}, {"ptx", Emit::Ptx}, {"cubin", Emit::Cubin}},
        "The LLVM dialect, LLVM IR, PTX or a cubin (default: ptx)");
    Opts.text("output,o", "FILE", Output, "Where to write it (default: standard output)");
    declareInject(Opts, Faults);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    llvm::Expected<FaultSet> Planted = FaultSet::parse(Faults);
    if (!Planted)
      return badInput(Planted.takeError());
    if (What == Emit::Cubin && Output == "-" && Io.Out.is_displayed())
      return badInput("a cubin is binary: name a file with -o");
    if (llvm::Error Unfit = checkOutput(Output, Path))
      return Unfit;
    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    llvm::Expected<lane::OwnedProgram> Program = lane::readCase(Path, *Context);
    if (!Program)
      return badInput(Program.takeError());

    using enum Compiler::Output;
    llvm::Expected<CompiledProgram> Compiled =
        Compiler({*Planted, /*VerifyEach=*/false})
            .compile(**Program, What == Emit::Mlir   ? LlvmDialect
                                : What == Emit::Llvm ? LlvmIr
                                                     : Ptx);
    if (!Compiled)
      return rejected(Io, llvm::toString(Compiled.takeError()));
    if (What != Emit::Cubin)
      return write(Compiled->Text);
    llvm::Expected<Ptxas> Assembler = Ptxas::find();
    llvm::Expected<Assembly> Cubin =
        Assembler ? Assembler->assemble(Compiled->Text) : Assembler.takeError();
    if (!Cubin)
      return Cubin.takeError();
    return Cubin->Accepted ? write(llvm::toStringRef(Cubin->Cubin)) : rejected(Io, Cubin->Log);
  }

  ExitStatus rejected(const Console &Io, llvm::StringRef Why) const {
    Io.report(llvm::createStringError(Path + " does not compile: " + Why));
    return ExitStatus::Failures;
  }

  llvm::Expected<ExitStatus> write(llvm::StringRef Contents) const {
    if (llvm::Error Failure = writeFile(Output, Contents))
      return Failure;
    return ExitStatus::Clean;
  }

  std::string Path, Output = "-";
  Emit What = Emit::Ptx;
  std::vector<std::string> Faults;
};

} // namespace

extern const CommandEntry CompileEntry{"compile", "Run the reference compiler alone", "",
                                       "lanesmith compile case.mlir --emit ptx -o kernel.ptx",
                                       makeCommand<CompileCommand>};

} // namespace lanesmith
