#include "cli/Command.h"

#include "cli/Text.h"

namespace lanesmith {

ExitStatus Console::report(llvm::Error Failure) const {
  ExitStatus Status = Failure.isA<InputError>() ? ExitStatus::BadInput : ExitStatus::Unable;
  // Keeps the order where both streams go to one file.
  Out.flush();
  Err << "lanesmith: error: " + forTerminal(llvm::toString(std::move(Failure))) + "\n";
  return Status;
}

} // namespace lanesmith
