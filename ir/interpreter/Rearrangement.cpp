#include "ir/interpreter/Rearrangement.h"

#include "ir/dialect/Combiner.h"
#include "ir/interpreter/Reduction.h"

#include <cmath>

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

/// The row-major indices of the elements of one row.
using Row = std::vector<size_t>;

static std::vector<Row> rowsAlong(Type T, unsigned Axis, bool FromTheEnd) {
  auto Shaped = cast<RankedTensorType>(T);
  const size_t Stride = ShapedType::getNumElements(Shaped.getShape().drop_front(Axis + 1));
  const size_t Extent = Shaped.getDimSize(Axis);
  std::vector<Row> Rows(Shaped.getNumElements() / Extent, Row(Extent));
  for (auto [Number, Indices] : llvm::enumerate(Rows))
    for (auto [K, Index] : llvm::enumerate(Indices))
      Index =
          (Number / Stride * Extent + (FromTheEnd ? Extent - 1 - K : K)) * Stride + Number % Stride;
  return Rows;
}

static std::vector<Element> elementsAt(const Tensor &From, const Row &Indices) {
  std::vector<Element> Elements;
  for (size_t Index : Indices)
    Elements.push_back(From.Elements[Index]);
  return Elements;
}

/// If the whole row combines exactly in any order, so does each part of it. Overwrites the first
/// element of the row in `Results`.
static llvm::Error checkAnyGrouping(Combiner C, ArrayRef<const Tensor *> Operands,
                                    const Row &Indices, MutableArrayRef<Tensor> Results) {
  SmallVector<std::vector<Element>, 2> Terms;
  for (const Tensor *Operand : Operands)
    Terms.push_back(elementsAt(*Operand, Indices));
  // An infinity or a NaN settles the whole sum, but not those that come before it.
  if (C == Combiner::AddF)
    std::erase_if(Terms[0],
                  [&](Element E) { return !std::isfinite(Results[0].Type.asDouble(E.Value)); });
  if (llvm::Error Why = reduceRow(C, Terms, Results, Indices.front()))
    return Why;
  return Results[0].Elements[Indices.front()].IsRange
             ? undefined("has a sum that rounds in some grouping")
             : llvm::Error::success();
}

