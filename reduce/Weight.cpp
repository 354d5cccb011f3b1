#include "reduce/Weight.h"

#include "ir/dialect/Case.h"
#include "ir/rewrite/Ties.h"
#include "reduce/Passes.h"
#include "reduce/Removable.h"

using namespace mlir;

namespace lanesmith::reduce {

/// Bits beyond one in a basis, and pairs of bases that are not in the plain layout's order.
static uint64_t disorderOf(const Layout &L) {
  BitsList Bases = L.threadBases();
  Bases.append(L[Level::Register]);
  uint64_t Disorder = 0;
  for (auto [I, Basis] : llvm::enumerate(Bases)) {
    Disorder += std::max(std::popcount(Basis) - 1, 0) * Bases.size() * 2;
    for (Bits Earlier : ArrayRef(Bases).take_front(I))
      Disorder += Earlier - 1 > Basis - 1;
  }
  return Disorder;
}

static uint64_t clutterOf(Attribute Source) {
  auto Recipe = dyn_cast<lane::RecipeAttr>(Source);
  SmallVector<lane::RecipeAttr> Plain =
      plainRecipes(Source.getContext(), Recipe ? Recipe.getSeed() : 0);
  return llvm::find(Plain, Recipe) - Plain.begin() + !Recipe;
}

static uint64_t clutterOf(Operation *Op) {
  if (isa<lane::LoadOp, lane::LoadAtOp>(Op))
    return clutterOf(Op->getAttr("source"));
  if (auto Reduce = dyn_cast<lane::ReduceOp>(Op))
    return Reduce.getFirst() ? Reduce.getExtent() : 0;
  if (auto Loop = dyn_cast<scf::ForOp>(Op))
    return lane::constantTripCount(Loop).value_or(0);
  if (auto Program = dyn_cast<lane::ProgramOp>(Op)) {
    uint64_t Clutter = (Program.getRecords() != DefaultRecords) + !Program.lookupSymbol("main") +
                       Program.getNumPrograms();
    for (uint32_t Extent : Program.getRagged().value_or(ArrayRef<int32_t>()))
      Clutter += std::bit_width(Extent) - std::countr_zero(Extent) + std::popcount(Extent);
    return Clutter;
  }
  if (isa<lane::SliceOp, lane::ViewOp>(Op))
    return Op->getAttrOfType<IntegerAttr>("offset").getInt();
  if (auto Update = dyn_cast<lane::AtomicOp>(Op))
    return (Update.getOrdering() != lane::Ordering::Relaxed) + Update->getNumResults();
  if (lane::movementOf(Op) != lane::Movement::Source)
    return 0;
  // A bound of a loop counts as the loop's trips.
  const bool IsBound = llvm::all_of(Op->getUsers(), llvm::IsaPred<scf::ForOp>);
  const int64_t Number = IsBound ? 0 : numberOf(Op).value_or(0);
  return 8 + std::bit_width<uint64_t>(Number < 0 ? ~Number : Number / 2) + Op->hasAttr("divisible");
}

static bool isOfValues(Feature F) {
  return featureGroup(F) == FeatureGroup::Type || F == Feature::XorBases ||
         F == Feature::SpecialFloats;
}

/// Constructs, then traits, then combiners, and within a group the later ones first, since the
/// vocabulary goes from the plain to the particular. Then types, as `plainTypes` orders them, and
/// last the common features.
static SmallVector<Feature> weightiestFirst() {
  using enum FeatureGroup;
  SmallVector<Feature> Order;
  for (FeatureGroup Group : {Construct, FeatureGroup::Layout, Trait, FeatureGroup::Combiner})
    llvm::append_range(Order, llvm::reverse((FeatureSet::of(Group) & ~commonFeatures()).members()));
  using enum Feature;
  Order.append({I1, F64, I64, BF16, F16, I8, I16});
  llvm::append_range(Order, llvm::reverse(commonFeatures().members()));
  return Order;
}

Weight::Weight(lane::ProgramOp Program, bool FeaturesFirst) {
  static const SmallVector<Feature> Order = weightiestFirst();
  std::array<uint64_t, NumFeatures> Counts = {};
  uint64_t Operands = 0, Size = 0, Disorder = 0, Clutter = 0;
  for (const auto &[Op, Own] : removableFeaturesByOp(Program)) {
    Features = Features | Own;
    for (Feature F : Own.members())
      // How many inputs and outputs have a type says little, but that none has it says much.
      Counts[static_cast<unsigned>(F)] += isOfValues(F) && !isActive(Op) ? 0 : 1;
    Operands += Op->getNumOperands();
    Clutter += clutterOf(Op) + llvm::range_size(Op->getDiscardableAttrs());
    for (Type T : Op->getResultTypes()) {
      Size += Shape(lane::extentsOf(T)).indexBits() + lane::extentsOf(T).size();
      if (isa<TensorType>(T)) {
        Layout L = Program.layoutOf(T);
        Size += L[Level::Register].size();
        Disorder += disorderOf(L);
      }
    }
  }

  uint64_t Ops = lane::sizeOf(Program).Ops;
  Measures.push_back(FeaturesFirst ? 0 : Ops);
  for (Feature F : Order)
    Measures.push_back(Counts[static_cast<unsigned>(F)]);
  Measures.push_back(Ops);
  for (Feature F : Order)
    Measures.push_back(Features.has(F));
  llvm::append_values(Measures, Operands, Program.getBlockBits(), Program.getWarpBits(), Size,
                      Disorder, Clutter);
}

} // namespace lanesmith::reduce
