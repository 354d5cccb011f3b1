#pragma once

#include "oracle/Judgement.h"
#include "store/Store.h"

namespace lanesmith {

/// A second database that a campaign is merged into, so that it outlives the loss of the first. It
/// loses nothing that it held, so it may be a team's. It is open only while it is used.
class Checkpoint {
public:
  /// Makes the file if there is none. An error means that it cannot be one.
  static llvm::Expected<Checkpoint> at(std::string Path);

  llvm::Error update(Store &Db);
  /// Every minute and for each new finding, but never for more than a twentieth of the time.
  llvm::Error updateIfDue(Store &Db, size_t Findings);
  /// Merges it into `Db`. Returns its campaigns, oldest first.
  llvm::Expected<std::vector<CampaignRecord>> restore(Store &Db) const;

private:
  explicit Checkpoint(std::string Path) : Path(std::move(Path)) {}

  std::string Path;
  Stopwatch Watch;
  /// When the last update ended, how long it took, and the campaign's findings by then.
  std::optional<double> LastUpdate;
  double LastSeconds = 0;
  size_t LastFindings = 0;
};

} // namespace lanesmith
