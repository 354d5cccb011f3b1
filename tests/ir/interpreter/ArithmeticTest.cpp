#include "ir/interpreter/Arithmetic.h"

#include "tests/ir/Programs.h"
#include "tests/ir/interpreter/Numbers.h"

#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace lanesmith {
namespace {

/// The bits of a result, or none where the interpreter must refuse.
using Outcome = std::optional<uint64_t>;

class Arithmetic : public ProgramTest {
protected:
  /// An op on the scalars %a and %b, of type `Type`, and the i1 %c.
  Operation *op(const std::string &Text, const std::string &Type) {
    return lastOp(replaced(R"(%t = lane.load bits seed 0 : tensor<T>
                              %a = lane.scalar %t : tensor<T>
                              %b = lane.scalar %t : tensor<T>
                              %c = arith.constant true
                              %r = arith.)" +
                               Text,
                           "T", Type));
  }

  static std::optional<Tensor> evaluate(Operation *Op, ArrayRef<Element> Elements) {
    std::vector<Tensor> Operands;
    for (auto [T, E] : llvm::zip_equal(Op->getOperandTypes(), Elements))
      Operands.emplace_back(T).Elements = {E};
    return llvm::expectedToOptional(evaluateElementwise(
        Op, llvm::to_vector(llvm::make_pointer_range(std::as_const(Operands)))));
  }

  static void expectResult(Operation *Op, ArrayRef<uint64_t> Operands, Outcome Wanted) {
    std::optional<Tensor> Found =
        evaluate(Op, llvm::map_to_vector(Operands, [](uint64_t Bits) { return Element{Bits}; }));
    EXPECT_TRUE(Wanted ? Found && admitsOnly(*Found, *Wanted) : !Found)
        << llvm::to_string(*Op) << " of " << testing::PrintToString(Operands) << " should give "
        << testing::PrintToString(Wanted) << ", found " << (Found ? Found->describe(0) : "none");
  }

  template <typename Number, typename Function>
  void expectOnPairs(const std::string &Name, const std::string &Type,
                     const std::vector<Number> &Edges, Function Reference) {
    Operation *Op = op(Name + " %a, %b : T", Type);
    for (const Number &A : Edges)
      for (const Number &B : Edges)
        expectResult(Op, {bitsOf(A), bitsOf(B)}, Reference(A, B));
  }

  template <typename Number, typename Function>
  void expectCast(const std::string &Name, const std::string &From, const std::string &To,
                  const std::vector<Number> &Edges, Function Reference) {
    Operation *Op = op(Name + " %a : T to " + To, From);
    for (const Number &A : Edges)
      expectResult(Op, {bitsOf(A)}, Reference(A));
  }
};

template <typename Number>
Outcome unlessRounded(APFloat::opStatus Status, const Number &Result) {
  return Status & APFloat::opInexact ? Outcome() : bitsOf(Result);
}

TEST_F(Arithmetic, IntegerOpsAgreeWithApInt) {
  using Int = const APInt &;
  std::vector<IntegerOp> Ops = {{"subi", [](Int A, Int B) { return A - B; }},
                                {"shli", [](Int A, Int B) { return A.shl(B); }},
                                {"shrsi", [](Int A, Int B) { return A.ashr(B); }},
                                {"shrui", [](Int A, Int B) { return A.lshr(B); }}};
  llvm::append_range(Ops, IntegerCombiners);
  for (const char *Type : IntegerTypes)
    for (const auto &[Name, Apply] : Ops)
      expectOnPairs(Name, Type, integerEdges(Type), [&](Int A, Int B) {
        bool Poison = StringRef(Name).starts_with("sh") && B.uge(B.getBitWidth());
        return Poison ? Outcome() : bitsOf(Apply(A, B));
      });
}

TEST_F(Arithmetic, IntegerComparisonsAgreeWithApInt) {
  const std::pair<std::string, bool (APInt::*)(const APInt &) const> Predicates[] = {
      {"eq", &APInt::eq},   {"ne", &APInt::ne},   {"slt", &APInt::slt}, {"sle", &APInt::sle},
      {"sgt", &APInt::sgt}, {"sge", &APInt::sge}, {"ult", &APInt::ult}, {"ule", &APInt::ule},
      {"ugt", &APInt::ugt}, {"uge", &APInt::uge}};
  for (const char *Type : IntegerTypes)
    for (const auto &[Name, Holds] : Predicates)
      expectOnPairs("cmpi " + Name + ",", Type, integerEdges(Type),
                    [&](const APInt &A, const APInt &B) { return Outcome((A.*Holds)(B)); });
}

