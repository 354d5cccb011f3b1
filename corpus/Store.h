#pragma once

#include "corpus/Sqlite.h"
#include "device/launch/Verdict.h"

#include <vector>

namespace lanesmith {

/// What a campaign ran, with which tools.
struct CampaignRecord {
  uint64_t Seed = 0;
  /// Command-line options: those that choose the compiler, the programs, and where they ran.
  std::string Target, Generator, Placement;
  /// Empty for a tool that was not used.
  std::string Version, PtxasVersion, Gpu;
};

/// A failing program and what it was reduced to.
struct CaseRecord {
  uint64_t Index = 0;
  Verdict Kind = Verdict::Pass;
  std::string Original, Reduced;
  /// All four are of the reduced case.
  std::string Evidence, Ptx;
  unsigned Ops = 0, Calls = 0;
};

struct Finding {
  int64_t Id = 0;
  std::string Title;
  uint64_t Hits = 0;
  /// Its smallest case, and the campaign that found it.
  CaseRecord Case;
  CampaignRecord Campaign;
};

/// The database of campaigns and findings; docs/database.md has its schema.
class Store {
public:
  /// A file that is not lanesmith's, or is from a newer release, is refused and left untouched.
  static llvm::Expected<Store> open(llvm::StringRef Path, bool MayCreate);

  llvm::Expected<int64_t> beginCampaign(const CampaignRecord &Campaign);
  llvm::Error recordVerdicts(int64_t Campaign, llvm::ArrayRef<uint64_t> CountByVerdict);

  /// Adds the case, and a hit, to the finding of that target with that title, which is made if
  /// there is none. Returns the finding.
  llvm::Expected<int64_t> addCase(int64_t Campaign, llvm::StringRef Title, const CaseRecord &Case);
  /// For a failure that was not reduced.
  llvm::Error addHit(int64_t Campaign, int64_t FindingId, uint64_t Index, Verdict Kind);

  llvm::Expected<std::vector<Finding>> findings() { return select(0, 0); }
  /// Those that a campaign met, with its own count of hits.
  llvm::Expected<std::vector<Finding>> findingsOf(int64_t Campaign) { return select(0, Campaign); }
  llvm::Expected<std::optional<Finding>> finding(int64_t Id);

private:
  explicit Store(Sqlite Db) : Db(std::move(Db)) {}
  llvm::Expected<std::vector<Finding>> select(int64_t Id, int64_t Campaign);

  Sqlite Db;
};

} // namespace lanesmith
