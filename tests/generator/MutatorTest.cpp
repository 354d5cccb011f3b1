#include "generator/mutate/Mutator.h"

#include "generator/mutate/Admission.h"
#include "generator/mutate/Mutant.h"
#include "ir/features/Detect.h"
#include "ir/interpreter/Interpreter.h"

#include <gmock/gmock.h>

#include <set>

namespace lanesmith {
namespace {

class Mutator : public testing::Test {
protected:
  lane::OwnedProgram generated(uint64_t Index, const GeneratorOptions &Options = {}) {
    return Unwrap(generate(*Context, 1, Index, Options));
  }

  /// Checks the text, which is all that a campaign gets.
  void expectCertified(lane::ProgramOp Program) {
    std::string Text = lane::printCase(Program);
    llvm::Expected<lane::OwnedProgram> Parsed = lane::parseCase(Text, "printed", *Context);
    ASSERT_EQ(llvm::toString(Parsed.takeError()), "") << Text;
    ASSERT_EQ(llvm::toString(interpret(**Parsed).takeError()), "") << Text;
  }

  /// Follows lines of descent, with a crossover at every fourth step.
  unsigned breed(const GeneratorOptions &Options, llvm::function_ref<void(lane::ProgramOp)> Check) {
    unsigned Children = 0;
    for (uint64_t Line = 0; Line < Lines; ++Line) {
      lane::OwnedProgram Parent;
      // An outsize program has no children.
      for (uint64_t Index = Line; !Parent || !admit(*Parent, Options); Index += Lines)
        Parent = generated(Index, Options);
      Random Draw(2, Line);
      for (unsigned Step = 0; Step < Steps; ++Step) {
        std::string Before = lane::printCase(*Parent);
        lane::OwnedProgram Child =
            Step % 4 == 3 ? crossOver(*Parent, *generated(Lines + Step, Options), Draw, Options)
                          : mutate(*Parent, Draw, Options);
        EXPECT_EQ(lane::printCase(*Parent), Before);
        if (!Child)
          continue;
        Check(*Child);
        Parent = std::move(Child);
        ++Children;
      }
    }
    return Children;
  }

  static constexpr unsigned Lines = 15, Steps = 16;
  llvm::ExitOnError Unwrap;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
};

TEST_F(Mutator, DescendantsAreCertifiedCases) {
  EXPECT_GT(breed({}, [&](lane::ProgramOp Child) { expectCertified(Child); }),
            Lines * Steps * 9 / 10);
}

TEST_F(Mutator, DescendantsKeepToTheFilterAndTheRoutes) {
  using enum Feature;
  GeneratorOptions Options{
      lane::Arch::Sm80, Unwrap(FeatureFilter::make({CrossWarp}, {Loops, F64}, lane::Arch::Sm80))};
  Options.Routes = {{"narrow", ~FeatureSet{AllReduce, Calls}}};
  unsigned Children = breed(Options, [&](lane::ProgramOp Child) {
    EXPECT_EQ(
        (featuresOf(Child) & FeatureSet{CrossWarp, Loops, F64, AllReduce, Calls, Clusters}).str(),
        "cross-warp");
    EXPECT_EQ(routeOf(Child), "narrow");
  });
  EXPECT_GT(Children, Lines * Steps / 2);
}

TEST_F(Mutator, EachMutationOftenGivesAnotherProgram) {
  constexpr unsigned Tries = 40;
  for (const Mutation &Kind : mutations()) {
    unsigned Admitted = 0;
    for (uint64_t Index = 0; Index < Tries; ++Index) {
      lane::OwnedProgram Parent = generated(Index);
      Random Draw(3, Index);
      Mutant M(*Parent, Draw, {});
      if (!Kind.Apply(M))
        continue;
      Mutant Unchanged(*Parent, Draw, {});
      for (Mutant *Each : {&M, &Unchanged}) {
        Each->sweep();
        Each->rename();
      }
      Admitted += admit(*M.Program, {}) &&
                  lane::printCase(*M.Program) != lane::printCase(*Unchanged.Program);
    }
    EXPECT_GE(Admitted, Tries / 10) << Kind.Name.str();
  }
}

TEST_F(Mutator, GrowthPutsNewKindsOfOpAroundAProduct) {
  auto NeighboursIn = [](lane::ProgramOp Program) {
    std::set<llvm::StringRef> Names;
    Program.walk([&](lane::DotOp Dot) {
      for (mlir::Operation *User : Dot->getUsers())
        Names.insert(User->getName().getStringRef());
      for (mlir::Value Operand : Dot->getOperands())
        if (mlir::Operation *Source = Operand.getDefiningOp())
          Names.insert(Source->getName().getStringRef());
    });
    return Names;
  };
  unsigned Parents = 0, Gained = 0;
  for (uint64_t Index = 0; Parents < 40; ++Index) {
    const lane::OwnedProgram Parent = generated(Index);
    if (!featuresOf(*Parent).has(Feature::Products))
      continue;
    ++Parents;
    Random Draw(5, Index);
    if (const lane::OwnedProgram Child = grow(*Parent, Draw, {})) {
      expectCertified(*Child);
      Gained += !std::ranges::includes(NeighboursIn(*Parent), NeighboursIn(*Child));
    }
  }
  EXPECT_GE(Gained, Parents / 4);
}

// The mix of the new ops must come from what the route accepts, however little that is.
TEST_F(Mutator, GrowthKeepsToANarrowRoute) {
  using enum Feature;
  GeneratorOptions Options;
  Options.Routes = {{"narrow", ~FeatureSet{Scrambled, XorBases, Mma, Rank1, Rank3, Casts}}};
  unsigned Children = 0;
  for (uint64_t Index = 0; Index < 40; ++Index) {
    Random Draw(6, Index);
    Children += static_cast<bool>(grow(*generated(Index, Options), Draw, Options));
  }
  EXPECT_GE(Children, 20U);
}

TEST_F(Mutator, ACrossOverHasPartsOfBothParents) {
  auto Only = [&](Feature Type) {
    return GeneratorOptions{.Filter = Unwrap(FeatureFilter::make(
                                {Type}, {Feature::ArgMin, Feature::ArgMax}, lane::Arch::Sm90))};
  };
  unsigned Mixed = 0;
  for (uint64_t Index = 0; Index < 100; ++Index) {
    Random Draw(4, Index);
    lane::OwnedProgram Child = crossOver(*generated(Index, Only(Feature::I8)),
                                         *generated(Index + 100, Only(Feature::I64)), Draw, {});
    Mixed += Child && featuresOf(*Child).includes({Feature::I8, Feature::I64});
  }
  EXPECT_GE(Mixed, 75U);
}

TEST_F(Mutator, AnUncertainProgramIsNotAdmitted) {
  auto Admits = [&](const std::string &Name) {
    return admit(
        *Unwrap(lane::readCase(LANESMITH_SOURCE_DIR "/tests/cli/Inputs/" + Name, *Context)), {});
  };
  EXPECT_TRUE(Admits("split-lanes.mlir"));
  EXPECT_FALSE(Admits("overflow.mlir"));
}

} // namespace
} // namespace lanesmith
