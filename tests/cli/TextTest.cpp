#include "cli/Text.h"

#include "gtest/gtest.h"

namespace lanesmith {
namespace {

TEST(Text, ControlCharactersAreSpelledOut) {
  EXPECT_EQ(forTerminal("caf\u00e9\t\u4e16\n"), "caf\u00e9\t\u4e16\n");
  EXPECT_EQ(forTerminal(llvm::StringRef("\033[2J\r\0\177", 7)), R"(\x1b[2J\x0d\x00\x7f)");
  EXPECT_EQ(forTerminal("\xc2\x9b"), R"(\xc2\x9b)") << "the one-character form of ESC [";
  EXPECT_EQ(forOneLine("a\nb"), R"(a\x0ab)");
}

TEST(Text, BytesThatAreNotUtf8AreReplaced) {
  EXPECT_EQ(forJson(""), "");
  EXPECT_EQ(forJson("\u00e9\xff!\xe4\xb8"), "\u00e9\ufffd!\ufffd");
  EXPECT_EQ(forTerminal("\x9b"), "\ufffd");
}

TEST(Text, IndentsAllButEmptyLines) {
  EXPECT_EQ(indentLines("a\n\nb", 2), "  a\n\n  b\n");
  EXPECT_EQ(indentLines("", 2), "");
}

TEST(Text, QuotesAShellWordOnlyWhereNeeded) {
  EXPECT_EQ(forShell("runs/night-1.db"), "runs/night-1.db");
  EXPECT_EQ(forShell(""), "''");
  EXPECT_EQ(forShell("it's;`x`"), R"('it'\''s;`x`')");
  EXPECT_EQ(forShell("a\n1\xff'"), R"($'a\0121\377\047')");
}

TEST(Text, SuggestsOnlyWhatIsClose) {
  EXPECT_EQ(suggestion("repaly", {"report", "replay"}), "; did you mean 'replay'?");
  EXPECT_EQ(suggestion("find", {"fuzz", "findings"}), "; did you mean 'findings'?");
  EXPECT_EQ(suggestion("banana", {"report", "replay"}), "");
}

} // namespace
} // namespace lanesmith
