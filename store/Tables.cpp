#include "store/Tables.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace lanesmith::record {

using enum Table::Union;

Table::Table(StringRef Name, std::vector<Column> Columns) {
  auto List = [&](const char *Form, std::optional<Union> Only = std::nullopt) {
    std::vector<std::string> Parts;
    for (const Column &C : Columns)
      if (!Only || C.Rule == Only)
        Parts.push_back(llvm::formatv(/*Validate=*/false, Form, C.Name, C.Type));
    return llvm::join(Parts, ", ");
  };
  const std::string IsFurther =
      llvm::formatv("({0}) > ({1})", List("excluded.{0}", Furthest), List("{0}", Furthest));
  std::vector<std::string> Updates, News;
  for (const Column &C : Columns) {
    if (C.Rule == Key || C.Rule == Either)
      continue;
    News.push_back(C.Rule == Furthest ? IsFurther
                                      : llvm::formatv("excluded.{0} {1} {0}", C.Name,
                                                      C.Rule == Least ? "<" : ">"));
    Updates.push_back(llvm::formatv("{0} = iif({1}, excluded.{0}, {0})", C.Name, News.back()));
  }
  // A row id would double the size of a table that is all key.
  const bool IsAllKey = List("{0}", Key) == List("{0}");
  Create = llvm::formatv("CREATE TABLE {0} ({1}, {2} ({3})){4}", Name, List("{0} {1} NOT NULL"),
                         IsAllKey ? "PRIMARY KEY" : "UNIQUE", List("{0}", Key),
                         IsAllKey ? " WITHOUT ROWID" : "");
  Select = llvm::formatv("SELECT {0} FROM {1}", List("{0}"), Name);
  Upsert = llvm::formatv("INSERT INTO {0} ({1}) VALUES ({2}) ON CONFLICT ({3}) DO ", Name,
                         List("{0}"), List("?"), List("{0}", Key));
  Upsert += Updates.empty()
                ? "NOTHING"
                : "UPDATE SET " + llvm::join(Updates, ", ") + " WHERE " + llvm::join(News, " OR ");
}

bool Table::unite(Sqlite &Db, llvm::ArrayRef<Sqlite::Value> Row) const {
  const int64_t Before = Db.changes();
  Db.run(Upsert, Row);
  return Db.changes() != Before;
}

static constexpr StringRef Integer = "INTEGER", Real = "REAL", Text = "TEXT";

// Every copy of a campaign judges the same programs from the first on, so the counts of the one
// that got furthest cover those of the others.
const Table Runs("runs", {{"id", Integer, Key},
                          {"build", Integer, Either},
                          {"first_turn", Integer, Least},
                          {"turn", Integer, Greatest},
                          {"seed", Text, Either},
                          {"shard", Integer, Either},
                          {"shards", Integer, Either},
                          {"target", Text, Either},
                          {"compiler_version", Text, Either},
                          {"compiler_build", Text, Either},
                          {"target_options", Text, Least},
                          {"generator", Text, Either},
                          {"placement", Text, Either},
                          {"settings", Text, Either},
                          {"version", Text, Either},
                          {"ptxas", Text, Greatest},
                          {"gpu", Text, Greatest},
                          {"routes", Text, Either},
                          {"started", Text, Least},
                          {"updated", Text, Greatest},
                          {"finished", Integer, Greatest},
                          {"tallied", Integer, Furthest},
                          {"seconds", Real, Furthest},
                          {"tally", Text, Furthest}});

// Only the counts of schema 2 are united by this rule; see Ranges.h.
const Table Ranges("ranges", {{"campaign", Integer, Key},
                              {"block", Integer, Key},
                              {"verdict", Text, Key},
                              {"programs", Integer, Greatest},
                              {"positions", Text, Either}});

const Table Failures("failures", {{"failure", Integer, Key},
                                  {"campaign", Integer, Key},
                                  {"program", Integer, Least},
                                  {"verdict", Text, Either},
                                  {"symptom", Text, Least},
                                  {"origin", Text, Least},
                                  {"fate", Integer, Furthest},
                                  {"original", Text, Furthest}});

const Table Causes("causes", {{"id", Integer, Key},
                              {"target", Text, Either},
                              {"key", Text, Either},
                              {"failure", Integer, Greatest}});

const Table Joins("joins", {{"cause", Integer, Key}, {"same_as", Integer, Key}});

// A variant belongs to the finding of its last home. The first is its signature, and each split
// gives it another.
const Table Placements("placements", {{"cause", Integer, Key},
                                      {"generation", Integer, Key},
                                      {"home", Integer, Least}});

const Table Symptoms("cause_symptoms", {{"cause", Integer, Key}, {"symptom", Text, Key}});

const Table Meetings("meetings", {{"cause", Integer, Key},
                                  {"campaign", Integer, Key},
                                  {"unnamed_hits", Integer, Greatest},
                                  {"first_second", Real, Least},
                                  {"first_seen", Text, Least},
                                  {"last_seen", Text, Greatest},
                                  {"known_case", Text, Greatest}});

const Table Hits("hits",
                 {{"cause", Integer, Key}, {"campaign", Integer, Key}, {"failure", Integer, Key}});

const Table Events("history", {{"cause", Integer, Key},
                               {"id", Integer, Key},
                               {"follows", Text, Key},
                               {"kind", Text, Either},
                               {"text", Text, Least},
                               {"campaign", Integer, Least},
                               {"turn", Integer, Greatest},
                               {"time", Text, Least}});

const Table Reductions("reductions", {{"id", Integer, Key},
                                      {"cause", Integer, Either},
                                      {"campaign", Integer, Either},
                                      {"generation", Integer, Greatest},
                                      {"minimal", Integer, Either},
                                      {"ops", Integer, Either},
                                      {"calls", Integer, Either},
                                      {"verdict", Text, Either},
                                      {"title", Text, Either},
                                      {"traits", Text, Either},
                                      {"program", Integer, Either},
                                      {"origin", Text, Either},
                                      {"reduced", Text, Either},
                                      {"original", Text, Either},
                                      {"evidence", Text, Either},
                                      {"blame", Text, Either},
                                      {"problems", Text, Either},
                                      {"baseline", Text, Either},
                                      {"baseline_verdict", Text, Either},
                                      {"on_gpu", Integer, Either},
                                      {"pass", Text, Either},
                                      {"arch", Text, Either},
                                      {"symptom", Text, Either},
                                      {"needs", Text, Either},
                                      {"form", Text, Either}});

const Table ReductionFiles("reduction_files", {{"reduction", Integer, Key},
                                               {"name", Text, Key},
                                               {"executable", Integer, Either},
                                               {"contents", "BLOB", Either}});

llvm::ArrayRef<const Table *> allTables() {
  static constexpr std::array All = {&Runs,  &Ranges,     &Failures,   &Causes,
                                     &Joins, &Placements, &Symptoms,   &Meetings,
                                     &Hits,  &Events,     &Reductions, &ReductionFiles};
  return All;
}

} // namespace lanesmith::record
