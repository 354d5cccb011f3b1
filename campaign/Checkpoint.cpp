#include "campaign/Checkpoint.h"

namespace lanesmith {

llvm::Expected<Checkpoint> Checkpoint::at(std::string Path) {
  if (llvm::Error Unfit = Store::open(Path, Access::Create).takeError())
    return Unfit;
  return Checkpoint(std::move(Path));
}

llvm::Error Checkpoint::update(Store &Db) {
  const double Start = Watch.seconds();
  llvm::Expected<Store> Copy = Store::open(Path, Access::Create);
  llvm::Error Failure = Copy ? Copy->merge(Db) : Copy.takeError();
  LastUpdate = Watch.seconds();
  LastSeconds = *LastUpdate - Start;
  return Failure;
}

llvm::Error Checkpoint::updateIfDue(Store &Db, size_t Findings) {
  constexpr double UsualPause = 60, PausePerSecondMerging = 20;
  const double Pause =
      std::max(Findings == LastFindings ? UsualPause : 0, PausePerSecondMerging * LastSeconds);
  if (LastUpdate && Watch.seconds() < *LastUpdate + Pause)
    return llvm::Error::success();
  LastFindings = Findings;
  return update(Db);
}

llvm::Expected<std::vector<CampaignRecord>> Checkpoint::restore(Store &Db) const {
  llvm::Expected<Store> Copy = Store::open(Path, Access::Read);
  if (llvm::Error Failure = Copy ? Db.merge(*Copy) : Copy.takeError())
    return Failure;
  return Copy->campaigns();
}

} // namespace lanesmith
