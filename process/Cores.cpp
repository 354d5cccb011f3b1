#include "process/Cores.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Threading.h"

namespace lanesmith {

static std::string readOrEmpty(const llvm::Twine &Path) {
  auto File = llvm::MemoryBuffer::getFileAsStream(Path);
  return File ? (*File)->getBuffer().trim().str() : "";
}

static std::optional<unsigned> quotaOfGroup(const std::string &Folder, bool Version2) {
  std::string Text = Version2 ? readOrEmpty(Folder + "/cpu.max")
                              : readOrEmpty(Folder + "/cpu.cfs_quota_us") + " " +
                                    readOrEmpty(Folder + "/cpu.cfs_period_us");
  // An unlimited group says "max" or -1.
  auto [QuotaText, PeriodText] = llvm::StringRef(Text).split(' ');
  uint64_t Quota = 0, Period = 0;
  if (!llvm::to_integer(QuotaText, Quota) || !llvm::to_integer(PeriodText, Period) || Period == 0)
    return std::nullopt;
  return std::max<uint64_t>(1, llvm::divideCeil(Quota, Period));
}

std::optional<unsigned> cpuQuota(llvm::StringRef Membership, llvm::StringRef Mount) {
  std::optional<unsigned> Tightest;
  for (llvm::StringRef Line : llvm::split(Membership, '\n')) {
    auto [Controllers, Group] = Line.split(':').second.split(':');
    const bool Version2 = Controllers.empty();
    if (!Version2 && !llvm::is_contained(llvm::split(Controllers, ','), "cpu"))
      continue;
    for (; !Group.empty(); Group = llvm::sys::path::parent_path(Group)) {
      std::optional<unsigned> Quota =
          quotaOfGroup((Mount + (Version2 ? "" : "/cpu") + Group).str(), Version2);
      if (Quota && (!Tightest || *Quota < *Tightest))
        Tightest = Quota;
    }
  }
  return Tightest;
}

unsigned usableCores() {
  unsigned ByAffinity = llvm::hardware_concurrency().compute_thread_count();
  std::optional<unsigned> ByQuota = cpuQuota(readOrEmpty("/proc/self/cgroup"), "/sys/fs/cgroup");
  return std::min(ByAffinity, ByQuota.value_or(ByAffinity));
}

} // namespace lanesmith
