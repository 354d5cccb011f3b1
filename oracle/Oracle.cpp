#include "oracle/Oracle.h"

#include "ir/dialect/Case.h"
#include "oracle/Outputs.h"
#include "oracle/Profile.h"
#include "oracle/Reproducer.h"
#include "oracle/StageBlame.h"
#include "support/InputError.h"

using lanesmith::lane::GlobalBuffer;

namespace lanesmith {

static LaunchJudge::Executors executorsOf(const OracleOptions &Options) {
  LaunchJudge::Executors Chosen{Options.Simulate, std::nullopt, Options.GpuIsOptional};
  if (Options.Gpu)
    Chosen.Gpu.emplace(Options.Gpu, Options.Assembler.value());
  return Chosen;
}

Oracle::Oracle(OracleOptions Chosen)
    : Options(std::move(Chosen)), Compiler(Options.Compiler.Make()), Judge(executorsOf(Options)) {}

static Problem unsupported(llvm::StringRef What, llvm::Error Cause) {
  const std::string Text = llvm::toString(std::move(Cause));
  auto [First, Rest] = llvm::StringRef(Text).split('\n');
  return {Verdict::Unsupported, (What + ": " + First).str(), Rest.empty() ? "" : Rest.str() + "\n"};
}

/// A compiled program, and what the interpreter wants of each of its runs.
struct Oracle::Trial {
  Trial(lane::ProgramOp Program, const Interpretation &Wanted, Executable Code)
      : Program(Program), Wanted(Wanted), Plan(Program, Code.Alignment),
        Outputs(std::move(Code.Outputs)), WritesProfile(Code.WritesProfile),
        Run{.Ptx = std::move(Code.Ptx),
            .Buffers = initialBuffers(Plan, Wanted),
            .Kernels = std::move(Code.Kernels)} {
    Bytes &Temporaries = Run.Buffers[index(GlobalBuffer::Temporaries)].Initial;
    Temporaries.resize(std::max<uint64_t>(Temporaries.size(), Code.TemporaryBytes));
  }

  static unsigned index(GlobalBuffer Which) { return static_cast<unsigned>(Which); }

  /// A `ValueJudge`.
  std::vector<Problem> operator()(const Outcome &Seen) {
    auto Final = [&](GlobalBuffer Which) -> const Bytes & { return (*Seen.Buffers)[index(Which)]; };
    auto IsApproximate = [&](uint64_t Offset, uint64_t Size) {
      return Seen.isApproximate(index(GlobalBuffer::Output), Offset, Size);
    };
    if (WritesProfile)
      Profile = decodeProfile(Program, Final(GlobalBuffer::Profile));
    std::vector<Problem> Problems =
        judgeOutputs(Plan, Wanted, Final(GlobalBuffer::Output), Outputs, IsApproximate);
    llvm::append_range(Problems, judgeInputs(Run.Buffers[index(GlobalBuffer::Input)].Initial,
                                             Final(GlobalBuffer::Input)));
    llvm::append_range(Problems, judgeProfile(Profile, Plan, Wanted));
    return Problems;
  }

