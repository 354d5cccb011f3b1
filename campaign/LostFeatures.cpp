// A compiler is asked only for what it accepts, so a feature that it loses would go unnoticed.

#include "campaign/Campaign.h"
#include "campaign/Resume.h"
#include "ir/features/Detect.h"
#include "reduce/Reducer.h"

using llvm::StringRef;

namespace lanesmith {

static constexpr StringRef KeyPrefix = "lost ";

bool isLostFeature(const Finding &F) { return StringRef(F.Key).starts_with(KeyPrefix); }

static FeatureSet acceptedOn(llvm::ArrayRef<Route> Routes, StringRef Name) {
  const Route *Same = llvm::find_if(Routes, [&](const Route &R) { return R.Name == Name; });
  return Same == Routes.end() ? FeatureSet() : Same->Accepted;
}

/// The smallest program that has one of the features. None if the generator makes no such.
static std::optional<CaseRecord> caseWith(const FeatureSet &Lost, GeneratorOptions Wanted) {
  Wanted.Filter.AnyOf = Lost;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  std::optional<lane::OwnedProgram> Program =
      llvm::expectedToOptional(generate(*Context, /*Seed=*/0, /*Index=*/0, Wanted));
  if (!Program)
    return std::nullopt;
  auto HasOne = [&](llvm::ArrayRef<std::string> Cases) -> std::optional<size_t> {
    FeatureSet Own = featuresOf(*llvm::cantFail(lane::parseCase(Cases.front(), "", *Context)));
    return (Own & Lost).empty() ? std::nullopt : std::optional<size_t>(0);
  };
  std::string Text = lane::printCase(**Program);
  Reduction Small = llvm::cantFail(reduceCase(Text, {HasOne}));
  return CaseRecord{.Original = Text,
                    .Reduced = Small.Text,
                    .Kind = Verdict::CompileError,
                    .Ops = Small.Size.Ops,
                    .Calls = Small.Size.Calls};
}

llvm::Error Campaign::fileLostFeatures(const Route &Before, StringRef Who) {
  FeatureSet Lost = Before.Accepted & Options.Generator.Filter.Allowed &
                    ~acceptedOn(routesOf(Book.Record), Before.Name);
  GeneratorOptions Wanted = Options.Generator;
  Wanted.Routes = {Before};
  ReducedFailure Filed{.Key = (KeyPrefix + Lost.str() + ":" + Before.Name).str(),
                       .Title = "the compiler no longer accepts " + Lost.str() +
                                (Before.Name.empty() ? "" : " by way of " + Before.Name),
                       .Case = Lost.empty() ? std::nullopt : caseWith(Lost, Wanted)};
  if (!Filed.Case)
    return llvm::Error::success();
  Filed.Case->Evidence = (Who + " accepted these features, and this build fails their probes;\n"
                                "'lanesmith doctor' shows what it accepts.\n")
                             .str();
  Filed.Case->Baseline = Options.Baseline ? Who : "";
  const std::string Key = Filed.Key;
  if (llvm::Error Failure = Book.file(std::move(Filed)))
    return Failure;
  announce(Key, "probe");
  return llvm::Error::success();
}

llvm::Error Campaign::reviewLostFeatures(llvm::ArrayRef<CampaignRecord> Campaigns) {
  const auto Routes = routesOf(Book.Record);
  for (const Finding &F : std::vector<Finding>(Book.findings())) {
    if (!isLostFeature(F))
      continue;
    auto [Names, Way] = StringRef(F.Key).drop_front(KeyPrefix.size()).split(':');
    if (acceptedOn(Routes, Way).includes(FeatureSet::parseKnown(Names))) {
      if (llvm::Error Failure = notePass(F))
        return Failure;
    } else if (!Options.Baseline) {
      Book.meet(F.Key);
    }
  }

  CampaignRecord Last;
  if (Options.Baseline) {
    describeCompiler(Options.Baseline->Compiler, Last);
  } else {
    // What a newer build has gained, an older one has not lost.
    for (const CampaignRecord &C : Campaigns)
      if (C.Target == Book.Record.Target && C.Id != Book.Record.Id &&
          !C.build().isNewerThan(Book.Record.build()))
        Last = C;
  }
  for (const Route &Before : routesOf(Last))
    if (llvm::Error Failure = fileLostFeatures(Before, Last.Target + " " + Last.CompilerVersion))
      return Failure;
  return llvm::Error::success();
}

} // namespace lanesmith
