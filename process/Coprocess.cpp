#include "process/Coprocess.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <array>
#include <sys/socket.h>
#include <unistd.h>

namespace lanesmith {

using namespace std::chrono_literals;

static void execute(llvm::ArrayRef<std::string> Command, const std::string &TemporaryFolder) {
  std::vector<char *> Arguments;
  for (const std::string &Argument : Command)
    Arguments.push_back(const_cast<char *>(Argument.c_str()));
  Arguments.push_back(nullptr);
  setenv("TMPDIR", TemporaryFolder.c_str(), /*replace=*/1);
  execvp(Arguments[0], Arguments.data());
  llvm::errs() << llvm::toString(systemError("run " + Command.front())) << "\n";
  _exit(127);
}

llvm::Expected<Coprocess> Coprocess::start(llvm::ArrayRef<std::string> Command,
                                           const std::string &TemporaryFolder,
                                           uint64_t MemoryBytes) {
  // Unlike a pipe, a socket can be written without SIGPIPE once its reader is gone.
  std::array<int, 2> Ends;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0)
    return systemError("create a socket for " + Command.front());
  Descriptor Input(Ends[0]), ChildInput(Ends[1]);
  Pipe Output, Log;
  for (Pipe *Each : {&Output, &Log})
    if (llvm::Error Failure = Each->open())
      return Failure;
  llvm::Expected<ChildProcess> Child =
      ChildProcess::startSupervised({ChildInput.get(), Output.Write.get(), Log.Write.get()},
                                    MemoryBytes, [&] { execute(Command, TemporaryFolder); });
  if (!Child)
    return Child.takeError();
  return Coprocess(std::move(*Child), std::move(Input), std::move(Output.Read),
                   std::move(Log.Read));
}

bool Coprocess::isIdle() {
  readAvailable(Output, Unread);
  return Child && !Child->hasEnded() && Unread.empty();
}

Coprocess::Line Coprocess::exchange(llvm::StringRef Request, std::chrono::milliseconds Time) {
  const Deadline Due = deadlineAfter(Time);
  Line Result;
  bool Ended = false;
  for (size_t Searched = 0; !Ended && !hasPassed(Due) && Searched <= MaxLineBytes;) {
    // A helper that the program left may hold the pipes open, so they do not show every death.
    std::array<pollfd, 3> Descriptors{{{Output.get(), POLLIN, 0},
                                       {Log.get(), POLLIN, 0},
                                       {Request.empty() ? -1 : Input.get(), POLLOUT, 0}}};
    waitForAny(Descriptors, deadlineAfter(Output.isOpen() ? 50ms : 1ms));
    if (!Request.empty()) {
      ssize_t Sent = send(Input.get(), Request.data(), Request.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (Sent >= 0 || (errno != EAGAIN && errno != EINTR))
        Request = Request.substr(Sent >= 0 ? Sent : Request.size());
    }
    Ended = Child->hasEnded();
    readAvailable(Output, Unread);
    readLogTail(Log, Result.Log);
    if (size_t End = Unread.find('\n', Searched); End != std::string::npos) {
      Result.Text = Unread.substr(0, End);
      Unread.erase(0, End + 1);
      return Result;
    }
    Searched = Unread.size();
  }

  Termination End = Child->stop();
  Child.reset();
  if (Unread.size() > MaxLineBytes)
    return {Line::Status::TooLong, llvm::formatv("a line of over {0} MiB", MaxLineBytes >> 20),
            Result.Log};
  if (Ended)
    return {Line::Status::Died, End.Cause, Result.Log};
  return {Line::Status::TimedOut, llvm::formatv("no answer in {0}", Time), Result.Log};
}

} // namespace lanesmith
