#include "support/Output.h"

#include "support/FileKind.h"
#include "support/InputError.h"
#include "support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace lanesmith {

static llvm::Error cannotWrite(StringRef Path, std::error_code Code) {
  return llvm::createStringError(std::errc::io_error, "%s: cannot write: %s", Path.str().c_str(),
                                 Code.message().c_str());
}

static StringRef folderOf(StringRef Path) {
  StringRef Folder = llvm::sys::path::parent_path(Path);
  return Folder.empty() ? "." : Folder;
}

static llvm::Error checkName(StringRef Path) {
  if (Path.empty())
    return badInput("the path to write to is empty");
  if (fs::is_symlink_file(Path.rtrim('/')) && !fs::exists(Path))
    return badInput(Path + ": this link leads nowhere; remove it, or choose another path");
  return llvm::Error::success();
}

static bool isDatabase(StringRef Path) {
  constexpr size_t HeaderBytes = 16;
  if (!fs::is_regular_file(Path))
    return false;
  auto Header = llvm::MemoryBuffer::getFileSlice(Path, HeaderBytes, 0, /*IsVolatile=*/true);
  return Header && guessKind("", (*Header)->getBuffer()) == FileKind::Database;
}

static bool isStandardOutput(StringRef Path) {
  fs::file_status Named, Standard;
  return Path == "-" || (Path.starts_with("/dev/") && !fs::status(Path, Named) &&
                         !fs::status(STDOUT_FILENO, Standard) && fs::equivalent(Named, Standard));
}

llvm::Error checkOutput(StringRef Path, llvm::ArrayRef<std::string> Inputs) {
  if (isStandardOutput(Path))
    return llvm::Error::success();
  if (llvm::Error Unfit = checkName(Path))
    return Unfit;
  if (fs::is_directory(Path) || Path.ends_with("/"))
    return badInput(Path + ": this is a folder, and a file's name is needed");
  if (isDatabase(Path))
    return badInput(Path + ": this is a database; choose another file for the output");
  if (fs::is_regular_file(Path) &&
      llvm::any_of(Inputs, [&](StringRef Input) { return fs::equivalent(Input, Path); }))
    return badInput(Path + ": this is an input; choose another file for the output");
  std::error_code Code =
      fs::access(fs::exists(Path) ? Path : folderOf(Path), fs::AccessMode::Write);
  return Code ? cannotWrite(Path, Code) : llvm::Error::success();
}

llvm::Error checkOutputFolder(StringRef Folder) {
  if (llvm::Error Unfit = checkName(Folder))
    return Unfit;
  if (!fs::exists(Folder))
    return Folder == folderOf(Folder) ? llvm::Error::success()
                                      : checkOutputFolder(folderOf(Folder));
  return fs::is_directory(Folder) ? llvm::Error::success()
                                  : badInput(Folder + ": this is a file, and a folder is needed");
}

/// Closes the descriptor. LLVM would abort on an error that is left in the stream.
static std::error_code writeAndClose(int Descriptor, StringRef Contents) {
  llvm::raw_fd_ostream Stream(Descriptor, /*shouldClose=*/true);
  Stream << Contents;
  Stream.close();
  std::error_code Code = Stream.error();
  Stream.clear_error();
  return Code;
}

llvm::Expected<Replacement> Replacement::create(StringRef Path, StringRef Contents,
                                                bool IsExecutable) {
  Replacement New;
  llvm::SmallString<128> Real, Name;
  New.Destination = fs::real_path(Path, Real) ? Path : Real.str();
  // Apart from the folder, in whose name LLVM would fill in each '%' too.
  fs::createUniquePath(".lanesmith-%%%%%%%%%%%%", Name, /*MakeAbsolute=*/false);
  std::string Temporary = (folderOf(New.Destination) + "/" + Name).str();
  int Descriptor = -1;
  if (std::error_code Code =
          fs::openFileForWrite(Temporary, Descriptor, fs::CD_CreateNew, fs::OF_None,
                               IsExecutable ? fs::all_all : fs::all_read | fs::all_write))
    return cannotWrite(Path, Code);
  New.Temporary = std::move(Temporary);
  if (llvm::ErrorOr<fs::perms> Old = fs::getPermissions(Path))
    std::ignore = fs::setPermissions(Descriptor, *Old);
  if (std::error_code Code = writeAndClose(Descriptor, Contents))
    return cannotWrite(Path, Code);
  return New;
}

