// Approximate instructions against the bounds of the PTX ISA 9.1, sections 9.7.3 and 9.7.4, and
// what follows from their results. The exact values are worked out in long double.

#include "tests/device/simulator/Semantics.h"

#include "device/launch/Compare.h"

#include <cmath>
#include <cstring>

using namespace llvm;
using testing::HasSubstr;

namespace lanesmith::test {
namespace {

using Real = long double;

/// The error may be as large as the largest of these.
struct Bound {
  Real Ulps = 0, Relative = 0, Absolute = 0;
};

struct Approximation {
  std::string Mnemonic;
  std::function<Real(Real, Real)> Exact;
  Bound Allowed;
  const fltSemantics *Format = &APFloat::IEEEsingle();
  unsigned Count = 1;
};

Real power(Real Exponent) { return std::pow(2.0L, Exponent); }

bool isWithin(const Approximation &A, Real Found, Real Exact, bool Flushes) {
  const int Least = APFloat::semanticsMinExponent(*A.Format);
  if (std::isnan(Exact) || std::isnan(Found))
    return std::isnan(Exact) && std::isnan(Found);
  if (std::signbit(Found) != std::signbit(Exact))
    return false;
  if (Exact == 0 || std::isinf(Exact))
    return Found == Exact;
  Found = std::abs(Found), Exact = std::abs(Exact);
  if (Flushes && Found < power(Least))
    return Found == 0 && Exact < power(Least);
  // Infinity stands for all that is too large.
  const Real Overflow = power(APFloat::semanticsMaxExponent(*A.Format) + 1);
  Found = std::min(Found, Overflow), Exact = std::min(Exact, Overflow);
  Real Ulp = power(std::max(std::ilogb(Exact), Least) + 1 -
                   static_cast<int>(APFloat::semanticsPrecision(*A.Format)));
  // No subnormal can be nearer than half a unit.
  return std::abs(Found - Exact) <=
         std::max({A.Allowed.Ulps * Ulp, A.Allowed.Relative * Exact, A.Allowed.Absolute,
                   Exact < power(Least) ? Ulp / 2 : 0});
}

void checkBound(const Approximation &A) {
  const bool Flushes = StringRef(A.Mnemonic).contains(".ftz"),
             Divides = A.Mnemonic.starts_with("div");
  const unsigned Bits = APFloat::getSizeInBits(*A.Format);
  auto Decode = [&](const APInt &Packed, unsigned Index, bool IsSource) -> Real {
    APInt Element = Packed.extractBits(Bits, Index * Bits);
    if (IsSource && Flushes && Bits == 64)
      Element.clearLowBits(32);
    APFloat Value(*A.Format, Element);
    return IsSource && Flushes && Value.isDenormal() ? (Value.isNegative() ? -0.0 : 0.0)
                                                     : Value.convertToDouble();
  };
  const Domain Values = A.Count == 1 ? floats(*A.Format) : pairs(floats(*A.Format));
  unsigned Checked = 0;
  Form F{A.Mnemonic, A.Count * Bits, std::vector(Divides ? 2 : 1, Values)};
  F.Accepts = [&](Operands Sources, const APInt &Found) {
    ++Checked;
    for (unsigned Index = 0; Index < A.Count; ++Index)
      if (!isWithin(
              A, Decode(Found, Index, false),
              A.Exact(Decode(Sources.front(), Index, true), Decode(Sources.back(), Index, true)),
              Flushes))
        return false;
    return !(Flushes && Bits == 64) || Found.getLoBits(32).isZero();
  };
  check(F);
  EXPECT_GT(Checked, 200U);
}

TEST(Approximate, StaysWithinItsBound) {
  auto Of = [](Real (*Function)(Real)) { return [=](Real X, Real) { return Function(X); }; };
  auto Reciprocal = [](Real X, Real) { return 1 / X; };
  auto InverseRoot = [](Real X, Real) { return 1 / sqrtl(X); };
  auto Fast = [](Real X, Real Y) {
    return std::isfinite(Y) && std::abs(Y) > power(126)
               ? (std::isfinite(X) ? std::copysign(0.0L, X * Y) : NAN)
               : X / Y;
  };
  for (std::string Type : {".f32", ".ftz.f32"}) {
    checkBound({"div.approx" + Type, Fast, {.Ulps = 2}});
    checkBound({"div.full" + Type, std::divides<>(), {.Ulps = 2}});
    checkBound({"rcp.approx" + Type, Reciprocal, {.Ulps = 1}});
    checkBound({"sqrt.approx" + Type, Of(sqrtl), {.Relative = power(-23)}});
    checkBound({"rsqrt.approx" + Type, InverseRoot, {.Relative = power(-22.9)}});
    checkBound({"sin.approx" + Type, Of(sinl), {.Absolute = power(-20.5)}});
    checkBound({"cos.approx" + Type, Of(cosl), {.Absolute = power(-20.5)}});
    checkBound({"lg2.approx" + Type, Of(log2l), {.Relative = power(-22)}});
    checkBound({"ex2.approx" + Type, Of(exp2l), {.Ulps = 2}});
  }
  checkBound({"tanh.approx.f32", Of(tanhl), {.Relative = power(-11)}});

  // The ISA gives these no bound, so they are held to the precision of their results.
  const fltSemantics *Double = &APFloat::IEEEdouble();
  checkBound({"rsqrt.approx.f64", InverseRoot, {.Ulps = 2}, Double});
  checkBound({"rsqrt.approx.ftz.f64", InverseRoot, {.Relative = power(-20)}, Double});
  checkBound({"rcp.approx.ftz.f64", Reciprocal, {.Relative = power(-20)}, Double});

  for (unsigned Count : {1, 2}) {
    const std::string Pair = Count == 2 ? "x2" : "";
    const fltSemantics *Half = &APFloat::IEEEhalf(), *BFloat = &APFloat::BFloat();
    checkBound({"tanh.approx.f16" + Pair, Of(tanhl), {.Absolute = power(-10.987)}, Half, Count});
    checkBound({"tanh.approx.bf16" + Pair, Of(tanhl), {.Absolute = power(-8)}, BFloat, Count});
    checkBound({"ex2.approx.f16" + Pair, Of(exp2l), {.Relative = power(-9.9)}, Half, Count});
    checkBound({"ex2.approx.ftz.bf16" + Pair, Of(exp2l), {.Relative = power(-7)}, BFloat, Count});
  }
}

/// Leaves about 1.41 in %r0, and a true predicate that hangs on it in %p0.
const std::string Root = "ex2.approx.f32 %r0, 0.5; setp.gt.f32 %p0, %r0, 1.0;";

/// The verdict on one warp's run of `Code`, if word 0 of the output is expected to be 0xFFFFFFFF.
Verdict verdictOnMismatch(const std::string &Code, const std::string &Declarations = "") {
  Launch L = kernel(Code, {}, Declarations);
  Outcome Result = simulate(L);
  EXPECT_EQ(report(Result), "") << Code;
  L.Buffers[0].Expected = Result.Buffers.value().front();
  EXPECT_TRUE(judgeValues(L, Result).empty());
  std::fill_n(L.Buffers[0].Expected->begin(), 4, 0xFF);
  return verdictOf(judgeValues(L, Result));
}

TEST(Approximate, ADifferenceThatDependsOnOneIsUnsupported) {
  const std::string Store = "st.global.u32 [%mine], %r1;";
  for (const std::string &Code : std::initializer_list<std::string>{
           "add.f32 %r1, %r0, 1.0;" + Store,
           "st.shared.u32 [%own], %r0; bar.sync 0; ld.shared.u8 %r1, [%smem+6];" + Store,
           ".local .align 4 .b8 a[4]; st.local.u32 [a], %r0; ld.local.u32 %r1, [a];" + Store,
           "selp.b32 %r1, 0, %r0, %first; shfl.sync.idx.b32 %r1, %r1, 3, 31, -1;" + Store,
           "call (%r1), same, (%r0);" + Store, "red.global.add.f32 [%out], %r0;",
           "selp.u32 %r1, 1, 2, %p0;" + Store, "mov.u32 %r1, 1; @!%p0 mov.u32 %r1, 2;" + Store,
           "mov.u32 %r1, 1; @%p0 bra end; mov.u32 %r1, 2; end:" + Store,
           "mov.u32 %r1, 1; @!%p0 bra end; mov.u32 %r1, 2; end:" + Store,
           "st.global.u32 [%mine], 1; @!%p0 st.global.u32 [%mine], 2;",
           "@%p0 bra end; add.u64 %d0, %mine, 0; st.global.u32 [%d0], 2; end:",
           "@%p0 exit; st.global.u32 [%mine], 2;", "bar.red.popc.u32 %r1, 0, %p0;" + Store,
           "cvt.rzi.u64.f32 %d0, %r0; mad.lo.u64 %d0, %d0, 4096, %out; ld.u32 %r1, [%d0];" + Store,
           "cvt.rzi.u64.f32 %d0, %r0; mad.lo.u64 %d0, %d0, 4096, %out; st.u32 [%d0], 1;"})
    EXPECT_EQ(verdictOnMismatch(Root + Code,
                                ".func (.reg .b32 y) same(.reg .b32 x) { mov.b32 y, x; ret; }"),
              Verdict::Unsupported)
        << Code;
}

TEST(Approximate, AnyOtherDifferenceIsWrong) {
  const std::string Store = "st.global.u32 [%mine], %r1;";
  for (const std::string &Code : std::initializer_list<std::string>{
           "st.global.u32 [%mine+128], %r0; st.global.u32 [%mine], 1;",
           "st.global.u32 [%mine], %r0; st.global.u32 [%mine], 1;",
           "mad.wide.u32 %d0, %t, 8, %out; st.global.v2.u32 [%d0], {%t, %r0};",
           "selp.b32 %r1, 0, %r0, %first;" + Store,
           "mov.u32 %r1, 1; @%p0 bra end; mov.u32 %r2, 2; end: st.global.u32 [%mine+128], %r1;" +
               Store,
           "@%p0 st.global.u32 [%mine+128], 2; st.global.u32 [%mine], 1;",
           "ex2.approx.f32 %r1, 0fFF800000;" + Store,
           "add.f32 %r1, %r0, 0f7FC00000; shr.u32 %r1, %r1, 1;" + Store})
    EXPECT_EQ(verdictOnMismatch(Root + Code), Verdict::WrongResult) << Code;
}

TEST(Approximate, BoundsDecide) {
  Launch L = kernel(Root + "st.global.f32 [%out], %r0;", {1});
  auto Within = [&](float Least, float Most) {
    auto Holding = [](float Value) {
      Bytes All(OutputBytes);
      std::memcpy(All.data(), &Value, sizeof(Value));
      return All;
    };
    Buffer &Out = L.Buffers[0];
    Out.Spans = {{"root", NumberType::F32, 0, 1}};
    Out.Expected = Out.Least = Holding(Least);
    Out.Most = Holding(Most);
    return verdictOf(judgeValues(L, simulate(L)));
  };
  EXPECT_EQ(Within(1.41F, 1.42F), Verdict::Pass);
  EXPECT_EQ(Within(1.42F, 1.43F), Verdict::WrongResult);
}

TEST(Approximate, HidesNoHazard) {
  auto VerdictOf = [](const std::string &Code) { return verdict(simulate(kernel(Code))); };
  EXPECT_EQ(VerdictOf(Root + "st.global.f32 [%mine], %r0;"), Verdict::Pass);
  EXPECT_EQ(VerdictOf(Root + "@!%p0 exit; st.shared.u32 [%smem], %t;"), Verdict::Race);
  EXPECT_EQ(VerdictOf(Root + "cvt.rzi.u32.f32 %r1, %r0; mad.wide.u32 %d0, %r1, 8192, %out;"
                             "ld.global.u32 %r1, [%d0];"),
            Verdict::BadAccess);
  EXPECT_THAT(report(simulate(kernel("ld.shared.f32 %r0, [%own]; ex2.approx.f32 %r0, %r0;"
                                     "st.global.f32 [%mine], %r0;"))),
              HasSubstr("uninitialized: a value from unwritten memory"));
  EXPECT_EQ(VerdictOf("mov.b16 %h0, 0; mov.b32 %r0, {%h0, %h1}; ex2.approx.f16x2 %r0, %r0;"
                      "st.global.b16 [%mine], %r0;"),
            Verdict::Pass);
}

} // namespace
} // namespace lanesmith::test
