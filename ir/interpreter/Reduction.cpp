#include "ir/interpreter/Reduction.h"

#include "ir/dialect/Combiner.h"
#include "ir/dialect/Ragged.h"
#include "ir/interpreter/Arithmetic.h"

#include <bit>
#include <cmath>
#include <map>

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

static_assert(std::numeric_limits<long double>::digits >= 64, "sums are taken in long double");

using Terms = ArrayRef<Element>;

namespace {
/// A finite nonzero magnitude as an odd number times a power of two.
struct Factored {
  explicit Factored(double Value) {
    constexpr int Digits = std::numeric_limits<double>::digits;
    Odd = static_cast<uint64_t>(std::ldexp(std::frexp(std::abs(Value), &Exponent), Digits));
    int Zeros = std::countr_zero(Odd);
    Odd >>= Zeros;
    Exponent += Zeros - Digits;
  }

  uint64_t Odd;
  int Exponent = 0;
};
} // namespace

bool boundsInexactSum(ElementType T, int64_t Terms) {
  return std::ldexp(Terms, -T.precision()) <= 1.0 / 8;
}

static llvm::Error unboundedSum() {
  return undefined("may overflow, or has too many inexact terms to bound its error");
}

/// The bound for any order (Higham, Accuracy and Stability, 4.2), and that of our own additions.
static llvm::Error boundSum(Terms Row, ElementType T, Element &Sum) {
  long double Least = 0, Most = 0, Magnitude = 0;
  for (Element E : Row) {
    const double Low = T.asDouble(E.Value), High = T.asDouble(E.most().Value);
    Least += Low;
    Most += High;
    Magnitude += std::max(std::abs(Low), std::abs(High));
  }
  if (!boundsInexactSum(T, Row.size()) || !(Magnitude <= T.largest() / 2))
    return unboundedSum();
  const long double Roundings = std::ldexp(Row.size() - 1.0L, -T.precision()),
                    Own = Row.size() * std::numeric_limits<long double>::epsilon(),
                    Error = (Roundings / (1 - Roundings) + Own) * Magnitude;
  Sum = Element::range(T.above(Least - Error), T.below(Most + Error));
  return llvm::Error::success();
}

static llvm::Error sumFloats(Terms Row, Tensor &Result, size_t Index) {
  ElementType T = Result.Type;
  if (llvm::any_of(Row, std::mem_fn(&Element::IsRange)))
    return boundSum(Row, T, Result.Elements[Index]);
  long double Positive = 0, Negative = 0;
  double NotFinite = 0;
  int Finest = std::numeric_limits<int>::max();
  bool AnyLooseZero = false;
  for (Element E : Row) {
    double Value = T.asDouble(E.Value);
    if (!std::isfinite(Value)) {
      NotFinite += Value;
    } else if (Value == 0) {
      AnyLooseZero |= E.EitherZero || std::signbit(Value);
    } else {
      (Value > 0 ? Positive : Negative) += std::abs(Value);
      Finest = std::min(Finest, Factored(Value).Exponent);
    }
  }
  long double Magnitude = Positive + Negative;
  Element &Sum = Result.Elements[Index];
  if (Magnitude == 0 || std::isnan(NotFinite)) {
    // A compiler may start a sum from +0, which a sum of negative zeros would show.
    Sum = {T.nearest(NotFinite), NotFinite == 0 && AnyLooseZero};
    return llvm::Error::success();
  }
  // Every partial sum is a multiple of the finest term, between the sums of the two signs.
  long double Widest = std::max(Positive, Negative);
  bool Exact = Widest <= T.largest() && std::ldexp(Widest, -Finest) < bit(T.precision());
  bool Bounded = boundsInexactSum(T, Row.size()) && Magnitude <= T.largest() / 2;
  if (!Exact && !Bounded)
    return unboundedSum();
  if (Exact || NotFinite != 0) {
    Sum = {T.nearest(NotFinite + static_cast<double>(Positive - Negative))};
    return llvm::Error::success();
  }
  return boundSum(Row, T, Sum);
}

static llvm::Error multiplyFloats(Terms Row, Tensor &Result, size_t Index) {
  ElementType T = Result.Type;
  // Every partial product lies between the product of the small factors and that of the large.
  long double Smallest = 1, Largest = 1, Product = 1;
  uint64_t Odd = 1;
  bool AnyLooseZero = false;
  for (Element E : Row) {
    double Value = T.asDouble(E.Value);
    Product *= Value;
    AnyLooseZero |= E.EitherZero;
    if (std::isfinite(Value) && Value != 0) {
      (std::abs(Value) < 1 ? Smallest : Largest) *= std::abs(Value);
      Odd = llvm::SaturatingMultiply(Odd, Factored(Value).Odd);
    }
  }
  if (Odd >= bit(T.precision()) || Smallest < T.smallestNormal() || Largest > T.largest())
    return undefined("has a product that rounds in some order");
  Result.Elements[Index] = {T.nearest(static_cast<double>(Product)), AnyLooseZero && Product == 0};
  return llvm::Error::success();
}

