#include "device/launch/SavedPtx.h"

#include "llvm/ADT/StringRef.h"
#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::HasSubstr;
using namespace std::string_literals;

std::string moduleWith(const std::string &Entry) {
  return ".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry " + Entry +
         "() { ret; }\n";
}

/// What cuobjdump prints before a part of a binary.
std::string header(const std::string &Kind) {
  return "\nFatbin " + Kind +
         " code:\n================\narch = sm_90\ncode version = [8,0]\nhost = linux\n"
         "compile_size = 64bit\ncompressed\nptxasOptions = --generate-line-info\n\n";
}

std::string read(const std::string &Contents, const char *Path = "k.ptx") {
  llvm::Expected<std::string> Text = moduleIn(Path, Contents, Kernel{"k"});
  return Text ? *Text : "error: " + llvm::toString(Text.takeError());
}

const std::string Clean = moduleWith("k");

TEST(SavedPtx, TheNulThatEndsAStringIsDropped) {
  EXPECT_EQ(read(Clean + "\0"s), Clean);
  EXPECT_EQ(read(Clean + "\0\0\0\r\n"s), Clean + "\n");
  EXPECT_THAT(read(Clean + "\0"s + Clean), HasSubstr("error: k.ptx: line 5: a NUL byte"));
}

TEST(SavedPtx, ADumpGivesItsModuleOnTheSameLines) {
  const std::string Before = "member libk.a:k.o:\n" + header("elf") + header("ptx") + "//\n\n";
  const std::string Text = read(Before + Clean + header("elf"));
  EXPECT_EQ(Text, std::string(llvm::StringRef(Before).count('\n'), '\n') + Clean);
}

TEST(SavedPtx, TheKernelsChooseAmongTheModulesOfADump) {
  const std::string Ours = header("ptx") + Clean, Other = header("ptx") + moduleWith("other");
  EXPECT_EQ(llvm::StringRef(read(Other + Ours + Other)).ltrim(), Clean);
  EXPECT_THAT(read(Ours + Other + Ours), HasSubstr("at lines 11, 39, and each has the launch's"));
  EXPECT_THAT(read(Other + Other), HasSubstr("none has the launch's kernels"));
  EXPECT_THAT(read(header("elf")), HasSubstr("found no PTX in the binary"));
}

TEST(SavedPtx, AnyOtherFileIsNamedForWhatItIs) {
  EXPECT_THAT(read("\177ELF\2\1\0"s + Clean), HasSubstr("seems to be a cubin"));
  EXPECT_THAT(read("__global__ void k() {}"), HasSubstr("seems to be CUDA source"));
  EXPECT_THAT(read("#include <cuda.h>\nconst char *p = R\"(\n" + Clean + ")\";", "k.cu"),
              HasSubstr("seems to be CUDA source"));
  EXPECT_THAT(read("\xFF\xFE.\0v\0"s), HasSubstr("UTF-16"));
  EXPECT_THAT(read("// nothing\n"), HasSubstr("expected PTX, found nothing"));
  EXPECT_THAT(read("\nwarning: x\n" + Clean),
              HasSubstr("line 2: expected PTX, which starts with .version, found 'warning'"));
}

} // namespace
} // namespace lanesmith
