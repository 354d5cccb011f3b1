#pragma once

#include "targets/Target.h"

namespace lanesmith {

/// What the command line says of the compiler under test.
struct TargetRequest {
  std::string Name = "reference";
  std::optional<std::string> Python;
  /// These two are for the reference compiler.
  std::vector<std::string> Faults;
  bool VerifyEach = false;
};

/// The error for a request that makes no sense. Any other means that the compiler is unusable.
class BadTargetRequest : public llvm::ErrorInfo<BadTargetRequest, llvm::StringError> {
public:
  explicit BadTargetRequest(const llvm::Twine &Message)
      : ErrorInfo(Message, llvm::inconvertibleErrorCode()) {}

  static inline char ID;
};

/// Asks the compiler who it is and what it accepts.
llvm::Expected<TargetChoice> chooseTarget(const TargetRequest &Request);

} // namespace lanesmith
