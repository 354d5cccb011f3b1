#include "process/Worker.h"

#include "process/ChildProcess.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

// Requests and replies cross a socket as frames: a 64-bit length, then that many bytes. A new child
// first sends an empty frame, to say that it has started up.

namespace lanesmith {

void Progress::enter(llvm::StringRef Stage) {
  Stage = Stage.take_front(Name.size() - 1);
  *llvm::copy(Stage, Name.begin()) = '\0';
}

std::string Progress::stage() const { return {Name.data(), strnlen(Name.data(), Name.size())}; }

static std::string frame(llvm::StringRef Payload) {
  const uint64_t Size = Payload.size();
  std::string Frame(reinterpret_cast<const char *>(&Size), sizeof Size);
  return Frame += Payload;
}

/// Removes the first frame from `Stream`, if all of it is there.
static std::optional<std::string> takeFrame(std::string &Stream) {
  uint64_t Size = 0;
  if (Stream.size() < sizeof Size)
    return std::nullopt;
  std::memcpy(&Size, Stream.data(), sizeof Size);
  if (Stream.size() - sizeof Size < Size)
    return std::nullopt;
  std::string Payload = Stream.substr(sizeof Size, Size);
  Stream.erase(0, sizeof Size + Size);
  return Payload;
}

/// Returns how many bytes went: all of them, unless the socket is full or its other end is gone.
static size_t sendSome(int Socket, llvm::StringRef Data) {
  size_t Sent = 0;
  while (Sent < Data.size()) {
    ssize_t Count = llvm::sys::RetryAfterSignal(-1, send, Socket, Data.data() + Sent,
                                                Data.size() - Sent, MSG_NOSIGNAL);
    if (Count < 0)
      break;
    Sent += Count;
  }
  return Sent;
}

static std::optional<std::string> receiveFrame(int Socket) {
  auto Receive = [&](void *Start, size_t Size) {
    for (size_t Done = 0; Done < Size;) {
      ssize_t Count = llvm::sys::RetryAfterSignal(-1, read, Socket,
                                                  static_cast<char *>(Start) + Done, Size - Done);
      if (Count <= 0)
        return false;
      Done += Count;
    }
    return true;
  };
  uint64_t Size = 0;
  if (!Receive(&Size, sizeof Size))
    return std::nullopt;
  std::string Payload(Size, '\0');
  if (!Receive(Payload.data(), Size))
    return std::nullopt;
  return Payload;
}

static void serve(int Socket, const HandlerFactory &Factory, Progress &Stage) {
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  Handler Handle = Factory();
  Stage.enter("");
  sendSome(Socket, frame(""));
  while (std::optional<std::string> Request = receiveFrame(Socket)) {
    std::string Payload = Handle(*Request, Stage);
    std::fflush(stdout);
    llvm::outs().flush();
    sendSome(Socket, frame(Payload));
  }
}

namespace {
struct Unmap {
  void operator()(Progress *Page) const { munmap(Page, sizeof *Page); }
};
} // namespace

/// One child, and the request that it is working on.
struct Worker::Session {
  std::unique_ptr<Progress, Unmap> Stage;
  Descriptor Socket, LogPipe;
  std::optional<ChildProcess> Child;
  pid_t Owner = getpid();
  bool StartedUp = false;

  std::string Outgoing, Incoming, Log;
  size_t Sent = 0;
  Deadline Due;

  llvm::Error start(const HandlerFactory &Factory, uint64_t MemoryBytes);
  /// Returns whether any bytes of the request or the reply moved.
  bool transfer();
};

llvm::Error Worker::Session::start(const HandlerFactory &Factory, uint64_t MemoryBytes) {
  void *Page =
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (Page == MAP_FAILED)
    return systemError("map a page to share with a worker");
  Stage.reset(new (Page) Progress);
  Stage->enter("start-up");

  std::array<int, 2> Ends;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends.data()) != 0)
    return systemError("create a socket for a worker");
  Socket = Descriptor(Ends[0]);
  Descriptor ChildSocket(Ends[1]);
  fcntl(Socket.get(), F_SETFL, O_NONBLOCK);

  Pipe Output;
  if (llvm::Error Failure = Output.open())
    return Failure;
  LogPipe = std::move(Output.Read);

  Descriptor Input(open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (!Input.isOpen())
    return systemError("open /dev/null");

  constexpr int SocketInChild = 3;
  llvm::Expected<ChildProcess> Started =
      ChildProcess::start({Input.get(), Output.Write.get(), Output.Write.get(), ChildSocket.get()},
                          MemoryBytes, [&] { serve(SocketInChild, Factory, *Stage); });
  if (!Started)
    return Started.takeError();
  Child.emplace(std::move(*Started));
  return llvm::Error::success();
}

