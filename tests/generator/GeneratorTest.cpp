#include "generator/Generator.h"

#include "ir/features/Detect.h"
#include "ir/interpreter/Interpreter.h"

#include <gmock/gmock.h>

#include <map>
#include <set>

namespace lanesmith {
namespace {

using lane::Arch;
using testing::HasSubstr;

class Generator : public testing::Test {
protected:
  static GeneratorOptions options(FeatureSet Only, FeatureSet Without, Arch Target = Arch::Sm90) {
    return {Target, llvm::ExitOnError()(FeatureFilter::make(Only, Without, Target))};
  }

  lane::OwnedProgram draw(uint64_t Seed, uint64_t Index, const GeneratorOptions &Options = {}) {
    return llvm::ExitOnError("with " + Options.Filter.Allowed.str() +
                             ": ")(generate(*Context, Seed, Index, Options));
  }

  std::string text(uint64_t Seed, uint64_t Index) { return lane::printCase(*draw(Seed, Index)); }

  static void expectCertified(lane::ProgramOp Program) {
    ASSERT_EQ(llvm::toString(lane::verifyCase(Program)), "") << lane::printCase(Program);
    llvm::Expected<Expectation> Wanted = interpret(Program);
    ASSERT_EQ(llvm::toString(Wanted.takeError()), "") << lane::printCase(Program);
  }

