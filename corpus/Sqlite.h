#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace lanesmith {

/// A connection whose errors name the file. Values reach SQL only as bound parameters.
///
/// Statements run inside `read`, `write` or `attempt`. After one fails, the rest do nothing, and
/// that function returns the error.
class Sqlite {
public:
  struct Blob {
    llvm::StringRef Bytes;
  };
  struct Value : std::variant<int64_t, double, llvm::StringRef, Blob> {
    Value(std::integral auto Integer) : variant(static_cast<int64_t>(Integer)) {}
    Value(double Real) : variant(Real) {}
    Value(llvm::StringRef Text) : variant(Text) {}
    Value(const std::string &Text) : variant(llvm::StringRef(Text)) {}
    Value(Blob Bytes) : variant(Bytes) {}
  };

  /// Gives the columns of one row, each in turn.
  class Row {
  public:
    explicit Row(sqlite3_stmt *Statement) : Statement(Statement) {}

    template <typename... Ts>
    void into(Ts &...Columns) {
      (take(Columns), ...);
    }
    int64_t integer();
    std::string text();

  private:
    void take(std::integral auto &Integer) { Integer = integer(); }
    void take(double &Real);
    void take(std::string &Text) { Text = text(); }

    sqlite3_stmt *Statement;
    int Next = 0;
  };

  static llvm::Expected<Sqlite> open(llvm::StringRef Path, bool MayCreate);

  /// Sees the database as it was at one moment.
  llvm::Error read(llvm::function_ref<void()> Body) { return transaction("BEGIN", Body); }
  /// Makes all of `Body`'s changes, or none.
  llvm::Error write(llvm::function_ref<void()> Body) {
    return transaction("BEGIN IMMEDIATE", Body);
  }
  /// For the statements that no transaction may hold.
  llvm::Error attempt(llvm::function_ref<void()> Body);

  /// Runs one statement, and calls `Each` for every row.
  void run(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters = {},
           llvm::function_ref<void(Row)> Each = nullptr);
  /// The first column of the last row, or 0.
  int64_t integer(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters = {});
  void runScript(const char *Sql);
  void fail(const llvm::Twine &Cause);

  /// Writes the database as it now is to another file, which is replaced whole or not at all.
  llvm::Error copyTo(llvm::StringRef Destination);

  /// The name under which SQLite takes a path for a file, and not for a URI or ":memory:".
  static std::string fileName(llvm::StringRef Path);

private:
  struct Closer {
    void operator()(sqlite3 *Handle) const;
  };
  llvm::Error transaction(const char *Begin, llvm::function_ref<void()> Body);
  void check(int Status);

  std::string Path;
  std::unique_ptr<sqlite3, Closer> Handle;
  std::optional<std::string> Failure;
  bool IsDiskAtFault = false;
};

} // namespace lanesmith
