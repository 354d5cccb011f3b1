#pragma once

#include "cli/Command.h"

namespace lanesmith {

/// Does what a command line says. `Arguments` leaves out the program's name.
ExitStatus dispatch(llvm::ArrayRef<const CommandEntry *> Commands, llvm::StringRef Version,
                    llvm::ArrayRef<std::string> Arguments, const Console &Io);

} // namespace lanesmith
