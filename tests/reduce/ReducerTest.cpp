#include "reduce/Reducer.h"

#include "generator/Generator.h"
#include "ir/features/Detect.h"
#include "ir/interpreter/Interpreter.h"
#include "tests/process/Scratch.h"
#include "tests/triage/Cases.h"
#include "triage/Needs.h"

#include "llvm/Support/xxhash.h"
#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using llvm::StringRef;
using testing::HasSubstr;
using testing::Not;

Predicate holding(std::function<bool(StringRef)> IsInteresting, unsigned Batch = 1) {
  return {[IsInteresting](llvm::ArrayRef<std::string> Cases) -> std::optional<size_t> {
            const std::string *First = llvm::find_if(Cases, IsInteresting);
            return First == Cases.end() ? std::nullopt
                                        : std::optional<size_t>(First - Cases.begin());
          },
          Batch};
}

Predicate containing(std::vector<StringRef> Needed) {
  return holding([Needed](StringRef Case) {
    return llvm::all_of(Needed, [&](StringRef Text) { return Case.contains(Text); });
  });
}

const std::string Chain = caseOf(R"(
    %0 = arith.muli %in, %in : !t
    %1 = arith.xori %0, %in : !t
    %2 = arith.subi %1, %in : !t
    lane.store %2 : !t
    %3 = lane.reduce addi %in axis 0 : !t
    lane.store %3 : tensor<i32>)");

TEST(Passes, RemoveWhatIsNotNeeded) {
  Reduction R = valueOf(reduceCase(Chain, containing({"lane.reduce"})));
  EXPECT_EQ(R.Size.Ops, 3U) << R.Text;
  EXPECT_THAT(R.Text, HasSubstr("lane.reduce"));
}

TEST(Passes, BypassTheOpsAfterAndBetween) {
  EXPECT_EQ(valueOf(reduceCase(Chain, containing({"muli"}))).Size.Ops, 3U);
  Reduction R = valueOf(reduceCase(Chain, containing({"muli", "subi"})));
  EXPECT_EQ(R.Size.Ops, 4U) << R.Text;
}

constexpr StringRef Callee = R"(func.func private @f(%a: !t, %b: !t) -> (!t, !t) {
    %0 = arith.muli %a, %a : !t
    %1 = arith.xori %b, %b : !t
    return %0, %1 : !t, !t
  })";
const std::string Calling = caseOf(R"(%0:2 = call @f(%in, %in) : (!t, !t) -> (!t, !t)
    lane.store %0#0 : !t
    lane.store %0#1 : !t)",
                                   Callee);

TEST(Passes, InlineACall) {
  Reduction R = valueOf(reduceCase(Calling, containing({"muli"})));
  EXPECT_THAT(R.Text, Not(HasSubstr("@f")));
  EXPECT_EQ(R.Size.Ops, 3U) << R.Text;
}

TEST(Passes, ShortenTheSignatureOfACallThatIsNeeded) {
  Reduction R = valueOf(reduceCase(Calling, containing({"muli", "call"})));
  EXPECT_THAT(R.Text, Not(HasSubstr("%arg1")));
  EXPECT_THAT(R.Text, Not(HasSubstr("xori")));
  EXPECT_EQ(R.Size.Calls, 1U);
}

TEST(Passes, InlineALoop) {
  std::string Loop = caseOf(R"(%c0 = arith.constant 0 : i32
    %c1 = arith.constant 1 : i32
    %c3 = arith.constant 3 : i32
    %0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %in) -> (!t) : i32 {
      %1 = arith.muli %x, %in : !t
      scf.yield %1 : !t
    }
    lane.store %0 : !t)");
  EXPECT_EQ(valueOf(reduceCase(Loop, containing({"muli"}))).Size.Ops, 3U);
}

