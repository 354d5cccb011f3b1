#pragma once

#include "process/ChildProcess.h"

#include <functional>

namespace lanesmith {

/// A forked child that answers its parent, and every process that the parent forks later, one
/// request at a time and in the order of their arrival. Like a `Worker`, it leaves the signals that
/// end a job to the parent.
class Service {
public:
  using Responder = std::function<std::string(llvm::StringRef Request)>;

  /// `Make` runs in the child.
  static llvm::Expected<Service> start(llvm::function_ref<Responder()> Make);

  Service(Service &&Other) noexcept
      : Address(std::exchange(Other.Address, "")), Child(std::move(Other.Child)) {}
  /// Lets the child destroy its responder, so that what that holds is free afterwards.
  ~Service();

  /// None if the request's turn has not come by `Due`. An error means that the child has died.
  llvm::Expected<std::optional<std::string>> ask(llvm::StringRef Request, Deadline Due) const;

private:
  Service(std::string Address, ChildProcess Child)
      : Address(std::move(Address)), Child(std::move(Child)) {}

  /// A `sockaddr_un`.
  std::string Address;
  ChildProcess Child;
};

} // namespace lanesmith
