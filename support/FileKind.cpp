#include "support/FileKind.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace lanesmith {

static FileKind kindOfContents(StringRef Text) {
  using enum FileKind;
  if (Text.starts_with("SQLite format 3"))
    return Database;
  if (Text.starts_with("\177ELF") || Text.starts_with("\x50\xED\x55\xBA"))
    return Cubin;
  if (llvm::hasUTF16ByteOrderMark({Text.data(), Text.size()}))
    return Utf16;
  if (Text.ltrim().starts_with("{"))
    return Json;
  if (Text.contains("lane.program"))
    return Case;
  if (Text.contains(".version") && Text.contains(".target"))
    return Ptx;
  if (Text.contains("tt.func"))
    return TritonIr;
  if (Text.contains("target triple"))
    return LlvmIr;
  if (Text.contains("@triton.jit") || Text.contains("@gluon.jit"))
    return PythonSource;
  return Text.contains("__global__") ? CudaSource : Unknown;
}

FileKind guessKind(StringRef Path, StringRef Contents) {
  using enum FileKind;
  if (FileKind Kind = kindOfContents(Contents); Kind != Unknown)
    return Kind;
  return llvm::StringSwitch<FileKind>(llvm::sys::path::extension(Path))
      .CaseLower(".py", PythonSource)
      .CaseLower(".cu", CudaSource)
      .CaseLower(".ptx", Ptx)
      .CaseLower(".ttir", TritonIr)
      .CaseLower(".ttgir", TritonIr)
      .Default(Unknown);
}

std::string adviceOn(FileKind Kind) {
  const std::string ThenRun = " in a launch file for 'lanesmith run'";
  switch (Kind) {
  case FileKind::Unknown:
    return "";
  case FileKind::Case:
    return "this seems to be a case; judge it with 'lanesmith check'";
  case FileKind::Json:
    return "this seems to be JSON; if it is a launch file, judge it with 'lanesmith run'";
  case FileKind::Ptx:
    return "this seems to be PTX; name it as \"ptx\"" + ThenRun;
  case FileKind::Cubin:
    return "this seems to be a cubin or another binary; lanesmith reads PTX, which "
           "'cuobjdump -ptx' or 'nvcc -ptx' gives";
  case FileKind::CudaSource:
    return "this seems to be CUDA source; compile it with 'nvcc -ptx', and name the PTX" + ThenRun;
  case FileKind::PythonSource:
    return "this seems to be Python; save the PTX that its compiler gives, and name that" + ThenRun;
  case FileKind::TritonIr:
    return "this seems to be Triton's IR; save the PTX that Triton gives for it, and name that" +
           ThenRun;
  case FileKind::LlvmIr:
    return "this seems to be LLVM IR; compile it with 'llc', and name the PTX" + ThenRun;
  case FileKind::Database:
    return "this seems to be a database; list a campaign's with 'lanesmith findings --db'";
  case FileKind::Utf16:
    return "this seems to be UTF-16 text; save it as UTF-8";
  }
  llvm_unreachable("every kind has its advice");
}

} // namespace lanesmith
