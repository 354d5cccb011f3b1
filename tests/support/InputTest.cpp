#include "support/FileKind.h"
#include "support/Folder.h"
#include "support/Json.h"
#include "support/Text.h"
#include "tests/process/Scratch.h"

#include "gmock/gmock.h"

#include <sys/stat.h>
#include <unistd.h>

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Text, EveryWayToEndALineReadsAlike) {
  for (const char *Saved : {"a\n\nb\n", "a\r\n\r\nb\r\n", "a\r\rb\r", "\xEF\xBB\xBF\x61\n\r\nb\r"})
    EXPECT_EQ(plainText(Saved), "a\n\nb\n");
}

TEST(Text, TheLimitHoldsForFilesAndEndlessDevices) {
  ScratchFolder Folder;
  EXPECT_EQ(valueOf(readText(Folder.write("a", "abc"), 3)), "abc");
  EXPECT_THAT(errorOf(readText(Folder.path("a"), 2)), HasSubstr("/a: expected at most 2 bytes"));
  EXPECT_THAT(errorOf(readText("/dev/zero", 9)), HasSubstr("at most 9 bytes"));
}

TEST(Json, AKeyMayRepeatOnlyInAnotherObject) {
  EXPECT_EQ(errorOf(parseJson(R"({"a": {"a": "a"}, "b": [{"a": 1}, {"a": "\":{{{"}]})", 3)),
            "no error");
  EXPECT_EQ(errorOf(parseJson("{\"a\": {},\n\"\\u0061\": 2}", 3)),
            "line 2: the key \"a\" is given twice");
}

TEST(Json, DeepNestingIsRefusedBeforeItIsParsed) {
  EXPECT_EQ(errorOf(parseJson(std::string(1 << 20, '['), 8)),
            "line 1: nested more than 8 levels deep");
}

TEST(FileKind, ContentsCountBeforeTheName) {
  EXPECT_EQ(guessKind("a.cu", ".version 8.0\n.target sm_90"), FileKind::Ptx);
  EXPECT_EQ(guessKind("a.ptx", "\177ELF"), FileKind::Cubin);
  EXPECT_EQ(guessKind("A.PY", "print()"), FileKind::PythonSource);
  EXPECT_EQ(adviceOn(guessKind("a.txt", "notes")), "");
}

TEST(Folder, LinksAreFollowedAndEachFolderIsEnteredOnce) {
  ScratchFolder Folder;
  for (const char *Name : {"in/z/BAD.MLIR", "in/notes.txt", "out/b.mlir"})
    Folder.write(Name, "");
  for (auto [Target, Name] : {std::pair("../out", "in/link"), {".", "in/loop"}, {"z", "in/alias"}})
    ASSERT_EQ(symlink(Target, Folder.path(Name).c_str()), 0);
  EXPECT_THAT(valueOf(filesBelow(Folder.path("in"), ".mlir")),
              ElementsAre(Folder.path("in/link/b.mlir"), Folder.path("in/z/BAD.MLIR")));
}

TEST(Folder, APipeOrABrokenLinkIsAnError) {
  ScratchFolder Piped, Broken;
  ASSERT_EQ(mkfifo(Piped.path("a.mlir").c_str(), 0600), 0);
  EXPECT_THAT(errorOf(filesBelow(Piped.path(), ".mlir")), HasSubstr("a.mlir: not a regular file"));
  ASSERT_EQ(symlink("gone", Broken.path("more").c_str()), 0);
  EXPECT_THAT(errorOf(filesBelow(Broken.path(), ".mlir")), HasSubstr("more: cannot follow"));
}

} // namespace
} // namespace lanesmith
