// The values of tensor cores and tensor copies, against the formulas of the PTX ISA 9.1.

#include "device/launch/Compare.h"
#include "tests/device/simulator/AsynchronousCode.h"
#include "tests/device/simulator/Harness.h"

#include "llvm/ADT/APFloat.h"

using llvm::APFloat;
using testing::ElementsAre;
using testing::HasSubstr;

namespace lanesmith::test {
namespace {

/// Inputs lie in the output buffer, from here on.
constexpr size_t Inputs = 4096;

uint32_t bitsOf(const llvm::fltSemantics &Format, float Value) {
  APFloat Number(Value);
  bool IsInexact = false;
  Number.convert(Format, APFloat::rmNearestTiesToEven, &IsInexact);
  return Number.bitcastToAPInt().getZExtValue();
}

void put(Launch &L, size_t Offset, uint32_t Bits, unsigned Size) {
  std::memcpy(&L.Buffers.front().Initial[Inputs + Offset], &Bits, Size);
}

float a(unsigned Row, unsigned Step) {
  return static_cast<float>((7 * Row + 3 * Step + Row * Step) % 9) - 4;
}
float b(unsigned Step, unsigned Column) {
  return static_cast<float>((5 * Step + Column * Column + Step / 4) % 7) - 3;
}

/// The accumulator of 9.7.14.5.8 and 9.7.15.5.1.1.1, with four words for each thread.
std::vector<uint32_t> product(unsigned Threads, unsigned Depth) {
  return tabulate(4 * Threads, [=](uint32_t Word) {
    const unsigned Thread = Word / 4, Row = Thread / 32 * 16 + Thread % 32 / 4 + Word / 2 % 2 * 8;
    float Sum = 0;
    for (unsigned Step = 0; Step < Depth; ++Step)
      Sum += a(Row, Step) * b(Step, Thread % 4 * 2 + Word % 2);
    return std::bit_cast<uint32_t>(Sum);
  });
}

void putFragmentsOfA(Launch &L, unsigned Threads, const llvm::fltSemantics &Format, unsigned Size) {
  const unsigned PerWord = 4 / Size;
  for (unsigned Index = 0; Index < Threads * 4 * PerWord; ++Index) {
    const unsigned Word = Index / PerWord, Thread = Word / 4;
    put(L, size_t{Index} * Size,
        bitsOf(Format, a(Thread / 32 * 16 + Thread % 32 / 4 + Word % 2 * 8,
                         (Thread % 4 + Word / 2 % 2 * 4) * PerWord + Index % PerWord)),
        Size);
  }
}

#define LOAD_A "mad.wide.u32 %d1, %t, 16, %out; ld.global.v4.b32 {%r4, %r5, %r6, %r7}, [%d1+4096];"
#define STORE_D "st.global.v4.b32 [%d1], {%r0, %r1, %r2, %r3};"

// 9.7.14.5.7, 9.7.14.5.8 and 9.7.14.5.10.
TEST(Mma, LaysOutEachWidthOfElement) {
  const std::tuple<std::string, const llvm::fltSemantics &, unsigned> Types[] = {
      {"k8.row.col.f32.tf32.tf32", APFloat::IEEEsingle(), 4},
      {"k16.row.col.f32.f16.f16", APFloat::IEEEhalf(), 2},
      {"k16.row.col.f32.bf16.bf16", APFloat::BFloat(), 2},
      {"k32.row.col.f32.e4m3.e4m3", APFloat::Float8E4M3FN(), 1},
      {"k32.row.col.f32.e5m2.e5m2", APFloat::Float8E5M2(), 1}};
  for (const auto &[Name, Format, Size] : Types) {
    Launch L =
        kernel(LOAD_A "mad.wide.u32 %d2, %t, 8, %out; ld.global.v2.b32 {%r8, %r9}, [%d2+6144];"
                      "mma.sync.aligned.m16n8" +
               Name +
               ".f32 {%r0, %r1, %r2, %r3}, {%r4, %r5, %r6, %r7}, {%r8, %r9}, {0.0, 0.0, 0.0, "
               "0.0};" STORE_D);
    putFragmentsOfA(L, 32, Format, Size);
    const unsigned PerWord = 4 / Size;
    for (unsigned Index = 0; Index < 64 * PerWord; ++Index) {
      const unsigned Word = Index / PerWord, Thread = Word / 2;
      put(L, 2048 + Index * Size,
          bitsOf(Format, b((Thread % 4 + Word % 2 * 4) * PerWord + Index % PerWord, Thread / 4)),
          Size);
    }
    EXPECT_EQ(outputOf(L, 128), product(32, 8 * PerWord)) << Name;
  }
}

// 9.7.14.5.14 leaves the order and the rounding of a sum open.
TEST(Mma, OnlyASumThatIsExactInEveryOrderIsWrongWhenItDiffers) {
  for (auto [Sum, Expected] :
       {std::pair("1.0", Verdict::WrongResult), {"0f4B800000", Verdict::Unsupported}}) {
    Launch L = kernel(
        substitute("mov.b32 %r4, 0x3C003C00; mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
                   "{%r0, %r1, %r2, %r3}, {%r4, %r4}, {%r4}, {C, C, C, C};"
                   "st.global.b32 [%mine], %r0;",
                   "C,", std::string(Sum) + ","));
    L.Ptx = substitute(L.Ptx, " C}", " 0.0}");
    L.Buffers.front().Expected = L.Buffers.front().Initial;
    EXPECT_EQ(verdictOf(judgeValues(L, simulate(L))), Expected);
  }
}

// 9.7.15.5.1.2.
TEST(Wgmma, ReadsEachSwizzle) {
  for (auto [Mode, Span] : {std::pair(0U, 16U), {3, 32}, {2, 64}}) {
    Launch L =
        kernel(INIT(1) EXPECT(
                   512) "@%first cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                        "[%smem], [%out+6144], 512, " BARRIER ";" WAIT(0) DESCRIBE LOAD_A
                   "or.b64 %d0, %d0, " +
                   std::to_string(uint64_t{Mode} << 62) +
                   ";"
                   "wgmma.fence.sync.aligned; wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 "
                   "{%r0, %r1, %r2, %r3}, {%r4, %r5, %r6, %r7}, %d0, 0, 1, 1, 0;"
                   "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" STORE_D,
               {128});
    putFragmentsOfA(L, 128, APFloat::IEEEhalf(), 2);
    for (unsigned Column = 0; Column < 8; ++Column)
      for (unsigned Step = 0; Step < 16; ++Step) {
        const unsigned Piece = Span == 16 ? Step / 8 * 8 : Step / 8 ^ Column * Span / 128;
        put(L, 2048 + Column * Span + 16 * Piece + Step % 8 * 2,
            bitsOf(APFloat::IEEEhalf(), b(Step, Column)), 2);
      }
    EXPECT_EQ(outputOf(L, 512), product(128, 16)) << Span;
  }
}

// 9.7.16.2.3.1.
TEST(TensorMemory, OneShapeReadsWhatAnotherWrote) {
  const Launch L =
      kernel(ALLOCATE "add.u32 %r1, %t, 100; tcgen05.st.sync.aligned.32x32b.x2.b32 [%r15], {%t, "
                      "%r1}; tcgen05.wait::st.sync.aligned;"
                      "tcgen05.ld.sync.aligned.16x64b.x1.b32 {%r0}, [%r15]; "
                      "tcgen05.wait::ld.sync.aligned; st.global.u32 [%mine], %r0;" FREE,
             {.Target = "sm_100a"});
  EXPECT_THAT(outputOf(L, 6), ElementsAre(0, 8, 100, 108, 1, 9));
}

/// Copies a box of 8 rows of 8 words from a tensor of 7 rows of 12, and shows the shared memory.
Launch boxAt(const std::string &Corner, uint8_t Swizzle, const std::string &Target = "%smem") {
  Launch L = kernel(
      INIT(1) EXPECT(
          256) "mov.u64 %d0, map; cvta.param.u64 %d0, %d0;"
               "@%first "
               "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [" +
          Target + "], [%d0, {" + Corner +
          "}], " BARRIER ";" WAIT(0) "ld.shared.u32 %r0, [%own]; st.global.u32 [%mine], %r0;",
      {64});
  L.Ptx = substitute(L.Ptx, ".u64 out)", ".u64 out, .param .align 64 .b8 map[128])");
  L.Kernels.front().Arguments.emplace_back(TensorMapArgument{0,
                                                             {.Address = Inputs,
                                                              .Strides = {64},
                                                              .Extents = {12, 7},
                                                              .Box = {8, 8},
                                                              .Steps = {1, 1},
                                                              .LastAxis = 1,
                                                              .Type = TensorMap::U32,
                                                              .Swizzle = Swizzle}});
  for (unsigned Word = 0; Word < 256; ++Word)
    put(L, size_t{4} * Word, Word + 1, 4);
  return L;
}

// 5.5.3.3 and 5.5.7.
TEST(TensorCopy, FillsWhatIsOutOfBoundsAndSwizzles) {
  for (uint8_t Swizzle : {0, 1})
    EXPECT_EQ(outputOf(boxAt("8, -1", Swizzle), 64), tabulate(64, [=](uint32_t Word) {
                const unsigned Row = Word / 8, Column = Word % 8 ^ (Swizzle && Row >= 4 ? 4 : 0);
                return Row == 0 || Column >= 4 ? 0 : 16 * (Row - 1) + 8 + Column + 1;
              }));
}

// 9.7.9.25.5.2.
TEST(TensorCopy, NeedsAlignment) {
  EXPECT_THAT(report(simulate(boxAt("0, 0", 0, "%smem+64"))), HasSubstr("not a multiple of 128"));
  EXPECT_THAT(report(simulate(boxAt("1, 0", 0))), HasSubstr("not a multiple of 16 bytes"));
}

// 9.7.13.4.
TEST(TensorCopy, AMapThatTheKernelWroteNeedsItsOwnFence) {
  for (std::string Fenced : {"1024", "1152"}) {
    Launch L = boxAt("0, 0", 0);
    std::string Copy = "@!%first bra copied;";
    for (unsigned At = 0; At < TensorMap::ObjectBytes; At += 8)
      Copy +=
          substitute("ld.u64 %d1, [%d0+AT]; st.u64 [%out+1024+AT], %d1;", "AT", std::to_string(At));
    L.Ptx = substitute(L.Ptx, "%d0, %d0;",
                       "%d0, %d0;" + Copy +
                           "fence.proxy.tensormap::generic.release.gpu; "
                           "fence.proxy.tensormap::generic.acquire.gpu [%out+" +
                           Fenced + "], 128; copied: add.u64 %d0, %out, 1024;");
    EXPECT_EQ(llvm::StringRef(report(simulate(L)))
                  .contains("a fence.proxy.tensormap that acquires is missing"),
              Fenced != "1024");
  }
}

// 9.7.9.21.
TEST(Convert, FourBitFloatsRoundToEvenAndSaturate) {
  const Launch L =
      kernel(".reg .b8 %pair; cvt.rn.f32.u32 %r0, %t; mul.f32 %r0, %r0, 0.25; neg.f32 %r1, %r0;"
             "cvt.rn.satfinite.e2m1x2.f32 %pair, %r1, %r0; cvt.rn.f16x2.e2m1x2 %r2, %pair; "
             "st.global.u32 [%mine], %r2;",
             {.Target = "sm_100a"});
  EXPECT_EQ(outputOf(L, 32), tabulate(32, [](uint32_t Thread) {
              const APFloat Narrow(
                  APFloat::Float4E2M1FN(),
                  llvm::APInt(4, bitsOf(APFloat::Float4E2M1FN(), std::min(6.0F, Thread / 4.0F))));
              const uint32_t Half = bitsOf(APFloat::IEEEhalf(), Narrow.convertToFloat());
              return Half | (Half | 0x8000) << 16;
            }));
}

// 9.7.13.5.
TEST(Atomic, AddsEightHalves) {
  const Launch L =
      kernel("mov.b16 %h0, 0x3C00; mov.b16 %h1, 0x4000; red.global.add.noftz.v8.f16 [%out], {%h0, "
             "%h0, %h0, %h0, %h0, %h0, %h0, %h1};"
             ".reg .b16 %old<8>; atom.global.add.noftz.v8.f16 {%old0, %old1, %old2, %old3, %old4, "
             "%old5, %old6, %old7}, [%out], {%h1, %h0, %h0, %h0, %h0, %h0, %h0, %h1};"
             "st.global.v2.b16 [%out+16], {%old0, %old7};",
             {1});
  EXPECT_THAT(outputOf(L, 5),
              ElementsAre(0x40004200, 0x40004000, 0x40004000, 0x44004000, 0x40003C00));
}

} // namespace
} // namespace lanesmith::test