  static std::string filterError(const char *Only, const char *Without, Arch Target = Arch::Sm90) {
    llvm::ExitOnError Unwrap;
    return llvm::toString(FeatureFilter::make(Unwrap(FeatureSet::parse(Only)),
                                              Unwrap(FeatureSet::parse(Without)), Target)
                              .takeError());
  }

  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
};

TEST_F(Generator, EveryProgramIsACertifiedCaseThatSurvivesPrinting) {
  for (Arch Target : {Arch::Sm80, Arch::Sm90, Arch::Sm100})
    for (uint64_t Index = 0; Index < 150; ++Index) {
      SCOPED_TRACE(stringifyArch(Target).str() + ", index " + std::to_string(Index));
      lane::OwnedProgram Program = draw(1, Index, options({}, {}, Target));
      ASSERT_EQ(Program->getArch(), Target);
      ASSERT_NO_FATAL_FAILURE(expectCertified(*Program));
      std::string Text = lane::printCase(*Program);
      llvm::Expected<lane::OwnedProgram> Parsed = lane::parseCase(Text, "printed", *Context);
      ASSERT_EQ(llvm::toString(Parsed.takeError()), "") << Text;
      ASSERT_EQ(lane::printCase(**Parsed), Text);
      ASSERT_EQ(featuresOf(**Parsed).str(), featuresOf(*Program).str());
    }
}

TEST_F(Generator, AProgramDependsOnItsSeedAndIndexAlone) {
  std::vector<std::string> InOrder;
  while (InOrder.size() < 60)
    InOrder.push_back(text(7, InOrder.size()));
  for (size_t Index = InOrder.size(); Index--;) {
    draw(8, Index);
    ASSERT_EQ(text(7, Index), InOrder[Index]) << "in a used context, index " << Index;
  }
  for (size_t Index = 0; Index < InOrder.size(); ++Index) {
    Context = lane::makeContext();
    ASSERT_EQ(text(7, Index), InOrder[Index]) << "in a fresh context, index " << Index;
  }
}

TEST_F(Generator, EveryBitOfTheSeedAndTheIndexCounts) {
  std::set<std::string> Texts = {text(0, 0)};
  for (unsigned I = 0; I < 64; ++I)
    Texts.insert({text(bit(I), 0), text(0, bit(I))});
  EXPECT_EQ(Texts.size(), 129U);
}

TEST_F(Generator, TheDefaultMixReachesEveryFeature) {
  FeatureSet Seen;
  for (uint64_t Index = 0; Index < 2000 && Seen != FeatureSet::all(); ++Index)
    Seen = Seen | featuresOf(*draw(2, Index));
  EXPECT_EQ((~Seen).str(), "");
}

TEST_F(Generator, OnlyGivesProgramsWithEachFeature) {
  for (Feature F : FeatureSet::all().members())
    for (uint64_t Index = 0; Index < 4; ++Index) {
      SCOPED_TRACE(featureName(F).str() + ", index " + std::to_string(Index));
      lane::OwnedProgram Program = draw(3, Index, options({F}, {}));
      FeatureSet Found = featuresOf(*Program);
      EXPECT_TRUE(Found.includes(withPrerequisites({F}))) << Found.str();
      if (featureGroup(F) < FeatureGroup::Construct)
        EXPECT_EQ((Found & FeatureSet::of(featureGroup(F))).str(), featureName(F));
      expectCertified(*Program);
    }
}

TEST_F(Generator, WithoutGivesProgramsThatLackEachFeature) {
  // Each feature is tried where the default mix has it, so that leaving it out is no accident.
  FeatureSet Untried = FeatureSet::all();
  for (uint64_t Index = 0; Index < 2000 && !Untried.empty(); ++Index)
    for (Feature F : (featuresOf(*draw(4, Index)) & Untried).members()) {
      Untried.set(F, false);
      for (uint64_t Near : {Index, Index + 1, Index + 2}) {
        SCOPED_TRACE(featureName(F).str() + ", index " + std::to_string(Near));
        lane::OwnedProgram Program = draw(4, Near, options({}, {F}));
        EXPECT_FALSE(featuresOf(*Program).has(F));
        expectCertified(*Program);
      }
    }
  EXPECT_EQ(Untried.str(), "");
}

TEST_F(Generator, SteeringAvoidsASetButNotItsMembers) {
  const FeatureSet Cause{Feature::Calls, Feature::CrossWarp};
  auto CountWith = [&](const FeatureSet &Wanted, const GeneratorOptions &Options) {
    return llvm::count_if(llvm::seq(200), [&](int Index) {
      return featuresOf(*draw(6, Index, Options)).includes(Wanted);
    });
  };
  auto Steered = CountWith(Cause, {.Avoided = {Cause}});
  EXPECT_GT(Steered, 0);
  EXPECT_LT(Steered, CountWith(Cause, {}) / 4);
  for (Feature F : Cause.members())
    EXPECT_GT(CountWith({F}, {.Avoided = {Cause}}), 3 * Steered);
}

TEST_F(Generator, SteeringFromSharedMemoryLeavesRoomForBuffers) {
  unsigned WithScratch = 0, WithBuffersAlone = 0;
  for (uint64_t Index = 0; Index < 200; ++Index) {
    FeatureSet Has = featuresOf(*draw(6, Index, {.Avoided = {{Feature::SharedMemory}}}));
    bool HasScratch = Has.has(Feature::CrossWarp) || Has.has(Feature::ConvertInWarp);
    WithScratch += HasScratch;
    WithBuffersAlone += !HasScratch && Has.has(Feature::Buffers);
  }
  EXPECT_LT(WithScratch, 40U);
  EXPECT_GT(WithBuffersAlone, 10U);
}

TEST_F(Generator, ARouteThatLacksWhatIsAskedForIsNotTaken) {
  GeneratorOptions Options{
      .Routes = {{"source", ~FeatureSet{Feature::Convert}}, {"", FeatureSet::all()}}};
  Options.Filter.AnyOf = {Feature::Convert};
  for (uint64_t Index = 0; Index < 10; ++Index)
    EXPECT_EQ(routeOf(*draw(6, Index, Options)), "");
}

TEST_F(Generator, AProgramStaysWithinItsRoute) {
  GeneratorOptions Options{
      .Routes = {{"", ~FeatureSet{Feature::Calls}}, {"source", ~FeatureSet{Feature::Convert}}}};
  std::map<std::string, FeatureSet> Seen;
  for (uint64_t Index = 0; Index < 80; ++Index) {
    lane::OwnedProgram Program = draw(6, Index, Options);
    FeatureSet &Own = Seen[routeOf(*Program).str()];
    Own = Own | featuresOf(*Program);
  }
  const FeatureSet Both{Feature::Calls, Feature::Convert};
  EXPECT_EQ((Seen[""] & Both).str(), "convert");
  EXPECT_EQ((Seen["source"] & Both).str(), "calls");
}

TEST_F(Generator, Sm80HasNoClusters) {
  for (uint64_t Index = 0; Index < 60; ++Index)
    ASSERT_EQ(draw(5, Index, options({}, {}, Arch::Sm80))->getCtas(), 1U) << Index;
  EXPECT_THAT(filterError("cross-cta", "", Arch::Sm80), HasSubstr("clusters, which sm_80"));
  EXPECT_EQ(filterError("cross-cta", ""), "");
  EXPECT_EQ((~options({}, {}, Arch::Sm80).Filter.Allowed).str(),
            "clusters,packed,cross-cta,convert-in-cluster,cta-exchange");
}

TEST_F(Generator, ContradictoryFiltersAreErrors) {
  EXPECT_THAT(filterError("calls", "calls"), HasSubstr("needs calls"));
  EXPECT_THAT(filterError("deep-calls", "calls"), HasSubstr("needs calls"));
  EXPECT_THAT(filterError("ternary", "i32"), HasSubstr("needs i32"));
  EXPECT_THAT(filterError("", "rank-1,rank-2,rank-3,rank-4"), HasSubstr("needs one of rank-1"));
  EXPECT_EQ(filterError("calls", "deep-calls"), "");
}

TEST_F(Generator, AFilterThatNoProgramPassesIsAnError) {
  GeneratorOptions Impossible = {.Filter = {~FeatureSet::of(FeatureGroup::Construct)}};
  Impossible.Filter.AnyOf = {Feature::CrossCta};
  EXPECT_THAT(llvm::toString(generate(*Context, 1, 0, Impossible).takeError()),
              HasSubstr("--only"));
}

} // namespace
} // namespace lanesmith
