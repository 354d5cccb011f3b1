#include "cli/Command.h"

#include "cli/Text.h"

namespace lanesmith {

llvm::Error badInput(const llvm::Twine &Message) { return llvm::make_error<InputError>(Message); }

llvm::Error badInput(llvm::Error Cause) {
  bool IsDiskAtFault = false;
  llvm::visitErrors(Cause, [&](const llvm::ErrorInfoBase &Info) {
    IsDiskAtFault |= Info.convertToErrorCode() == std::errc::io_error;
  });
  return !Cause || IsDiskAtFault ? std::move(Cause) : badInput(llvm::toString(std::move(Cause)));
}

ExitStatus Console::report(llvm::Error Failure) const {
  ExitStatus Status = Failure.isA<InputError>() ? ExitStatus::BadInput : ExitStatus::Unable;
  // Keeps the order where both streams go to one file.
  Out.flush();
  Err << "lanesmith: error: " + forTerminal(llvm::toString(std::move(Failure))) + "\n";
  return Status;
}

} // namespace lanesmith
