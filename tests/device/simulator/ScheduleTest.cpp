#include "tests/device/simulator/Explorer.h"
#include "tests/device/simulator/Harness.h"

#include <set>

namespace lanesmith::test {
namespace {

/// One run of the simulator must find a race exactly when comparing every pair of accesses does,
/// and where it finds none, every schedule must end as its own did.
TEST(Schedules, AgreeWithOneRunOfTheSimulator) {
  constexpr unsigned Schedules = 24;
  const char *Wanted = std::getenv("LANESMITH_EXPLORED_PROGRAMS");
  const unsigned Programs = Wanted ? std::stoul(Wanted) : 2000;
  Simulator Sim;
  unsigned Passes = 0, SeveralOutcomes = 0;
  for (unsigned Seed = 0; Seed < Programs; ++Seed) {
    std::mt19937 Random(Seed);
    Program P = drawProgram(Random);
    Launch L = toLaunch(P);
    Outcome Result = llvm::cantFail(Sim.run(L));
    SCOPED_TRACE("seed " + std::to_string(Seed) + "\n" + L.Ptx + report(Result));

    std::set<Bytes> Outcomes;
    for (unsigned Schedule = 0; Schedule < Schedules; ++Schedule) {
      Exploration Found = explore(P, Random);
      ASSERT_EQ(verdict(Result), Found.SawRace ? Verdict::Race : Verdict::Pass);
      Outcomes.insert(Found.Output);
    }
    SeveralOutcomes += Outcomes.size() > 1;
    if (verdict(Result) == Verdict::Pass) {
      ++Passes;
      Bytes Simulated = Result.Buffers->front();
      Simulated.resize(Outcomes.begin()->size());
      ASSERT_THAT(Outcomes, testing::ElementsAre(Simulated));
    }
  }
  std::cout << Passes << " of " << Programs << " programs pass; " << SeveralOutcomes
            << " of the rest showed several outcomes\n";
  // Neither side of the claim may be empty.
  EXPECT_GT(Passes, Programs / 4);
  EXPECT_GT(SeveralOutcomes, Programs / 8);
}

} // namespace
} // namespace lanesmith::test