TEST_F(Arithmetic, FloatOpsAreCertifiedExactlyWhenTheyDoNotRound) {
  using Method = APFloat::opStatus (APFloat::*)(const APFloat &, llvm::RoundingMode);
  const std::pair<const char *, Method> Ops[] = {
      {"addf", &APFloat::add}, {"subf", &APFloat::subtract}, {"mulf", &APFloat::multiply}};
  for (const char *Type : FloatTypes) {
    for (const auto &[Name, Apply] : Ops)
      expectOnPairs(Name, Type, floatEdges(Type), [&](APFloat A, const APFloat &B) {
        return unlessRounded((A.*Apply)(B, ToNearest), A);
      });
    Operation *Negate = op("negf %a : T", Type);
    for (const APFloat &A : floatEdges(Type))
      expectResult(Negate, {bitsOf(A)}, bitsOf(-A));
  }
}

TEST_F(Arithmetic, FusingACertifiedMultiplyAndAddChangesNothing) {
  for (const char *Type : FloatTypes) {
    Operation *Multiply = op("mulf %a, %b : T", Type), *Add = op("addf %a, %b : T", Type);
    std::vector<APFloat> Edges = floatEdges(Type);
    unsigned Certified = 0;
    for (const APFloat &A : Edges)
      for (const APFloat &B : Edges) {
        std::optional<Tensor> Product = evaluate(Multiply, {{bitsOf(A)}, {bitsOf(B)}});
        for (size_t I = 0; Product && I < Edges.size(); I += 5)
          if (std::optional<Tensor> Sum =
                  evaluate(Add, {Product->Elements[0], {bitsOf(Edges[I])}})) {
            APFloat Fused = A;
            Fused.fusedMultiplyAdd(B, Edges[I], ToNearest);
            ASSERT_TRUE(Sum->admits(0, bitsOf(Fused)))
                << Type << ": " << bitsOf(A) << " * " << bitsOf(B) << " + " << bitsOf(Edges[I]);
            ++Certified;
          }
      }
    EXPECT_GT(Certified, 1000U);
  }
}

TEST_F(Arithmetic, MinimaAndMaximaAgreeWithApFloat) {
  using Float = const APFloat &;
  for (const char *Type : FloatTypes) {
    std::vector<APFloat> Edges = floatEdges(Type);
    expectOnPairs("minimumf", Type, Edges, [](Float A, Float B) { return bitsOf(minimum(A, B)); });
    expectOnPairs("maximumf", Type, Edges, [](Float A, Float B) { return bitsOf(maximum(A, B)); });
    // The other flavour leaves open which of two zeros it gives.
    llvm::erase_if(Edges, [](Float A) { return A.isNegZero(); });
    expectOnPairs("minnumf", Type, Edges, [](Float A, Float B) { return bitsOf(minnum(A, B)); });
    expectOnPairs("maxnumf", Type, Edges, [](Float A, Float B) { return bitsOf(maxnum(A, B)); });
  }
}

TEST_F(Arithmetic, FloatComparisonsAgreeWithApFloat) {
  // The outcomes for which each holds: less, equal, greater, unordered.
  const std::pair<std::string, StringRef> Predicates[] = {
      {"false", ""},  {"oeq", "="},   {"ogt", ">"},  {"oge", ">="},   {"olt", "<"},   {"ole", "<="},
      {"one", "<>"},  {"ord", "<=>"}, {"ueq", "=?"}, {"ugt", ">?"},   {"uge", ">=?"}, {"ult", "<?"},
      {"ule", "<=?"}, {"une", "<>?"}, {"uno", "?"},  {"true", "<=>?"}};
  for (const char *Type : FloatTypes)
    for (const auto &[Name, Holds] : Predicates)
      expectOnPairs(
          "cmpf " + Name + ",", Type, floatEdges(Type), [&](const APFloat &A, const APFloat &B) {
            return Outcome(Holds.contains(A < B ? '<' : A == B ? '=' : A > B ? '>' : '?'));
          });
}

TEST_F(Arithmetic, SelectTakesEitherOperandOfEveryType) {
  for (const char *Type : llvm::concat<const char *const>(IntegerTypes, FloatTypes)) {
    Operation *Select = op("select %c, %a, %b : T", Type);
    uint64_t Sign = bit(widthOf(Type) - 1);
    expectResult(Select, {1, Sign, 0}, Sign);
    expectResult(Select, {0, Sign, 0}, 0);
  }
}

TEST_F(Arithmetic, CastsAmongIntegersAgreeWithApInt) {
  for (const char *From : IntegerTypes)
    for (const char *To : IntegerTypes) {
      unsigned Width = widthOf(To);
      std::vector<APInt> Edges = integerEdges(From);
      if (Width < widthOf(From))
        expectCast("trunci", From, To, Edges,
                   [&](const APInt &A) { return bitsOf(A.trunc(Width)); });
      if (Width <= widthOf(From))
        continue;
      expectCast("extsi", From, To, Edges, [&](const APInt &A) { return bitsOf(A.sext(Width)); });
      expectCast("extui", From, To, Edges, [&](const APInt &A) { return bitsOf(A.zext(Width)); });
    }
}

