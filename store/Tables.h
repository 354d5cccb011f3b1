#pragma once

#include "store/Sqlite.h"

// The tables of the record. A row is named by its content, never by a number of one database, and
// two versions of a row have one union. So saving, resuming and merging are all `unite`, which
// gives the same in any order and any number of times.

namespace lanesmith::record {

class Table {
public:
  /// What the union of two versions of a row holds in a column.
  enum class Union {
    /// It is part of the row's name.
    Key,
    /// The name decides it.
    Either,
    Least,
    Greatest,
    /// All such columns come from the row in which they are greatest, compared in order.
    Furthest,
  };
  struct Column {
    llvm::StringRef Name, Type;
    Union Rule;
  };

  Table(llvm::StringRef Name, std::vector<Column> Columns);

  /// `Row` has a value for each column. Returns whether that was news.
  bool unite(Sqlite &Db, llvm::ArrayRef<Sqlite::Value> Row) const;

  /// Statements that make it and that read all of it.
  std::string Create, Select;

private:
  std::string Upsert;
};

extern const Table Runs, Ranges, Failures, Causes, Joins, Placements, Symptoms, Meetings, Hits,
    Events, Reductions, ReductionFiles;

llvm::ArrayRef<const Table *> allTables();

} // namespace lanesmith::record
