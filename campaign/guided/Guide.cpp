#include "campaign/guided/Guide.h"

#include "process/Message.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

namespace lanesmith::guided {

static void execute(llvm::ArrayRef<std::string> Command) {
  // A batch system sends these to every process of a job, but the campaign decides when we end.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  // A corpus that cannot grow is no reason to stop.
  std::signal(SIGXFSZ, SIG_IGN);
  for (int Kept : {BriefDescriptor, SuspectDescriptor, InboxDescriptor})
    fcntl(Kept, F_SETFD, 0);
  std::vector<char *> Arguments;
  for (const std::string &Argument : Command)
    Arguments.push_back(const_cast<char *>(Argument.c_str()));
  Arguments.push_back(nullptr);
  execv(Arguments[0], Arguments.data());
  llvm::errs() << llvm::toString(systemError("run " + Command.front())) << "\n";
  _exit(127);
}

llvm::Expected<std::unique_ptr<Guide>> Guide::start(llvm::ArrayRef<std::string> Command,
                                                    const Brief &Told, Limits Bounds) {
  auto Own = std::make_unique<Guide>();
  const std::string Packed = packMessage(Told);
  Descriptor BriefFile(memfd_create("brief", MFD_CLOEXEC));
  Own->Suspect = Descriptor(memfd_create("suspect", MFD_CLOEXEC));
  Own->Inbox = Descriptor(memfd_create("inbox", MFD_CLOEXEC));
  if (!BriefFile.isOpen() || !Own->Inbox.isOpen() || !Own->Suspect.isOpen() ||
      pwrite(BriefFile.get(), Packed.data(), Packed.size(), 0) != std::ssize(Packed))
    return systemError("create a file in memory for a guide");

  // Unlike a pipe, a socket can be written without SIGPIPE once its reader is gone.
  std::array<int, 2> Ends;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0)
    return systemError("create a socket for a guide");
  Own->Input = Descriptor(Ends[0]);
  Descriptor ChildInput(Ends[1]);
  Pipe Answers, Messages;
  for (Pipe *Each : {&Answers, &Messages})
    if (llvm::Error Failure = Each->open())
      return Failure;

  llvm::Expected<ChildProcess> Started =
      ChildProcess::start({ChildInput.get(), Answers.Write.get(), Messages.Write.get(),
                           BriefFile.get(), Own->Suspect.get(), Own->Inbox.get()},
                          Bounds.MemoryBytes, [&] { execute(Command); });
  if (!Started)
    return Started.takeError();
  Own->Child.emplace(std::move(*Started));
  Own->Output = std::move(Answers.Read);
  Own->Log = std::move(Messages.Read);
  Own->TimeLimit = Bounds.Time;
  return Own;
}

void Guide::ask(llvm::ArrayRef<FeatureSet> Avoided, llvm::StringRef Judged) {
  // If this fails, the guide only learns less.
  if (ftruncate(Inbox.get(), 0) == 0)
    std::ignore = pwrite(Inbox.get(), Judged.data(), Judged.size(), 0);
  std::string Request;
  for (const FeatureSet &Set : Avoided)
    Request += Set.str() + " ";
  Request += "\n";
  // If it is not sent, the guide is dead or will be too late.
  send(Input.get(), Request.data(), Request.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  Due = deadlineAfter(TimeLimit);
}

void Guide::watch(llvm::SmallVectorImpl<pollfd> &Descriptors) const {
  Descriptors.append({{Output.get(), POLLIN, 0}, {Log.get(), POLLIN, 0}});
}

Guide::Answer Guide::bury() {
  const bool IsLate = Output.isOpen();
  Termination End = Child->stop();
  readLogTail(Log, LogTail);
  auto Held = llvm::MemoryBuffer::getOpenFile(Suspect.get(), "suspect", /*FileSize=*/-1);
  return {Held ? (*Held)->getBuffer().str() : "",
          (IsLate ? llvm::formatv("no answer in {0}", TimeLimit).str() : End.Cause) + "\n" +
              LogTail};
}

std::optional<Guide::Answer> Guide::advance() {
  if (readAvailable(Output, Unread))
    Due = deadlineAfter(TimeLimit);
  readLogTail(Log, LogTail);
  Unread.erase(0, Unread.find_first_not_of('\0'));
  if (size_t End = Unread.find('\0'); End != std::string::npos) {
    Answer Given{Unread.substr(0, End)};
    Unread.erase(0, End);
    Due.reset();
    return Given;
  }
  if (Output.isOpen() && !hasPassed(*Due))
    return std::nullopt;
  return bury();
}

} // namespace lanesmith::guided
