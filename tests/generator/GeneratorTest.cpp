#include "generator/Generator.h"

#include "ir/features/Detect.h"
#include "ir/interpreter/Interpreter.h"

#include "llvm/Support/Regex.h"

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
    llvm::Expected<Interpretation> Wanted = interpret(Program);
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

/// Whether the value comes from a coordinate of rank 1 by way of a division or a shift.
static bool isBent(mlir::Value V, bool HasBend = false) {
  mlir::Operation *Op = V.getDefiningOp();
  if (!Op || llvm::isa<lane::IotaOp>(Op))
    return Op && HasBend && lane::shapeOf(V.getType()).rank() == 1;
  HasBend |= llvm::isa<mlir::arith::DivSIOp, mlir::arith::ShRSIOp>(Op);
  return !llvm::isa<lane::ArrayOp>(Op) &&
         llvm::any_of(Op->getOperands(), [&](mlir::Value Each) { return isBent(Each, HasBend); });
}

TEST_F(Generator, IndexFunctionsReachTheOffsetsOfLoadsAndStores) {
  const GeneratorOptions Options =
      options({Feature::Addresses, Feature::Broadcast, Feature::Elementwise, Feature::Division,
               Feature::Rank2},
              {});
  unsigned Loads = 0, Stores = 0;
  for (uint64_t Index = 0; Index < 200; ++Index) {
    lane::OwnedProgram Program = draw(1, Index, Options);
    Program->walk([&](lane::LoadAtOp Op) { Loads += isBent(Op.getOffsets()); });
    Program->walk([&](lane::StoreAtOp Op) { Stores += isBent(Op.getOffsets()); });
  }
  EXPECT_GT(Loads, 10U);
  EXPECT_GT(Stores, 2U);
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

/// How a feature shows in a program's text, whichever op has it. This owes nothing to `featuresOf`.
const std::pair<Feature, const char *> Spellings[] = {
    {Feature::I1, "lane\\..*[<x]i1[,>]"},
    {Feature::I8, "[<x ]i8"},
    {Feature::I16, "[<x ]i16"},
    {Feature::I32, "[<x]i32"},
    {Feature::I64, "[<x ]i64"},
    {Feature::F16, "[<x ]f16"},
    {Feature::BF16, "[<x ]bf16"},
    {Feature::F32, "[<x ]f32"},
    {Feature::F64, "[<x ]f64"},
    {Feature::Add, "reduce.* add[if]"},
    {Feature::Mul, "reduce.* mul[if]"},
    {Feature::Min, "reduce.* min"},
    {Feature::Max, "reduce.* max"},
    {Feature::And, "reduce.* andi"},
    {Feature::Or, "reduce.* ori"},
    {Feature::Xor, "reduce.* xori"},
    {Feature::ArgMin, "argmin"},
    {Feature::ArgMax, "argmax"},
    {Feature::Rank4, "reduce.*tensor<([0-9]+x){4}"},
    {Feature::Tuples, "reduce [a-z]+,"},
    {Feature::Partial, " first "},
    {Feature::AllReduce, "allreduce"},
    {Feature::SpecialFloats, "load (edges|nans|bits).*[<x]b?f[0-9]"},
    {Feature::Broadcast, "lane.broadcast"},
    {Feature::Convert, "lane.convert"},
    {Feature::Elementwise, "arith.(add|sub|mul|and|x?or|min|max|sh|neg|select|cmp.*tensor)"},
    {Feature::Casts, "arith.(ext|trunc|[su]itofp|fpto|bitcast)"},
    {Feature::Buffers, "lane.alloc"},
    {Feature::Slices, "lane.slice"},
    {Feature::Views, "lane.view"},
    {Feature::Volatile, "volatile"},
    {Feature::Calls, "call @|private"},
    {Feature::TensorCalls, "func private.*tensor"},
    {Feature::BufferCalls, "func private.*buffer"},
    {Feature::Loops, "scf.for"},
    {Feature::Branches, "scf.if"},
    {Feature::Division, "arith.(div|rem)[su]i"},
    {Feature::Splats, "lane.splat"},
    {Feature::Transposes, "lane.transpose"},
    {Feature::Flips, "lane.flip"},
    {Feature::Scans, "lane.scan"},
    {Feature::Recurrences, "affine"},
    {Feature::Sorts, "lane.sort"},
    {Feature::Unrolling, "loop_unroll_factor"},
    {Feature::Flattening, "flatten"},
    {Feature::Grids, " grid |program_id|num_programs"},
    {Feature::Handovers, "lane.handover"},
    {Feature::Assumptions, "lane.assume"},
    {Feature::Maths, "math.(abs|fma)|lane.clampf"},
    {Feature::Approximations, "divf|math.(r?sqrt|exp|log)"},
    {Feature::Fp8, "_fp8"},
    {Feature::Markers, "lane.record"},
    {Feature::Stages, "@stage"},
    {Feature::Temporaries, "lane.temporary"},
    {Feature::Clusters, "ctas (2|4|8|16)"},
    {Feature::Unsigned, "(min|max)ui"},
    {Feature::NanPropagation, "(min|max)imumf"},
    {Feature::UnitAxis, " first 1 "}};

TEST_F(Generator, AFeatureCoversEveryOpThatSpellsIt) {
  std::vector<std::pair<std::string, FeatureSet>> Programs;
  for (uint64_t Index = 0; Index < 300; ++Index) {
    lane::OwnedProgram Program = draw(9, Index);
    Programs.emplace_back(lane::printCase(*Program), featuresOf(*Program));
  }
  for (auto [F, Pattern] : Spellings) {
    SCOPED_TRACE(featureName(F).str());
    const llvm::Regex Spelling(Pattern, llvm::Regex::Newline);
    unsigned Met = 0;
    for (const auto &[Index, Program] : llvm::enumerate(Programs)) {
      if (Program.second.has(F) && Met >= 3)
        continue;
      if (!Spelling.match(Program.first))
        continue;
      ASSERT_TRUE(Program.second.has(F)) << Program.first;
      // Where the default mix has it, leaving it out is no accident.
      const std::string Without = lane::printCase(*draw(9, Index, options({}, {F})));
      ASSERT_FALSE(Spelling.match(Without)) << Without;
      ++Met;
    }
    EXPECT_GT(Met, 0U);
  }
}

TEST_F(Generator, ValuesKeepToTheFeaturesThatAreLeft) {
  const GeneratorOptions Options =
      options({Feature::Casts, Feature::Views, Feature::Calls, Feature::TensorCalls}, {});
  unsigned Floats = 0;
  for (uint64_t Index = 0; Index < 200; ++Index) {
    lane::OwnedProgram Program = draw(10, Index, Options);
    const Interpretation Wanted = llvm::cantFail(interpret(*Program));
    for (const auto &[Store, Values] : Wanted.Outputs.front()) {
      ASSERT_FALSE(Values->hasRanges()) << lane::printCase(*Program);
      if (!Values->Type.isFloat())
        continue;
      ++Floats;
      for (Element E : Values->Elements) {
        const double Size = std::abs(Values->Type.asDouble(E.Value));
        ASSERT_TRUE(Size == 0 ||
                    (Size > Values->Type.smallestNormal() && Size < Values->Type.largest()))
            << Size << " in " << lane::printCase(*Program);
      }
    }
  }
  EXPECT_GT(Floats, 200U);
}

TEST_F(Generator, AnArgminOfFloatsAloneKeepsATypeForItsIndex) {
  EXPECT_EQ((featuresOf(*draw(3, 0, options({Feature::F16, Feature::ArgMin}, {Feature::I32}))) &
             FeatureSet{Feature::I16, Feature::I32, Feature::I64, Feature::ArgMin})
                .str(),
            "i64,argmin");
}

TEST_F(Generator, AnErrorNamesWhatTheTargetLacks) {
  auto ErrorFor = [&](FeatureSet Only) {
    GeneratorOptions Options = options(Only, {});
    Options.Routes = {{"", ~FeatureSet{Feature::XorBases, Feature::Calls}},
                      {"source", ~FeatureSet{Feature::XorBases, Feature::Calls, Feature::Mma}},
                      {"unused", FeatureSet::all(), /*Weight=*/0}};
    return llvm::toString(generate(*Context, 1, 0, Options).takeError());
  };
  EXPECT_THAT(ErrorFor({Feature::XorBases}), HasSubstr("the target lacks xor-bases,"));
  EXPECT_THAT(ErrorFor({Feature::DeepCalls, Feature::Mma}), HasSubstr("lacks deep-calls,"));
  EXPECT_EQ(ErrorFor({Feature::XorBases, Feature::Mma}), "");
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
  // 28% of the programs are free to meet it.
  EXPECT_LT(Steered, CountWith(Cause, {}) * 2 / 5);
  for (Feature F : Cause.members())
    EXPECT_GT(CountWith({F}, {.Avoided = {Cause}}), Steered * 3 / 2);
}

TEST_F(Generator, SteeringFromSharedMemoryLeavesRoomForBuffers) {
  unsigned WithScratch = 0, WithBuffersAlone = 0;
  for (uint64_t Index = 0; Index < 200; ++Index) {
    FeatureSet Has = featuresOf(*draw(6, Index, {.Avoided = {{Feature::SharedMemory}}}));
    bool HasScratch = Has.has(Feature::CrossWarp) || Has.has(Feature::ConvertInWarp);
    WithScratch += HasScratch;
    WithBuffersAlone += !HasScratch && Has.has(Feature::Buffers);
  }
  EXPECT_LT(WithScratch, 200U * 28 / 100);
  EXPECT_GT(WithBuffersAlone, 10U);
}

TEST_F(Generator, ARouteThatLacksWhatIsAskedForIsNotTaken) {
  GeneratorOptions Options{
      .Routes = {{"source", ~FeatureSet{Feature::Convert}}, {"", FeatureSet::all()}}};
  Options.Filter.AnyOf = {Feature::Convert};
  for (uint64_t Index = 0; Index < 10; ++Index)
    EXPECT_EQ(routeOf(*draw(6, Index, Options)), "");
}

TEST_F(Generator, ARouteThatCannotGiveWhatIsAskedForYieldsToAnother) {
  using enum Feature;
  GeneratorOptions Options = options({SplitLanes, Add}, {CrossWarp, Clusters, Calls});
  Options.Routes = {{"source", ~FeatureSet{Mma, Scrambled, XorBases}, /*Weight=*/100},
                    {"", FeatureSet::all()}};
  EXPECT_EQ(routeOf(*draw(6, 0, Options)), "");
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
            "clusters,fp8,packed,cross-cta,convert-in-cluster,cta-exchange");
}

