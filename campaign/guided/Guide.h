#pragma once

#include "campaign/guided/Protocol.h"
#include "process/ChildProcess.h"

namespace lanesmith::guided {

/// A campaign's end of the protocol, with one guide. Nothing here blocks.
class Guide {
public:
  /// The time limit is on the guide's silence while it owes an answer.
  static llvm::Expected<std::unique_ptr<Guide>> start(llvm::ArrayRef<std::string> Command,
                                                      const Brief &Told, Limits Bounds);

  bool isAsked() const { return Due.has_value(); }
  void ask(llvm::ArrayRef<FeatureSet> Avoided, llvm::StringRef Judged);
  /// Adds the descriptors that an answer waits on.
  void watch(llvm::SmallVectorImpl<pollfd> &Descriptors) const;

  struct Answer {
    /// After a death, the program that it was lowering, if any.
    std::string Text;
    /// How it ended and what it last said, if it is gone.
    std::optional<std::string> Death;
  };
  /// The answer to the open request, once it has come.
  std::optional<Answer> advance();

private:
  Answer bury();

  Descriptor Input, Output, Log, Suspect, Inbox;
  std::optional<ChildProcess> Child;
  std::chrono::milliseconds TimeLimit{};
  std::optional<Deadline> Due;
  std::string Unread, LogTail;
};

} // namespace lanesmith::guided
