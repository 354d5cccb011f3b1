#pragma once

#include "campaign/ProgramSource.h"
#include "campaign/guided/Feedback.h"
#include "campaign/guided/Guide.h"
#include "generator/Random.h"
#include "process/PrivateFolder.h"

#include <deque>

namespace lanesmith::guided {

/// How to run `lanesmith-guided`.
struct GuideOptions {
  std::string Executable;
  /// Ours, which it must share.
  std::string Version;
  /// The folder of the corpus, as an absolute path.
  std::string Corpus;
  /// It holds that folder, if the corpus is not to be kept.
  std::shared_ptr<PrivateFolder> Scratch;
  /// As in the `Brief`.
  bool FollowsTarget = false;
  std::vector<std::string> Aims;
};

/// Up to a guide for each worker. Each starts when it is first needed, and again after a death.
/// They learn from one another through the corpus.
class Guides {
public:
  Guides(GuideOptions Chosen, const StreamOptions &Stream);

  /// The programs that were asked for and not yet taken.
  unsigned owed() const;
  /// Asks for one more. Fewer must be owed than there are workers.
  llvm::Error ask(llvm::ArrayRef<FeatureSet> Avoided);
  /// A program, if one comes within `AtMost`. One that a guide died of is given like any other. An
  /// error means that the guides die for no program's sake.
  llvm::Expected<std::optional<std::string>> take(std::chrono::milliseconds AtMost);
  /// The next guide that is asked hears of it, if guides follow the target.
  void report(const JobResult &Judged);

private:
  std::vector<std::string> nextCommand();
  llvm::Error mourn(Guide::Answer Last);

  GuideOptions Chosen;
  Limits Bounds;
  Brief Told;
  Random Seeds;
  Census Signals;
  std::string Unreported;
  std::vector<std::unique_ptr<Guide>> Running;
  std::deque<std::string> Ready;
  /// Since the last answer.
  unsigned Deaths = 0;
};

} // namespace lanesmith::guided