TEST(Passes, InlineEitherArmOfABranch) {
  std::string Branch = caseOf(R"(%bit = lane.load bits seed 1 : tensor<i1>
    %flag = lane.scalar %bit : tensor<i1>
    %0 = scf.if %flag -> (!t) {
      %1 = arith.muli %in, %in : !t
      scf.yield %1 : !t
    } else {
      %1 = arith.xori %in, %in : !t
      scf.yield %1 : !t
    }
    lane.store %0 : !t)");
  for (StringRef Arm : {"muli", "xori"})
    EXPECT_EQ(valueOf(reduceCase(Branch, containing({Arm}))).Size.Ops, 3U) << Arm.str();
}

TEST(Passes, DropTheMembersOfATupleFromBothEnds) {
  std::string Tuple = caseOf(R"(
    %0:3 = lane.reduce addi, maxsi, xori %in, %in, %in axis 0 : !t, !t, !t
    lane.store %0#1 : tensor<i32>)");
  EXPECT_THAT(valueOf(reduceCase(Tuple, containing({"maxsi"}))).Text,
              HasSubstr("lane.reduce maxsi %0 axis"));
}

/// Reduces the first few generated programs that have the features, for as long as they have them.
std::vector<Reduction> reducedTo(const FeatureSet &Needed) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  auto HasThem = [&](StringRef Case) {
    return featuresOf(*valueOf(lane::parseCase(Case, "candidate", *Context))).includes(Needed);
  };
  // A scan spans warps as a reduction does, and a buffer that a call takes lives across that call.
  // Each is another way to have a feature, which the reducer must not trade for the first.
  using enum Feature;
  const GeneratorOptions Options{.Filter = valueOf(FeatureFilter::make(
                                     {}, {Scans, Sorts, Flips, BufferCalls}, lane::Arch::Sm90))};
  std::vector<Reduction> All;
  for (uint64_t Index = 0; All.size() < 6; ++Index)
    if (std::string Text = lane::printCase(*valueOf(generate(*Context, 3, Index, Options)));
        HasThem(Text))
      All.push_back(valueOf(reduceCase(Text, holding(HasThem), Goal::FewestFeatures)));
  return All;
}

TEST(Reducer, ShrinksTypesLayoutsAndThreadsToThePlainest) {
  for (const Reduction &R : reducedTo({Feature::SplitLanes})) {
    EXPECT_EQ(R.Size.Ops, 3U) << R.Text;
    EXPECT_THAT(R.Text, testing::AllOf(HasSubstr("warps 1 ctas 1"), HasSubstr("reduce addf"),
                                       HasSubstr("tensor<4xf32")));
  }
}

TEST(Reducer, AsksLessOfAPredicateThatIgnoresLayouts) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  const GeneratorOptions Scrambled{
      .Filter = valueOf(
          FeatureFilter::make({Feature::Scrambled}, {Feature::Products}, lane::Arch::Sm90))};
  const std::string Text = lane::printCase(*valueOf(generate(*Context, 1, 0, Scrambled)));
  Predicate Test = containing({"lane.reduce"});
  const Reduction Asked = valueOf(reduceCase(Text, Test));
  Test.IgnoresLayouts = true;
  const Reduction Unasked = valueOf(reduceCase(Text, Test));
  EXPECT_EQ(Unasked.Text, Asked.Text);
  EXPECT_LT(Unasked.Candidates, Asked.Candidates);
}

TEST(Reducer, DifferentProgramsWithOneCauseEndAtThatCause) {
  using enum Feature;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  for (auto [F, Traits] : {std::pair(SplitLanes, "split-lanes"),
                           {CrossWarp, "cross-warp"},
                           {Partial, "partial"},
                           {ArgMin, "argmin"},
                           {LiveAcrossCall, "live-across-call"},
                           {Markers, "markers"}})
    for (const Reduction &R : reducedTo({F}))
      EXPECT_EQ(Needs::of(*valueOf(lane::parseCase(R.Text, "", *Context))).traits().str(), Traits)
          << R.Text;
}

