#include "process/Service.h"

#include "llvm/Support/Errno.h"

#include <csignal>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

// Each request has a connection of its own to an abstract socket, which needs no file and no
// inherited descriptor. The child sends a byte when the turn comes. Then each side sends its text
// and a mark, and shuts its half: text with no mark after it comes from a process that died.

namespace lanesmith {

static constexpr llvm::StringRef EndMark = "\nend of the message\n", StopMark = "\nstop\n";

static void sendAll(const Descriptor &Socket, llvm::StringRef Data) {
  while (!Data.empty()) {
    ssize_t Count =
        llvm::sys::RetryAfterSignal(-1, send, Socket.get(), Data.data(), Data.size(), MSG_NOSIGNAL);
    if (Count < 0)
      return;
    Data = Data.drop_front(Count);
  }
}

static void sendMessage(const Descriptor &Socket, llvm::StringRef Text, llvm::StringRef Mark) {
  sendAll(Socket, Text);
  sendAll(Socket, Mark);
  shutdown(Socket.get(), SHUT_WR);
}

static std::string receiveAll(const Descriptor &Socket) {
  std::string Text;
  for (Descriptor Copy(dup(Socket.get())); Copy.isOpen();)
    readAvailable(Copy, Text);
  return Text;
}

/// Any user of the machine can connect to an abstract socket.
static bool isOurs(const Descriptor &Socket) {
  ucred Peer{};
  socklen_t Size = sizeof Peer;
  return getsockopt(Socket.get(), SOL_SOCKET, SO_PEERCRED, &Peer, &Size) == 0 &&
         Peer.uid == geteuid();
}

static void serve(int Listener, llvm::function_ref<Service::Responder()> Make) {
  for (int Signal : {SIGHUP, SIGINT, SIGTERM})
    std::signal(Signal, SIG_IGN);
  // It outlives the responder, so the one who asked to stop hears of it last.
  Descriptor Client;
  const Service::Responder Respond = Make();
  while (true) {
    Client = Descriptor(llvm::sys::RetryAfterSignal(-1, accept, Listener, nullptr, nullptr));
    if (!Client.isOpen() && errno != ECONNABORTED)
      return;
    if (!isOurs(Client))
      continue;
    sendAll(Client, "!");
    const std::string Message = receiveAll(Client);
    if (Message == StopMark)
      return;
    if (llvm::StringRef Request = Message; Request.consume_back(EndMark))
      sendMessage(Client, Respond(Request), EndMark);
  }
}

llvm::Expected<Service> Service::start(llvm::function_ref<Responder()> Make) {
  Descriptor Listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_un Name{AF_UNIX};
  socklen_t Size = sizeof Name;
  auto *Generic = reinterpret_cast<sockaddr *>(&Name);
  // Given only the family, the kernel chooses a free name.
  if (!Listener.isOpen() || bind(Listener.get(), Generic, sizeof Name.sun_family) != 0 ||
      listen(Listener.get(), SOMAXCONN) != 0 || getsockname(Listener.get(), Generic, &Size) != 0)
    return systemError("create a socket for a service");
  Descriptor Null(open("/dev/null", O_RDWR | O_CLOEXEC));
  if (!Null.isOpen())
    return systemError("open /dev/null");

  constexpr int ListenerInChild = 3;
  llvm::Expected<ChildProcess> Child =
      ChildProcess::start({Null.get(), Null.get(), Null.get(), Listener.get()}, /*MemoryBytes=*/0,
                          [&] { serve(ListenerInChild, Make); });
  if (!Child)
    return Child.takeError();
  return Service({reinterpret_cast<const char *>(&Name), Size}, std::move(*Child));
}

/// What the child sends back, with its mark; none if the turn does not come in time.
static std::optional<std::string> exchange(const std::string &Address, llvm::StringRef Request,
                                           llvm::StringRef Mark, Deadline Due) {
  sockaddr_un Name{};
  Address.copy(reinterpret_cast<char *>(&Name), sizeof Name);
  Descriptor Socket(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (llvm::sys::RetryAfterSignal(-1, connect, Socket.get(), reinterpret_cast<sockaddr *>(&Name),
                                  Address.size()) != 0 ||
      !isOurs(Socket))
    return "";
  pollfd Turn{Socket.get(), POLLIN, 0};
  for (waitForAny(Turn, Due); !Turn.revents; waitForAny(Turn, Due))
    if (hasPassed(Due))
      return std::nullopt;
  sendMessage(Socket, Request, Mark);
  return receiveAll(Socket).erase(0, 1);
}

llvm::Expected<std::optional<std::string>> Service::ask(llvm::StringRef Request,
                                                        Deadline Due) const {
  std::optional<std::string> Answer = exchange(Address, Request, EndMark, Due);
  if (!Answer)
    return std::nullopt;
  if (!Answer->ends_with(EndMark))
    return llvm::createStringError("the process that serves it has died");
  Answer->resize(Answer->size() - EndMark.size());
  return Answer;
}

Service::~Service() {
  constexpr std::chrono::seconds Grace(10);
  if (!Address.empty())
    exchange(Address, "", StopMark, deadlineAfter(Grace));
}

} // namespace lanesmith