  lane::ProgramOp Program;
  const Interpretation &Wanted;
  const lane::MemoryPlan Plan;
  const OutputForm Outputs;
  const bool WritesProfile;
  Launch Run;
  /// Of the last run that ended.
  std::vector<WarpProfile> Profile;
  /// What the GPU ran, or else what ptxas made for the PTX's own target, if it was asked.
  Bytes Cubin;
};

/// A product may be fused into a sum in one thread and not in the next, so the copies of an inexact
/// element may differ. They race if one store takes them to one address, though each is right.
static void excuseRoundedCopies(std::vector<Problem> &Problems) {
  for (Problem &P : Problems)
    if (P.Race && P.Race->isOfOneStore())
      P = {Verdict::Unsupported,
           "threads store different values to one address, which may be roundings of one element",
           P.Detail};
}

llvm::Error Oracle::launch(Trial &T, Judgement &Result) {
  llvm::Expected<LaunchJudgement> Seen = Judge.judge(T.Run, T);
  if (Seen.errorIsA<InputError>())
    Seen = LaunchJudgement{{unsupported("cannot launch the PTX", Seen.takeError())}};
  if (!Seen)
    return Seen.takeError();
  Result.Problems = std::move(Seen->Problems);
  if (T.Program.getInexact())
    excuseRoundedCopies(Result.Problems);
  Result.Notes = std::move(Seen->Notes);
  Result.Counts = Seen->Counts;
  Result.SimulatorSaid = Seen->SimulatorSaid;
  Result.GpuSaid = Seen->GpuSaid;
  Result.RanOnGpu = Seen->RanOnGpu;
  Result.Assembled = Seen->Assembled;
  T.Cubin = std::move(Seen->Cubin);
  return llvm::Error::success();
}

Ptxas Oracle::assemblerFor(lane::ProgramOp Program) const {
  const TargetChoice &Chosen = Options.Compiler;
  auto Own = Chosen.Assemblers.find(stringifyArch(Program.getArch()).str());
  if (Own == Chosen.Assemblers.end())
    return Options.Assembler.value();
  return Ptxas(Own->second).with(Chosen.AssemblerOptions);
}

llvm::Expected<Assembly> Oracle::assemble(const Trial &T, Judgement &Result) const {
  // Longer than nearly every program that a campaign makes.
  constexpr unsigned LongCase = 256;
  if (Options.AssemblesLongCases || lane::sizeOf(T.Program).Ops <= LongCase)
    return assemblerFor(T.Program).assemble(T.Run.Ptx);
  Result.Notes.push_back(
      {Note::Skipped::PtxasBackEnd,
       llvm::formatv("it is slow on a case of over {0} ops; --assemble all runs it", LongCase)});
  return assemblerFor(T.Program).validate(T.Run.Ptx);
}

/// Adds what ptxas says to the judgement, and returns its cubin.
static Bytes weighAssembly(llvm::Expected<Assembly> Made, Judgement &Result) {
  auto Report = [&](Problem P) { Result.Problems.insert(Result.Problems.begin(), std::move(P)); };
  // One ptxas that is killed or hangs must not end a night's campaign.
  if (!Made) {
    Report(unsupported("cannot assemble the PTX", Made.takeError()));
    return {};
  }
  Result.Assembled = !Made->NeedsNewerPtxas;
  if (Made->NeedsNewerPtxas)
    Result.Notes.push_back({Note::Skipped::Ptxas, "it is older than the compiler's PTX"});
  else if (!Made->Accepted)
    Report(Made->rejection());
  return std::move(Made->Cubin);
}

llvm::Error Oracle::explain(Trial &T, Judgement &Result) {
  const Verdict Kind = Result.verdict();
  if (T.Cubin.empty() && Options.Assembler && Kind != Verdict::CompileError)
    if (auto Made = llvm::expectedToOptional(assemblerFor(T.Program).assemble(T.Run.Ptx)))
      T.Cubin = std::move(Made->Cubin);
  const bool OnlyOnGpu =
      Result.RanOnGpu && !isFailure(Result.SimulatorSaid.value_or(Verdict::Pass));
  llvm::append_range(
      Result.Attached.Files,
      reproducerFiles(withExpectations(T.Run, T.Program, T.Plan, T.Wanted, T.Outputs), Kind,
                      {T.Cubin, /*ComesFirst=*/OnlyOnGpu}));
  if (!Result.RanOnGpu) {
    Result.Blame = blamePtx(Kind);
    return llvm::Error::success();
  }
  Verdict Simulated =
      Result.SimulatorSaid ? *Result.SimulatorSaid : Judge.verdictOnSimulator(T.Run, T);
  // Unless the GPU hangs too, the kernel may only be too long to simulate.
  if (Simulated == Verdict::Timeout && Result.GpuSaid != Verdict::Timeout)
    Simulated = Verdict::Unsupported;
  auto Rerun = [&](unsigned OptLevel) { return Judge.verdictOnGpu(T.Run, T, OptLevel); };
  return blameByRerunning(Simulated, Result.GpuSaid.value(), Rerun).moveInto(Result.Blame);
}

llvm::Expected<Judgement> Oracle::judge(lane::ProgramOp Program, const Extras &Extra,
                                        Progress &Where) {
  Judgement Result;
  auto In = [&](Stage S, auto Work) { return inStage(S, Where, Result.Seconds, Work); };

  llvm::Expected<Interpretation> Wanted = In(Stage::Interpret, [&] { return interpret(Program); });
  if (!Wanted) {
    Result.Problems = {unsupported("the case has no single defined result", Wanted.takeError())};
    return Result;
  }

  if (Extra.Explain)
    if (llvm::Error Failure = In(Stage::Assemble, [&] {
                                return Compiler->attachments(Program);
                              }).moveInto(Result.Attached))
      return Failure;

  auto Compiled = In(Stage::Compile, [&] { return Compiler->compile(Program, Extra.Passes); });
  if (!Compiled)
    return Compiled.takeError();
  if (Extra.Passes.Trace != Tracing::None)
    Result.Reached = Reach::of(*Compiled);
  Result.Passes = std::move(Compiled->Passes);
  if (auto *Failure = std::get_if<Problem>(&Compiled->Result)) {
    if (Extra.Explain && isFailure(Failure->Kind))
      Result.Blame = blameCompiler(Failure->Kind);
    Result.Problems.push_back(std::move(*Failure));
    return Result;
  }

  Trial T(Program, *Wanted, std::get<Executable>(std::move(Compiled->Result)));
  if (llvm::Error Unusable = In(Stage::Execute, [&] { return launch(T, Result); }))
    return Unusable;
  if (Extra.Assemble && Options.Assembler && !Result.Assembled)
    T.Cubin = weighAssembly(In(Stage::Assemble, [&] { return assemble(T, Result); }), Result);
  if (isFailure(Result.verdict()))
    Result.Violations = In(Stage::Execute, [&] {
      return Compiler->validate(Program, Wanted->Decisions, Extra.Passes);
    });
  if (Extra.Explain && isFailure(Result.verdict()))
    if (llvm::Error Unusable = In(Stage::Execute, [&] { return explain(T, Result); }))
      return Unusable;

  if (!Result.Problems.empty())
    Result.Ptx = std::move(T.Run.Ptx);
  else if (Extra.Profile)
    Result.Profile = chromeTrace(Program, T.Profile);
  return Result;
}

} // namespace lanesmith
