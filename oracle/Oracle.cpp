#include "oracle/Oracle.h"

#include "oracle/Outputs.h"
#include "oracle/Profile.h"

namespace lanesmith {

Oracle::Oracle(OracleOptions Chosen)
    : Options(std::move(Chosen)), Compiler(Options.Compiler.Make()) {
  if (Options.Gpu)
    Gpu.emplace(*Options.Assembler, Options.Driver);
}

namespace {
/// One program's runs, each held against the interpreter.
struct Trial {
  /// Either may be null.
  llvm::Error runOn(Simulator *Sim, GpuExecutor *Gpu);
  void judge(Outcome Seen, llvm::StringRef Label);

  lane::ProgramOp Program;
  const Expectation &Wanted;
  const lane::MemoryPlan Plan;
  Launch Run;
  Judgement &Result;
  std::vector<uint32_t> Copies;
  std::vector<WarpProfile> Profile;
};
} // namespace

static Problem unsupported(const llvm::Twine &What, llvm::Error Cause) {
  return {Verdict::Unsupported, (What + ": " + llvm::toString(std::move(Cause))).str()};
}

void Trial::judge(Outcome Seen, llvm::StringRef Label) {
  bool Incomplete =
      llvm::any_of(Seen.Problems, [](const Problem &P) { return P.Kind == Verdict::Unsupported; });
  if (Seen.Buffers && !Incomplete) {
    constexpr auto Input = lane::GlobalBuffer::Input, Output = lane::GlobalBuffer::Output;
    auto Final = [&](lane::GlobalBuffer Which) -> const Bytes & {
      return (*Seen.Buffers)[static_cast<unsigned>(Which)];
    };
    Profile = decodeProfile(Program, Final(lane::GlobalBuffer::Profile));
    llvm::append_range(Seen.Problems, judgeOutputs(Program, Plan, Wanted, Final(Output), Copies));
    llvm::append_range(Seen.Problems, judgeInputs(Run.Buffers[static_cast<unsigned>(Input)].Initial,
                                                  Final(Input)));
    llvm::append_range(Seen.Problems, judgeProfile(Profile, Plan, Wanted));
  }
  for (Problem &P : Seen.Problems) {
    P.Summary.insert(0, Label);
    Result.Problems.push_back(std::move(P));
  }
}

llvm::Error Trial::runOn(Simulator *Sim, GpuExecutor *Gpu) {
  Run.Buffers = initialBuffers(Plan, Wanted);
  if (Sim) {
    Outcome Simulated;
    if (llvm::Error Unfit = Sim->run(Run).moveInto(Simulated))
      Simulated.Problems = {unsupported("cannot launch the PTX", std::move(Unfit))};
    Result.Counts = Simulated.Counts;
    judge(std::move(Simulated), Gpu ? "simulator: " : "");
  }
  if (!Gpu)
    return llvm::Error::success();
  llvm::Expected<Outcome> OnGpu = Gpu->run(Run);
  if (OnGpu.errorIsA<LaunchMismatch>())
    OnGpu = Outcome{.Problems = {unsupported("cannot launch the PTX", OnGpu.takeError())}};
  if (!OnGpu)
    return OnGpu.takeError();
  // A kernel that ends on the GPU is no endless loop, only too long to simulate.
  for (Problem &P : Result.Problems)
    if (P.Kind == Verdict::Timeout && OnGpu->Buffers)
      P.Kind = Verdict::Unsupported;
  judge(std::move(*OnGpu), Sim ? "GPU: " : "");
  return llvm::Error::success();
}

llvm::Expected<Judgement> Oracle::judge(lane::ProgramOp Program, Extras Extra, Progress &Where) {
  Judgement Result;
  auto In = [&](Stage S, auto Work) { return inStage(S, Where, Result.Seconds, Work); };

  llvm::Expected<Expectation> Wanted = In(Stage::Interpret, [&] { return interpret(Program); });
  if (!Wanted) {
    Result.Problems = {unsupported("the case has no single certain result", Wanted.takeError())};
    return Result;
  }

  if (Extra.Explain)
    if (llvm::Error Failure = In(Stage::Assemble, [&] {
                                return Compiler->attachments(Program);
                              }).moveInto(Result.Files))
      return Failure;

  auto Compiled = In(Stage::Compile, [&] { return Compiler->compile(Program); });
  if (!Compiled)
    return Compiled.takeError();
  if (auto *Failure = std::get_if<Problem>(&*Compiled)) {
    Result.Problems.push_back(std::move(*Failure));
    return Result;
  }
  auto &[Ptx, Kernels, Copies] = std::get<Executable>(*Compiled);

  std::optional<PtxTarget> Built = Gpu ? PtxTarget::ofModule(Ptx) : std::nullopt;
  Result.RanOnGpu =
      Gpu && !(Options.GpuIsOptional && Built && !Built->forGpu(Options.Gpu->ComputeCapability));
  Result.Assembled = Result.RanOnGpu || (Extra.Assemble && Options.Assembler);
  if (Result.Assembled && !Result.RanOnGpu) {
    auto Cubin = In(Stage::Assemble, [&] { return Options.Assembler->assemble(Ptx); });
    // One ptxas that is killed or hangs must not end a night's campaign.
    if (!Cubin)
      Result.Problems.push_back(unsupported("cannot assemble the PTX", Cubin.takeError()));
    else if (!Cubin->Accepted)
      Result.Problems.push_back(Cubin->rejection());
  }

  Trial T{Program,
          *Wanted,
          lane::MemoryPlan(Program),
          {.Ptx = std::move(Ptx), .Kernels = std::move(Kernels)},
          Result,
          Copies};
  if (llvm::Error Failure = In(Stage::Execute, [&] {
        return T.runOn(Options.Simulate ? &Sim : nullptr, Result.RanOnGpu ? &*Gpu : nullptr);
      }))
    return Failure;

  if (!Result.Problems.empty())
    Result.Ptx = std::move(T.Run.Ptx);
  else if (Extra.Trace)
    Result.Trace = chromeTrace(Program, T.Profile);
  return Result;
}

} // namespace lanesmith
