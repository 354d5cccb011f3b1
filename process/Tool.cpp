#include "process/Tool.h"

#include "process/ChildProcess.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <cerrno>
#include <sys/mman.h>
#include <unistd.h>
#include <vector>

// llvm::sys::ExecuteAndWait captures only into named files, times out through a process-wide alarm,
// and lets the program outlive us.

namespace lanesmith {

using namespace std::chrono_literals;

static constexpr size_t MaxOutputBytes = 256 << 20;

static llvm::Expected<Descriptor> fileInMemory(llvm::StringRef Contents) {
  Descriptor File(memfd_create("input", MFD_CLOEXEC));
  if (!File.isOpen())
    return systemError("create a file in memory");
  llvm::raw_fd_ostream Stream(File.get(), /*shouldClose=*/false);
  Stream << Contents;
  Stream.seek(0);
  if (std::error_code Code = Stream.error()) {
    Stream.clear_error();
    return llvm::createStringError("cannot write a file in memory: " + Code.message());
  }
  return File;
}

/// Returns only if the program cannot be run, after writing why to `Report`.
static void execute(llvm::ArrayRef<std::string> Command, int Report) {
  std::vector<char *> Arguments;
  for (const std::string &Argument : Command)
    Arguments.push_back(const_cast<char *>(Argument.c_str()));
  Arguments.push_back(nullptr);
  execvp(Arguments[0], Arguments.data());
  std::string Reason = llvm::errnoAsErrorCode().message();
  llvm::raw_fd_ostream(Report, /*shouldClose=*/false) << Reason;
}

static ToolResult collect(ChildProcess &Child, Descriptor &Output, Descriptor &Log,
                          std::chrono::milliseconds Time) {
  ToolResult Result;
  const Deadline Due = deadlineAfter(Time);
  bool Ended = false;
  while (!Ended && !hasPassed(Due) && Result.Output.size() <= MaxOutputBytes) {
    // Closed pipes say that the end is near, but a helper that the tool left may hold them open.
    std::array<pollfd, 2> Descriptors{{{Output.get(), POLLIN, 0}, {Log.get(), POLLIN, 0}}};
    waitForAny(Descriptors, deadlineAfter(Output.isOpen() || Log.isOpen() ? 20ms : 1ms));
    readAvailable(Output, Result.Output);
    readLogTail(Log, Result.Log);
    Ended = Child.hasEnded();
  }
  Termination End = Child.stop();
  readAvailable(Output, Result.Output);
  readLogTail(Log, Result.Log);

  if (Result.Output.size() > MaxOutputBytes) {
    Result.Cause = llvm::formatv("more than {0} MiB of output", MaxOutputBytes >> 20);
  } else if (!Ended) {
    Result.TimedOut = true;
    Result.Cause = llvm::formatv("no answer in {0}", Time);
  } else {
    Result.ExitStatus = End.ExitStatus;
    Result.Cause = End.Cause;
  }
  return Result;
}

llvm::Expected<ToolResult> runTool(llvm::ArrayRef<std::string> Command, llvm::StringRef Input,
                                   Limits Bounds) {
  llvm::Expected<Descriptor> InputFile = fileInMemory(Input);
  if (!InputFile)
    return InputFile.takeError();
  Pipe Output, Log, Report;
  for (Pipe *Each : {&Output, &Log, &Report})
    if (llvm::Error Failure = Each->open())
      return Failure;

  constexpr int ReportInChild = 3;
  llvm::Expected<ChildProcess> Child = ChildProcess::startSupervised(
      {InputFile->get(), Output.Write.get(), Log.Write.get(), Report.Write.get()},
      Bounds.MemoryBytes, [&] { execute(Command, ReportInChild); });
  if (!Child)
    return Child.takeError();
  for (Pipe *Each : {&Output, &Log, &Report})
    Each->Write.close();

  ToolResult Result = collect(*Child, Output.Read, Log.Read, Bounds.Time);
  if (std::string Reason; readAvailable(Report.Read, Reason))
    return llvm::createStringError("cannot run " + Command.front() + ": " + Reason);
  return Result;
}

} // namespace lanesmith
