// The ops of `arith`, `math`, `scf` and `func` that a case may hold, and their descriptions.

#include "ir/dialect/OpFeatures.h"

using namespace mlir;

namespace lanesmith::lane {

namespace {
/// The description of ops that have nothing to tie and no feature, from which the others start.
template <Movement Moves>
struct Plain {
  static unsigned version(Operation *) { return 1; }
  static Movement movement() { return Moves; }
  static void tie(Operation *, TypeTies &) {}
  static void addFeatures(Operation *, FeatureSet &) {}
};

struct Constant : Plain<Movement::Source> {
  static void addFeatures(Operation *Op, FeatureSet &Found) {
    auto Own = cast<arith::ConstantOp>(Op);
    addInputFeatures(Own.getValue(), Own.getType(), Found);
    if (isa<TensorType>(Own.getType()))
      addLayoutFeatures(Own.getType(), Found);
  }
};

struct Arithmetic : Plain<Movement::Elementwise> {
  static void tie(Operation *Op, TypeTies &Ties) {
    for (Value Operand : Op->getOperands()) {
      Ties.sameLayout(Operand, Op->getResult(0));
      Ties.sameElements(Operand, Op->getResult(0));
    }
  }
  static void addFeatures(Operation *Op, FeatureSet &Found) {
    Found.set(Feature::Elementwise);
    // A combiner is named after its op.
    if (std::optional<Combiner> C = symbolizeCombiner(Op->getName().stripDialect()))
      addFlavourFeatures(*C, Found);
  }
};

/// Arithmetic that version 2 added, under a feature of its own.
template <Feature Own>
struct Newer : Arithmetic {
  static unsigned version(Operation *) { return 2; }
  static void addFeatures(Operation *, FeatureSet &Found) { Found = withPrerequisites({Own}); }
};

struct Comparison : Plain<Movement::Elementwise> {
  static void tie(Operation *Op, TypeTies &Ties) {
    Ties.sameTypes(Op->getOperand(0), Op->getOperand(1));
    Ties.sameLayout(Op->getOperand(0), Op->getResult(0));
  }
  static void addFeatures(Operation *Op, FeatureSet &Found) {
    // A comparison of scalars belongs to its branch.
    Found.set(Feature::Elementwise, isa<TensorType>(Op->getResult(0).getType()));
  }
};

struct Select : Arithmetic {
  static void tie(Operation *Op, TypeTies &Ties) {
    auto Own = cast<arith::SelectOp>(Op);
    Ties.sameLayout(Own.getCondition(), Own);
    Ties.sameTypes({Own.getTrueValue(), Own.getFalseValue()}, {Own, Own});
  }
};

struct Cast : Plain<Movement::Elementwise> {
  static void tie(Operation *Op, TypeTies &Ties) {
    Ties.sameLayout(Op->getOperand(0), Op->getResult(0));
  }
  static void addFeatures(Operation *, FeatureSet &Found) { Found.set(Feature::Casts); }
};

struct Loop : Plain<Movement::Control> {
  static void tie(Operation *Op, TypeTies &Ties) {
    auto Own = cast<scf::ForOp>(Op);
    Ties.sameTypes(Own.getResults(), Own.getInitArgs());
    Ties.sameTypes(Own.getResults(), Own.getRegionIterArgs());
  }
  static unsigned version(Operation *Op) { return constantTripCount(cast<scf::ForOp>(Op)) ? 1 : 2; }
  static void addFeatures(Operation *Op, FeatureSet &Found) {
    Found.set(Feature::Loops);
    Found.set(Feature::Ranges, !constantTripCount(cast<scf::ForOp>(Op)));
  }
};

struct Branch : Plain<Movement::Control> {
  static void addFeatures(Operation *, FeatureSet &Found) { Found.set(Feature::Branches); }
};

struct Yield : Plain<Movement::Structure> {
  static void tie(Operation *Op, TypeTies &Ties) {
    Ties.sameTypes(Op->getOperands(), Op->getParentOp()->getResults());
  }
};

struct Call : Plain<Movement::Control> {
  static void tie(Operation *Op, TypeTies &Ties) {
    Block &Body = Ties.calleeOf(cast<func::CallOp>(Op)).front();
    Ties.sameTypes(Op->getOperands(), Body.getArguments());
    Ties.sameTypes(Op->getResults(), Body.getTerminator()->getOperands());
  }
  static void addFeatures(Operation *Op, FeatureSet &Found) {
    auto Has = [&](auto IsOfKind) { return llvm::any_of(Op->getOperandTypes(), IsOfKind); };
    Found.set(Feature::Calls);
    Found.set(Feature::TensorCalls, Op->getNumResults() || Has(llvm::IsaPred<TensorType>));
    Found.set(Feature::BufferCalls, Has(llvm::IsaPred<BufferType>));
  }
};

/// One model serves all the ops of a description.
template <typename Description>
struct Model : CaseOp::FallbackModel<Model<Description>> {
  unsigned getFormatVersion(Operation *Op) const { return Description::version(Op); }
  Movement getMovement(Operation *) const { return Description::movement(); }
  void tieTypes(Operation *Op, TypeTies &Ties) const { Description::tie(Op, Ties); }
  void addFeatures(Operation *Op, FeatureSet &Found) const { Description::addFeatures(Op, Found); }
};
} // namespace

template <typename Description, typename... Ops>
static void describe(MLIRContext &Context) {
  (Ops::template attachInterface<Model<Description>>(Context), ...);
}

void describeUpstreamOps(MLIRContext &Context) {
  using namespace arith;
  describe<Constant, ConstantOp>(Context);
  describe<Arithmetic, AddIOp, SubIOp, MulIOp, AndIOp, OrIOp, XOrIOp, MinSIOp, MaxSIOp, MinUIOp,
           MaxUIOp, ShLIOp, ShRSIOp, ShRUIOp, AddFOp, SubFOp, MulFOp, NegFOp, MinNumFOp, MaxNumFOp,
           MinimumFOp, MaximumFOp>(Context);
  describe<Newer<Feature::Division>, DivSIOp, DivUIOp, RemSIOp, RemUIOp>(Context);
  describe<Newer<Feature::Maths>, math::AbsIOp, math::AbsFOp, math::FmaOp, math::FloorOp>(Context);
  describe<Newer<Feature::Approximations>, DivFOp, math::SqrtOp, math::RsqrtOp, math::ExpOp,
           math::LogOp>(Context);
  describe<Comparison, CmpIOp, CmpFOp>(Context);
  describe<Select, SelectOp>(Context);
  describe<Cast, ExtSIOp, ExtUIOp, TruncIOp, ExtFOp, TruncFOp, SIToFPOp, UIToFPOp, FPToSIOp,
           FPToUIOp, BitcastOp>(Context);
  describe<Loop, scf::ForOp>(Context);
  describe<Branch, scf::IfOp>(Context);
  describe<Yield, scf::YieldOp>(Context);
  describe<Call, func::CallOp>(Context);
  describe<Plain<Movement::Structure>, func::FuncOp, func::ReturnOp>(Context);
}

} // namespace lanesmith::lane
