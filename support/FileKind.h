#pragma once

#include "llvm/ADT/StringRef.h"

namespace lanesmith {

/// The files that people hand to the wrong command.
enum class FileKind {
  Unknown,
  Case,
  Json,
  Ptx,
  /// A cubin, a fat binary or any other ELF file.
  Cubin,
  CudaSource,
  PythonSource,
  TritonIr,
  LlvmIr,
  Database,
  Utf16,
};

/// A guess from the contents, and then from the name. It only words the error about a file that a
/// reader has refused, and never decides how one is read.
FileKind guessKind(llvm::StringRef Path, llvm::StringRef Contents);

/// "this seems to be PTX; ..." with what to do with such a file. Empty for `Unknown`.
std::string adviceOn(FileKind Kind);

} // namespace lanesmith
