#pragma once

#include "llvm/Support/Error.h"

namespace lanesmith {

/// The bytes of a file or a pipe. More than `MostBytes` is an error, and no more are read.
llvm::Expected<std::string> readBytes(llvm::StringRef Path, size_t MostBytes);

/// Drops a UTF-8 byte-order mark, and ends every line with LF where it had CRLF or CR.
std::string plainText(llvm::StringRef Bytes);

/// `plainText` of `readBytes`.
llvm::Expected<std::string> readText(llvm::StringRef Path, size_t MostBytes);

} // namespace lanesmith
