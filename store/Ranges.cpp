#include "store/Ranges.h"

#include "store/Tables.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

using llvm::StringRef;

namespace lanesmith::record {

/// A save rewrites only the blocks that it adds to.
static constexpr uint64_t BlockSize = 4096;
using Block = std::vector<std::optional<Verdict>>;

static void place(std::optional<Verdict> &Position, Verdict Kind) {
  Position = std::min(Position.value_or(Kind), Kind);
}

static Block readBlock(Sqlite &Db, int64_t Campaign, int64_t Number) {
  Block Verdicts(BlockSize);
  Db.run("SELECT verdict, positions FROM ranges WHERE campaign = ? AND block = ?",
         {Campaign, Number}, [&](Sqlite::Row R) {
           const std::optional<Verdict> Kind = parseVerdict(R.text());
           const std::string Positions = R.text();
           for (StringRef Range : llvm::split(Positions, ',')) {
             auto [From, To] = Range.split('-');
             uint64_t First = 0, Last = 0;
             if (!Kind || From.getAsInteger(10, First) ||
                 (To.empty() ? From : To).getAsInteger(10, Last) || Last >= BlockSize)
               return Db.fail("the table 'ranges' is damaged");
             for (; First <= Last; ++First)
               place(Verdicts[First], *Kind);
           }
         });
  return Verdicts;
}

static void uniteBlock(Sqlite &Db, int64_t Campaign, int64_t Number, Block Verdicts) {
  const Block Before = readBlock(Db, Campaign, Number);
  for (auto [Position, Earlier] : llvm::zip_equal(Verdicts, Before))
    if (Earlier)
      place(Position, *Earlier);
  if (Verdicts == Before)
    return;

  std::map<Verdict, std::vector<std::string>> Written;
  for (size_t First = 0, Last = 0; First < BlockSize; First = ++Last) {
    while (Last + 1 < BlockSize && Verdicts[Last + 1] == Verdicts[First])
      ++Last;
    if (const std::optional<Verdict> &Kind = Verdicts[First])
      Written[*Kind].push_back(llvm::utostr(First) +
                               (Last == First ? "" : "-" + llvm::utostr(Last)));
  }
  Db.run("DELETE FROM ranges WHERE campaign = ? AND block = ?", {Campaign, Number});
  for (const auto &[Kind, Positions] : Written)
    Ranges.unite(Db, {Campaign, Number, verdictName(Kind), llvm::count(Verdicts, Kind),
                      llvm::join(Positions, ",")});
}

void addVerdicts(Sqlite &Db, int64_t Campaign, uint64_t FirstPosition,
                 llvm::ArrayRef<Verdict> Verdicts) {
  for (uint64_t Position = FirstPosition; !Verdicts.empty();) {
    const uint64_t Offset = Position % BlockSize;
    llvm::ArrayRef<Verdict> Part = Verdicts.take_front(BlockSize - Offset);
    Block Added(BlockSize);
    llvm::copy(Part, &Added[Offset]);
    uniteBlock(Db, Campaign, static_cast<int64_t>(Position / BlockSize), std::move(Added));
    Verdicts = Verdicts.drop_front(Part.size());
    Position += Part.size();
  }
}

void uniteRanges(Sqlite &Db, Sqlite &Other) {
  Other.run(Ranges.Select + " WHERE block = ?", {UnplacedBlock},
            [&](Sqlite::Row R) { Ranges.unite(Db, R.values()); });
  Other.run("SELECT DISTINCT campaign, block FROM ranges WHERE block != ?", {UnplacedBlock},
            [&](Sqlite::Row R) {
              const int64_t Campaign = R.integer(), Number = R.integer();
              uniteBlock(Db, Campaign, Number, readBlock(Other, Campaign, Number));
            });
}

} // namespace lanesmith::record
