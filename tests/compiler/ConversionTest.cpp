#include "generator/Generator.h"
#include "oracle/Oracle.h"
#include "targets/Reference.h"

#include <gtest/gtest.h>

namespace lanesmith {
namespace {

// Without these features, all that touches shared memory is a swizzled conversion within a CTA.
// Casts and masks are left out because LLVM narrows a load of which only some bits are used.
TEST(Conversion, SwizzledScratchHasNoBankConflicts) {
  using enum Feature;
  GeneratorOptions Options{.Filter = llvm::cantFail(FeatureFilter::make(
                               {},
                               {Buffers, Slices, AllReduce, Markers, Clusters, Casts, Elementwise,
                                Gathers, Histograms, Addresses},
                               lane::Arch::Sm90))};
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  Oracle Judge({llvm::cantFail(referenceTarget())});
  Progress Unwatched;
  uint64_t Wavefronts = 0;
  for (uint64_t Index = 0; Index < 400; ++Index) {
    lane::OwnedProgram Program = llvm::cantFail(generate(*Context, /*Seed=*/11, Index, Options));
    Judgement Result = llvm::cantFail(Judge.judge(*Program, {}, Unwatched));
    ASSERT_EQ(Result.verdict(), Verdict::Pass) << Result.evidence() << lane::printCase(*Program);
    ASSERT_EQ(Result.Counts.BankConflicts, 0U) << lane::printCase(*Program);
    Wavefronts += Result.Counts.SharedWavefronts;
  }
  EXPECT_GT(Wavefronts, 10'000U);
}

} // namespace
} // namespace lanesmith
