#pragma once

#include "support/Escape.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace lanesmith {

/// Indents each line, and ends the last with a newline.
std::string indentLines(llvm::StringRef Text, unsigned Spaces);

/// "1 launch", "2 launches".
std::string counted(uint64_t Count, llvm::StringRef One, llvm::StringRef Many);

/// "; did you mean 'fuzz'?" if one of `Known` is close to `Given`, and else nothing.
std::string suggestion(llvm::StringRef Given, llvm::ArrayRef<std::string> Known);

} // namespace lanesmith