static llvm::Error scanRow(Combiner C, ArrayRef<const Tensor *> Operands, const Row &Indices,
                           MutableArrayRef<Tensor> Results) {
  if (llvm::Error Why = checkAnyGrouping(C, Operands, Indices, Results))
    return Why;
  // The total so far, if there is one, and the next element.
  SmallVector<std::vector<Element>, 2> Pairs(Operands.size());
  for (size_t Index : Indices) {
    for (auto [Pair, Operand] : llvm::zip_equal(Pairs, Operands))
      Pair.push_back(Operand->Elements[Index]);
    if (llvm::Error Why = reduceRow(C, Pairs, Results, Index))
      return Why;
    for (auto [Pair, Result] : llvm::zip_equal(Pairs, Results))
      Pair.assign(1, Result.Elements[Index]);
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<Tensor>> evaluateScan(lane::ScanOp Scan,
                                                 ArrayRef<const Tensor *> Operands) {
  std::vector<Tensor> Results;
  for (Type T : Scan.getResultTypes())
    Results.emplace_back(T);
  const std::vector<Row> Rows =
      rowsAlong(Scan.getResultTypes().front(), Scan.getAxis(), Scan.getReverse());
  size_t Member = 0;
  for (Combiner C : Scan.getNamed()) {
    const size_t Count = lane::numOperandsOf(C);
    for (const Row &Indices : Rows)
      if (llvm::Error Why = scanRow(C, Operands.slice(Member, Count), Indices,
                                    MutableArrayRef(Results).slice(Member, Count)))
        return Why;
    Member += Count;
  }
  return Results;
}

/// Equal numbers must have equal bits, or their order would show.
static bool hasTotalOrder(ElementType T, ArrayRef<Element> Elements) {
  auto Has = [&](uint64_t Bits) {
    return llvm::any_of(Elements, [&](Element E) { return E.Value == Bits; });
  };
  return !T.isFloat() || (!(Has(0) && Has(T.signBit())) && llvm::none_of(Elements, [&](Element E) {
    return E.EitherZero || T.isNan(E.Value);
  }));
}

llvm::Expected<Tensor> evaluateSort(lane::SortOp Sort, const Tensor &Operand) {
  Tensor Result = Operand;
  const ElementType T = Operand.Type;
  for (const Row &Indices : rowsAlong(Sort.getType(), Sort.getAxis(), Sort.getDescending())) {
    std::vector<Element> Elements = elementsAt(Operand, Indices);
    if (!hasTotalOrder(T, Elements))
      return undefined("orders a NaN, or zeros that may differ in sign");
    llvm::sort(Elements, [&](Element A, Element B) {
      return T.isFloat() ? T.asDouble(A.Value) < T.asDouble(B.Value)
                         : T.asSigned(A.Value) < T.asSigned(B.Value);
    });
    for (auto [Index, E] : llvm::zip_equal(Indices, Elements))
      Result.Elements[Index] = E;
  }
  return Result;
}

Tensor evaluateFlip(lane::FlipOp Flip, const Tensor &Operand) {
  Tensor Result = Operand;
  for (const Row &Indices : rowsAlong(Flip.getType(), Flip.getAxis(), /*FromTheEnd=*/false))
    for (auto [To, From] : llvm::zip_equal(Indices, llvm::reverse(Indices)))
      Result.Elements[To] = Operand.Elements[From];
  return Result;
}

Tensor evaluateTranspose(lane::TransposeOp Transpose, const Tensor &Operand) {
  const ArrayRef<int64_t> Extents = Transpose.getInput().getType().getShape();
  Tensor Result = Operand;
  for (auto [Index, E] : llvm::enumerate(Result.Elements)) {
    size_t Rest = Index, Source = 0;
    for (int32_t Dim : llvm::reverse(Transpose.getOrder())) {
      Source += Rest % Extents[Dim] * ShapedType::getNumElements(Extents.drop_front(Dim + 1));
      Rest /= Extents[Dim];
    }
    E = Operand.Elements[Source];
  }
  return Result;
}

Tensor evaluateJoin(lane::JoinOp Join, ArrayRef<const Tensor *> Operands) {
  Tensor Result(Join.getType());
  for (auto [Index, E] : llvm::enumerate(Result.Elements))
    E = Operands[Index % 2]->Elements[Index / 2];
  return Result;
}

std::vector<Tensor> evaluateSplit(lane::SplitOp Split, const Tensor &Operand) {
  std::vector<Tensor> Halves(2, Tensor(Split.getFirst().getType()));
  for (auto [Index, E] : llvm::enumerate(Operand.Elements))
    Halves[Index % 2].Elements[Index / 2] = E;
  return Halves;
}

Tensor evaluateGather(lane::GatherOp Gather, ArrayRef<const Tensor *> Operands) {
  auto RowsOf = [&](Type T) { return rowsAlong(T, Gather.getAxis(), /*FromTheEnd=*/false); };
  const std::vector<Row> Sources = RowsOf(Gather.getInput().getType()),
                         Targets = RowsOf(Gather.getType());
  Tensor Result(Gather.getType());
  for (auto [From, To] : llvm::zip_equal(Sources, Targets))
    for (size_t Index : To)
      Result.Elements[Index] =
          Operands[0]->Elements[From[Operands[1]->Elements[Index].Value % From.size()]];
  return Result;
}

Tensor evaluateHistogram(lane::HistogramOp Histogram, ArrayRef<const Tensor *> Operands) {
  Tensor Counts(Histogram.getType());
  for (auto [Index, E] : llvm::enumerate(Operands[0]->Elements))
    if (!Histogram.getMask() || Operands[1]->Elements[Index].Value)
      ++Counts.Elements[E.Value % Counts.Elements.size()].Value;
  return Counts;
}

} // namespace lanesmith