static llvm::Error findExtreme(Combiner C, Terms Values, Terms Indices,
                               MutableArrayRef<Tensor> Results, size_t Index) {
  ElementType T = Results[0].Type, IndexType = Results[1].Type;
  auto Precedes = [&](Element A, Element B) {
    if (C == Combiner::ArgMax)
      std::swap(A, B);
    return T.isFloat() ? T.asDouble(A.Value) < T.asDouble(B.Value)
                       : T.asSigned(A.Value) < T.asSigned(B.Value);
  };
  Element Best = Values[0], BestIndex = Indices[0];
  std::map<uint64_t, Element> Zeros;
  for (auto [Value, At] : llvm::zip_equal(Values, Indices)) {
    if (T.isNan(Value.Value))
      return undefined("compares a NaN, so its result depends on the order");
    // The combiner would not commute, and a compiler's copies of one partial result could differ.
    if (T.isFloat() && T.asDouble(Value.Value) == 0)
      if (auto [Other, IsNew] = Zeros.try_emplace(At.Value, Value);
          !IsNew &&
          (Value.EitherZero || Other->second.EitherZero || Value.Value != Other->second.Value))
        return undefined("ties both zeros at one index, so its result depends on the order");
    if (Precedes(Best, Value))
      continue;
    if (Precedes(Value, Best) || IndexType.asSigned(At.Value) < IndexType.asSigned(BestIndex.Value))
      std::tie(Best, BestIndex) = std::pair(Value, At);
  }
  Results[0].Elements[Index] = Best;
  Results[1].Elements[Index] = BestIndex;
  return llvm::Error::success();
}

static Element combineEach(Combiner C, ElementType T, Terms Row, Element (Element::*End)() const) {
  Element Total = (Row.front().*End)();
  for (Element E : Row.drop_front())
    Total = combineExactly(C, T, Total, (E.*End)());
  return Total;
}

static llvm::Error boundExtreme(Combiner C, Terms Row, Tensor &Result, size_t Index) {
  const ElementType T = Result.Type;
  if (lane::isMinOrMax(C))
    if (std::optional<Element> Bounds = between(T, combineEach(C, T, Row, &Element::least).Value,
                                                combineEach(C, T, Row, &Element::most).Value)) {
      Result.Elements[Index] = *Bounds;
      return llvm::Error::success();
    }
  return undefined("has inexact elements whose bounds do not settle its result");
}

llvm::Error reduceRow(Combiner C, ArrayRef<std::vector<Element>> Rows,
                      MutableArrayRef<Tensor> Results, size_t Index) {
  if (C != Combiner::AddF && llvm::any_of(Rows[0], std::mem_fn(&Element::IsRange)))
    return boundExtreme(C, Rows[0], Results[0], Index);
  if (lane::isIndexed(C))
    return findExtreme(C, Rows[0], Rows[1], Results, Index);
  if (C == Combiner::Affine) {
    uint64_t Factor = 1, Sum = 0;
    for (auto [A, B] : llvm::zip_equal(Rows[0], Rows[1])) {
      Factor *= A.Value;
      Sum = Sum * A.Value + B.Value;
    }
    Results[0].Elements[Index] = {Results[0].Type.wrap(Factor)};
    Results[1].Elements[Index] = {Results[1].Type.wrap(Sum)};
    return llvm::Error::success();
  }
  if (C == Combiner::AddF)
    return sumFloats(Rows[0], Results[0], Index);
  if (C == Combiner::MulF)
    return multiplyFloats(Rows[0], Results[0], Index);
  Results[0].Elements[Index] = combineEach(C, Results[0].Type, Rows[0], &Element::least);
  return llvm::Error::success();
}

llvm::Expected<std::vector<Tensor>> evaluateReduction(lane::ReduceOp Reduce,
                                                      ArrayRef<const Tensor *> Operands) {
  std::optional<lane::Combiners> Named = lane::matchCombiner(Reduce.getCombiner());
  if (!Named)
    return undefined("has a combiner that is not known to be commutative and associative");
  ArrayRef<int64_t> Extents = Reduce.getInputType().getShape();
  size_t Stride = ShapedType::getNumElements(Extents.drop_front(Reduce.getAxis() + 1));
  size_t Whole = Extents[Reduce.getAxis()];

  std::vector<Tensor> Results;
  for (Type T : Reduce.getResultTypes())
    Results.emplace_back(T);
  const int64_t Extent = std::min(
      Reduce.getExtent(), lane::trueExtent(lane::programOf(Reduce), Extents[Reduce.getAxis()]));
  std::vector<std::vector<Element>> Rows(Operands.size(), std::vector<Element>(Extent));
  for (size_t Index = 0; Index < Results[0].Elements.size(); ++Index) {
    size_t Start = Index / Stride * Stride * Whole + Index % Stride;
    for (auto [Row, Operand] : llvm::zip_equal(Rows, Operands))
      for (auto [K, E] : llvm::enumerate(Row))
        E = Operand->Elements[Start + K * Stride];
    size_t Member = 0;
    for (Combiner C : *Named) {
      if (llvm::Error Why = reduceRow(C, ArrayRef(Rows).drop_front(Member),
                                      MutableArrayRef(Results).drop_front(Member), Index))
        return Why;
      Member += lane::numOperandsOf(C);
    }
  }
  return Results;
}

} // namespace lanesmith
