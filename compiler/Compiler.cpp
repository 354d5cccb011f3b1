#include "compiler/Compiler.h"

#include "compiler/backend/ToLlvm.h"
#include "compiler/memory/Frames.h"
#include "ir/dialect/Case.h"

#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace lanesmith {

llvm::Expected<CompiledProgram> Compiler::compile(lane::ProgramOp Source, Output What,
                                                  Instrument Around) {
  MLIRContext &Context = *Source.getContext();
  compiler::loadDialects(Context);
  OwningOpRef<ModuleOp> Module = ModuleOp::create(Source.getLoc());
  lane::ProgramOp Program = Source.clone();
  Module->push_back(Program);

  CompiledProgram Result;
  for (const compiler::PipelinePass &S : compiler::pipeline()) {
    if (&S == &compiler::pipeline().back())
      for (func::FuncOp Kernel : Program.getKernels())
        Result.Kernels.push_back(
            {compiler::symbolOf(Kernel.getName()), compiler::frameBytes(Kernel)});
    auto Run = [&] {
      return success(succeeded(S.Run(Program, Chosen.Faults)) &&
                     (!Chosen.VerifyEach || succeeded(verify(*Module))));
    };
    if (llvm::Error Failure = lane::captureDiagnostics(
            Context, [&] { return Around ? Around(S, *Module, Run) : Run(); }))
      return Failure;
  }

  using Target = compiler::Nvptx::Output;
  if (What == Output::LlvmDialect)
    llvm::raw_string_ostream(Result.Text) << *Module << "\n";
  else if (llvm::Error Failure = Backend
                                     .emit(*Module, Source.getArch(),
                                           What == Output::Ptx ? Target::Ptx : Target::LlvmIr)
                                     .moveInto(Result.Text))
    return Failure;
  return Result;
}

} // namespace lanesmith
