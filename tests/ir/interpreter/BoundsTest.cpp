// Inexact programs, against the arithmetic of the host.

#include "ir/interpreter/Interpreter.h"
#include "tests/ir/Programs.h"

#include <bit>
#include <cmath>
#include <numbers>
#include <random>

namespace lanesmith {
namespace {

using testing::HasSubstr;

class Bounds : public ProgramTest {
protected:
  static std::string constant(const std::string &Name, float Number) {
    return llvm::formatv("{0} = arith.constant dense<{1:x8}> : !t\n", Name,
                         std::bit_cast<uint32_t>(Number));
  }
  /// `Body` leaves its result in %r, of the type `Result`. `!t` stands for two f32.
  llvm::Expected<Tensor> run(const std::string &Body, const std::string &Result = "!t",
                             const char *Mark = "inexact") {
    lane::ProgramOp Program = parse(replaced(program(kernel(Body + "\nlane.store %r : " + Result),
                                                     std::string("sm_90 warps 1 ctas 1 ") + Mark),
                                             "!t", "tile<2xf32>"));
    llvm::Expected<Interpretation> Seen = interpret(Program);
    if (!Seen)
      return Seen.takeError();
    return *Seen->Outputs.front().begin()->second;
  }
  /// The first element of the result without its bits, or the error.
  std::string describe(const std::string &Body, const std::string &Result = "!t") {
    llvm::Expected<Tensor> Found = run(Body, Result);
    if (!Found)
      return llvm::toString(Found.takeError());
    return Found->Elements[0].IsRange ? "a range"
                                      : llvm::StringRef(Found->describe(0)).split(" (").first.str();
  }

