#include "process/Descriptor.h"

#include <array>
#include <cerrno>
#include <climits>
#include <fcntl.h>
#include <unistd.h>

namespace lanesmith {

void Descriptor::close() {
  if (isOpen())
    ::close(std::exchange(Fd, -1));
}

llvm::Error Pipe::open() {
  std::array<int, 2> Ends;
  if (pipe2(Ends.data(), O_CLOEXEC) != 0)
    return systemError("create a pipe");
  Read = Descriptor(Ends[0]);
  Write = Descriptor(Ends[1]);
  fcntl(Read.get(), F_SETFL, O_NONBLOCK);
  return llvm::Error::success();
}

bool readAvailable(Descriptor &Source, std::string &Text) {
  const size_t Before = Text.size();
  std::array<char, 64 << 10> Chunk;
  while (Source.isOpen() && Text.size() - Before < (1 << 20)) {
    ssize_t Count = read(Source.get(), Chunk.data(), Chunk.size());
    if (Count > 0)
      Text.append(Chunk.data(), Count);
    else if (Count < 0 && errno == EAGAIN)
      break;
    else if (Count == 0 || errno != EINTR)
      Source.close();
  }
  return Text.size() > Before;
}

void readLogTail(Descriptor &Source, std::string &Log) {
  readAvailable(Source, Log);
  if (Log.size() > MaxLogBytes)
    Log.erase(0, Log.size() - MaxLogBytes);
}

bool waitForAny(llvm::MutableArrayRef<pollfd> Descriptors, Deadline When) {
  auto Left = std::chrono::ceil<std::chrono::milliseconds>(When - Deadline::clock::now());
  int Timeout = std::clamp<int64_t>(Left.count(), 0, INT_MAX);
  return poll(Descriptors.data(), Descriptors.size(), Timeout) >= 0;
}

llvm::Error systemError(const llvm::Twine &Action) {
  std::error_code Code = llvm::errnoAsErrorCode();
  return llvm::createStringError(Code, "cannot " + Action + ": " + Code.message());
}

} // namespace lanesmith
