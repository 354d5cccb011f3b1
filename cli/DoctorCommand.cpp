#include "cli/Check.h"
#include "cli/Command.h"
#include "cli/ProgramOptions.h"
#include "cli/SharedOptions.h"
#include "cli/Text.h"
#include "generator/Generator.h"
#include "oracle/Oracle.h"
#include "targets/Choose.h"
#include "targets/Reference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace lanesmith {
namespace {

llvm::Expected<std::string> checkSimulator() {
  // Every thread stores its own number to one word.
  Launch Racy{.Ptx = R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry racy() {
  .shared .align 4 .b32 word;
  .reg .b32 %id;
  mov.u32 %id, %tid.x;
  st.shared.u32 [word], %id;
  ret;
})",
              .Kernels = {{.Entry = "racy", .Block = {64}}}};
  llvm::Expected<Outcome> Result = Simulator().run(Racy);
  if (!Result)
    return Result.takeError();
  if (Verdict V = verdictOf(Result->Problems); V != Verdict::Race)
    return llvm::createStringError("calls a planted race '" + verdictName(V) + "'");
  return "finds a planted race";
}

llvm::Expected<std::string> checkReference() {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  llvm::Expected<lane::OwnedProgram> Program = generate(*Context, /*Seed=*/0, /*Index=*/0);
  if (!Program)
    return Program.takeError();
  Progress Unwatched;
  llvm::Expected<Judgement> Result =
      Oracle({llvm::cantFail(referenceTarget())}).judge(**Program, {}, Unwatched);
  if (!Result)
    return Result.takeError();
  if (Result->verdict() != Verdict::Pass)
    return llvm::createStringError(Result->evidence());
  return "compiles a program that passes";
}

llvm::Expected<std::string> checkPtxas() {
  llvm::Expected<Ptxas> Assembler = Ptxas::find();
  if (!Assembler)
    return Assembler.takeError();
  llvm::Expected<std::string> Version = Assembler->version();
  if (!Version)
    return Version.takeError();
  return *Version + " at " + Assembler->path().str();
}

llvm::Expected<std::string> checkGpu() {
  std::shared_ptr<const GpuDevice> Gpu;
  if (llvm::Error Failure = GpuDevice::open().moveInto(Gpu))
    return Failure;
  const std::string Identity = llvm::formatv("{0} (sm_{1}, driver for CUDA {2})", Gpu->Name,
                                             Gpu->ComputeCapability, Gpu->DriverVersion);
  if (!Gpu->architecture())
    return llvm::createStringError(Identity + " is older than " + Architectures.front().Name);
  std::optional<std::vector<Ptxas>> Candidates = llvm::expectedToOptional(Ptxas::findAll());
  if (!Candidates)
    return llvm::createStringError(Identity + " cannot be used without ptxas");
  llvm::Expected<Ptxas> Assembler = assemblerFor(Gpu, *Candidates);
  if (!Assembler)
    return Assembler.takeError();
  return llvm::formatv("{0} runs an empty kernel from {1}\n--arch native is {2}", Identity,
                       Assembler->path(), Gpu->architecture()->Name);
}

llvm::Expected<std::string> checkTarget(const TargetRequest &Request) {
  llvm::Expected<TargetChoice> Choice = chooseTarget(Request);
  if (!Choice)
    return Choice.takeError();
  return describeTarget(*Choice);
}

std::vector<Check> checks(const std::optional<std::string> &Python) {
  return {
      Check{"reference", checkReference, ""},
      Check{"simulator", checkSimulator, ""},
      Check{"ptxas", checkPtxas, "Without it, nothing is assembled and no GPU can be used."},
      Check{"gpu", checkGpu,
            "Kernels run on the simulator alone. --on gpu and --on both need an NVIDIA GPU\n"
            "of sm_80 or later, a driver for CUDA 12 or later, and a ptxas of no later major "
            "release."},
      Check{"triton", [=] { return checkTarget({"triton", Python}); },
            "Install it with 'pip install triton', or let 'scripts/run fuzz --target triton' "
            "do so."},
      Check{"tvm", [=] { return checkTarget({"tvm", Python}); },
            "'scripts/run fuzz --target tvm' installs it; docs/tvm.md lists the wheels."},
      Check{"mosaic", [=] { return checkTarget({"mosaic", Python}); },
            "'scripts/run fuzz --target mosaic' installs it; docs/mosaic.md lists the wheels."},
      Check{
          "tilelang", [=] { return checkTarget({"tilelang", Python}); },
          "'scripts/run fuzz --target tilelang' installs it; docs/tilelang.md lists the wheels."}};
}

class DoctorCommand final : public Command {
  void declare(Options &Opts) override {
    Opts.text("target", "T", Tried,
              "Instead try this target, such as exec:COMMAND, on a few small programs");
    Opts.text("python", "PATH", Python, "The interpreter that holds Triton, TVM, JAX or TileLang");
    declareJson(Opts, Json);
  }

  llvm::Expected<ExitStatus> run(const Console &Io) override {
    ExitStatus Status = ExitStatus::Clean;
    llvm::json::Array Report;
    std::vector<Check> All = checks(Python);
    if (Tried) {
      llvm::Expected<TargetChoice> Choice = resolveTarget({*Tried, Python});
      if (!Choice)
        return Choice.takeError();
      All = adapterChecks(*Choice);
    }
    for (const Check &C : All) {
      llvm::Expected<std::string> Found = C.Run();
      const bool Usable = static_cast<bool>(Found);
      const std::string Detail = Usable ? *Found : llvm::toString(Found.takeError());
      if (!Usable && C.Advice.empty())
        Status = ExitStatus::Unable;
      else if (!Usable && Tried)
        Status = ExitStatus::Failures;
      if (Json)
        Report.push_back(
            llvm::json::Object{{"name", C.Name}, {"usable", Usable}, {"detail", forJson(Detail)}});
      else
        printRow(C, Usable, Detail, Io.Out);
    }
    if (Json)
      Io.Out << llvm::json::Value(llvm::json::Object{{"checks", std::move(Report)}}) << "\n";
    return Status;
  }

  static void printRow(const Check &C, bool Usable, llvm::StringRef Detail,
                       llvm::raw_ostream &Out) {
    const std::string Head = llvm::formatv("{0,-11}{1,-10}", C.Name, Usable ? "ok" : "unusable");
    const std::string Body = forTerminal(Detail) + (Usable ? "" : "\n" + C.Advice.str());
    Out << Head << llvm::StringRef(indentLines(Body, Head.size())).drop_front(Head.size());
    Out.flush();
  }

  std::optional<std::string> Tried, Python;
  bool Json = false;
};

} // namespace

extern const CommandEntry DoctorEntry{
    "doctor", "Show which targets, tools and devices are usable, and how to get the rest",
    "Exits with status 3 only if a part that lanesmith cannot do without is broken.\nWith "
    "--target, it exits 1 if a check fails.\n",
    "lanesmith doctor", makeCommand<DoctorCommand>};

} // namespace lanesmith
