#pragma once

#include "llvm/Support/Error.h"

namespace lanesmith {

/// An error that is the user's to mend, and so exits with status 2. Any other exits with 3.
class InputError : public llvm::ErrorInfo<InputError, llvm::StringError> {
public:
  explicit InputError(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}

  static inline char ID;
};

llvm::Error badInput(const llvm::Twine &Message);
/// Marks what a reader returned as the input's fault, unless the disk failed.
llvm::Error badInput(llvm::Error Cause);

} // namespace lanesmith
