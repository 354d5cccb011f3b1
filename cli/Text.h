#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace lanesmith {

/// Spells out what a terminal would obey instead of showing, as in "\x1b[2J". Newlines and tabs
/// stay. Use it on all text from a file, a compiler or a driver.
std::string forTerminal(llvm::StringRef Text);

/// The same for a name or a title, which must also stay on its line.
std::string forOneLine(llvm::StringRef Text);

/// Replaces bytes that are not UTF-8, which `llvm::json` requires of every string.
std::string forJson(llvm::StringRef Text);

/// One word of a command that the user will paste into a shell.
std::string forShell(llvm::StringRef Word);

/// Indents each line, and ends the last with a newline.
std::string indentLines(llvm::StringRef Text, unsigned Spaces);

/// "1 launch", "2 launches".
std::string counted(uint64_t Count, llvm::StringRef One, llvm::StringRef Many);

/// "; did you mean 'fuzz'?" if one of `Known` is close to `Given`, and else nothing.
std::string suggestion(llvm::StringRef Given, llvm::ArrayRef<std::string> Known);

} // namespace lanesmith
