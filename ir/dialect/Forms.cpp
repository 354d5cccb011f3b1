#include "ir/dialect/Forms.h"

using namespace mlir;

namespace lanesmith::lane {

std::optional<Combiner> soleCombiner(ReduceOp Reduce) {
  std::optional<Combiners> Named =
      Reduce.getInputs().size() == 1 ? matchCombiner(Reduce.getCombiner()) : std::nullopt;
  return Named ? std::optional(Named->front()) : std::nullopt;
}

static const Architecture &gpuOf(ReduceOp Reduce) {
  return architectureOf(programOf(Reduce).getArch());
}

/// The sole combiner, if a thread has enough of the axis for the shape of its tree to matter.
static std::optional<Combiner> treeCombiner(ReduceOp Reduce) {
  if (Reduce.getAllreduce() ||
      layoutOf(Reduce.getInputType()).axisBitsWithin(Reduce.getAxis(), Level::Register) < 2)
    return std::nullopt;
  return soleCombiner(Reduce);
}

bool hasPackedForm(ReduceOp Reduce) {
  Type Element = Reduce.getInputType().getElementType();
  const Architecture &Gpu = gpuOf(Reduce);
  std::optional<Combiner> C = treeCombiner(Reduce);
  if (!C || !Gpu.HasPacked16)
    return false;
  if (Element.isF32())
    return Gpu.HasPackedF32 && !isMinOrMax(*C);
  if (Element.isInteger(16))
    return *C == Combiner::AddI || isMinOrMax(*C);
  return Element.isF16() || Element.isBF16();
}

bool hasTernaryForm(ReduceOp Reduce) {
  std::optional<Combiner> C = treeCombiner(Reduce);
  return C && Reduce.getInputType().getElementType().isInteger(32) && *C != Combiner::MulI &&
         (!isMinOrMax(*C) || gpuOf(Reduce).HasTernaryMinMax);
}

/// Whether the instruction can combine lanes that span `Steps` bits of the axis. It spans the warp,
/// so no lane may hold a copy that would count.
static bool reduxTakes(ReduceOp Reduce, unsigned Steps) {
  std::optional<Combiner> C = soleCombiner(Reduce);
  Type Element = Reduce.getInputType().getElementType();
  if (!C || Reduce.getAllreduce() || Element.getIntOrFloatBitWidth() > 32 || *C == Combiner::MulI)
    return false;
  if (isFloatOnly(*C) && !(Element.isF32() && isMinOrMax(*C) && gpuOf(Reduce).HasFloatRedux))
    return false;
  bool CopiesCount = *C == Combiner::AddI || *C == Combiner::XOrI;
  return Steps >= (CopiesCount ? LaneBits : 2);
}

static bool lanesHoldOneRow(const Layout &L, unsigned Axis) {
  return llvm::none_of(L[Level::Lane], [&](Bits Basis) { return Basis & ~L.shape().mask(Axis); });
}

bool hasReduxForm(ReduceOp Reduce, const Layout &L) {
  const unsigned Axis = Reduce.getAxis();
  return lanesHoldOneRow(L, Axis) &&
         reduxTakes(Reduce,
                    L.axisBitsWithin(Axis, Level::Lane) - L.axisBitsWithin(Axis, Level::Register));
}

bool hasReduxFormInSomeRound(ReduceOp Reduce) {
  Layout L = layoutOf(Reduce.getInputType());
  const unsigned Axis = Reduce.getAxis();
  const unsigned Rest = L.axisBitsWithin(Axis, Level::Block) - L.axisBitsWithin(Axis, Level::Lane);
  // A later round has the rest of the axis in the lanes, and pushes other rows out if it needs all.
  return hasReduxForm(Reduce, L) ||
         ((Rest >= LaneBits || lanesHoldOneRow(L, Axis)) && reduxTakes(Reduce, Rest));
}

AllReduceShape allReduceShape(ReduceOp Reduce) {
  int64_t Threads = programOf(Reduce).getThreadsPerCta();
  unsigned GroupSize = std::min(Reduce.getInputType().getDimSize(Reduce.getAxis()), Threads);
  unsigned Extent = std::min(Reduce.getExtent(), Threads);
  bool Shuffles = llvm::all_of(Reduce.getInputs().getTypes(), [](Type Input) {
    Type Element = getElementTypeOrSelf(Input);
    return Element.isF16() || bytesOf(Element) >= 4;
  });
  if (GroupSize == 1 || (Shuffles && GroupSize <= WarpSize))
    return {GroupSize, Extent, AllReducePath::OneWarp};
  if (Shuffles && Extent % WarpSize == 0)
    return {GroupSize, Extent, AllReducePath::SeveralWarps};
  return {GroupSize, Extent, AllReducePath::SharedTree};
}

} // namespace lanesmith::lane
