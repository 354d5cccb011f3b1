#include "corpus/Sqlite.h"

#include "llvm/ADT/STLExtras.h"

#include <filesystem>
#include <sqlite3.h>

namespace lanesmith {

void Sqlite::Closer::operator()(sqlite3 *Handle) const { sqlite3_close(Handle); }

int64_t Sqlite::Row::integer() { return sqlite3_column_int64(Statement, Next++); }

std::string Sqlite::Row::text() {
  const auto *Start = static_cast<const char *>(sqlite3_column_blob(Statement, Next));
  return llvm::StringRef(Start, sqlite3_column_bytes(Statement, Next++)).str();
}

llvm::Error Sqlite::lastError() const {
  return llvm::createStringError(Path + ": " + sqlite3_errmsg(Handle.get()));
}

llvm::Expected<Sqlite> Sqlite::open(llvm::StringRef Path, bool MayCreate) {
  Sqlite Result;
  Result.Path = Path.str();
  sqlite3 *Handle = nullptr;
  // With a folder in front, no name reads as ":memory:" or as a URI.
  int Status =
      sqlite3_open_v2((std::filesystem::path(".") / Result.Path).c_str(), &Handle,
                      SQLITE_OPEN_READWRITE | (MayCreate ? SQLITE_OPEN_CREATE : 0), nullptr);
  Result.Handle.reset(Handle);
  if (Status != SQLITE_OK)
    return Result.lastError();
  sqlite3_busy_timeout(Handle, /*ms=*/30'000);
  return Result;
}

llvm::Error Sqlite::run(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters,
                        llvm::function_ref<void(Row)> Each) {
  sqlite3_stmt *Prepared = nullptr;
  if (sqlite3_prepare_v2(Handle.get(), Sql.data(), Sql.size(), &Prepared, nullptr) != SQLITE_OK)
    return lastError();
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> Statement(Prepared, sqlite3_finalize);
  for (auto [I, Parameter] : llvm::enumerate(Parameters)) {
    const auto *Text = std::get_if<llvm::StringRef>(&Parameter);
    if ((Text ? sqlite3_bind_text(Prepared, I + 1, Text->empty() ? "" : Text->data(), Text->size(),
                                  SQLITE_STATIC)
              : sqlite3_bind_int64(Prepared, I + 1, std::get<int64_t>(Parameter))) != SQLITE_OK)
      return lastError();
  }
  int Status = 0;
  while ((Status = sqlite3_step(Prepared)) == SQLITE_ROW)
    if (Each)
      Each(Row(Prepared));
  return Status == SQLITE_DONE ? llvm::Error::success() : lastError();
}

llvm::Expected<int64_t> Sqlite::integer(llvm::StringRef Sql, llvm::ArrayRef<Value> Parameters) {
  int64_t Result = 0;
  if (llvm::Error Failure = run(Sql, Parameters, [&](Row R) { Result = R.integer(); }))
    return Failure;
  return Result;
}

llvm::Error Sqlite::runScript(const char *Sql) {
  return sqlite3_exec(Handle.get(), Sql, nullptr, nullptr, nullptr) == SQLITE_OK
             ? llvm::Error::success()
             : lastError();
}

llvm::Error Sqlite::transaction(llvm::function_ref<llvm::Error()> Body) {
  if (llvm::Error Failure = run("BEGIN IMMEDIATE"))
    return Failure;
  llvm::Error Failure = Body();
  if (!Failure)
    Failure = run("COMMIT");
  // SQLite may have rolled back by itself, and the first error is the cause.
  if (Failure)
    llvm::consumeError(run("ROLLBACK"));
  return Failure;
}

} // namespace lanesmith
