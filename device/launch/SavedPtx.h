#pragma once

#include "device/launch/Launch.h"

#include "llvm/Support/Error.h"

namespace lanesmith {

/// The module in a file as tools and editors save it: with any line ending, a byte-order mark, the
/// NUL that NVRTC leaves at the end, or among the headers and modules that cuobjdump prints, where
/// `Kernels` tell which is meant. Lines keep their numbers. An error says what else the file is.
llvm::Expected<std::string> moduleIn(llvm::StringRef Path, llvm::StringRef Contents,
                                     llvm::ArrayRef<Kernel> Kernels);

} // namespace lanesmith