TEST_F(Generator, ContradictoryFiltersAreErrors) {
  EXPECT_THAT(filterError("calls", "calls"), HasSubstr("needs calls"));
  EXPECT_THAT(filterError("deep-calls", "calls"), HasSubstr("needs calls"));
  EXPECT_THAT(filterError("ternary", "i32"), HasSubstr("needs i32"));
  EXPECT_THAT(filterError("", "rank-1,rank-2,rank-3,rank-4"), HasSubstr("needs one of rank-1"));
  EXPECT_EQ(filterError("calls", "deep-calls"), "");
  EXPECT_FALSE(options({}, {Feature::Scans, Feature::Sorts}).Filter.Allowed.has(Feature::Reversed));
  EXPECT_TRUE(
      options({Feature::Reversed, Feature::Loops}, {}).Filter.Allowed.has(Feature::Reversed));
}

TEST_F(Generator, AFilterThatNoProgramPassesIsAnError) {
  GeneratorOptions Impossible = {.Filter = {~FeatureSet::of(FeatureGroup::Construct)}};
  Impossible.Filter.AnyOf = {Feature::CrossCta};
  EXPECT_THAT(llvm::toString(generate(*Context, 1, 0, Impossible).takeError()),
              HasSubstr("--only"));
}

} // namespace
} // namespace lanesmith
