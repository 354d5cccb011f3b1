#include "cli/ProgramOptions.h"

#include <random>

using llvm::StringRef;

namespace lanesmith {

void declareInject(Options &Opts, std::vector<std::string> &Faults) {
  Opts.list("inject", "FAULT", Faults, "Plant a known fault in the reference compiler; may repeat");
}

void declareArch(Options &Opts, lane::Arch &Target) {
  std::vector<std::pair<StringRef, lane::Arch>> Choices;
  for (lane::Arch A : {lane::Arch::Sm80, lane::Arch::Sm90, lane::Arch::Sm100})
    Choices.emplace_back(stringifyArch(A), A);
  Opts.choice("arch", Target, Choices, "The programs' architecture (default: sm_90)");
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

void GeneratorFlags::declare(Options &Opts) {
  auto AddTo = [](FeatureSet &Set) {
    return [&Set](StringRef Names) {
      llvm::Expected<FeatureSet> Named = FeatureSet::parse(Names);
      if (Named)
        Set = Set | *Named;
      return Named.takeError();
    };
  };
  declareArch(Opts, Target);
  Opts.repeated("only", "F,...", AddTo(Only), "Of each group of features named, use only these");
  Opts.repeated("without", "F,...", AddTo(Without), "Leave out these features");
}

llvm::Expected<GeneratorOptions> GeneratorFlags::resolve() const {
  llvm::Expected<FeatureFilter> Filter = FeatureFilter::make(Only, Without, Target);
  if (!Filter)
    return badInput(Filter.takeError());
  return GeneratorOptions{Target, *Filter};
}

std::string GeneratorFlags::str() const {
  return "--arch " + stringifyArch(Target).str() + (Only.empty() ? "" : " --only " + Only.str()) +
         (Without.empty() ? "" : " --without " + Without.str());
}

void declareTarget(Options &Opts, TargetRequest &Compiler) {
  Opts.text(
      "target", "T", Compiler.Name,
      "The compiler under test: reference (the default), triton, tvm, mosaic or exec:COMMAND");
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

llvm::Expected<OracleOptions> JudgeFlags::resolve(StringRef Arch) {
  llvm::Expected<TargetChoice> Chosen = resolveTarget(Compiler);
  if (!Chosen)
    return Chosen.takeError();
  if (llvm::Error Failure = choosePlacement(On, Arch).moveInto(Place))
    return Failure;
  Jobs = Place.workersFor(Jobs);
  OracleOptions Result{*Chosen, Place.On != RunOn::Gpu, Place.Gpu, /*GpuIsOptional=*/!On,
                       Place.Assembler};
  // Another ptxas may be too old for its PTX. With no one architecture, take the newest's.
  if (auto Own = Chosen->Assemblers.find(Arch.empty() ? "sm_100" : Arch.str());
      Own != Chosen->Assemblers.end() && (Place.Gpu || Assembled != Assemble::None))
    Result.Assembler.emplace(Own->second);
  if (Result.Assembler || Assembled == Assemble::None)
    return Result;
  llvm::Error Missing = Ptxas::find().moveInto(Result.Assembler);
  if (Missing && Assembled == Assemble::All)
    return Missing;
  llvm::consumeError(std::move(Missing));
  return Result;
}

} // namespace lanesmith
