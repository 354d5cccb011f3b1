#include "campaign/Checkpoint.h"

namespace lanesmith {

llvm::Expected<Checkpoint> Checkpoint::at(std::string Path) {
  if (llvm::Error Unfit = Store::open(Path, Access::Create).takeError())
    return Unfit;
  return Checkpoint(std::move(Path));
}

llvm::Error Checkpoint::update(Store &Db) {
  constexpr double ShortestPause = 60, PausePerSecondMerging = 20;
  const double Start = Watch.seconds();
  llvm::Expected<Store> Copy = Store::open(Path, Access::Create);
  llvm::Error Failure = Copy ? Copy->merge(Db) : Copy.takeError();
  NextUpdate =
      Watch.seconds() + std::max(ShortestPause, PausePerSecondMerging * (Watch.seconds() - Start));
  return Failure;
}

llvm::Error Checkpoint::updateIfDue(Store &Db) {
  return Watch.seconds() < NextUpdate ? llvm::Error::success() : update(Db);
}

llvm::Expected<std::vector<CampaignRecord>> Checkpoint::restore(Store &Db) const {
  llvm::Expected<Store> Copy = Store::open(Path, Access::Read);
  if (llvm::Error Failure = Copy ? Db.merge(*Copy) : Copy.takeError())
    return Failure;
  return Copy->campaigns();
}

} // namespace lanesmith