bool Worker::Session::transfer() {
  size_t Count = sendSome(Socket.get(), llvm::StringRef(Outgoing).drop_front(Sent));
  Sent += Count;
  bool Received = readAvailable(Socket, Incoming);
  // After the socket, so that a reply never overtakes the output that came before it.
  readLogTail(LogPipe, Log);
  return Count > 0 || Received;
}

Worker::Worker(HandlerFactory Factory, Limits Bounds)
    : Factory(std::move(Factory)), Bounds(Bounds) {}
Worker::Worker(Worker &&) noexcept = default;
Worker &Worker::operator=(Worker &&) noexcept = default;
Worker::~Worker() = default;

void Worker::restart() { Current.reset(); }

llvm::Error Worker::begin(llvm::StringRef Request) {
  if (Current && Current->Owner != getpid())
    llvm::reportFatalInternalError("a running worker was carried across a fork");
  // A child that was killed while idle is no fault of this request.
  if (Current && Current->Child->hasEnded())
    restart();

  if (Current) {
    Current->Stage->enter("");
  } else {
    auto Fresh = std::make_unique<Session>();
    if (llvm::Error Failure = Fresh->start(Factory, Bounds.MemoryBytes))
      return Failure;
    Current = std::move(Fresh);
  }
  Current->Outgoing = frame(Request);
  Current->Sent = sendSome(Current->Socket.get(), Current->Outgoing);
  Current->Due = deadlineAfter(Bounds.Time);
  return llvm::Error::success();
}

Deadline Worker::watch(llvm::SmallVectorImpl<pollfd> &Descriptors) const {
  short Events = Current->Sent < Current->Outgoing.size() ? POLLIN | POLLOUT : POLLIN;
  Descriptors.push_back({Current->Socket.get(), Events, 0});
  Descriptors.push_back({Current->LogPipe.get(), POLLIN, 0});
  return Current->Due;
}

std::optional<Reply> Worker::advance() {
  Session &S = *Current;
  // The limit is on the handler. A parent that is slow to send or to collect must not use it up.
  if (S.transfer())
    S.Due = deadlineAfter(Bounds.Time);

  if (!S.StartedUp)
    S.StartedUp = takeFrame(S.Incoming).has_value();
  if (std::optional<std::string> Payload = takeFrame(S.Incoming))
    return Reply{
        .Payload = std::move(*Payload), .Stage = S.Stage->stage(), .Log = std::exchange(S.Log, {})};
  if (S.Socket.isOpen() && !hasPassed(S.Due))
    return std::nullopt;

  const bool Died = !S.Socket.isOpen() || S.Child->hasEnded();
  Termination End = S.Child->stop();
  readLogTail(S.LogPipe, S.Log);
  Reply Result{.State = Died ? Reply::Status::Crashed : Reply::Status::TimedOut,
               .Stage = S.Stage->stage(),
               .Cause = Died ? End.Cause : llvm::formatv("no answer in {0}", Bounds.Time).str(),
               .Log = std::move(S.Log)};
  restart();
  return Result;
}

llvm::Expected<Reply> Worker::call(llvm::StringRef Request) {
  if (llvm::Error Failure = begin(Request))
    return Failure;
  while (true) {
    llvm::SmallVector<pollfd, 2> Descriptors;
    Deadline Due = watch(Descriptors);
    waitForAny(Descriptors, Due);
    if (std::optional<Reply> Result = advance())
      return std::move(*Result);
  }
}

} // namespace lanesmith
