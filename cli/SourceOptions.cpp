#include "cli/SourceOptions.h"

#include "campaign/ProgramStream.h"

namespace lanesmith {

void SourceFlags::declare(Options &) {}

std::string SourceFlags::str() const { return ""; }

llvm::Expected<std::unique_ptr<ProgramSource>> SourceFlags::open(const StreamOptions &Stream,
                                                                 const OracleOptions &Oracle,
                                                                 const JudgeFlags &) const {
  return std::make_unique<ProgramStream>(Stream, Oracle);
}

} // namespace lanesmith
