#include "cli/Commit.h"
#include "cli/Dispatch.h"

#include "llvm/Config/llvm-config.h"

#include <csignal>

namespace lanesmith {

extern const CommandEntry DoctorEntry, RunEntry;

/// In the order that help lists them. Each is defined in the file of its command.
static constexpr std::array Commands = {&RunEntry, &DoctorEntry};

} // namespace lanesmith

int main(int Argc, char **Argv) {
  using namespace lanesmith;
  // If our parent ignored this signal, we could not learn how our children end.
  std::signal(SIGCHLD, SIG_DFL);

  const Console Io{llvm::outs(), llvm::errs()};
  ExitStatus Status = dispatch(
      Commands, LANESMITH_VERSION " (commit " LANESMITH_COMMIT ", LLVM " LLVM_VERSION_STRING ")",
      std::vector<std::string>(Argv + 1, Argv + Argc), Io);

  // LLVM would answer a failed write with status 1, which here means a finding.
  llvm::outs().flush();
  if (std::error_code Code = llvm::outs().error())
    Status = Io.report(llvm::createStringError("cannot write the output: " + Code.message()));
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return static_cast<int>(Status);
}
