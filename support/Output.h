#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

// The one way in which commands write files. An old file stays whole until its replacement is
// complete and on the disk. A refusal is an `InputError`, and a failed write is not.

namespace lanesmith {

/// Refuses a path that is empty, a folder, a link that leads nowhere, a database or one of
/// `Inputs`, and fails if it could not be written. Commands ask before their work, so that none is
/// wasted.
llvm::Error checkOutput(llvm::StringRef Path, llvm::ArrayRef<std::string> Inputs = {});

/// Refuses a path at which no folder is or can be made.
llvm::Error checkOutputFolder(llvm::StringRef Folder);

/// Replaces a file whole, or leaves it as it was, after `checkOutput`. A link stays, and the file
/// behind it is replaced. A pipe or a device is written to, and "-" is the standard output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Contents);

/// Writes straight to a file that holds nothing to lose, such as one in a private folder.
llvm::Error writeScratchFile(llvm::StringRef Path, llvm::StringRef Contents);

/// `Path`, or else the first of `Path`2, `Path`3 and so on at which there is nothing.
std::string unusedPath(const llvm::Twine &Path);

/// A new file beside `Path`, which takes its place on `commit` and is otherwise removed.
class Replacement {
public:
  /// Its permissions are those of the old file, if there is one.
  static llvm::Expected<Replacement> create(llvm::StringRef Path, llvm::StringRef Contents = "",
                                            bool IsExecutable = false);
  Replacement(Replacement &&Other) noexcept
      : Destination(std::move(Other.Destination)), Temporary(std::exchange(Other.Temporary, "")) {}
  ~Replacement();

  llvm::Error commit();

private:
  Replacement() = default;

  std::string Destination, Temporary;
};

/// Adds files to a folder, which is made if need be: all of them on `commit`, or none.
class FolderUpdate {
public:
  explicit FolderUpdate(llvm::StringRef Folder) : Folder(Folder) {}
  FolderUpdate(const FolderUpdate &) = delete;
  ~FolderUpdate();

  /// Refuses a name that leaves the folder, and a file that is there and holds something else.
  llvm::Error add(llvm::StringRef Name, llvm::StringRef Contents, bool IsExecutable = false);
  llvm::Error commit();

private:
  llvm::Error makeFolder(llvm::StringRef Path);

  std::string Folder;
  std::vector<Replacement> Staged;
  std::vector<std::string> MadeFolders;
};

} // namespace lanesmith
