#include "generator/Generator.h"
#include "oracle/Oracle.h"
#include "targets/Reference.h"
#include "tests/compiler/AccessReplay.h"

#include <gtest/gtest.h>

#include <regex>

namespace lanesmith::test {
namespace {

/// Hands the oracle whatever it was last given.
struct Fixed final : Target {
  explicit Fixed(const Executable &Given) : Given(Given) {}
  llvm::Expected<Compilation> compile(lane::ProgramOp, const PassOptions &) override {
    return Compilation{Given};
  }

  const Executable &Given;
};

struct PtxBarrier {
  size_t Position, Length;
  simt::Scope Among;
};

std::vector<PtxBarrier> barriersIn(const std::string &Ptx) {
  static const std::regex Form(
      R"((bar\.warp\.sync[^;]*;)|(bar\.sync[^;]*;)|barrier\.cluster\.arrive[^;]*;[^;]*;)");
  std::vector<PtxBarrier> Found;
  for (std::sregex_iterator Match(Ptx.begin(), Ptx.end(), Form), End; Match != End; ++Match)
    Found.push_back({static_cast<size_t>(Match->position()), static_cast<size_t>(Match->length()),
                     (*Match)[1].matched   ? simt::Scope::Warp
                     : (*Match)[2].matched ? simt::Scope::Cta
                                           : simt::Scope::Cluster});
  return Found;
}

// LANESMITH_DELETION_PROGRAMS sets the size of the experiment.
TEST(BarrierDeletion, EachIsFlaggedOrNeedless) {
  const char *Asked = std::getenv("LANESMITH_DELETION_PROGRAMS");
  const unsigned Programs = Asked ? std::stoul(Asked) : 40;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  std::unique_ptr<Target> Compiler = llvm::cantFail(referenceTarget()).Make();
  Executable Mutant;
  Oracle Judge({{"", [&] { return std::make_unique<Fixed>(Mutant); }}});
  Progress Unwatched;

  // The replay knows only the barriers that the analysis of shared memory inserts, and no
  // address that depends on data.
  const GeneratorOptions Options{.Filter = {~FeatureSet{Feature::Handovers, Feature::Gathers}}};
  unsigned Deleted = 0, Flagged = 0;
  std::map<Consequence, unsigned> Unflagged;
  for (uint64_t Index = 0, Done = 0; Done < Programs; ++Index) {
    lane::OwnedProgram Program = llvm::cantFail(generate(*Context, /*Seed=*/5, Index, Options));
    const auto Whole = std::get<Executable>(llvm::cantFail(Compiler->compile(*Program, {})).Result);
    std::vector<PtxBarrier> Barriers = barriersIn(Whole.Ptx);
    Done += !Barriers.empty();
    AccessReplay Replay(*Program);
    ASSERT_EQ(Replay.barriers(),
              llvm::map_to_vector(Barriers, [](PtxBarrier B) { return B.Among; }));

    for (auto [Number, Barrier] : llvm::enumerate(Barriers)) {
      Mutant = Whole;
      Mutant.Ptx.erase(Barrier.Position, Barrier.Length);
      Judgement Result = llvm::cantFail(Judge.judge(*Program, {}, Unwatched));
      ++Deleted;
      // A race that spoils a branch's condition has the graver verdict barrier-error.
      if (llvm::any_of(Result.Problems, [](const Problem &P) {
            return P.Kind == Verdict::Race || P.Kind == Verdict::BadAccess;
          })) {
        ++Flagged;
        continue;
      }
      Consequence Truth = Replay.without(Number);
      ++Unflagged[Truth];
      if (Truth == Consequence::StrongAccesses)
        continue;
      EXPECT_EQ(Result.verdict(), Verdict::Pass) << "barrier " << Number << " of program " << Index;
      EXPECT_NE(Truth, Consequence::Race)
          << "missed: barrier " << Number << " of program " << Index;
    }
  }
  llvm::outs() << llvm::formatv(
      "{0} barriers of {1} programs: {2} flagged, {3} never reached, {4} needless, "
      "{5} between stores alone, {6} between strong accesses, {7} missed\n",
      Deleted, Programs, Flagged, Unflagged[Consequence::NeverReached],
      Unflagged[Consequence::None], Unflagged[Consequence::StoresCollide],
      Unflagged[Consequence::StrongAccesses], Unflagged[Consequence::Race]);
  llvm::outs().flush();
  // The compiler places barriers only where its analysis needs them.
  EXPECT_GT(Flagged, Deleted * 2 / 3);
}

} // namespace
} // namespace lanesmith::test
