#include "device/launch/Fit.h"

#include "device/launch/PtxOutline.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char *Module = R"(// .entry commented()
.version 8.7
.target sm_90a
.address_size 64
.file 1 "a { .entry quoted(\"/*"
.extern .shared .align 16 .b8 smem[];
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.global .b8 table[2] = {1, 2};
.entry later();
.visible .entry _Z7reversePf(.param .u64 .ptr .global .align 1 p) .maxntid 64, 1, 1 {
  { /* } */ mov.u32 %r, smem; }
}
.visible .entry mixed(
  .param .align 8 .b8 record[24],
  .param.f32 scale, // )
  .param .u16 count
) .pragma "nounroll"; { ret; }
.visible .entry triton(.param .u64 x, .param .u64 triton_param_1, .param .u64 triton_param_2)
.reqntid 128 .explicitcluster .reqnctapercluster 2, 0x2
{ ret; }
.entry later { mov.u32 %r, smem2; }
)";

std::string misfitOf(Kernel K) {
  Launch L{.Ptx = Module, .Kernels = {std::move(K)}};
  return llvm::toString(fitToPtx(L));
}

const std::vector<Argument> Three = {BufferArgument{}, Bytes(8), Bytes(8)};

TEST(Fit, AWrongNameGetsTheListOfKernels) {
  EXPECT_EQ(misfitOf({"reverse"}), "kernel.ptx has no kernel named 'reverse'; its kernels are:\n"
                                   "  _Z7reversePf, which is reverse(float*)\n"
                                   "  mixed\n  triton\n  later");
}

TEST(Fit, ArgumentsMustHaveTheParametersSizes) {
  EXPECT_EQ(misfitOf({"later"}), "");
  EXPECT_EQ(misfitOf({.Entry = "mixed", .Arguments = {Bytes(24), Bytes(4), Bytes(2)}}), "");
  EXPECT_EQ(misfitOf({.Entry = "mixed", .Arguments = {Bytes(24), BufferArgument{}, Bytes(2)}}),
            "argument 1 of kernel 'mixed', scale, takes 4 bytes, but is given 8");
  EXPECT_EQ(
      misfitOf({.Entry = "mixed", .Arguments = {Bytes(24)}}),
      "kernel 'mixed' takes 3 arguments, but the launch gives 1; there is none for scale, count");
  EXPECT_EQ(misfitOf({.Entry = "later", .Arguments = {Bytes(4)}}),
            "kernel 'later' takes 0 arguments, but the launch gives 1");
}

TEST(Fit, TritonsHiddenPointersAreNamed) {
  EXPECT_THAT(misfitOf({.Entry = "triton", .Arguments = {BufferArgument{}}}),
              AllOf(HasSubstr("none for triton_param_1, triton_param_2"),
                    HasSubstr("hidden pointers"), HasSubstr(R"({"u64": 0})")));
}

TEST(Fit, AKernelsOwnClusterAppliesUnlessTheLaunchStatesAnother) {
  Launch L{.Ptx = Module, .Kernels = {{.Entry = "triton", .Grid = {4, 2}, .Arguments = Three}}};
  ASSERT_EQ(llvm::toString(fitToPtx(L)), "");
  EXPECT_EQ(L.Kernels[0].Cluster, (Dim3{2, 2, 1}));
  EXPECT_THAT(misfitOf({.Entry = "triton", .Grid = {4, 2}, .Cluster = {4}, .Arguments = Three}),
              HasSubstr(".reqnctapercluster of 2x2x1, but the launch's cluster is 4x1x1"));
  EXPECT_THAT(misfitOf({.Entry = "triton", .Grid = {4}, .Arguments = Three}),
              HasSubstr("must divide the grid of 4x1x1"));
}

TEST(Fit, OnlyAKernelThatNamesDynamicSharedMemoryNeedsItsSize) {
  auto Complaint = [](const char *Entry) {
    return llvm::toString(checkSharedBytesAreStated(
        {.Ptx = Module, .Kernels = {{.Entry = Entry, .StatesSharedBytes = false}}}));
  };
  EXPECT_THAT(Complaint("_Z7reversePf"), HasSubstr("array smem"));
  EXPECT_EQ(Complaint("later"), "");
}

TEST(PtxOutline, AModuleThatIsCutShortHasNoneOrItsFirstKernels) {
  const llvm::StringRef Whole = Module;
  for (size_t Size = 0; Size < Whole.size(); ++Size) {
    std::optional<PtxOutline> Part = PtxOutline::of(Whole.take_front(Size));
    if (const PtxOutline::Entry *Mixed = Part ? Part->find("mixed") : nullptr) {
      EXPECT_GE(Size, Whole.find("{ ret; }") + 8);
      EXPECT_EQ(Mixed->Parameters.size(), 3U);
    }
  }
  EXPECT_FALSE(PtxOutline::of(Whole.drop_back(3)));
}

} // namespace
} // namespace lanesmith