Replacement::~Replacement() {
  if (!Temporary.empty())
    std::ignore = fs::remove(Temporary);
}

llvm::Error Replacement::commit() {
  // Without this, a loss of power could leave the new name on an empty file.
  int Descriptor = -1;
  std::error_code Code = fs::openFileForRead(Temporary, Descriptor);
  if (!Code) {
    if (fsync(Descriptor) != 0)
      Code = llvm::errnoAsErrorCode();
    close(Descriptor);
  }
  if (!Code)
    Code = fs::rename(Temporary, Destination);
  if (Code)
    return cannotWrite(Destination, Code);
  Temporary.clear();
  return llvm::Error::success();
}

llvm::Error writeScratchFile(StringRef Path, StringRef Contents) {
  int Descriptor = -1;
  std::error_code Code = fs::openFileForWrite(Path, Descriptor);
  if (!Code)
    Code = writeAndClose(Descriptor, Contents);
  return Code ? cannotWrite(Path, Code) : llvm::Error::success();
}

llvm::Error writeFile(StringRef Path, StringRef Contents) {
  if (llvm::Error Unfit = checkOutput(Path))
    return Unfit;
  if (isStandardOutput(Path)) {
    llvm::outs() << Contents;
    return llvm::Error::success();
  }
  if (fs::exists(Path) && !fs::is_regular_file(Path))
    return writeScratchFile(Path, Contents);
  llvm::Expected<Replacement> New = Replacement::create(Path, Contents);
  return New ? New->commit() : New.takeError();
}

std::string unusedPath(const llvm::Twine &Path) {
  std::string Unused = Path.str();
  for (unsigned Number = 2; fs::exists(Unused) || fs::is_symlink_file(Unused); ++Number)
    Unused = (Path + llvm::Twine(Number)).str();
  return Unused;
}

FolderUpdate::~FolderUpdate() {
  Staged.clear();
  for (const std::string &Made : llvm::reverse(MadeFolders))
    std::ignore = fs::remove(Made);
}

llvm::Error FolderUpdate::makeFolder(StringRef Path) {
  if (fs::is_directory(Path))
    return llvm::Error::success();
  if (llvm::Error Failure = makeFolder(folderOf(Path)))
    return Failure;
  if (std::error_code Code = fs::create_directory(Path, /*IgnoreExisting=*/true, fs::all_all))
    return cannotWrite(Path, Code);
  MadeFolders.push_back(Path.str());
  return llvm::Error::success();
}

llvm::Error FolderUpdate::add(StringRef Name, StringRef Contents, bool IsExecutable) {
  if (llvm::Error Unfit = checkOutputFolder(Folder))
    return Unfit;
  const std::string Path = (Folder + "/" + Name).str();
  if (Name.empty() || llvm::is_contained(llvm::split(Name, '/'), ".."))
    return badInput(Path + ": this is no file inside the folder");
  if (llvm::Error Unfit = checkName(Path))
    return Unfit;
  if (llvm::Error Unfit = checkOutputFolder(folderOf(Path)))
    return Unfit;
  if (fs::exists(Path)) {
    if (fs::is_regular_file(Path) &&
        llvm::expectedToOptional(readBytes(Path, Contents.size())) == Contents)
      return llvm::Error::success();
    return badInput(Path + ": this file holds something else; choose another folder");
  }
  if (llvm::Error Failure = makeFolder(folderOf(Path)))
    return Failure;
  llvm::Expected<Replacement> New = Replacement::create(Path, Contents, IsExecutable);
  if (!New)
    return New.takeError();
  Staged.push_back(std::move(*New));
  return llvm::Error::success();
}

llvm::Error FolderUpdate::commit() {
  for (Replacement &File : Staged)
    if (llvm::Error Failure = File.commit())
      return Failure;
  Staged.clear();
  MadeFolders.clear();
  return llvm::Error::success();
}

} // namespace lanesmith
