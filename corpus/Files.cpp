#include "corpus/Files.h"

#include "support/Escape.h"
#include "support/Folder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace lanesmith {

llvm::Error addFiles(StringRef Folder, llvm::ArrayRef<NamedFile> Files) {
  FolderUpdate Update(Folder);
  for (const NamedFile &File : Files)
    if (llvm::Error Failure = Update.add(File.Name, File.Contents, File.IsExecutable))
      return Failure;
  return Update.commit();
}

static std::vector<std::string> componentsOf(StringRef Name) {
  constexpr size_t Longest = 200;
  std::vector<std::string> Parts;
  for (StringRef Part : llvm::split(Name, '/'))
    if (!Part.empty() && Part != "." && Part != "..")
      Parts.push_back(forJson(forOneLine(Part).substr(0, Longest)));
  return Parts.empty() ? std::vector<std::string>{"attachment"} : Parts;
}

void makeNamesDistinct(std::vector<NamedFile> &Files) {
  llvm::StringSet<> Names, Folders;
  for (NamedFile &File : Files) {
    const std::vector<std::string> Parts = componentsOf(File.Name);
    File.Name.clear();
    for (auto [I, Part] : llvm::enumerate(Parts)) {
      const bool IsLast = I + 1 == Parts.size();
      const StringRef Extension = llvm::sys::path::extension(Part);
      std::string Path = File.Name + Part;
      for (unsigned Number = 2; Names.contains(Path) || (IsLast && Folders.contains(Path));
           ++Number)
        Path = llvm::formatv("{0}{1}-{2}{3}", File.Name,
                             StringRef(Part).drop_back(Extension.size()), Number, Extension);
      (IsLast ? Names : Folders).insert(Path);
      File.Name = IsLast ? Path : Path + "/";
    }
  }
}

llvm::Expected<std::vector<std::string>> casesIn(StringRef Folder) {
  llvm::Expected<std::vector<std::string>> Paths = filesBelow(Folder, ".mlir");
  if (Paths && Paths->empty())
    return llvm::createStringError(Folder + ": there is no .mlir case in this folder");
  return Paths;
}

} // namespace lanesmith
