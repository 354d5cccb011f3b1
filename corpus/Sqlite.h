#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace lanesmith {

/// A connection whose errors name the file. Values reach SQL only as bound parameters.
class Sqlite {
public:
  using Value = std::variant<int64_t, llvm::StringRef>;

  /// Gives the columns of one row, each in turn.
  class Row {
  public:
    explicit Row(sqlite3_stmt *Statement) : Statement(Statement) {}
    int64_t integer();
    std::string text();

  private:
    sqlite3_stmt *Statement;
    int Next = 0;
  };

  static llvm::Expected<Sqlite> open(llvm::StringRef Path, bool MayCreate);

  /// Runs one statement, and calls `Each` for every row.
  llvm::Error run(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters = {},
                  llvm::function_ref<void(Row)> Each = nullptr);
  /// The first column of the last row, or 0.
  llvm::Expected<int64_t> integer(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters = {});
  llvm::Error runScript(const char *Sql);
  /// All of `Body`'s changes, or none.
  llvm::Error transaction(llvm::function_ref<llvm::Error()> Body);

private:
  struct Closer {
    void operator()(sqlite3 *Handle) const;
  };
  llvm::Error lastError() const;

  std::string Path;
  std::unique_ptr<sqlite3, Closer> Handle;
};

} // namespace lanesmith
