#include "ir/features/Detect.h"

#include "ir/dialect/Forms.h"

#include "ir/layout/Families.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

/// The feature `Steps` after `First`, for runs of features that follow another enumeration.
template <typename Step>
static Feature after(Feature First, Step Steps) {
  return static_cast<Feature>(static_cast<unsigned>(First) + static_cast<unsigned>(Steps));
}

Feature featureOf(Type Element) {
  unsigned Width = Element.getIntOrFloatBitWidth();
  if (Element.isInteger())
    return Width == 1 ? Feature::I1 : after(Feature::I8, llvm::Log2_32(Width / 8));
  if (Width == 16)
    return Element.isF16() ? Feature::F16 : Feature::BF16;
  return Width == 32 ? Feature::F32 : Feature::F64;
}

Feature featureOf(Combiner C) {
  using enum Combiner;
  switch (C) {
  case AddI:
  case AddF:
    return Feature::Add;
  case MulI:
  case MulF:
    return Feature::Mul;
  case MinSI:
  case MinUI:
  case MinNumF:
  case MinimumF:
    return Feature::Min;
  case MaxSI:
  case MaxUI:
  case MaxNumF:
  case MaximumF:
    return Feature::Max;
  case AndI:
    return Feature::And;
  case OrI:
    return Feature::Or;
  case XOrI:
    return Feature::Xor;
  case ArgMin:
    return Feature::ArgMin;
  case ArgMax:
    return Feature::ArgMax;
  }
  llvm_unreachable("unknown combiner");
}

bool isSpecial(const APFloat &Number) {
  return !Number.isFinite() || Number.isDenormal() || Number.isSmallestNormalized() ||
         Number.isLargest();
}

static bool loadsReals(Value V) {
  auto Load = V.getDefiningOp<lane::LoadOp>();
  auto Recipe = Load ? dyn_cast<lane::RecipeAttr>(Load.getSource()) : nullptr;
  return Recipe && Recipe.getPattern() == lane::Pattern::Reals;
}

/// `Source` is a recipe, a list of values or one value, for elements of a float type.
static bool mayGiveSpecialFloats(Attribute Source) {
  using enum lane::Pattern;
  if (auto Recipe = dyn_cast<lane::RecipeAttr>(Source))
    return llvm::is_contained({Edges, Nans, Bits}, Recipe.getPattern());
  if (auto Listed = dyn_cast<DenseFPElementsAttr>(Source))
    return Listed.isSplat() ? isSpecial(Listed.getSplatValue<APFloat>())
                            : llvm::any_of(Listed, isSpecial);
  return isSpecial(cast<FloatAttr>(Source).getValue());
}

static void addInputFeatures(Attribute Source, Type Result, FeatureSet &Found) {
  Found.set(Feature::SpecialFloats,
            isa<FloatType>(getElementTypeOrSelf(Result)) && mayGiveSpecialFloats(Source));
}

/// A condition that goes from a comparison to a `select` is no use of i1, and the scalars of loops
/// and branches are none of i32 or i1.
static void addTypeFeatures(Operation *Op, FeatureSet &Found) {
  auto Add = [&](ValueRange Values) {
    for (Type T : Values.getTypes())
      if (auto Buffer = dyn_cast<lane::BufferType>(T))
        Found.set(featureOf(Buffer.getElementType()));
      else if (!T.isInteger(1) && !T.isInteger(32))
        Found.set(featureOf(getElementTypeOrSelf(T)));
  };
  Add(Op->getOperands().drop_front(isa<arith::SelectOp>(Op)));
  if (!isa<arith::CmpIOp, arith::CmpFOp>(Op))
    Add(Op->getResults());
}

/// What sets a minimum or a maximum apart, in a reduction or element by element.
static void addFlavourFeatures(Combiner C, FeatureSet &Found) {
  Found.addIf(Feature::Unsigned, C == Combiner::MinUI || C == Combiner::MaxUI);
  Found.addIf(Feature::NanPropagation, C == Combiner::MinimumF || C == Combiner::MaximumF);
}

static void addArithmeticFeatures(Operation *Op, FeatureSet &Found) {
  // A comparison of scalars belongs to its branch.
  if (isa<arith::CmpIOp, arith::CmpFOp>(Op) && !isa<TensorType>(Op->getResult(0).getType()))
    return;
  Found.set(isa<CastOpInterface>(Op) ? Feature::Casts : Feature::Elementwise);
  // A combiner is named after its op.
  if (std::optional<Combiner> C = lane::symbolizeCombiner(Op->getName().stripDialect()))
    addFlavourFeatures(*C, Found);
}

static void addCombinerFeatures(lane::ReduceOp Reduce, FeatureSet &Found) {
  lane::Combiners Named = lane::matchCombiner(Reduce.getCombiner()).value_or(lane::Combiners());
  ValueRange Members = Reduce.getInputs();
  for (Combiner C : Named) {
    Found.set(featureOf(C));
    addFlavourFeatures(C, Found);
    Found.addIf(Feature::InexactSums, C == Combiner::AddF && loadsReals(Members.front()));
    Members = Members.drop_front(lane::numOperandsOf(C));
  }
  Found.set(Feature::Tuples, Named.size() > 1);
  Found.set(Feature::Chained, llvm::any_of(Reduce.getInputs(), [](Value V) {
              return V.getDefiningOp<lane::ReduceOp>() != nullptr;
            }));
}

