#pragma once

#include "cli/ProgramOptions.h"
#include "triage/Blame.h"

namespace lanesmith {

/// What `check` and `replay` share: judging case files in parallel.
class CaseRunner : public Command {
protected:
  void declareShared(Options &Opts);

  /// Calls `take` for each file, in their order. A bad file does not stop the others.
  llvm::Error judgeFiles(llvm::ArrayRef<std::string> Paths, const Console &Io);

  /// Sees each file's text before any is judged. An error makes it a bad file.
  virtual llvm::Error inspect(llvm::StringRef /*Path*/, llvm::StringRef /*Text*/,
                              const TargetChoice &) {
    return llvm::Error::success();
  }
  virtual void take(const std::string &Path, const JobResult &R, const Console &Io) = 0;

  void printJson(llvm::raw_ostream &Out, llvm::StringRef Path, const JobResult &R,
                 llvm::json::Object More = {}) const;
  /// "3 cases on the simulator: ".
  std::string summaryHead(uint64_t Cases) const;

  bool Json = false, WantsBlame = false;
  /// With `WantsBlame`, that of the file that `take` is given, if it fails.
  std::optional<Blame> Guilty;

private:
  JudgeFlags Flags;
  uint64_t RanOnGpu = 0;
};

} // namespace lanesmith
