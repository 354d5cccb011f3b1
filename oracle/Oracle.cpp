#include "oracle/Oracle.h"

#include "oracle/Outputs.h"
#include "oracle/Profile.h"

namespace lanesmith {

Oracle::Oracle(OracleOptions Chosen)
    : Options(std::move(Chosen)), Compiler(Options.Compiler.Make()) {
  if (Options.Gpu)
    Gpu.emplace(*Options.Assembler);
}

namespace {
/// One program's runs, each held against the interpreter.
struct Trial {
  llvm::Error runOn(Executor &Device, llvm::StringRef Label);

  lane::ProgramOp Program;
  const Expectation &Wanted;
  const lane::MemoryPlan Plan;
  Launch Run;
  Judgement &Result;
  std::vector<WarpProfile> Profile;
};
} // namespace

llvm::Error Trial::runOn(Executor &Device, llvm::StringRef Label) {
  llvm::Expected<Outcome> Seen = Device.run(Run);
  if (!Seen)
    return Seen.takeError();
  if (Seen->Counts.WarpInstructions)
    Result.Counts = Seen->Counts;
  bool Incomplete =
      llvm::any_of(Seen->Problems, [](const Problem &P) { return P.Kind == Verdict::Unsupported; });
  if (Seen->Buffers && !Incomplete) {
    auto Final = [&](lane::GlobalBuffer Which) -> const Bytes & {
      return (*Seen->Buffers)[static_cast<unsigned>(Which)];
    };
    Profile = decodeProfile(Program, Final(lane::GlobalBuffer::Profile));
    llvm::append_range(Seen->Problems,
                       judgeOutputs(Program, Plan, Wanted, Final(lane::GlobalBuffer::Output)));
    llvm::append_range(Seen->Problems, judgeProfile(Profile, Plan, Wanted));
  }
  for (Problem &P : Seen->Problems)
    Result.Problems.push_back({P.Kind, Label.str() + P.Summary, std::move(P.Detail)});
  return llvm::Error::success();
}

llvm::Expected<Judgement> Oracle::judge(lane::ProgramOp Program, Extras Extra, Progress &Where) {
  Judgement Result;
  auto In = [&](Stage S, auto Work) { return inStage(S, Where, Result.Seconds, Work); };

  llvm::Expected<Expectation> Wanted = In(Stage::Interpret, [&] { return interpret(Program); });
  if (!Wanted) {
    Result.Problems.push_back({Verdict::Unsupported, "the case has no single certain result: " +
                                                         llvm::toString(Wanted.takeError())});
    return Result;
  }

  auto Compiled = In(Stage::Compile, [&] { return Compiler->compile(Program); });
  if (!Compiled)
    return Compiled.takeError();
  if (auto *Failure = std::get_if<Problem>(&*Compiled)) {
    Result.Problems.push_back(std::move(*Failure));
    return Result;
  }
  auto &[Ptx, Kernels] = std::get<Executable>(*Compiled);

  std::optional<PtxTarget> Built = Gpu ? PtxTarget::ofModule(Ptx) : std::nullopt;
  Result.RanOnGpu =
      Gpu && !(Options.GpuIsOptional && Built && !Built->forGpu(Options.Gpu->ComputeCapability));
  Result.Assembled = Result.RanOnGpu || (Extra.Assemble && Options.Assembler);
  if (Result.Assembled && !Result.RanOnGpu) {
    auto Cubin = In(Stage::Assemble, [&] { return Options.Assembler->assemble(Ptx); });
    if (!Cubin)
      return Cubin.takeError();
    if (!Cubin->Accepted)
      Result.Problems.push_back(Cubin->rejection());
  }

  Trial T{Program,
          *Wanted,
          lane::MemoryPlan(Program),
          {.Ptx = std::move(Ptx), .Kernels = std::move(Kernels)},
          Result};
  if (llvm::Error Failure = In(Stage::Execute, [&]() -> llvm::Error {
        T.Run.Buffers = initialBuffers(T.Plan, *Wanted);
        bool Both = Options.Simulate && Result.RanOnGpu;
        if (llvm::Error Broken =
                Options.Simulate ? T.runOn(Sim, Both ? "simulator: " : "") : llvm::Error::success())
          return Broken;
        return Result.RanOnGpu ? T.runOn(*Gpu, Both ? "GPU: " : "") : llvm::Error::success();
      }))
    return Failure;

  if (!Result.Problems.empty())
    Result.Ptx = std::move(T.Run.Ptx);
  else if (Extra.Trace)
    Result.Trace = chromeTrace(Program, T.Profile);
  return Result;
}

} // namespace lanesmith
