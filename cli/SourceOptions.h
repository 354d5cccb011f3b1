#pragma once

#include "campaign/ProgramSource.h"
#include "cli/ProgramOptions.h"
#include "store/Records.h"

namespace lanesmith {

inline constexpr llvm::StringRef DefaultCorpus = "lanesmith-corpus";

/// The path of `lanesmith-guided`, which lies beside this executable.
llvm::Expected<std::string> findGuide();

/// The options of `fuzz` that say where its programs come from.
struct SourceFlags {
  void declare(Options &Opts);
  /// An error names a pass that the compiler lacks.
  llvm::Error checkAims(const TargetChoice &Compiler) const;
  /// As options. A campaign resumes only if these are the same.
  std::string str() const;
  llvm::Expected<std::unique_ptr<ProgramSource>> open(const StreamOptions &Stream,
                                                      const OracleOptions &Oracle,
                                                      const CampaignRecord &Record) const;

  bool Guided = false;
  std::optional<std::string> Corpus;
  std::vector<std::string> Aims;
};

} // namespace lanesmith