/// Whether the run of lane bits from the first that moves along the axis, each flipped alone, fails
/// to reach all that the lanes hold of a row.
static bool hasSplitLanes(const Layout &L, unsigned Axis) {
  auto ReachOf = [&](unsigned Start, unsigned Count) {
    Layout Run = L;
    Run[Level::Lane] = BitsList(ArrayRef(L[Level::Lane]).slice(Start, Count));
    return Run.axisBitsWithin(Axis, Level::Lane) - L.axisBitsWithin(Axis, Level::Register);
  };
  unsigned Steps = ReachOf(0, LaneBits), Start = 0;
  while (Steps && !ReachOf(0, Start + 1))
    ++Start;
  return ReachOf(Start, Steps) < Steps;
}

static void addAxisFeatures(lane::ReduceOp Reduce, FeatureSet &Found) {
  Layout L = lane::layoutOf(Reduce.getInputType());
  unsigned Axis = Reduce.getAxis();
  Found.set(after(Feature::Rank1, L.shape().rank() - 1));
  Found.set(Feature::UnitAxis, Reduce.getExtent() == 1);
  Found.set(Feature::Partial, Reduce.getExtent() < L.shape().extents()[Axis]);

  static constexpr std::array Spans = {Feature::InThread, Feature::CrossLane, Feature::CrossWarp,
                                       Feature::CrossCta};
  unsigned Inner = 0;
  for (auto [At, Spanned] : llvm::zip_equal(AllLevels, Spans)) {
    unsigned Within = L.axisBitsWithin(Axis, At);
    Found.set(Spanned, Within > std::exchange(Inner, Within));
  }
  Found.set(Feature::SplitLanes, hasSplitLanes(L, Axis));

  Found.set(Feature::Ternary, lane::hasTernaryForm(Reduce));
  Found.set(Feature::Packed, lane::hasPackedForm(Reduce));
  Found.set(Feature::Redux, lane::hasReduxForm(Reduce, L));
  if (Reduce.getAllreduce()) {
    Found.set(Feature::AllReduce);
    Found.set(after(Feature::AllReduceWarp, lane::allReduceShape(Reduce).Path));
  }
}

static void addBufferFeatures(Operation *Op, FeatureSet &Found) {
  Found.set(Feature::Buffers, isa<lane::AllocOp>(Op));
  Found.set(Feature::Slices, isa<lane::SliceOp>(Op));
  Found.set(Feature::Views, isa<lane::ViewOp>(Op));
  Found.set(Feature::Temporaries, isa<lane::TemporaryOp>(Op));
  Found.set(Feature::Volatile, cast<lane::BufferType>(Op->getResult(0).getType()).getIsVolatile());
}

static void addExchangeFeatures(Operation *Op, FeatureSet &Found) {
  using enum Feature;
  auto HasAny = [&](const FeatureSet &Some) { return !(Found & Some).empty(); };
  Found.set(SharedMemory, HasAny({CrossWarp, CrossCta, ConvertInCta, ConvertInCluster, Buffers,
                                  Slices, AllReduceWarps, AllReduceTree}));
  Found.set(CtaExchange,
            HasAny({CrossCta, ConvertInCluster}) ||
                (HasAny({Buffers, Slices, Temporaries}) && lane::programOf(Op).getCtas() > 1));
  Found.set(MixedWidths, isa<lane::ReduceOp, lane::ConvertOp>(Op) &&
                             !llvm::all_equal(llvm::map_range(Op->getOperandTypes(), [](Type T) {
                               return lane::bytesOf(getElementTypeOrSelf(T));
                             })));
}

FeatureSet featuresOfOp(Operation *Op) {
  FeatureSet Found;
  Type Result = Op->getNumResults() ? Op->getResult(0).getType() : Type();
  // These are the ops that choose a layout; any other inherits one.
  if (isa<lane::LoadOp, lane::ConvertOp, lane::ReadOp, lane::BroadcastOp, lane::IotaOp>(Op) &&
      lane::shapeOf(Result).rank()) {
    Layout L = lane::layoutOf(Result);
    Found.set(after(Feature::Blocked, familyOf(L)));
    Found.set(Feature::ZeroBases, L.hasZeroBasis());
  }
  if (auto Reduce = dyn_cast<lane::ReduceOp>(Op)) {
    addCombinerFeatures(Reduce, Found);
    addAxisFeatures(Reduce, Found);
  } else if (auto Load = dyn_cast<lane::LoadOp>(Op)) {
    addInputFeatures(Load.getSource(), Result, Found);
  } else if (auto Constant = dyn_cast<arith::ConstantOp>(Op)) {
    addInputFeatures(Constant.getValue(), Result, Found);
  } else if (isa<lane::ConvertOp>(Op)) {
    Found.set(Feature::Convert);
    Found.set(
        after(Feature::ConvertInThread, conversionReach(lane::layoutOf(Op->getOperand(0).getType()),
                                                        lane::layoutOf(Result))));
  } else if (isa<func::CallOp>(Op)) {
    auto Has = [&](auto IsOfKind) { return llvm::any_of(Op->getOperandTypes(), IsOfKind); };
    Found.set(Feature::Calls);
    Found.set(Feature::TensorCalls, Result || Has(llvm::IsaPred<TensorType>));
    Found.set(Feature::BufferCalls, Has(llvm::IsaPred<lane::BufferType>));
  } else if (isa_and_present<lane::BufferType>(Result)) {
    addBufferFeatures(Op, Found);
  } else if (isa<arith::ArithDialect>(Op->getDialect())) {
    addArithmeticFeatures(Op, Found);
  }
  addTypeFeatures(Op, Found);
  Found.set(Feature::Broadcast, isa<lane::BroadcastOp>(Op));
  Found.set(Feature::Loops, isa<scf::ForOp>(Op));
  Found.set(Feature::Branches, isa<scf::IfOp>(Op));
  Found.set(Feature::Markers, isa<lane::RecordOp>(Op));
  addExchangeFeatures(Op, Found);
  return Found;
}

} // namespace lanesmith
