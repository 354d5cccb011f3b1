#include "support/InputError.h"

namespace lanesmith {

llvm::Error badInput(const llvm::Twine &Message) { return llvm::make_error<InputError>(Message); }

llvm::Error badInput(llvm::Error Cause) {
  bool IsDiskAtFault = false;
  llvm::visitErrors(Cause, [&](const llvm::ErrorInfoBase &Info) {
    IsDiskAtFault |= Info.convertToErrorCode() == std::errc::io_error;
  });
  return !Cause || IsDiskAtFault ? std::move(Cause) : badInput(llvm::toString(std::move(Cause)));
}

} // namespace lanesmith