TEST_F(Arithmetic, CastsAmongFloatsAreCertifiedExactlyWhenTheyDoNotRound) {
  for (const char *From : FloatTypes)
    for (const char *To : FloatTypes)
      if (widthOf(From) != widthOf(To))
        expectCast(widthOf(From) < widthOf(To) ? "extf" : "truncf", From, To, floatEdges(From),
                   [&](APFloat A) {
                     bool Lost = false;
                     return unlessRounded(A.convert(semanticsOf(To), ToNearest, &Lost), A);
                   });
}

TEST_F(Arithmetic, CastsBetweenIntegersAndFloatsStayExactAndInRange) {
  for (const char *Integer : IntegerTypes)
    for (const char *Float : FloatTypes)
      for (bool Signed : {false, true}) {
        expectCast(Signed ? "sitofp" : "uitofp", Integer, Float, integerEdges(Integer),
                   [&](const APInt &A) {
                     APFloat Result(semanticsOf(Float));
                     return unlessRounded(Result.convertFromAPInt(A, Signed, ToNearest), Result);
                   });
        expectCast(Signed ? "fptosi" : "fptoui", Float, Integer, floatEdges(Float),
                   [&](const APFloat &A) {
                     llvm::APSInt Result(widthOf(Integer), !Signed);
                     bool Exact = false;
                     auto Status = A.convertToInteger(Result, APFloat::rmTowardZero, &Exact);
                     return Status == APFloat::opInvalidOp ? Outcome() : bitsOf(Result);
                   });
      }
}

TEST_F(Arithmetic, BitcastsNeitherShowANanNorMakeASignallingOne) {
  for (const char *Float : FloatTypes) {
    std::string Integer = "i" + std::to_string(widthOf(Float));
    expectCast("bitcast", Float, Integer, floatEdges(Float),
               [](const APFloat &A) { return A.isNaN() ? Outcome() : bitsOf(A); });
    std::vector<APInt> Edges = integerEdges(Integer);
    Edges.push_back(APFloat::getSNaN(semanticsOf(Float)).bitcastToAPInt());
    expectCast("bitcast", Integer, Float, Edges, [&](const APInt &A) {
      return APFloat(semanticsOf(Float), A).isSignaling() ? Outcome() : bitsOf(A);
    });
  }
}

TEST_F(Arithmetic, AResultOnAZeroOfEitherSignCoversBoth) {
  for (const char *Type : FloatTypes) {
    uint64_t Negative = bit(widthOf(Type) - 1);
    auto ExpectCovered = [&](Operation *Op, SmallVector<Element> Operands, size_t Loose) {
      Operands[Loose] = {0, /*EitherZero=*/true};
      std::optional<Tensor> Wanted = evaluate(Op, Operands);
      ASSERT_TRUE(Wanted) << llvm::to_string(*Op);
      for (uint64_t Zero : {uint64_t{0}, Negative}) {
        Operands[Loose] = {Zero};
        EXPECT_TRUE(Wanted->admits(0, evaluate(Op, Operands)->Elements[0].Value))
            << llvm::to_string(*Op) << " with " << Operands[0].Value << ", "
            << Operands.back().Value;
      }
    };
    for (std::string Name :
         {"addf", "subf", "mulf", "minnumf", "maxnumf", "minimumf", "maximumf", "cmpf olt,"}) {
      Operation *Op = op(Name + " %a, %b : T", Type);
      for (const APFloat &Other : floatEdges(Type))
        for (size_t Loose : {0, 1})
          ExpectCovered(Op, {{bitsOf(Other)}, {bitsOf(Other)}}, Loose);
    }
    for (const char *Text : {"negf %a : T", "fptosi %a : T to i8", "fptoui %a : T to i8",
                             widthOf(Type) < 64 ? "extf %a : T to f64" : "truncf %a : T to f16"})
      ExpectCovered(op(Text, Type), {{}}, 0);
    ExpectCovered(op("select %c, %a, %b : T", Type), {{1}, {}, {}}, 1);
    EXPECT_FALSE(evaluate(op("bitcast %a : T to i" + std::to_string(widthOf(Type)), Type),
                          {{0, /*EitherZero=*/true}}));
    for (std::string Name : {"minnumf", "maxnumf"}) {
      Tensor Zero = *evaluate(op(Name + " %a, %b : T", Type), {{0}, {Negative}});
      EXPECT_TRUE(Zero.admits(0, 0) && Zero.admits(0, Negative) && !Zero.admits(0, 1));
    }
  }
}

} // namespace
} // namespace lanesmith
