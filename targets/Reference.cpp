#include "targets/Reference.h"

#include "compiler/Compiler.h"
#include "compiler/validate/Validate.h"
#include "ir/dialect/Case.h"
#include "ir/dialect/MemoryPlan.h"

#include "llvm/Support/ScopedPrinter.h"

using lanesmith::compiler::PipelinePass;

namespace lanesmith {

/// Each pass runs once.
static bool isSkipped(const PipelinePass &Pass, const PassOptions &Options) {
  return Pass.IsOptional && (llvm::is_contained(Options.Skipped, Pass.Name) ||
                             llvm::is_contained(Options.Skipped, nameOfRun(Pass.Name.str(), 1)));
}

/// MLIR's own fingerprint is a SHA-1, which takes a third of the time of compiling.
static llvm::hash_code hashOf(mlir::ModuleOp Module) {
  llvm::hash_code Hash = 0;
  Module.walk([&](mlir::Operation *Op) {
    Hash = llvm::hash_combine(Hash, Op, Op->getName(), Op->getRawDictionaryAttrs(),
                              Op->hashProperties(), Op->getNumOperands());
  });
  return Hash;
}

static PassRun traced(const PipelinePass &Pass, mlir::ModuleOp Module, Tracing Trace,
                      llvm::function_ref<mlir::LogicalResult()> Run) {
  auto Text = [&] { return Trace == Tracing::Ir ? llvm::to_string(Module) + "\n" : ""; };
  PassRun Record{.Name = Pass.Name.str(), .Before = Text()};
  const llvm::hash_code Before = hashOf(Module);
  Record.Failed = mlir::failed(Run());
  Record.Changed = !Record.Failed && hashOf(Module) != Before;
  if (!Record.Failed)
    Record.After = Text();
  return Record;
}

static std::variant<Executable, Problem> executableOf(CompiledProgram Compiled,
                                                      lane::ProgramOp Program) {
  Executable Result{std::move(Compiled.Text)};
  for (const CompiledKernel &K : Compiled.Kernels) {
    if (const Architecture &Gpu = lane::architectureOf(Program.getArch());
        K.SharedBytes > Gpu.SharedBytes)
      return Problem{Verdict::Unsupported,
                     llvm::formatv("{0} needs {1} bytes of shared memory, and {2} has {3}", K.Entry,
                                   K.SharedBytes, Gpu.Name, Gpu.SharedBytes)};
    Dim3 Cluster{Program.getCtas()};
    const auto [X, Y, Z] = Program.getGridExtents();
    Result.Kernels.push_back({K.Entry,
                              {X * Cluster.X, Y, Z},
                              {Program.getThreadsPerCta()},
                              Cluster,
                              static_cast<uint32_t>(K.SharedBytes)});
    for (unsigned I = 0; I < lane::NumGlobalBuffers; ++I)
      Result.Kernels.back().Arguments.emplace_back(BufferArgument{I});
  }
  return Result;
}

namespace {
class Reference final : public Target {
public:
  explicit Reference(Compiler::Options Options) : Faults(Options.Faults), Own(Options) {}

  llvm::Expected<Compilation> compile(lane::ProgramOp Program,
                                      const PassOptions &Options) override {
    using enum Compiler::Output;
    if (!Route().leadsTo(Program.getArch()))
      return Compilation{Problem{Verdict::Refused, "the target does not compile for " +
                                                       stringifyArch(Program.getArch()).str()}};
    Compilation Made;
    if (llvm::Expected<CompiledProgram> Compiled = run(Program, Ptx, Options, Made.Passes))
      Made.Result = executableOf(std::move(*Compiled), Program);
    else
      Made.Result = Problem{Verdict::CompileError, llvm::toString(Compiled.takeError())};
    if (Options.Trace != Tracing::Ir)
      return Made;
    Made.Stages = {{"source", lane::printCase(Program)}};
    std::vector<PassRun> Unused;
    for (auto [Name, What] : {std::pair("mlir", LlvmDialect), std::pair("llvm", LlvmIr)})
      if (auto Stage = llvm::expectedToOptional(run(Program, What, {Options.Skipped}, Unused)))
        Made.Stages.push_back({Name, std::move(Stage->Text)});
    return Made;
  }

  std::vector<Violation> validate(lane::ProgramOp Program, const std::vector<bool> &Decisions,
                                  const PassOptions &Options) override {
    return compiler::validate(
        Program, Decisions, [&](const PipelinePass &Pass, lane::ProgramOp On) {
          return isSkipped(Pass, Options) ? mlir::success() : Pass.Run(On, Faults);
        });
  }

private:
  llvm::Expected<CompiledProgram> run(lane::ProgramOp Program, Compiler::Output What,
                                      const PassOptions &Options, std::vector<PassRun> &Runs) {
    auto Around = [&](const PipelinePass &Pass, mlir::ModuleOp Module,
                      llvm::function_ref<mlir::LogicalResult()> Run) {
      if (isSkipped(Pass, Options))
        return mlir::success();
      if (Options.Trace != Tracing::None)
        return mlir::failure(Runs.emplace_back(traced(Pass, Module, Options.Trace, Run)).Failed);
      const bool Failed = mlir::failed(Run());
      if (Failed)
        Runs.push_back({.Name = Pass.Name.str(), .Failed = true});
      return mlir::failure(Failed);
    };
    return Own.compile(Program, What, Around);
  }

  FaultSet Faults;
  Compiler Own;
};
} // namespace

llvm::Expected<TargetChoice> referenceTarget(llvm::ArrayRef<std::string> Faults, bool VerifyEach) {
  Compiler::Options Options{.VerifyEach = VerifyEach};
  if (llvm::Error Unknown = FaultSet::parse(Faults).moveInto(Options.Faults))
    return Unknown;
  TargetChoice Choice{"--target reference",
                      [Options] { return std::make_unique<Reference>(Options); }, "reference"};
  for (const FaultInfo &F : AllFaults)
    if (Options.Faults.has(F.Id))
      Choice.Options += " --inject " + F.Name.str();
  if (VerifyEach)
    Choice.Options += " --verify-each";
  for (const PipelinePass &Pass : compiler::pipeline()) {
    PassInfo &Info = Choice.Passes.emplace_back(PassInfo{Pass.Name.str(), Pass.IsOptional});
    for (llvm::StringRef Op : llvm::split(Pass.Lowers, ' '))
      if (!Op.empty())
        Info.Lowers.push_back(Op.str());
  }
  return Choice;
}

} // namespace lanesmith
