#include "corpus/Export.h"

#include "corpus/BugReport.h"
#include "corpus/ExpectedVerdicts.h"
#include "corpus/Files.h"
#include "support/Escape.h"
#include "support/Folder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace lanesmith {

llvm::Error exportFinding(const Finding &F, std::vector<NamedFile> Files, StringRef Folder) {
  Files.insert(Files.begin(), {{"report.md", reportOf(F, Files)},
                               {"case.mlir", F.Case.Reduced},
                               {"original.mlir", F.Case.Original}});
  makeNamesDistinct(Files);
  return addFiles(Folder, Files);
}

/// The first words of a title, in any script.
static std::string slugOf(StringRef Title) {
  constexpr size_t Longest = 60;
  const std::string Valid = forJson(Title);
  std::string Slug;
  for (StringRef Rest = Valid; !Rest.empty() && Valid.size() - Rest.size() < Longest;) {
    const StringRef Character = Rest.take_front(llvm::getNumBytesForUTF8(Rest.front()));
    Rest = Rest.drop_front(Character.size());
    if (Character.size() > 1 ? forOneLine(Character) == Character : llvm::isAlnum(Character[0]))
      Slug += Character.lower();
    else if (!Slug.empty() && Slug.back() != '-')
      Slug += '-';
  }
  return StringRef(Slug).rtrim('-').str();
}

llvm::Expected<Promoted> promoteFinding(const Finding &F, StringRef Folder) {
  if (llvm::Error Unfit = checkOutputFolder(Folder))
    return Unfit;
  // Enough of a hash that no other finding has it. The title and the best case may change.
  auto EndingFor = [&](const std::string &Key) {
    return llvm::formatv("-{0:x-6}.mlir", llvm::xxh3_64bits(F.Target + Key) >> 40).str();
  };
  const std::string Ending = EndingFor(F.Key);
  if (llvm::sys::fs::exists(Folder)) {
    llvm::Expected<std::vector<std::string>> Cases = filesBelow(Folder, ".mlir");
    if (!Cases)
      return Cases.takeError();
    for (const std::string &Path : *Cases) {
      auto Names = [&](const std::string &Key) { return Path.ends_with(EndingFor(Key)); };
      if (uint64_t Size = 0; (Names(F.Key) || llvm::any_of(F.Keys, Names)) &&
                             !llvm::sys::fs::file_size(Path, Size) && Size)
        return Promoted{Path, /*WasThere=*/true};
    }
  }

  NamedFile Case{slugOf(F.Title) + Ending};
  for (const std::string &Line : {F.Title, F.latest(EventKind::Link)})
    Case.Contents += Line.empty() ? "" : "// " + forOneLine(Line) + "\n";
  if (F.State != Status::Fixed)
    Case.Contents +=
        expectationLines(F.Target, F.Campaign.CompilerVersion, F.Case.Kind, F.Case.Symptom);
  Case.Contents += F.Case.Reduced;
  if (llvm::Error Failure = addFiles(Folder, Case))
    return Failure;
  return Promoted{(Folder + "/" + Case.Name).str()};
}

} // namespace lanesmith
