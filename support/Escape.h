#pragma once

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

} // namespace lanesmith
