#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdlib>
#include <optional>
#include <string>

// What the tests that deal with files and processes share.

namespace lanesmith {

/// A temporary folder, with a space in its name.
class ScratchFolder {
public:
  ScratchFolder() {
    llvm::cantFail(
        llvm::errorCodeToError(llvm::sys::fs::createUniqueDirectory("lanesmith test", Root)));
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder() { std::ignore = llvm::sys::fs::remove_directories(Root); }

  std::string path(llvm::StringRef Name = "") const { return (Root + "/" + Name).str(); }

  std::string write(llvm::StringRef Name, llvm::StringRef Contents) const {
    std::string Path = path(Name);
    std::error_code Code = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(Path));
    llvm::raw_fd_ostream(Path, Code) << Contents;
    return Path;
  }

  std::string writeScript(llvm::StringRef Name, llvm::StringRef Body) const {
    std::string Path = write(Name, ("#!/bin/sh\n" + Body + "\n").str());
    std::ignore = llvm::sys::fs::setPermissions(Path, llvm::sys::fs::owner_all);
    return Path;
  }

  /// Empty if there is no such file.
  std::string read(llvm::StringRef Name) const {
    auto File = llvm::MemoryBuffer::getFileAsStream(path(Name));
    return File ? (*File)->getBuffer().str() : "";
  }

private:
  llvm::SmallString<64> Root;
};

/// Sets an environment variable, or unsets it, for a scope.
class ScopedVariable {
public:
  ScopedVariable(const char *Name, const std::optional<std::string> &Value) : Name(Name) {
    if (const char *Old = std::getenv(Name))
      Previous = Old;
    assign(Value);
  }
  ScopedVariable(const ScopedVariable &) = delete;
  ~ScopedVariable() { assign(Previous); }

private:
  void assign(const std::optional<std::string> &Value) {
    Value ? setenv(Name, Value->c_str(), 1) : unsetenv(Name);
  }

  const char *Name;
  std::optional<std::string> Previous;
};

/// The value, or an end to the test program that shows the error.
template <typename T>
T valueOf(llvm::Expected<T> Result) {
  if (!Result)
    llvm::reportFatalUsageError(Result.takeError());
  return std::move(*Result);
}

/// The error's message, or "no error".
template <typename T>
std::string errorOf(llvm::Expected<T> Result) {
  return Result ? "no error" : llvm::toString(Result.takeError());
}

} // namespace lanesmith