  /// %e is about 2.718.
  const std::string WithE = constant("%one", 1) + "%e = math.exp %one : !t\n";
};

struct Step {
  const char *Op;
  /// As a GPU may compute it from the value so far and a constant.
  float (*OnHost)(float, float);
  /// The error that PTX allows on top of that, in units of the last place.
  int Ulps = 0;
};

const Step Steps[] = {
    {"arith.addf X, C", [](float X, float C) { return X + C; }},
    {"arith.subf C, X", [](float X, float C) { return C - X; }},
    {"arith.mulf X, C", [](float X, float C) { return X * C; }},
    {"arith.mulf X, X", [](float X, float) { return X * X; }},
    {"arith.maxnumf X, C", [](float X, float C) { return std::max(X, C); }},
    {"math.fma X, C, C", [](float X, float C) { return std::fma(X, C, C); }},
    {"math.absf X", [](float X, float) { return std::abs(X); }},
    {"arith.divf C, X", [](float X, float C) { return C / X; }, 2},
    {"math.sqrt X", [](float X, float) { return std::sqrt(X); }, 1},
    {"math.rsqrt X", [](float X, float) { return static_cast<float>(1 / std::sqrt(1.0 * X)); }, 2},
    {"math.log X", [](float X, float) { return std::log2(X) * std::numbers::ln2_v<float>; }, 1},
    {"math.exp X", [](float X, float) { return std::exp2(X * std::numbers::log2e_v<float>); }, 2}};

TEST_F(Bounds, HoldEveryRunOfAChainAndLittleElse) {
  constexpr unsigned Seed = 1, Chains = 1500, Length = 4;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937 Draw(Seed);
  auto Number = [&] { return (static_cast<float>(Draw() % 60001) - 20000) / 7001; };
  unsigned Defined = 0, Narrow = 0;
  for (unsigned Chain = 0; Chain < Chains; ++Chain) {
    float Found = Number();
    std::string Body = constant("%v0", Found);
    for (unsigned I = 0; I < Length; ++I) {
      const Step &Next = Steps[Draw() % std::size(Steps)];
      const float C = Number();
      const std::string Own = std::to_string(I);
      Body += constant("%c" + Own, C) + (I + 1 < Length ? "%v" + std::to_string(I + 1) : "%r") +
              " = " + replaced(replaced(Next.Op, "X", "%v" + Own), "C", "%c" + Own) + " : !t\n";
      Found = Next.OnHost(Found, C);
      const float Towards = Draw() % 2 ? INFINITY : -INFINITY;
      for (int Left = Found == 0 ? 0 : Next.Ulps; Left; --Left)
        Found = std::nextafter(Found, Towards);
    }
    const std::optional<Tensor> Wanted = llvm::expectedToOptional(run(Body));
    if (!Wanted)
      continue;
    ++Defined;
    ASSERT_TRUE(Wanted->admits(0, std::bit_cast<uint32_t>(Found)))
        << Found << " is not " << Wanted->describe(0) << " after\n"
        << Body;
    Narrow += !Wanted->admits(0, std::bit_cast<uint32_t>(Found * 1.0001F));
  }
  EXPECT_GT(Defined, Chains / 2);
  EXPECT_GT(Narrow, Defined * 95 / 100);
}

TEST_F(Bounds, CoverAProductThatIsFusedAndOneThatIsNot) {
  constexpr float A = 1 + 0x1p-12F, Square = A * A;
  const std::string Body = constant("%a", A) + constant("%c", -Square) +
                           "%p = arith.mulf %a, %a : !t\n%r = arith.addf %p, %c : !t";
  const Tensor Wanted = llvm::cantFail(run(Body));
  EXPECT_TRUE(Wanted.admits(0, std::bit_cast<uint32_t>(0.0F)));
  EXPECT_TRUE(Wanted.admits(0, std::bit_cast<uint32_t>(std::fma(A, A, -Square))));
  EXPECT_FALSE(Wanted.admits(0, std::bit_cast<uint32_t>(0x1p-22F)));
  EXPECT_THAT(llvm::toString(run(Body, "!t", "").takeError()), HasSubstr("'arith.mulf' rounds"));
}

TEST_F(Bounds, DecideAComparisonOrACastOnlyAsAWhole) {
  auto Compare = [&](float With) {
    return describe(WithE + constant("%c", With) + "%r = arith.cmpf oeq, %e, %c : !t",
                    "tile<2xi1>");
  };
  EXPECT_EQ(Compare(2.7F), "0");
  EXPECT_THAT(Compare(std::numbers::e_v<float>), HasSubstr("bounds do not settle"));
  const std::string Cast = " : !t to tile<2xi32>";
  EXPECT_EQ(describe(WithE + "%r = arith.fptosi %e" + Cast, "tile<2xi32>"), "2");
  EXPECT_THAT(describe(WithE + "%l = math.log %e : !t\n%r = arith.fptosi %l" + Cast, "tile<2xi32>"),
              HasSubstr("bounds do not settle"));
  EXPECT_THAT(describe(WithE + "%r = arith.bitcast %e" + Cast, "tile<2xi32>"),
              HasSubstr("bounds do not settle"));
  EXPECT_THAT(describe(WithE + "%z = arith.subf %e, %e : !t\n%r = arith.divf %one, %z : !t"),
              HasSubstr("bounds do not settle"));
}

TEST_F(Bounds, FlowThroughSumsAndExtremesButNoOtherRowOp) {
  auto Reduce = [&](const std::string &Combiner) {
    return describe(WithE + "%r = lane.reduce " + Combiner + " %e axis 0 : !t", "tensor<f32>");
  };
  EXPECT_EQ(Reduce("addf"), "a range");
  EXPECT_EQ(Reduce("maximumf"), "a range");
  EXPECT_THAT(Reduce("mulf"), HasSubstr("bounds do not settle"));
  EXPECT_EQ(describe(WithE + "%r = lane.flip %e axis 0 : !t"), "a range");
  EXPECT_THAT(describe(WithE + "%r = lane.sort %e axis 0 : !t"), HasSubstr("needs exact values"));
}

TEST_F(Bounds, ALoopsTotalMustBeExactIfAReductionCouldLeaveTheLoop) {
  const std::string Loop = WithE + R"(%0 = arith.constant 0 : i32
      %1 = arith.constant 1 : i32
      %r = scf.for %i = %0 to %1 step %1 iter_args(%total = %one) -> (!t) : i32 {
        REDUCTION
        %next = arith.addf %total, %e : !t
        scf.yield %next : !t
      })";
  EXPECT_EQ(describe(replaced(Loop, "REDUCTION", "")), "a range");
  EXPECT_THAT(describe(replaced(Loop, "REDUCTION", "%s = lane.reduce addf %e axis 0 : !t")),
              HasSubstr("'arith.addf' has an inexact operand"));
}

TEST_F(Bounds, SomeResultsAreExact) {
  EXPECT_EQ(describe(constant("%x", -INFINITY) + "%r = math.exp %x : !t"), "0");
  EXPECT_EQ(describe(WithE + "%r = math.floor %e : !t"), "2");
  EXPECT_EQ(describe(WithE + "%r = lane.clampf %e to [%one, %one] : !t"), "1");
  EXPECT_EQ(
      describe(constant("%x", 2049) + "%r = arith.truncf %x : !t to tile<2xf16>", "tile<2xf16>"),
      "2048");
  EXPECT_EQ(describe("%x = arith.constant dense<-127> : tile<2xi8>\n%r = math.absi %x : tile<2xi8>",
                     "tile<2xi8>"),
            "127");
  EXPECT_THAT(
      describe("%x = arith.constant dense<-128> : tile<2xi8>\n%r = math.absi %x : tile<2xi8>",
               "tile<2xi8>"),
      HasSubstr("the least integer"));
}

TEST_F(Bounds, WhatMayFlushASubnormalTakesNone) {
  for (const std::string Op : {"math.floor %x", "math.sqrt %x", "arith.divf %x, %x"}) {
    auto On = [&](float X) { return run(constant("%x", X) + "%r = " + Op + " : !t").takeError(); };
    EXPECT_EQ(llvm::toString(On(0x1p-126F)), "") << Op;
    EXPECT_NE(llvm::toString(On(0x1p-127F)), "") << Op;
  }
}

TEST_F(Bounds, AnEightBitFloatRoundsToEvenAndSaturates) {
  auto Trip = [&](const std::string &Format, float Number) {
    return describe(constant("%x", Number) +
                    replaced(R"(%b = lane.to_fp8 FORMAT %x : !t to tile<2xi8>
                                %r = lane.from_fp8 FORMAT %b : tile<2xi8> to !t)",
                             "FORMAT", Format));
  };
  EXPECT_EQ(Trip("e4m3", 17), "16");
  EXPECT_EQ(Trip("e4m3", 19), "20");
  EXPECT_EQ(Trip("e4m3", -500), "-448");
  EXPECT_EQ(Trip("e5m2", 11), "12");
  EXPECT_EQ(Trip("e5m2", INFINITY), "57344");
  EXPECT_THAT(Trip("e5m2", NAN), HasSubstr("bits of a NaN"));
}

} // namespace
} // namespace lanesmith
