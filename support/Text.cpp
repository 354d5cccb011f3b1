#include "support/Text.h"

#include "llvm/Support/FileSystem.h"

#include <array>

namespace fs = llvm::sys::fs;

namespace lanesmith {

llvm::Expected<std::string> readBytes(llvm::StringRef Path, size_t MostBytes) {
  auto Fail = [&](llvm::Error Cause) {
    return llvm::createStringError(Path + ": " + llvm::toString(std::move(Cause)));
  };
  llvm::Expected<fs::file_t> File = fs::openNativeFileForRead(Path);
  if (!File)
    return Fail(File.takeError());
  // A pipe has no size to ask for, and one byte past the limit is enough to refuse it.
  std::string Bytes;
  llvm::Error Failure = llvm::Error::success();
  for (std::array<char, 1 << 16> Chunk; !Failure && Bytes.size() <= MostBytes;) {
    size_t Read = 0;
    Failure = fs::readNativeFile(*File, Chunk).moveInto(Read);
    if (!Read)
      break;
    Bytes.append(Chunk.data(), Read);
  }
  std::ignore = fs::closeFile(*File);
  if (Failure)
    return Fail(std::move(Failure));
  if (Bytes.size() > MostBytes)
    return llvm::createStringError(Path + ": expected at most " + llvm::Twine(MostBytes) +
                                   " bytes, found more");
  return Bytes;
}

std::string plainText(llvm::StringRef Bytes) {
  Bytes.consume_front("\xEF\xBB\xBF");
  std::string Text;
  Text.reserve(Bytes.size());
  for (size_t End; (End = Bytes.find('\r')) != llvm::StringRef::npos;) {
    Text.append(Bytes.take_front(End)).push_back('\n');
    Bytes = Bytes.drop_front(End + 1);
    Bytes.consume_front("\n");
  }
  return Text.append(Bytes);
}

llvm::Expected<std::string> readText(llvm::StringRef Path, size_t MostBytes) {
  llvm::Expected<std::string> Bytes = readBytes(Path, MostBytes);
  return Bytes ? plainText(*Bytes) : std::move(Bytes);
}

} // namespace lanesmith
