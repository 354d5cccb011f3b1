#include "cli/Dispatch.h"
#include "cli/Version.h"

#include <csignal>

namespace lanesmith {

extern const CommandEntry CheckEntry, CompileEntry, DoctorEntry, ExportEntry, FindingsEntry,
    FuzzEntry, GenEntry, MergeEntry, MinimiseEntry, ProfileEntry, PromoteEntry, ReduceEntry,
    ReplayEntry, ReportEntry, RunEntry, SelftestEntry;

/// In the order that help lists them. Each is defined in the file of its command.
static constexpr std::array Commands = {
    &FuzzEntry,     &GenEntry,      &CheckEntry,   &CompileEntry, &RunEntry,   &ReduceEntry,
    &FindingsEntry, &ExportEntry,   &PromoteEntry, &ReportEntry,  &MergeEntry, &MinimiseEntry,
    &ReplayEntry,   &SelftestEntry, &ProfileEntry, &DoctorEntry};

} // namespace lanesmith

int main(int Argc, char **Argv) {
  using namespace lanesmith;
  // If our parent ignored this signal, we could not learn how our children end.
  std::signal(SIGCHLD, SIG_DFL);
  // A limit on the size of files is then an error to report, as a full disk is.
  std::signal(SIGXFSZ, SIG_IGN);

  const Console Io{llvm::outs(), llvm::errs()};
  ExitStatus Status =
      dispatch(Commands, versionText(), std::vector<std::string>(Argv + 1, Argv + Argc), Io);

  // LLVM would answer a failed write with status 1, which here means a finding.
  llvm::outs().flush();
  if (std::error_code Code = llvm::outs().error())
    Status = Io.report(llvm::createStringError("cannot write the output: " + Code.message()));
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return static_cast<int>(Status);
}