TEST(Reducer, TriesNoCandidateWhoseGainThePredicateForbids) {
  const std::string Buffered = caseOf(R"(%b = lane.alloc : !lane.buffer<32xi32>
    lane.write %in to %b : !t to !lane.buffer<32xi32>)");
  Predicate Test = containing({"lane.write"});
  Test.AllowsGain = [](const FeatureSet &, const FeatureSet &) { return false; };
  EXPECT_EQ(valueOf(reduceCase(Buffered, Test)).Candidates, 0U);
  EXPECT_GT(valueOf(reduceCase(Buffered, containing({"lane.write"}))).Candidates, 0U);
}

TEST(Reducer, APredicatesErrorIsAnError) {
  Predicate Broken{[](llvm::ArrayRef<std::string>) -> llvm::Expected<std::optional<size_t>> {
    return llvm::createStringError("the disk is full");
  }};
  EXPECT_EQ(errorOf(reduceCase(Chain, Broken)), "the disk is full");
}

TEST(Reducer, StoppingKeepsTheBestSoFar) {
  std::string Accepted;
  Predicate Test = holding([&](StringRef Case) {
    EXPECT_EQ(Accepted, "") << "it went on after being told to stop";
    if (Case.contains("muli"))
      Accepted = Case;
    return !Accepted.empty();
  });
  Test.ShouldStop = [&] { return !Accepted.empty(); };
  Reduction R = valueOf(reduceCase(Chain, Test));
  EXPECT_EQ(R.Text, Accepted);
  EXPECT_LT(R.Size.Ops, 7U);
}

/// Accepts a third of all cases, by their text alone.
bool isLucky(StringRef Case) { return llvm::xxh3_64bits(Case) % 3 == 0; }

TEST(Reducer, ItsBudgetEndsItAtOnePlaceWhateverTheBatchSize) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  const std::string Text = lane::printCase(*valueOf(generate(*Context, 7, 0)));
  auto Within = [&](uint64_t MostOps, unsigned Batch) {
    Predicate Test = holding(isLucky, Batch);
    Test.MostOps = MostOps;
    return valueOf(reduceCase(Text, Test));
  };
  const unsigned Unlimited = Within(UINT64_MAX, 1).Candidates;
  for (uint64_t MostOps : {1, 20, 50}) {
    const Reduction OneByOne = Within(MostOps, 1), Batched = Within(MostOps, 4);
    EXPECT_GT(OneByOne.Candidates, 0U);
    EXPECT_LT(OneByOne.Candidates, Unlimited);
    EXPECT_EQ(Batched.Candidates, OneByOne.Candidates);
    EXPECT_EQ(Batched.Text, OneByOne.Text);
  }
}

/// Set LANESMITH_REDUCER_PROGRAMS for a longer run.
TEST(Reducer, EveryCandidateIsDefinedAndTheBatchSizeDoesNotMatter) {
  const char *Asked = std::getenv("LANESMITH_REDUCER_PROGRAMS");
  unsigned Programs = Asked ? std::stoul(Asked) : 30, Shrunk = 0;
  for (unsigned Index = 0; Index < Programs; ++Index) {
    SCOPED_TRACE("lanesmith gen --seed 7 --index " + std::to_string(Index));
    std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
    std::string Text = lane::printCase(*valueOf(generate(*Context, 7, Index)));
    auto Checked = [&](StringRef Case) {
      lane::OwnedProgram Program = valueOf(lane::parseCase(Case, "candidate", *Context));
      EXPECT_EQ(errorOf(interpret(*Program)), "no error") << Case.str();
      return isLucky(Case);
    };
    Reduction OneByOne = valueOf(reduceCase(Text, holding(Checked)));
    EXPECT_EQ(valueOf(reduceCase(Text, holding(isLucky, 3))).Text, OneByOne.Text);
    Shrunk += OneByOne.Text != Text;
  }
  EXPECT_GT(Shrunk, Programs / 2);
}

} // namespace
} // namespace lanesmith
