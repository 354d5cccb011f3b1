#include "oracle/Reach.h"

#include <gmock/gmock.h>

namespace lanesmith {
namespace {

using testing::SizeIs;

std::vector<uint32_t> instructionsOf(const char *Ptx) {
  return Reach::of({Executable{Ptx}}).Signals[Reach::Instructions];
}

TEST(Reach, CountsAnOpcodeWithItsModifiersOnce) {
  const std::vector<uint32_t> Plain =
      instructionsOf("add.s32 a, b, c;\nld.shared::cta.b32 a, [b];");
  EXPECT_THAT(Plain, SizeIs(2));
  EXPECT_EQ(instructionsOf(".reg .b32 %r<2>;\nlabel.one:\n\t@!%p1 add.s32 x, y, 1; // "
                           "mul.lo.s32\n{ add.s32 x, x, x; ld.shared::cta.b32 y, [x]; }"),
            Plain);
  EXPECT_NE(instructionsOf("add.s64 a, b, c;"), instructionsOf("add.s32 a, b, c;"));
}

TEST(Reach, TellsTheSameOpInTwoPassesApart) {
  const Compilation Made{.Passes = {{.Name = "one", .Changed = true, .Touched = {"x", "y"}},
                                    {.Name = "two", .Changed = true, .Touched = {"x"}},
                                    {.Name = "one", .Changed = true, .Touched = {"x"}},
                                    {.Name = "silent", .Changed = true},
                                    {.Name = "idle"}},
                         .Edges = {3, 3, 9}};
  EXPECT_THAT(Reach::of(Made).Signals, testing::ElementsAre(SizeIs(4), SizeIs(0), SizeIs(2)));
}

} // namespace
} // namespace lanesmith
