#include "device/launch/SavedPtx.h"

#include "device/launch/PtxOutline.h"
#include "support/Escape.h"
#include "support/FileKind.h"
#include "support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace lanesmith {

static bool startsAsPtx(StringRef Text) { return takePtxToken(Text) == ".version"; }

static size_t linesBefore(StringRef Part, StringRef Whole) {
  return Whole.take_front(Part.data() - Whole.data()).count('\n');
}

/// cuobjdump heads each part of a binary with a line such as "Fatbin ptx code:" and a table of its
/// properties, and each object of an archive with "member NAME:".
static std::vector<StringRef> modulesOfDump(StringRef Text) {
  std::vector<StringRef> Modules;
  enum { Outside, InHeader, InModule } State = Outside;
  for (StringRef Line : llvm::split(Text, '\n')) {
    if (Line.starts_with("Fatbin ") || (Line.starts_with("member ") && Line.ends_with(":"))) {
      State = Line.starts_with("Fatbin ptx code") ? InHeader : Outside;
    } else if (State == InHeader && Line.ltrim().starts_with(".version")) {
      State = InModule;
      Modules.push_back(Line);
    } else if (State == InModule) {
      Modules.back() = Text.slice(Modules.back().begin() - Text.begin(), Line.end() - Text.begin());
    }
  }
  return Modules;
}

static llvm::Expected<StringRef> chooseModule(llvm::ArrayRef<StringRef> Modules, StringRef Dump,
                                              llvm::ArrayRef<Kernel> Kernels) {
  if (Modules.size() == 1)
    return Modules.front();
  auto Fitting = llvm::filter_to_vector(Modules, [&](StringRef Text) {
    std::optional<PtxOutline> Module = PtxOutline::of(Text);
    return Module && llvm::all_of(Kernels, [&](const Kernel &K) { return Module->find(K.Entry); });
  });
  if (Fitting.size() == 1)
    return Fitting.front();
  auto Lines = llvm::map_range(Fitting.empty() ? Modules : llvm::ArrayRef(Fitting),
                               [&](StringRef Text) { return linesBefore(Text, Dump) + 1; });
  return llvm::createStringError(llvm::formatv(
      "cuobjdump printed several modules, at lines {0}, and {1}; keep one, as with 'cuobjdump "
      "-ptx -arch sm_90'",
      Lines, Fitting.empty() ? "none has the launch's kernels" : "each has the launch's kernels"));
}

static std::string whatItIs(StringRef Path, StringRef Contents, StringRef Text) {
  FileKind Kind = guessKind(Path, Contents);
  // Source code may hold PTX in a string.
  if (Kind == FileKind::Ptx)
    Kind = guessKind(Path, "");
  if (Kind != FileKind::Ptx && Kind != FileKind::Unknown)
    return "expected PTX; " + adviceOn(Kind);
  if (Text.contains("Fatbin elf code"))
    return "cuobjdump found no PTX in the binary; build it with a PTX target, as 'nvcc -arch' does";
  StringRef Rest = Text, First = takePtxToken(Rest);
  if (First.empty())
    return "expected PTX, found nothing";
  return llvm::formatv("line {0}: expected PTX, which starts with .version, found '{1}'",
                       linesBefore(First, Text) + 1, forOneLine(First.take_front(40)));
}

llvm::Expected<std::string> moduleIn(StringRef Path, StringRef Contents,
                                     llvm::ArrayRef<Kernel> Kernels) {
  auto Fail = [&](const llvm::Twine &Cause) {
    return llvm::createStringError(Path + ": " + Cause);
  };
  std::string Text = plainText(Contents);
  // An editor may have put a newline after the NUL.
  const size_t End = StringRef(Text).rtrim(StringRef("\0 \t\n", 4)).size();
  Text.erase(std::remove(Text.begin() + End, Text.end(), '\0'), Text.end());

  if (!startsAsPtx(Text)) {
    std::vector<StringRef> Modules = modulesOfDump(Text);
    if (Modules.empty())
      return Fail(whatItIs(Path, Contents, Text));
    llvm::Expected<StringRef> Module = chooseModule(Modules, Text, Kernels);
    if (!Module)
      return Fail(llvm::toString(Module.takeError()));
    Text = std::string(linesBefore(*Module, Text), '\n') + Module->str();
  }
  if (size_t Nul = Text.find('\0'); Nul != std::string::npos)
    return Fail(llvm::formatv("line {0}: a NUL byte stands before the end of the PTX",
                              StringRef(Text).take_front(Nul).count('\n') + 1));
  return Text;
}

} // namespace lanesmith
