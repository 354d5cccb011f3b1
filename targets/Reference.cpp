#include "targets/Reference.h"

#include "compiler/Compiler.h"
#include "ir/dialect/MemoryPlan.h"

namespace lanesmith {

namespace {
class Reference final : public Target {
public:
  explicit Reference(Compiler::Options Options) : Own(Options) {}

  llvm::Expected<std::variant<Executable, Problem>> compile(lane::ProgramOp Program) override {
    llvm::Expected<CompiledProgram> Compiled = Own.compile(Program);
    if (!Compiled)
      return Problem{Verdict::CompileError, llvm::toString(Compiled.takeError())};
    Executable Result{std::move(Compiled->Text)};
    for (const CompiledKernel &K : Compiled->Kernels) {
      if (const Architecture &Gpu = lane::architectureOf(Program.getArch());
          K.SharedBytes > Gpu.SharedBytes)
        return Problem{Verdict::Unsupported,
                       llvm::formatv("{0} needs {1} bytes of shared memory, and {2} has {3}",
                                     K.Entry, K.SharedBytes, Gpu.Name, Gpu.SharedBytes)};
      Dim3 Cluster{Program.getCtas()};
      Result.Kernels.push_back({K.Entry,
                                Cluster,
                                {Program.getThreadsPerCta()},
                                Cluster,
                                static_cast<uint32_t>(K.SharedBytes)});
      for (unsigned I = 0; I < lane::NumGlobalBuffers; ++I)
        Result.Kernels.back().Arguments.emplace_back(BufferArgument{I});
    }
    return Result;
  }

private:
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
  return Choice;
}

} // namespace lanesmith
