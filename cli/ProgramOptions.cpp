#include "cli/ProgramOptions.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

using llvm::StringRef;

namespace lanesmith {

void declareInject(Options &Opts, std::vector<std::string> &Faults) {
  Opts.list("inject", "FAULT", Faults, "Plant a known fault in the reference compiler; may repeat");
}

void declareDatabase(Options &Opts, std::string &Path) {
  Path = DefaultDatabase;
  Opts.text("db", "FILE", Path, "The database (default: lanesmith.db)");
}

void declareMaxUnsupported(Options &Opts, Percentage &Share) {
  Share = {1};
  auto Parse = [&Share](StringRef Text) -> llvm::Error {
    double Percent = 0;
    Text.consume_back("%");
    if (Text.getAsDouble(Percent) || !(Percent >= 0 && Percent <= 100))
      return llvm::createStringError("expected a percentage from 0 to 100");
    Share = {Percent};
    return llvm::Error::success();
  };
  Opts.value("max-unsupported", "P", Parse,
             "Exit 3 if more than this percentage is unsupported (default: 1%)");
}

uint64_t seedOrDraw(std::optional<uint64_t> Given) {
  return Given ? *Given : std::random_device()();
}

static std::string architectureNames(StringRef Separator) {
  const auto All = llvm::concat<const Architecture>(Architectures, AmdArchitectures);
  return llvm::join(llvm::map_to_vector(All, std::mem_fn(&Architecture::Name)), Separator);
}

void GeneratorFlags::declare(Options &Opts) {
  auto AddTo = [](FeatureSet &Set) {
    return [&Set](StringRef Names) {
      llvm::Expected<FeatureSet> Named = FeatureSet::parse(Names);
      if (Named)
        Set = Set | *Named;
      return Named.takeError();
    };
  };
  auto ParseArch = [this](StringRef Text) -> llvm::Error {
    IsNative = Text.equals_insensitive("native");
    if (const Architecture *Named = findArchitecture(Text))
      Target = *lane::symbolizeArch(Named->Name);
    else if (!IsNative)
      return llvm::createStringError("expected " + architectureNames(", ") + " or native");
    return llvm::Error::success();
  };
  Opts.value("arch", "A", ParseArch,
             "The programs' architecture: " + architectureNames(", ") +
                 ", or native for that of the GPU at hand (default: sm_90)");
  Opts.repeated("only", "F,...", AddTo(Only), "Of each group of features named, use only these");
  Opts.repeated("without", "F,...", AddTo(Without), "Leave out these features");
}

void GeneratorFlags::declareRoute(Options &Opts) {
  Opts.text("route", "NAME", OnlyRoute, "Take only this way into the compiler, such as main");
}

llvm::Expected<GeneratorOptions> GeneratorFlags::resolve() {
  if (IsNative) {
    auto Opened = GpuDevice::open();
    if (!Opened)
      return llvm::createStringError("--arch native needs a GPU: " +
                                     llvm::toString(Opened.takeError()));
    const GpuInfo *Gpu = Opened->get();
    if (!Gpu->architecture())
      return llvm::createStringError(
          llvm::formatv("--arch native: the {0} is an sm_{1}, and the oldest architecture is {2}",
                        Gpu->Name, Gpu->ComputeCapability, Architectures.front().Name));
    Target = *lane::symbolizeArch(Gpu->architecture()->Name);
  }
  llvm::Expected<FeatureFilter> Filter = FeatureFilter::make(Only, Without, Target);
  if (!Filter)
    return badInput(Filter.takeError());
  return GeneratorOptions{Target, *Filter};
}

llvm::Error GeneratorFlags::takeRoutes(std::vector<Route> Offered, GeneratorOptions &Into) const {
  auto NameOf = [](const Route &Way) { return Way.Name.empty() ? "main" : Way.Name; };
  std::erase_if(Offered, [&](const Route &Way) { return !Way.leadsTo(Into.Target); });
  if (Offered.empty())
    return badInput("--arch: the target does not compile for " + stringifyArch(Into.Target));
  if (OnlyRoute) {
    const auto Names = llvm::map_to_vector(Offered, NameOf);
    if (!llvm::is_contained(Names, *OnlyRoute))
      return badInput("--route: the target has no route '" + *OnlyRoute + "'; it has " +
                      llvm::join(Names, ", "));
    for (Route &Way : Offered)
      Way.Weight = NameOf(Way) == *OnlyRoute;
  }
  Into.Routes = std::move(Offered);
  if (llvm::Error Unfit = checkSomeRouteFits(Into))
    return badInput(std::move(Unfit));
  return llvm::Error::success();
}

std::string GeneratorFlags::str() const {
  return "--arch " + stringifyArch(Target).str() + (Only.empty() ? "" : " --only " + Only.str()) +
         (Without.empty() ? "" : " --without " + Without.str()) +
         (OnlyRoute ? " --route " + *OnlyRoute : "");
}

void declareTarget(Options &Opts, TargetRequest &Compiler) {
  Opts.text("target", "T", Compiler.Name,
            "The compiler under test: reference (the default), triton, tvm, mosaic, tilelang or "
            "exec:COMMAND");
  Opts.text("python", "PATH", Compiler.Python, "The interpreter that holds that compiler");
}

llvm::Expected<TargetChoice> resolveTarget(const TargetRequest &Compiler) {
  llvm::Expected<TargetChoice> Chosen = chooseTarget(Compiler);
  if (Chosen.errorIsA<BadTargetRequest>())
    return badInput(Chosen.takeError());
  return Chosen;
}

StringRef JudgeFlags::assembleName() const {
  return Assembled == Assemble::All ? "all" : Assembled == Assemble::None ? "none" : "sample";
}

void JudgeFlags::declare(Options &Opts) {
  declareTarget(Opts, Compiler);
  declareInject(Opts, Compiler.Faults);
  Opts.flag("verify-each", Compiler.VerifyEach,
            "Run the verifier after each pass of the reference compiler");
  declareOn(Opts, On);
  Opts.choice("assemble", Assembled,
              {{"all", Assemble::All}, {"sample", Assemble::Sample}, {"none", Assemble::None}},
              "How many simulated kernels also go through ptxas (default: sample)");
  declareJobs(Opts, Jobs);
}

llvm::Expected<OracleOptions> JudgeFlags::resolve(const Console &Io, StringRef Arch) {
  llvm::Expected<TargetChoice> Chosen = resolveTarget(Compiler);
  if (!Chosen)
    return Chosen.takeError();
  if (const Architecture *Named = findArchitecture(Arch); Named && !Named->takesPtx()) {
    if (On.value_or(RunOn::Simulator) != RunOn::Simulator)
      return badInput("--on " + runOnName(*On) + ": programs for " + Arch + " are only compiled");
    return OracleOptions{*Chosen};
  }
  GpuNeeds Needs{Arch, {}, Place.Gpu};
  for (const auto &[For, Path] : Chosen->Assemblers)
    Needs.OwnAssemblers.emplace(For, Ptxas(Path).with(Chosen->AssemblerOptions));
  if (llvm::Error Failure = choosePlacement(On, Io.Err, Needs).moveInto(Place))
    return Failure;
  OracleOptions Result{*Chosen, Place.On != RunOn::Gpu, Place.Gpu, /*GpuIsOptional=*/!On,
                       Place.Assembler};
  Result.AssemblesLongCases = Assembled == Assemble::All;
  if (Result.Assembler || Assembled == Assemble::None)
    return Result;
  // With no one architecture, the newest's ptxas reads the most.
  for (const Architecture &Each : Architectures)
    if (auto Own = Needs.OwnAssemblers.find(Each.Name.str());
        Own != Needs.OwnAssemblers.end() && (Arch.empty() || Arch == Each.Name))
      Result.Assembler = Own->second;
  if (Result.Assembler)
    return Result;
  llvm::Error Missing = Ptxas::find().moveInto(Result.Assembler);
  if (Missing && Assembled == Assemble::All)
    return Missing;
  llvm::consumeError(std::move(Missing));
  return Result;
}

} // namespace lanesmith
