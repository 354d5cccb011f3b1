#include "ir/interpreter/Reduction.h"

#include "tests/ir/Programs.h"
#include "tests/ir/interpreter/Numbers.h"

#include <random>
#include <set>

using namespace mlir;

namespace lanesmith {
namespace {

using Row = std::vector<uint64_t>;
using Results = std::set<uint64_t>;

constexpr unsigned LongestRow = 5;

/// What every order and grouping of `Terms` gives. `Combine` lists the results of one step.
template <typename Term, typename Function>
std::set<Term> everyOrder(const std::vector<Term> &Terms, Function Combine) {
  std::vector<std::set<Term>> BySubset(bit(Terms.size()));
  for (auto [I, Value] : llvm::enumerate(Terms))
    BySubset[bit(I)] = {Value};
  for (size_t Whole = 1; Whole < BySubset.size(); ++Whole)
    for (size_t Part = (Whole - 1) & Whole; Part; Part = (Part - 1) & Whole)
      for (const Term &Left : BySubset[Part])
        for (const Term &Right : BySubset[Whole ^ Part])
          BySubset[Whole].merge(Combine(Left, Right));
  return BySubset.back();
}

Results combineFloats(StringRef Name, const APFloat &A, const APFloat &B) {
  if (Name == "addf" || Name == "mulf")
    return {bitsOf(Name == "addf" ? A + B : A * B)};
  if (Name == "minimumf" || Name == "maximumf")
    return {bitsOf(Name == "minimumf" ? minimum(A, B) : maximum(A, B))};
  if (A.isZero() && B.isZero())
    return {bitsOf(A), bitsOf(B)};
  return {bitsOf(Name == "minnumf" ? minnum(A, B) : maxnum(A, B))};
}

class Reduction : public ProgramTest {
protected:
  /// Reduces the first elements of rows of 512. An index, where there is one, is an i8.
  std::optional<std::vector<Tensor>> reduce(const std::string &Name, const std::string &Type,
                                            ArrayRef<Row> Rows) {
    bool Indexed = Rows.size() == 2;
    std::string Text = llvm::formatv(
        "%v = lane.load bits seed 0 : tile<512x{0}>\n %i = lane.iota axis 0 : tile<512xi8>\n"
        "lane.reduce {1} %v{2} axis 0 first {3} : tile<512x{0}>{4}",
        Type, Name, Indexed ? ", %i" : "", Rows[0].size(), Indexed ? ", tile<512xi8>" : "");
    Operation *&Op = Parsed[Text];
    if (!Op)
      Op = lastOp(Text);
    std::vector<Tensor> Operands;
    for (auto [T, Terms] : llvm::zip_equal(Op->getOperandTypes(), Rows))
      for (auto [E, Bits] : llvm::zip(Operands.emplace_back(T).Elements, Terms))
        E.Value = Bits;
    return llvm::expectedToOptional(
        evaluateReduction(cast<lane::ReduceOp>(Op),
                          llvm::to_vector(llvm::make_pointer_range(std::as_const(Operands)))));
  }

  /// "refused", "inexact", or what the result must be.
  std::string outcome(const std::string &Name, const std::string &Type, ArrayRef<double> Terms) {
    Row Encoded;
    for (double Term : Terms)
      Encoded.push_back(bitsOf(rounded(APFloat(Term), semanticsOf(Type))));
    auto Found = reduce(Name, Type, {Encoded});
    return !Found ? "refused" : Found->front().hasRanges() ? "inexact" : Found->front().describe(0);
  }

  /// A row over a few of `Edges`, so that ties and cancellation are common.
  template <typename Number>
  Row drawRow(const std::vector<Number> &Edges) {
    Row Pool, Terms(1 + Engine() % LongestRow);
    for (size_t Size = 1 + Engine() % LongestRow; Pool.size() < Size;) {
      size_t Choice = Engine() % Edges.size();
      Pool.insert(Pool.end(), {bitsOf(Edges[Choice]), bitsOf(-Edges[Choice])});
    }
    for (uint64_t &Term : Terms)
      Term = Pool[Engine() % Pool.size()];
    return Terms;
  }

