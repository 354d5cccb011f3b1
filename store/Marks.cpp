// What people say of findings.

#include "store/Derivation.h"
#include "store/Numbering.h"
#include "store/Store.h"
#include "store/Tables.h"
#include "store/Writing.h"

#include "llvm/Support/FormatVariadic.h"

namespace lanesmith {

using namespace record;

/// The cause that holds a finding's marks, which stays with it whatever is split off. 0 after an
/// error.
static int64_t firstHome(Sqlite &Db, int64_t FindingId) {
  const std::vector<int64_t> Homes = homesOf(Db, FindingId);
  if (Homes.empty())
    Db.fail("there is no finding " + llvm::Twine(FindingId));
  return Homes.empty() ? 0 : Homes.front();
}

static void addMarks(Sqlite &Db, int64_t FindingId, llvm::ArrayRef<Event> Events,
                     const Store::Clock &Now) {
  const int64_t Cause = firstHome(Db, FindingId);
  Derivation Derived(Db);
  std::vector<int64_t> Heads = Derived.historyOf(FindingId).heads();
  for (const Event &E : Events)
    Heads = {addEvent(Db, Cause, {E.Kind, E.Text, Now(), 0, lastTurn(Db)}, Heads, E.Text).first};
  Derived.publish(FindingId);
}

llvm::Error Store::mark(int64_t FindingId, llvm::ArrayRef<Event> Events) {
  return Db.write([&] { addMarks(Db, FindingId, Events, Now); });
}

llvm::Error Store::markDuplicate(int64_t FindingId, int64_t OriginalId) {
  return Db.write([&] {
    const Finding Before = Derivation(Db).finding(OriginalId);
    Joins.unite(Db, {firstHome(Db, FindingId), firstHome(Db, OriginalId)});
    joinFindings(Db);
    // What was said of the duplicate must not change the original. Only a duplicate that still
    // fails may show that a fix is incomplete.
    const Finding After = Derivation(Db).finding(OriginalId);
    std::vector<Event> Restored;
    if (After.State != Before.State && Before.State != Status::Fixed)
      Restored.push_back({eventFor(Before.isExcused() ? Before.State : Status::New)});
    for (EventKind Kind : {EventKind::Note, EventKind::Link})
      if (const std::string Text = Before.latest(Kind); !Text.empty() && Text != After.latest(Kind))
        Restored.push_back({Kind, Text});
    addMarks(Db, OriginalId, Restored, Now);
  });
}

llvm::Expected<int64_t> Store::split(llvm::StringRef Target, llvm::StringRef VariantKey) {
  int64_t Id = 0;
  if (llvm::Error Failure = Db.write([&] {
        const int64_t Cause = causeId(Target, VariantKey);
        const int64_t Generation =
            Db.integer("SELECT max(generation) + 1 FROM placements WHERE cause = ?", {Cause});
        if (!Generation)
          return Db.fail(
              "this variant has no signature yet; a campaign on its target gives it one");
        const int64_t Home =
            addCause(Db, Target, llvm::formatv("{0} | split {1}", VariantKey, Generation).str());
        Id = addFinding(Db, Target);
        addToFinding(Db, Home, Id);
        Placements.unite(Db, {Cause, Generation, Home});
        placeVariants(Db);
        publishFindings(Db, Target);
      }))
    return Failure;
  return Id;
}

llvm::Error Store::dismiss(int64_t BuildId) {
  return Db.write([&] {
    Db.run("UPDATE failures SET fate = ?"
           " WHERE fate = 0 AND campaign IN (SELECT id FROM runs WHERE build = ?)",
           {static_cast<int>(Fate::Dismissed), BuildId});
  });
}

} // namespace lanesmith
