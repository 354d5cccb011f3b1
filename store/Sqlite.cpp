#include "store/Sqlite.h"

#include "llvm/ADT/STLExtras.h"

#include <sqlite3.h>

using llvm::StringRef;

namespace lanesmith {

void Sqlite::Closer::operator()(sqlite3 *Handle) const { sqlite3_close_v2(Handle); }
void Sqlite::Closer::operator()(sqlite3_stmt *Statement) const { sqlite3_finalize(Statement); }

static StringRef bytesOf(sqlite3_stmt *Statement, int Column) {
  const auto *Start = static_cast<const char *>(sqlite3_column_blob(Statement, Column));
  return {Start, static_cast<size_t>(sqlite3_column_bytes(Statement, Column))};
}

int64_t Sqlite::Row::integer() { return sqlite3_column_int64(Statement, Next++); }

void Sqlite::Row::take(double &Real) { Real = sqlite3_column_double(Statement, Next++); }

std::string Sqlite::Row::text() { return bytesOf(Statement, Next++).str(); }

llvm::SmallVector<Sqlite::Value> Sqlite::Row::values() const {
  llvm::SmallVector<Value> All;
  for (int Column = 0; Column < sqlite3_column_count(Statement); ++Column) {
    const int Type = sqlite3_column_type(Statement, Column);
    All.push_back(Type == SQLITE_INTEGER ? Value(sqlite3_column_int64(Statement, Column))
                  : Type == SQLITE_FLOAT ? Value(sqlite3_column_double(Statement, Column))
                  : Type == SQLITE_BLOB  ? Value(Blob{bytesOf(Statement, Column)})
                                         : Value(bytesOf(Statement, Column)));
  }
  return All;
}

void Sqlite::fail(const llvm::Twine &Cause) {
  if (!Failure)
    Failure = (Path + ": " + Cause).str();
}

void Sqlite::fail(llvm::Error Cause) {
  IsSystemAtFault |= Cause && !Failure;
  if (Cause)
    fail(llvm::toString(std::move(Cause)));
}

void Sqlite::check(int Status) {
  if (Status == SQLITE_OK || Status == SQLITE_DONE || Failure)
    return;
  fail(sqlite3_errmsg(Handle.get()));
  WasLocked = Status == SQLITE_BUSY;
  IsSystemAtFault =
      llvm::is_contained({SQLITE_IOERR, SQLITE_FULL, SQLITE_BUSY, SQLITE_READONLY}, Status) ||
      (Status == SQLITE_CANTOPEN &&
       llvm::is_contained({ENOSPC, EDQUOT, EROFS}, sqlite3_system_errno(Handle.get())));
}

llvm::Expected<Sqlite> Sqlite::connect(StringRef Path, const char *File, int Flags) {
  Sqlite Result;
  Result.Path = Path.str();
  if (llvm::Error Unusable = Result.attempt([&] {
        sqlite3 *Handle = nullptr;
        int Status = sqlite3_open_v2(File, &Handle, SQLITE_OPEN_READWRITE | Flags, nullptr);
        Result.Handle.reset(Handle);
        Result.check(Status);
      }))
    return Unusable;
  Result.waitForLocks(DefaultLockWait);
  return Result;
}

llvm::Expected<Sqlite> Sqlite::open(StringRef Path, bool MayCreate) {
  // With a folder in front, SQLite takes no name for a URI or for ":memory:".
  std::string File = (Path.starts_with("/") ? "" : "./") + Path.str();
  return connect(Path, File.c_str(), MayCreate ? SQLITE_OPEN_CREATE : 0);
}

llvm::Expected<Sqlite> Sqlite::copyInMemory() {
  llvm::Expected<Sqlite> Copy = connect(Path, ":memory:", 0);
  if (!Copy)
    return Copy;
  if (llvm::Error Failed = Copy->attempt([&] {
        sqlite3_backup *Backup =
            sqlite3_backup_init(Copy->Handle.get(), "main", Handle.get(), "main");
        int Status = Backup ? sqlite3_backup_step(Backup, /*nPage=*/-1) : SQLITE_ERROR;
        sqlite3_backup_finish(Backup);
        Copy->check(Status);
      }))
    return Failed;
  return Copy;
}

void Sqlite::waitForLocks(std::chrono::milliseconds AtMost) {
  sqlite3_busy_timeout(Handle.get(), static_cast<int>(AtMost.count()));
}

static int bindValue(sqlite3_stmt *Statement, int Position, const Sqlite::Value &Parameter) {
  // A null pointer would bind NULL.
  auto Start = [](StringRef Text) { return Text.empty() ? "" : Text.data(); };
  if (const auto *Text = std::get_if<StringRef>(&Parameter))
    return sqlite3_bind_text(Statement, Position, Start(*Text), Text->size(), SQLITE_STATIC);
  if (const auto *Raw = std::get_if<Sqlite::Blob>(&Parameter))
    return sqlite3_bind_blob(Statement, Position, Start(Raw->Bytes), Raw->Bytes.size(),
                             SQLITE_STATIC);
  if (const auto *Real = std::get_if<double>(&Parameter))
    return sqlite3_bind_double(Statement, Position, *Real);
  return sqlite3_bind_int64(Statement, Position, std::get<int64_t>(Parameter));
}

void Sqlite::run(StringRef Sql, llvm::ArrayRef<Value> Parameters,
                 llvm::function_ref<void(Row)> Each) {
  if (Failure)
    return;
  // It leaves the cache while it runs, since `Each` may run the same text.
  std::unique_ptr<sqlite3_stmt, Closer> Statement = std::move(Prepared[Sql]);
  if (!Statement) {
    sqlite3_stmt *Fresh = nullptr;
    check(sqlite3_prepare_v2(Handle.get(), Sql.data(), Sql.size(), &Fresh, nullptr));
    Statement.reset(Fresh);
  }
  for (auto [I, Parameter] : llvm::enumerate(Parameters))
    if (!Failure)
      check(bindValue(Statement.get(), I + 1, Parameter));
  int Status = SQLITE_OK;
  while (!Failure && (Status = sqlite3_step(Statement.get())) == SQLITE_ROW)
    if (Each)
      Each(Row(Statement.get()));
  check(Status);
  sqlite3_reset(Statement.get());
  Prepared[Sql] = std::move(Statement);
}

int64_t Sqlite::integer(StringRef Sql, llvm::ArrayRef<Value> Parameters) {
  int64_t Result = 0;
  run(Sql, Parameters, [&](Row R) { Result = R.integer(); });
  return Result;
}

std::vector<int64_t> Sqlite::integers(StringRef Sql, llvm::ArrayRef<Value> Parameters) {
  std::vector<int64_t> All;
  run(Sql, Parameters, [&](Row R) { All.push_back(R.integer()); });
  return All;
}

void Sqlite::runScript(const char *Sql) {
  if (!Failure)
    check(sqlite3_exec(Handle.get(), Sql, nullptr, nullptr, nullptr));
}

int64_t Sqlite::changes() const { return sqlite3_total_changes(Handle.get()); }

bool Sqlite::isReadOnly() const { return sqlite3_db_readonly(Handle.get(), "main") == 1; }

std::string Sqlite::serialize() {
  sqlite3_int64 Size = 0;
  std::unique_ptr<unsigned char, void (*)(void *)> Bytes(
      sqlite3_serialize(Handle.get(), "main", &Size, 0), sqlite3_free);
  if (Bytes)
    return {Bytes.get(), Bytes.get() + Size};
  fail("the database does not fit in memory");
  return "";
}

llvm::Error Sqlite::attempt(llvm::function_ref<void()> Body) {
  WasLocked = IsSystemAtFault = false;
  Body();
  if (std::optional<std::string> Cause = std::exchange(Failure, std::nullopt))
    return llvm::createStringError(
        IsSystemAtFault ? std::errc::io_error : std::errc::invalid_argument, "%s", Cause->c_str());
  return llvm::Error::success();
}

llvm::Error Sqlite::transaction(const char *Begin, llvm::function_ref<void()> Body) {
  return attempt([&] {
    runScript(Begin);
    if (!Failure)
      Body();
    runScript("COMMIT");
    // SQLite may have rolled back by itself, and the first error is the cause.
    if (Failure)
      sqlite3_exec(Handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  });
}

} // namespace lanesmith