  /// Checks that a certified row admits every order, and one that is exact nothing far from them.
  void expectEveryOrderAdmitted(const std::string &Name, const std::string &Type,
                                const Row &Terms) {
    auto Found = reduce(Name, Type, {Terms});
    ++Outcomes[!Found ? "refused" : Found->front().hasRanges() ? "inexact" : "exact"];
    if (!Found)
      return;
    SCOPED_TRACE(Name + " of " + Type + " " + testing::PrintToString(Terms));
    const Tensor &Wanted = Found->front();
    Results All = everyOrder(Terms, [&](uint64_t A, uint64_t B) {
      return combineFloats(Name, floatOf(Type, A), floatOf(Type, B));
    });
    for (uint64_t Result : All) {
      ASSERT_TRUE(Wanted.admits(0, Result)) << Result << " is not " << Wanted.describe(0);
      ASSERT_TRUE(Wanted.hasRanges() || floatOf(Type, Result).isZero() ||
                  admitsOnly(Wanted, Result));
    }
    if (Name != "addf")
      return;
    // A compiler may also start from +0, or sum in a wider type.
    APFloat Wide = APFloat::getZero(APFloat::IEEEquad());
    for (uint64_t Term : Terms)
      Wide = Wide + rounded(floatOf(Type, Term), APFloat::IEEEquad());
    ASSERT_TRUE(Wanted.admits(0, bitsOf(rounded(Wide, semanticsOf(Type)))));
  }

