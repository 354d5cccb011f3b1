// Floating-point instructions against APFloat, which the simulator itself does not use.

#include "tests/device/simulator/Semantics.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lanesmith::test {
namespace {

using Values = ArrayRef<APFloat>;

struct Float {
  std::string Suffix;
  const fltSemantics *Format;
  unsigned Count = 1;
  StringRef Target = Shape().Target;

  unsigned elementBits() const { return APFloat::getSizeInBits(*Format); }
  unsigned bits() const { return Count * elementBits(); }
  Domain domain() const { return Count == 1 ? floats(*Format) : pairs(floats(*Format)); }
  APFloat element(const APInt &X, unsigned N) const {
    return {*Format, X.extractBits(elementBits(), N * elementBits())};
  }
  bool isFull() const { return elementBits() >= 32; }
  bool canFlush() const {
    return Format == &APFloat::IEEEsingle() || Format == &APFloat::IEEEhalf();
  }

  /// Any NaN is as good as any other.
  auto tolerance() const {
    return [*this](const APInt &Found, const APInt &Expected) {
      return all_of(seq(Count), [&](unsigned N) {
        APFloat A = element(Found, N), B = element(Expected, N);
        return A.bitwiseIsEqual(B) || (A.isNaN() && B.isNaN());
      });
    };
  }
};

const Float F16{".f16", &APFloat::IEEEhalf()}, BF16{".bf16", &APFloat::BFloat()},
    F32{".f32", &APFloat::IEEEsingle()}, F64{".f64", &APFloat::IEEEdouble()},
    F16x2{".f16x2", F16.Format, 2}, BF16x2{".bf16x2", BF16.Format, 2},
    E4M3x2{".e4m3x2", &APFloat::Float8E4M3FN(), 2}, E5M2x2{".e5m2x2", &APFloat::Float8E5M2(), 2};

struct Mode {
  std::string Suffix;
  RoundingMode Value;
};

const Mode Modes[] = {{".rn", RoundingMode::NearestTiesToEven},
                      {".rz", RoundingMode::TowardZero},
                      {".rm", RoundingMode::TowardNegative},
                      {".rp", RoundingMode::TowardPositive}};

APFloat flush(const APFloat &X) {
  return X.isDenormal() ? APFloat::getZero(X.getSemantics(), X.isNegative()) : X;
}
APFloat relu(const APFloat &X) {
  return X.isNegative() && !X.isNaN() ? APFloat::getZero(X.getSemantics()) : X;
}

APFloat saturate(const APFloat &X) {
  return X.isNaN() ? APFloat::getZero(X.getSemantics())
                   : minimum(relu(X), APFloat::getOne(X.getSemantics()));
}

APFloat convert(APFloat X, const fltSemantics &To, RoundingMode Rounding) {
  bool Inexact = false;
  X.convert(To, Rounding, &Inexact);
  return X;
}

/// Checks `Name`, on each element, with whichever of `.ftz`, `.sat` and `.relu` are in it.
void checkElements(const std::string &Name, const Float &T, unsigned NumSources,
                   const std::function<APFloat(Values)> &Reference) {
  auto Has = [&](StringRef Modifier) { return StringRef(Name).contains(Modifier); };
  Form F{Name + T.Suffix,
         T.bits(),
         std::vector(NumSources, T.domain()),
         [&](Operands X) {
           APInt Result(T.bits(), 0);
           for (unsigned N = 0; N < T.Count; ++N) {
             SmallVector<APFloat, 3> Sources;
             for (const APInt &Source : X)
               Sources.push_back(Has(".ftz") ? flush(T.element(Source, N)) : T.element(Source, N));
             APFloat Value = Reference(Sources);
             Value = Has(".ftz") ? flush(Value) : Value;
             Value = Has(".sat") ? saturate(Value) : Has(".relu") ? relu(Value) : Value;
             Result.insertBits(Value.bitcastToAPInt(), N * T.elementBits());
           }
           return Result;
         },
         T.tolerance(),
         T.Target};
  check(F);
}

std::vector<std::string> flushAndSaturate(const Float &T) {
  return T.canFlush() ? std::vector<std::string>{"", ".ftz", ".sat", ".ftz.sat"}
                      : std::vector<std::string>{""};
}

/// APFloat has no square root, so this searches for the greatest value whose square is not too
/// large.
APFloat squareRoot(const APFloat &X, RoundingMode Rounding) {
  if (X.isNaN() || X.isZero() || X.isNegative() || X.isInfinity())
    return X.isNegative() && !X.isZero() ? APFloat::getNaN(X.getSemantics()) : X;
  auto Quad = [](const APFloat &V) {
    return convert(V, APFloat::IEEEquad(), RoundingMode::TowardZero);
  };
  APInt Bits(APFloat::getSizeInBits(X.getSemantics()), 0);
  for (unsigned Bit = Bits.getBitWidth() - 1; Bit-- > 0;) {
    Bits.setBit(Bit);
    APFloat Trial = Quad({X.getSemantics(), Bits});
    Bits.setBitVal(Bit, Trial * Trial <= Quad(X));
  }
  APFloat Below(X.getSemantics(), Bits), Above(X.getSemantics(), Bits + 1);
  APFloat Middle = scalbn(Quad(Below) + Quad(Above), -1, Rounding);
  bool GoesUp =
      Rounding == RoundingMode::NearestTiesToEven
          ? Middle * Middle < Quad(X)
          : Rounding == RoundingMode::TowardPositive && Quad(Below) * Quad(Below) != Quad(X);
  return GoesUp ? Above : Below;
}

TEST(Float, Arithmetic) {
  for (const Float &T : {F16, F16x2, BF16, BF16x2, F32, F64})
    for (const Mode &M : ArrayRef(Modes).take_front(T.isFull() ? 4 : 1)) {
      auto Binary = [&](auto Operation) {
        return [&M, Operation](Values X) {
          APFloat Result = X[0];
          (Result.*Operation)(X[1], M.Value);
          return Result;
        };
      };
      auto Fused = [&](Values X) {
        APFloat Result = X[0];
        Result.fusedMultiplyAdd(X[1], X[2], M.Value);
        return Result;
      };
      for (const std::string &Extra : flushAndSaturate(T)) {
        checkElements("add" + M.Suffix + Extra, T, 2, Binary(&APFloat::add));
        checkElements("sub" + M.Suffix + Extra, T, 2, Binary(&APFloat::subtract));
        checkElements("mul" + M.Suffix + Extra, T, 2, Binary(&APFloat::multiply));
        checkElements("fma" + M.Suffix + Extra, T, 3, Fused);
        if (!T.isFull() || StringRef(Extra).contains("sat"))
          continue;
        checkElements("div" + M.Suffix + Extra, T, 2, Binary(&APFloat::divide));
        checkElements("rcp" + M.Suffix + Extra, T, 1, [&](Values X) {
          return Binary(&APFloat::divide)({APFloat::getOne(*T.Format), X[0]});
        });
        checkElements("sqrt" + M.Suffix + Extra, T, 1,
                      [&](Values X) { return squareRoot(X[0], M.Value); });
      }
      checkElements(T.isFull() ? "mad" + M.Suffix : "fma.rn.relu", T, 3, Fused);
    }
}

TEST(Float, PairedAndMixedFormsOfSm100) {
  auto Fused = [](APFloat A, const APFloat &B, const APFloat &C) {
    A.fusedMultiplyAdd(B, C, RoundingMode::TowardZero);
    return A;
  };
  Float F32x2{".f32x2", F32.Format, 2, "sm_100a"};
  checkElements("add.ftz", F32x2, 2, [](Values X) { return X[0] + X[1]; });
  checkElements("mul.rn", F32x2, 2, [](Values X) { return X[0] * X[1]; });
  checkElements("fma.rz", F32x2, 3, [&](Values X) { return Fused(X[0], X[1], X[2]); });
  for (const Float &T : {F16, BF16}) {
    auto Wide = [&](const APInt &X) {
      return convert(T.element(X, 0), *F32.Format, Modes[0].Value);
    };
    check({"sub.f32" + T.Suffix,
           32,
           {T.domain(), F32.domain()},
           [&](Operands X) { return (Wide(X[0]) - F32.element(X[1], 0)).bitcastToAPInt(); },
           F32.tolerance(),
           F32x2.Target});
    check({"fma.rz.f32" + T.Suffix,
           32,
           {T.domain(), T.domain(), F32.domain()},
           [&](Operands X) {
             return Fused(Wide(X[0]), Wide(X[1]), F32.element(X[2], 0)).bitcastToAPInt();
           },
           F32.tolerance(),
           F32x2.Target});
  }
}

TEST(Float, FusedSumIsRoundedOnce) {
  // The product is halfway between two values, and the addend is far too small for a double to
  // hold.
  EXPECT_THAT(
      outputOf(kernel("mov.b16 %h0, 0x3F88; mov.b16 %h1, 0x8001; fma.rn.bf16 %h2, %h0, %h0, %h1;"
                      "mov.b16 %h1, 0x0001; fma.rn.bf16 %h3, %h0, %h0, %h1;"
                      "st.global.v2.b16 [%out], {%h2, %h3};"),
               1),
      testing::ElementsAre(0x3F913F90));
}

TEST(Float, ExtremesAndSigns) {
  for (const Float &T : {F16, F16x2, BF16, BF16x2, F32, F64})
    for (std::string Flush : {"", ".ftz"}) {
      if (!Flush.empty() && !T.canFlush())
        continue;
      checkElements("min" + Flush, T, 2, [](Values X) { return minimumnum(X[0], X[1]); });
      checkElements("max" + Flush, T, 2, [](Values X) { return maximumnum(X[0], X[1]); });
      checkElements("abs" + Flush, T, 1, [](Values X) { return abs(X[0]); });
      checkElements("neg" + Flush, T, 1, [](Values X) { return neg(X[0]); });
      if (T.bits() == 64)
        continue;
      checkElements("min" + Flush + ".NaN", T, 2, [](Values X) { return minimum(X[0], X[1]); });
      checkElements("max" + Flush + ".NaN", T, 2, [](Values X) { return maximum(X[0], X[1]); });
      checkElements("max" + Flush + ".xorsign.abs", T, 2, [](Values X) {
        APFloat Magnitude = maximumnum(abs(X[0]), abs(X[1]));
        return X[0].isNegative() != X[1].isNegative() ? neg(Magnitude) : Magnitude;
      });
    }
  for (const Float &T : {F32, F64})
    checkElements("copysign", T, 2, [](Values X) { return APFloat::copySign(X[1], X[0]); });
}

TEST(Float, ExtremesOfThree) {
  Float T{".f32", F32.Format, 1, "sm_100a"};
  checkElements("min", T, 3, [](Values X) { return minimumnum(minimumnum(X[0], X[1]), X[2]); });
  checkElements("max.NaN.abs", T, 3,
                [](Values X) { return maximum(maximum(abs(X[0]), abs(X[1])), abs(X[2])); });
}

TEST(Float, NaNsAreCanonicalExceptInF64) {
  EXPECT_THAT(outputOf(kernel("mul.f32 %r0, 0fFFC01234, 0f3F800000; mov.b32 %r1, 0xFE01FC00;"
                              "sub.f16x2 %r2, %r1, %r1; add.f64 %d0, 0d7FF0000000001234, 1.0;"
                              "st.global.v2.b32 [%out], {%r0, %r2}; st.global.b64 [%out+8], %d0;"),
                       4),
              testing::ElementsAre(0x7FFFFFFF, 0x7FFF7FFF, 0x1234, 0x7FF80000));
}

TEST(Float, TheOrderOfTwoNaNsDoesNotMatter) {
  for (std::string Op : {"add", "add.rn", "mul", "min", "max"})
    EXPECT_THAT(outputOf(kernel(Op + ".f64 %d0, 0d7FF8000000000001, 0dFFF8000000000000;" + Op +
                                ".f64 %d1, 0dFFF8000000000000, 0d7FF8000000000001;"
                                "xor.b64 %d0, %d0, %d1; st.global.b64 [%out], %d0;"),
                         2),
                testing::ElementsAre(0, 0))
        << Op;
}

TEST(Float, Comparisons) {
  using enum APFloat::cmpResult;
  const std::pair<std::string, std::vector<APFloat::cmpResult>> Ordered[] = {
      {"eq", {cmpEqual}},       {"ne", {cmpLessThan, cmpGreaterThan}},
      {"lt", {cmpLessThan}},    {"le", {cmpLessThan, cmpEqual}},
      {"gt", {cmpGreaterThan}}, {"ge", {cmpGreaterThan, cmpEqual}}};
  for (const Float &T : {F16, BF16, F32, F64}) {
    auto Check = [&](const std::string &Name, auto Holds) {
      Form F{"setp." + Name + T.Suffix, 1, {T.domain(), T.domain()}, [&](Operands X) {
               return APInt(1, Holds(T.element(X[0], 0), T.element(X[1], 0)));
             }};
      check(F);
      checkUnknownBits(F);
    };
    for (const auto &[Name, Accepted] : Ordered) {
      Check(Name, [&](auto A, auto B) { return is_contained(Accepted, A.compare(B)); });
      Check(Name + "u", [&](auto A, auto B) {
        return is_contained(Accepted, A.compare(B)) || A.isNaN() || B.isNaN();
      });
    }
    Check("num", [](auto A, auto B) { return !A.isNaN() && !B.isNaN(); });
    Check("nan", [](auto A, auto B) { return A.isNaN() || B.isNaN(); });
    if (T.canFlush())
      Check("lt.ftz", [](auto A, auto B) { return flush(A) < flush(B); });
  }
  for (const Float &T : {F16x2, BF16x2}) {
    auto Less = [&](Operands X, unsigned N) {
      return APInt(1, T.element(X[0], N) < T.element(X[1], N));
    };
    std::vector Sources(2, T.domain());
    check({"setp.lt" + T.Suffix + " d|%p0, a, b;", 1, Sources,
           [&](Operands X) { return Less(X, 0); }});
    check({"setp.lt" + T.Suffix + " %p0|d, a, b;", 1, Sources,
           [&](Operands X) { return Less(X, 1); }});
    check({"set.lt.u32" + T.Suffix, 32, Sources,
           [&](Operands X) { return Less(X, 1).sext(16).concat(Less(X, 0).sext(16)); }});
    checkElements("set.lt" + T.Suffix, T, 2,
                  [&](Values X) { return APFloat(*T.Format, X[0] < X[1]); });
  }
  check({"slct.b32.f32", 32, {integers(32), integers(32), F32.domain()}, [](Operands X) {
           return F32.element(X[2], 0) >= APFloat(0.0F) ? X[0] : X[1];
         }});
}

TEST(Float, Classes) {
  for (const Float &T : {F32, F64})
    for (auto [Name, Classes] :
         std::initializer_list<std::pair<std::string, FPClassTest>>{{"finite", fcFinite},
                                                                    {"infinite", fcInf},
                                                                    {"number", ~fcNan},
                                                                    {"notanumber", fcNan},
                                                                    {"normal", fcNormal | fcZero},
                                                                    {"subnormal", fcSubnormal}})
      check({"testp." + Name + T.Suffix, 1, {T.domain()}, [&](Operands X) {
               return APInt(1, (T.element(X[0], 0).classify() & Classes) != fcNone);
             }});
}

TEST(Convert, BetweenFloats) {
  for (const Float &To : {F16, BF16, F32, F64})
    for (const Float &From : {F16, BF16, F32, F64})
      for (const Mode &M : Modes) {
        if (To.Format == From.Format) {
          checkElements("cvt" + M.Suffix + "i" + To.Suffix, To, 1, [&](Values X) {
            APFloat Result = X[0];
            Result.roundToIntegral(M.Value);
            return Result;
          });
          continue;
        }
        Form F{"cvt" + (To.bits() > From.bits() ? "" : M.Suffix) + To.Suffix + From.Suffix,
               To.bits(),
               {From.domain()},
               [&](Operands X) {
                 return convert(From.element(X[0], 0), *To.Format, M.Value).bitcastToAPInt();
               },
               To.tolerance()};
        check(F);
        checkUnknownBits(F);
      }
  checkElements("cvt.ftz.sat.f32", F32, 1, [](Values X) { return X[0]; });
  check(
      {"cvt.ftz.f64.f32",
       64,
       {F32.domain()},
       [](Operands X) {
         return convert(flush(F32.element(X[0], 0)), *F64.Format, Modes[0].Value).bitcastToAPInt();
       },
       F64.tolerance()});
}

TEST(Convert, ToAndFromIntegers) {
  for (const Float &T : {F16, BF16, F32, F64})
    for (unsigned Bits : {8, 16, 32, 64})
      for (bool Signed : {false, true})
        for (const Mode &M : Modes) {
          // ptxas has no conversion between bf16 and a byte.
          if (Bits == 8 && T.Format == BF16.Format)
            continue;
          std::string Integer = (Signed ? ".s" : ".u") + utostr(Bits);
          check(
              {"cvt" + M.Suffix + T.Suffix + Integer, T.bits(), {integers(Bits)}, [&](Operands X) {
                 APFloat Result(*T.Format);
                 Result.convertFromAPInt(X[0], Signed, M.Value);
                 return Result.bitcastToAPInt();
               }});
          check({"cvt" + M.Suffix + "i" + Integer + T.Suffix,
                 Bits,
                 {T.domain()},
                 [&](Operands X) -> APInt {
                   APSInt Result(Bits, !Signed);
                   bool Exact = false;
                   T.element(X[0], 0).convertToInteger(Result, M.Value, &Exact);
                   bool GivesTopBit = T.element(X[0], 0).isNaN() && (T.bits() == 64 || Bits == 64);
                   return GivesTopBit ? APInt::getSignMask(Bits) : Result;
                 }});
        }
}

TEST(Convert, PairsAndNarrowFormats) {
  auto Narrow = [](const APFloat &X, const fltSemantics &To, RoundingMode Rounding,
                   StringRef Extra) {
    APFloat Greatest = APFloat::getLargest(To, X.isNegative());
    bool Clamps =
        Extra.contains("satfinite") && abs(X) > abs(convert(Greatest, X.getSemantics(), Rounding));
    APFloat Result = Clamps ? Greatest : convert(X, To, Rounding);
    return (Extra.contains("relu") ? relu(Result) : Result).bitcastToAPInt();
  };
  for (const Float &To : {F16x2, BF16x2, E4M3x2, E5M2x2})
    for (const Mode &M : ArrayRef(Modes).take_front(To.bits() == 32 ? 2 : 1))
      for (std::string Extra : {To.bits() == 32 ? "" : ".satfinite", ".relu.satfinite"}) {
        auto Pair = [&](const APFloat &High, const APFloat &Low) {
          return Narrow(High, *To.Format, M.Value, Extra)
              .concat(Narrow(Low, *To.Format, M.Value, Extra));
        };
        std::string Name = "cvt" + M.Suffix + Extra + To.Suffix;
        Form F{Name + ".f32",
               To.bits(),
               {F32.domain(), F32.domain()},
               [&](Operands X) { return Pair(F32.element(X[0], 0), F32.element(X[1], 0)); },
               To.tolerance()};
        check(F);
        checkUnknownBits(F);
        if (To.bits() == 16)
          check({Name + ".f16x2",
                 16,
                 {F16x2.domain()},
                 [&](Operands X) { return Pair(F16x2.element(X[0], 1), F16x2.element(X[0], 0)); },
                 To.tolerance()});
      }
  for (const Float &From : {E4M3x2, E5M2x2})
    check({"cvt.rn.f16x2" + From.Suffix,
           32,
           {From.domain()},
           [&](Operands X) {
             auto Widen = [&](unsigned N) {
               return Narrow(From.element(X[0], N), *F16.Format, Modes[0].Value, "");
             };
             return Widen(1).concat(Widen(0));
           },
           F16x2.tolerance()});
  for (const Mode &M : {Modes[0], Modes[1], Mode{".rna", RoundingMode::NearestTiesToAway}})
    check({"cvt" + M.Suffix + ".tf32.f32",
           32,
           {F32.domain()},
           [&](Operands X) {
             return Narrow(F32.element(X[0], 0), APFloat::FloatTF32(), M.Value, "").zext(32) << 13;
           },
           F32.tolerance()});
}

} // namespace
} // namespace lanesmith::test
