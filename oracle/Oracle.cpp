#include "oracle/Oracle.h"

#include "oracle/Blame.h"
#include "oracle/Outputs.h"
#include "oracle/Profile.h"
#include "oracle/Reproducer.h"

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
  /// Returns the verdict of this run alone.
  Verdict judge(Outcome Seen, llvm::StringRef Label);
  /// Judges a further run, and leaves the problems of the first as they are.
  Verdict weigh(Outcome Seen);
  /// After a failure. `Gpu` is null unless it ran the program.
  llvm::Error explain(Simulator &Sim, GpuExecutor *Gpu);

  lane::ProgramOp Program;
  const Expectation &Wanted;
  const lane::MemoryPlan Plan;
  Launch Run;
  Judgement &Result;
  std::vector<uint32_t> Copies;
  uint64_t TemporaryBytes;
  std::vector<WarpProfile> Profile;
};
} // namespace

static Problem unsupported(const llvm::Twine &What, llvm::Error Cause) {
  return {Verdict::Unsupported, (What + ": " + llvm::toString(std::move(Cause))).str()};
}

Verdict Trial::judge(Outcome Seen, llvm::StringRef Label) {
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
  const Verdict Kind = verdictOf(Seen.Problems);
  for (Problem &P : Seen.Problems) {
    P.Summary.insert(0, Label);
    Result.Problems.push_back(std::move(P));
  }
  return Kind;
}

static Outcome simulate(Simulator &Sim, const Launch &Run) {
  Outcome Simulated;
  if (llvm::Error Unfit = Sim.run(Run).moveInto(Simulated))
    Simulated.Problems = {unsupported("cannot launch the PTX", std::move(Unfit))};
  return Simulated;
}

llvm::Error Trial::runOn(Simulator *Sim, GpuExecutor *Gpu) {
  Run.Buffers = initialBuffers(Plan, Wanted);
  Bytes &Temporaries = Run.Buffers[static_cast<unsigned>(lane::GlobalBuffer::Temporaries)].Initial;
  Temporaries.resize(std::max<uint64_t>(Temporaries.size(), TemporaryBytes));
  if (Sim) {
    Outcome Simulated = simulate(*Sim, Run);
    Result.Counts = Simulated.Counts;
    Result.SimulatorSaid = judge(std::move(Simulated), Gpu ? "simulator: " : "");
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
  const Verdict Ending = verdictOf(OnGpu->Problems);
  Result.RanOnGpu = OnGpu->Buffers || Ending == Verdict::DeviceFault || Ending == Verdict::Timeout;
  Result.Counts.GpuNanoseconds = OnGpu->Counts.GpuNanoseconds;
  Result.GpuSaid = judge(std::move(*OnGpu), Sim ? "GPU: " : "");
  return llvm::Error::success();
}

Verdict Trial::weigh(Outcome Seen) {
  size_t Before = Result.Problems.size();
  Verdict Kind = judge(std::move(Seen), "");
  Result.Problems.resize(Before);
  return Kind;
}

llvm::Error Trial::explain(Simulator &Sim, GpuExecutor *Gpu) {
  const Verdict Kind = Result.verdict();
  llvm::append_range(Result.Files,
                     reproducerFiles(withExpectations(Run, Program, Plan, Wanted, Copies), Kind));
  if (!Gpu || Kind == Verdict::CompileError) {
    Result.Blame = blamePtx(Kind);
    return llvm::Error::success();
  }
  Verdict Simulated = Result.SimulatorSaid ? *Result.SimulatorSaid : weigh(simulate(Sim, Run));
  // Unless the GPU hangs too, the kernel may only be too long to simulate.
  if (Simulated == Verdict::Timeout && Result.GpuSaid != Verdict::Timeout)
    Simulated = Verdict::Unsupported;
  auto Rerun = [&](unsigned OptLevel) -> llvm::Expected<Verdict> {
    llvm::Expected<Outcome> Again = Gpu->runAt(OptLevel, Run);
    if (Again.errorIsA<LaunchMismatch>())
      return unsupported("cannot launch the PTX", Again.takeError()).Kind;
    if (!Again)
      return Again.takeError();
    return weigh(std::move(*Again));
  };
  return blameByRerunning(Simulated, *Result.GpuSaid, Rerun).moveInto(Result.Blame);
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
    if (Extra.Explain && isFailure(Failure->Kind))
      Result.Blame = blameCompiler(Failure->Kind);
    Result.Problems.push_back(std::move(*Failure));
    return Result;
  }
  auto &[Ptx, Kernels, Copies, TemporaryBytes, Alignment] = std::get<Executable>(*Compiled);

  std::optional<PtxTarget> Built = Gpu ? PtxTarget::ofModule(Ptx) : std::nullopt;
  const bool UseGpu =
      Gpu && !(Options.GpuIsOptional && Built && !Built->forGpu(Options.Gpu->ComputeCapability));
  Result.Assembled = UseGpu || (Extra.Assemble && Options.Assembler);
  if (Result.Assembled && !UseGpu) {
    auto Cubin = In(Stage::Assemble, [&] { return Options.Assembler->assemble(Ptx); });
    // One ptxas that is killed or hangs must not end a night's campaign.
    if (!Cubin)
      Result.Problems.push_back(unsupported("cannot assemble the PTX", Cubin.takeError()));
    else if (!Cubin->Accepted)
      Result.Problems.push_back(Cubin->rejection());
  }

  Trial T{Program,
          *Wanted,
          lane::MemoryPlan(Program, Alignment),
          {.Ptx = std::move(Ptx), .Kernels = std::move(Kernels)},
          Result,
          Copies,
          TemporaryBytes};
  if (llvm::Error Failure = In(Stage::Execute, [&]() -> llvm::Error {
        GpuExecutor *Device = UseGpu ? &*Gpu : nullptr;
        if (llvm::Error Unusable = T.runOn(Options.Simulate ? &Sim : nullptr, Device))
          return Unusable;
        if (Extra.Explain && isFailure(Result.verdict()))
          return T.explain(Sim, Device);
        return llvm::Error::success();
      }))
    return Failure;

  if (!Result.Problems.empty())
    Result.Ptx = std::move(T.Run.Ptx);
  else if (Extra.Trace)
    Result.Trace = chromeTrace(Program, T.Profile);
  return Result;
}

} // namespace lanesmith