  // NOLINTNEXTLINE(bugprone-random-generator-seed): every run tests the same rows.
  std::mt19937_64 Engine{1};
  std::map<std::string, unsigned> Outcomes;

private:
  std::map<std::string, Operation *> Parsed;
};

TEST_F(Reduction, IntegerCombinersAgreeWithApInt) {
  for (const char *Type : IntegerTypes)
    for (const auto &[Name, Apply] : IntegerCombiners)
      for (unsigned Trial = 0; Trial < 50; ++Trial) {
        Row Terms = drawRow(integerEdges(Type));
        APInt Total(widthOf(Type), Terms.front());
        for (uint64_t Term : llvm::drop_begin(Terms))
          Total = Apply(Total, APInt(widthOf(Type), Term));
        auto Found = reduce(Name, Type, {Terms});
        ASSERT_TRUE(Found && admitsOnly(Found->front(), bitsOf(Total)))
            << Name << " of " << Type << " " << testing::PrintToString(Terms);
      }
}

TEST_F(Reduction, WhatIsCertifiedOfSumsAndProductsHoldsInEveryOrder) {
  for (const char *Type : FloatTypes)
    for (std::string Name : {"addf", "mulf"}) {
      Outcomes.clear();
      std::vector<APFloat> Edges = floatEdges(Type);
      for (unsigned Trial = 0; Trial < 1500; ++Trial)
        expectEveryOrderAdmitted(Name, Type, drawRow(Edges));
      EXPECT_GT(Outcomes["exact"], 100U);
      EXPECT_GT(Outcomes["refused"], 10U);
      EXPECT_EQ(Outcomes["inexact"] > 0, Name == "addf");
    }
}

TEST_F(Reduction, EveryOrderOfFullSignificandsLiesInTheBound) {
  for (const char *Type : FloatTypes) {
    Outcomes.clear();
    std::vector<APFloat> Reals;
    while (Reals.size() < 200)
      Reals.push_back(rounded(APFloat(Engine() * 0x1p-62), semanticsOf(Type)));
    for (unsigned Trial = 0; Trial < 500; ++Trial)
      expectEveryOrderAdmitted("addf", Type, drawRow(Reals));
    EXPECT_GT(Outcomes["inexact"], 100U);
    EXPECT_EQ(Outcomes["refused"], 0U);
  }
}

TEST_F(Reduction, MinimaAndMaximaHoldInEveryOrderAndAreNeverRefused) {
  for (const char *Type : FloatTypes) {
    std::vector<APFloat> Edges = floatEdges(Type);
    Edges.resize(2 * Edges.size(), APFloat::getZero(semanticsOf(Type)));
    for (const char *Name : {"minnumf", "maxnumf", "minimumf", "maximumf"})
      for (unsigned Trial = 0; Trial < 300; ++Trial)
        expectEveryOrderAdmitted(Name, Type, drawRow(Edges));
  }
  EXPECT_THAT(Outcomes, testing::ElementsAre(testing::Key("exact")));
}

TEST_F(Reduction, ArgminAndArgmaxHoldInEveryOrder) {
  using Pair = std::pair<uint64_t, int8_t>;
  for (const char *Type : llvm::concat<const char *const>(IntegerTypes, FloatTypes))
    for (unsigned Trial = 0; Trial < 400; ++Trial) {
      bool IsFloat = *Type != 'i', IsMin = Trial % 2;
      Row Values = IsFloat ? drawRow(floatEdges(Type)) : drawRow(integerEdges(Type)), Indices;
      std::vector<Pair> Pairs;
      for (uint64_t Value : Values)
        Indices.push_back(static_cast<uint8_t>(Pairs.emplace_back(Value, Engine() % 3 - 1).second));
      SCOPED_TRACE(std::string(Type) + " " + testing::PrintToString(Pairs));
      auto Found = reduce(IsMin ? "argmin" : "argmax", Type, {Values, Indices});
      bool HasNan =
          IsFloat && llvm::any_of(Values, [&](uint64_t V) { return floatOf(Type, V).isNaN(); });
      bool TiesZeros =
          IsFloat && llvm::any_of(Pairs, [&](Pair P) {
            APFloat Value = floatOf(Type, P.first);
            return Value.isZero() && llvm::is_contained(Pairs, Pair(bitsOf(-Value), P.second));
          });
      ASSERT_EQ(!Found, HasNan || TiesZeros);
      if (!Found)
        continue;
      auto Less = [&](uint64_t A, uint64_t B) {
        return IsFloat ? floatOf(Type, A) < floatOf(Type, B)
                       : APInt(widthOf(Type), A).slt(APInt(widthOf(Type), B));
      };
      std::set<Pair> All = everyOrder(Pairs, [&](Pair A, Pair B) {
        bool Below = Less(A.first, B.first), Above = Less(B.first, A.first);
        return std::set{(Below || Above ? Below == IsMin : A.second < B.second) ? A : B};
      });
      for (auto [Value, Index] : All) {
        ASSERT_TRUE(admitsOnly(Found->front(), Value));
        ASSERT_TRUE(admitsOnly(Found->back(), static_cast<uint8_t>(Index)));
      }
    }
}

TEST_F(Reduction, EachLimitOfASumHasATwinInside) {
  EXPECT_EQ(outcome("addf", "f16", {2046, 1, -2047}), "0 (0x0000)");
  EXPECT_EQ(outcome("addf", "f16", {2048, 1, -2048}), "inexact");
  EXPECT_EQ(outcome("addf", "f16", {32768, 16384, -32768}), "16384 (0x7400)");
  EXPECT_EQ(outcome("addf", "f16", {32768, 32768, -32768}), "refused");
  EXPECT_EQ(outcome("addf", "f16", {INFINITY, -32768, -16384}), "+Inf (0x7c00)");
  EXPECT_EQ(outcome("addf", "f16", {INFINITY, -32768, -32768}), "refused");
  EXPECT_EQ(outcome("addf", "f16", {INFINITY, -INFINITY, 1}), "a NaN");
  EXPECT_EQ(outcome("addf", "bf16", std::vector<double>(32, 0.1)), "inexact");
  EXPECT_EQ(outcome("addf", "bf16", std::vector<double>(33, 0.1)), "refused");
  EXPECT_EQ(outcome("addf", "f32", {0.0, 0.0}), "0 (0x00000000)");
  EXPECT_EQ(outcome("addf", "f32", {-0.0, -0.0}), "a zero");
}

TEST_F(Reduction, EachLimitOfAProductHasATwinInside) {
  EXPECT_EQ(outcome("mulf", "bf16", {15, -17}), "-255 (0xc37f)");
  EXPECT_EQ(outcome("mulf", "bf16", {17, 17}), "refused");
  EXPECT_EQ(outcome("mulf", "f16", {256, 128, 0.5}), "16384 (0x7400)");
  EXPECT_EQ(outcome("mulf", "f16", {256, 256, 0.5}), "refused");
  EXPECT_EQ(outcome("mulf", "f16", {0x1p-7, 0x1p-7, 0x1p14}), "1 (0x3c00)");
  EXPECT_EQ(outcome("mulf", "f16", {0x1p-13, 0x1p-13, 0x1p14}), "refused");
  EXPECT_EQ(outcome("mulf", "f16", {256, -0.0}), "-0 (0x8000)");
  EXPECT_EQ(outcome("mulf", "f16", {256, 256, 0}), "refused");
}

TEST_F(Reduction, TheBoundOfAnInexactSumIsTight) {
  // 1 + 2^-24 + 2^-24 in f32: two roundings of at most 2^-24 each, to first order.
  Tensor Sum = reduce("addf", "f32", {{0x3f800000, 0x33800000, 0x33800000}})->front();
  for (uint64_t Inside : {0x3f800000, 0x3f800001, 0x3f800002})
    EXPECT_TRUE(Sum.admits(0, Inside)) << Inside;
  for (uint64_t Outside : {0x3f7fffff, 0x3f800003, 0x7f800000, 0x7fc00000})
    EXPECT_FALSE(Sum.admits(0, Outside)) << Outside;
}

} // namespace
} // namespace lanesmith
