#pragma once

#include "process/Limits.h"
#include "process/PrivateFolder.h"
#include "targets/Target.h"

namespace lanesmith {

/// A compiler behind a command that speaks the protocol of docs/protocol.md.
struct ExternalCommand {
  std::vector<std::string> Words;
  /// Holds the temporary files of every process that runs it.
  std::shared_ptr<PrivateFolder> Folder;
  /// For starting, and for each request. Three of these fit in the time that a worker has.
  Limits Bounds{std::chrono::seconds(50), uint64_t{8} << 30};
};

/// Runs the command once, to ask who it is and what it accepts. The caller fills in `Options`.
llvm::Expected<TargetChoice> externalTarget(const ExternalCommand &Command);

} // namespace lanesmith
