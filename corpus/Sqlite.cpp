#include "corpus/Sqlite.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

#include <filesystem>
#include <sqlite3.h>

namespace lanesmith {

void Sqlite::Closer::operator()(sqlite3 *Handle) const {
  // At rest a database is one file, which may be copied, or read where nothing can be written. This
  // fails, and need not wait, while another connection is open.
  sqlite3_busy_timeout(Handle, 0);
  sqlite3_exec(Handle, "PRAGMA journal_mode = DELETE", nullptr, nullptr, nullptr);
  sqlite3_close(Handle);
}

int64_t Sqlite::Row::integer() { return sqlite3_column_int64(Statement, Next++); }

void Sqlite::Row::take(double &Real) { Real = sqlite3_column_double(Statement, Next++); }

std::string Sqlite::Row::text() {
  const auto *Start = static_cast<const char *>(sqlite3_column_blob(Statement, Next));
  return llvm::StringRef(Start, sqlite3_column_bytes(Statement, Next++)).str();
}

std::string Sqlite::fileName(llvm::StringRef Path) {
  return std::filesystem::path(".") / Path.str();
}

void Sqlite::fail(const llvm::Twine &Cause) {
  if (!Failure)
    Failure = (Path + ": " + Cause).str();
}

void Sqlite::check(int Status) {
  if (Status == SQLITE_OK || Status == SQLITE_DONE || Failure)
    return;
  fail(sqlite3_errmsg(Handle.get()));
  IsDiskAtFault = Status == SQLITE_IOERR || Status == SQLITE_FULL;
}

llvm::Expected<Sqlite> Sqlite::open(llvm::StringRef Path, bool MayCreate) {
  Sqlite Result;
  Result.Path = Path.str();
  if (llvm::Error Unusable = Result.attempt([&] {
        sqlite3 *Handle = nullptr;
        int Status =
            sqlite3_open_v2(fileName(Path).c_str(), &Handle,
                            SQLITE_OPEN_READWRITE | (MayCreate ? SQLITE_OPEN_CREATE : 0), nullptr);
        Result.Handle.reset(Handle);
        Result.check(Status);
      }))
    return Unusable;
  sqlite3_busy_timeout(Result.Handle.get(), /*ms=*/60'000);
  return Result;
}

static int bindValue(sqlite3_stmt *Statement, int Position, const Sqlite::Value &Parameter) {
  // A null pointer would bind NULL.
  auto Start = [](llvm::StringRef Text) { return Text.empty() ? "" : Text.data(); };
  if (const auto *Text = std::get_if<llvm::StringRef>(&Parameter))
    return sqlite3_bind_text(Statement, Position, Start(*Text), Text->size(), SQLITE_STATIC);
  if (const auto *Raw = std::get_if<Sqlite::Blob>(&Parameter))
    return sqlite3_bind_blob(Statement, Position, Start(Raw->Bytes), Raw->Bytes.size(),
                             SQLITE_STATIC);
  if (const auto *Real = std::get_if<double>(&Parameter))
    return sqlite3_bind_double(Statement, Position, *Real);
  return sqlite3_bind_int64(Statement, Position, std::get<int64_t>(Parameter));
}

void Sqlite::run(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters,
                 llvm::function_ref<void(Row)> Each) {
  if (Failure)
    return;
  sqlite3_stmt *Prepared = nullptr;
  check(sqlite3_prepare_v2(Handle.get(), Sql.data(), Sql.size(), &Prepared, nullptr));
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> Statement(Prepared, sqlite3_finalize);
  for (auto [I, Parameter] : llvm::enumerate(Parameters))
    if (!Failure)
      check(bindValue(Prepared, I + 1, Parameter));
  int Status = SQLITE_OK;
  while (!Failure && (Status = sqlite3_step(Prepared)) == SQLITE_ROW)
    if (Each)
      Each(Row(Prepared));
  check(Status);
}

int64_t Sqlite::integer(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters) {
  int64_t Result = 0;
  run(Sql, Parameters, [&](Row R) { Result = R.integer(); });
  return Result;
}

void Sqlite::runScript(const char *Sql) {
  if (!Failure)
    check(sqlite3_exec(Handle.get(), Sql, nullptr, nullptr, nullptr));
}

llvm::Error Sqlite::attempt(llvm::function_ref<void()> Body) {
  Body();
  if (std::optional<std::string> Cause = std::exchange(Failure, std::nullopt))
    return llvm::createStringError(
        std::exchange(IsDiskAtFault, false) ? std::errc::io_error : std::errc::invalid_argument,
        "%s", Cause->c_str());
  return llvm::Error::success();
}

llvm::Error Sqlite::transaction(const char *Begin, llvm::function_ref<void()> Body) {
  return attempt([&] {
    runScript(Begin);
    Body();
    runScript("COMMIT");
    // SQLite may have rolled back by itself, and the first error is the cause.
    if (Failure)
      sqlite3_exec(Handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
  });
}

llvm::Error Sqlite::copyTo(llvm::StringRef Destination) {
  // One name, so that a kill leaves at most one such file behind.
  std::string Partial = fileName(Destination) + ".partial";
  std::ignore = llvm::sys::fs::remove(Partial);
  llvm::Error Failed = attempt([&] { run("VACUUM INTO ?", {Partial}); });
  if (!Failed)
    Failed = llvm::errorCodeToError(llvm::sys::fs::rename(Partial, Destination));
  std::ignore = llvm::sys::fs::remove(Partial);
  return Failed ? llvm::createFileError(Destination, std::move(Failed)) : std::move(Failed);
}

} // namespace lanesmith
