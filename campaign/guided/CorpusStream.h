#pragma once

#include "campaign/ProgramStream.h"
#include "campaign/guided/Corpus.h"
#include "campaign/guided/Guides.h"

namespace lanesmith::guided {

/// Judges the programs of a corpus, and then those of guides or, with none, of the generator. A
/// guide works only in the place of an idle worker, so the two together keep to `Workers` cores.
class CorpusStream final : public ProgramSource {
public:
  CorpusStream(const StreamOptions &Options, const OracleOptions &Oracle, SeedPrograms Seeds,
               std::optional<GuideOptions> Guidance);

  bool isDone() const override { return Rest ? Rest->isDone() : Taken >= Options.size(); }
  llvm::Expected<std::optional<JudgedProgram>> next() override;
  void steer(const Steering &Chosen) override;
  llvm::Expected<JudgePool &> idleWorkers(llvm::function_ref<bool()> ShouldStop) override;

private:
  /// How many more programs may be under way.
  uint64_t room() const;
  llvm::Error submit(std::string Text);
  llvm::Error submitSeeds();
  llvm::Error submitGuided();
  llvm::Error collect(std::chrono::milliseconds AtMost);

  StreamOptions Options;
  OracleOptions Oracle;
  SeedPrograms Seeds;
  std::optional<Guides> Guidance;
  std::optional<JudgePool> Judges;
  /// Without guides, all that comes after the seeds.
  std::optional<ProgramStream> Rest;
  /// The programs that the workers have and those that they have judged, by position in the shard,
  /// as are the two counts.
  std::map<uint64_t, std::string> InFlight;
  std::map<uint64_t, JobResult> Early;
  uint64_t Submitted, Taken;
};

} // namespace lanesmith::guided
