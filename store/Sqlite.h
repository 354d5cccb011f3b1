#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <chrono>
#include <memory>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace lanesmith {

/// A connection whose errors name the file. Values reach SQL only as bound parameters.
///
/// Statements run inside `read`, `write` or `attempt`. After one fails, the rest do nothing, and
/// that function returns the error. It is an `io_error` unless the file's contents are at fault.
class Sqlite {
public:
  static constexpr std::chrono::milliseconds DefaultLockWait = std::chrono::minutes(1);

  struct Blob {
    llvm::StringRef Bytes;
  };
  struct Value : std::variant<int64_t, double, llvm::StringRef, Blob> {
    Value(std::integral auto Integer) : variant(static_cast<int64_t>(Integer)) {}
    Value(double Real) : variant(Real) {}
    Value(llvm::StringRef Text) : variant(Text) {}
    Value(const char *Text) : variant(llvm::StringRef(Text)) {}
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
    /// All columns. They last as long as the row.
    llvm::SmallVector<Value> values() const;

  private:
    void take(std::integral auto &Integer) { Integer = integer(); }
    void take(double &Real);
    void take(std::string &Text) { Text = text(); }

    sqlite3_stmt *Statement;
    int Next = 0;
  };

  static llvm::Expected<Sqlite> open(llvm::StringRef Path, bool MayCreate);
  llvm::Expected<Sqlite> copyInMemory();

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
  /// The first column of every row.
  std::vector<int64_t> integers(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters = {});
  void runScript(const char *Sql);
  void fail(const llvm::Twine &Cause);
  void fail(llvm::Error Cause);

  const std::string &path() const { return Path; }
  /// The rows that this connection has written so far.
  int64_t changes() const;
  /// The whole file.
  std::string serialize();
  bool isReadOnly() const;

  void waitForLocks(std::chrono::milliseconds AtMost);
  /// Whether the last error was only that another connection held a lock.
  bool wasLocked() const { return WasLocked; }

private:
  struct Closer {
    void operator()(sqlite3 *Handle) const;
    void operator()(sqlite3_stmt *Statement) const;
  };
  static llvm::Expected<Sqlite> connect(llvm::StringRef Path, const char *File, int Flags);
  llvm::Error transaction(const char *Begin, llvm::function_ref<void()> Body);
  void check(int Status);

  std::string Path;
  std::unique_ptr<sqlite3, Closer> Handle;
  llvm::StringMap<std::unique_ptr<sqlite3_stmt, Closer>> Prepared;
  std::optional<std::string> Failure;
  bool IsSystemAtFault = false, WasLocked = false;
};

} // namespace lanesmith
