// Many ops move elements through memory, and a fault in barriers or allocation shows with any of
// them. Putting one plain conversion in their place shows whether it matters which.

#include "ir/features/Detect.h"
#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

namespace {
struct Exchange {
  /// The outermost level that elements cross.
  Level Reach;
  /// None for just two elements.
  std::optional<unsigned> RegisterBits;
  /// Changing the size of a tensor can be undone by changing its type.
  enum class Types { Same, NarrowestAsBytes, Plain } Elements = Types::Same;
};
} // namespace

/// Two layouts with their bases in opposite orders, as for a transposition.
static std::pair<Layout, Layout> layoutsOf(Exchange Kind, unsigned WarpBits, unsigned BlockBits) {
  unsigned IndexBits = Kind.RegisterBits ? *Kind.RegisterBits + LaneBits + WarpBits + BlockBits : 1;
  Layout From = plainLayout(Shape({int64_t{1} << IndexBits}), WarpBits, BlockBits), To = From;
  BitsList Moving;
  for (Level At : AllLevels)
    if (At <= Kind.Reach)
      Moving.append(From[At]);
  for (Level At : AllLevels)
    if (At <= Kind.Reach)
      llvm::for_each(To[At], [&](Bits &Basis) { Basis = Moving.pop_back_val(); });
  return {To, From};
}

static void insertExchange(Operation *Before, ValueRange Like, Exchange Kind) {
  lane::ProgramOp Program = lane::programOf(Before);
  auto [From, To] = layoutsOf(Kind, Program.getWarpBits(), Program.getBlockBits());
  ImplicitLocOpBuilder B(Before->getLoc(), Before);
  SmallVector<Value> Inputs;
  auto Elements = llvm::map_to_vector(Like.getTypes(), lane::elementOf);
  if (Elements.empty())
    Elements.push_back(B.getF32Type());
  Type Narrowest = *std::ranges::min_element(Elements, {}, lane::bytesOf);
  for (Type Element : Elements) {
    if (Kind.Elements == Exchange::Types::Plain)
      Element = B.getF32Type();
    else if (Kind.Elements == Exchange::Types::NarrowestAsBytes && Element == Narrowest)
      Element = B.getI8Type();
    Inputs.push_back(freshInput(B, lane::tensorOf(From, Element)));
  }
  for (Value Result : lane::ConvertOp::create(B, Inputs, To).getResults())
    lane::StoreOp::create(B, Result);
}

static void replaceAll(ArrayRef<Operation *> Ops, Exchange Kind) {
  lane::ProgramOp Program = lane::programOf(Ops.front());
  if (Program.getWarps() == 1 && Kind.Reach == Level::Warp)
    lane::doubleThreads(lane::Ties(Program), Level::Warp);
  for (Operation *Op : Ops) {
    bool IsAccess = isa<lane::ReadOp, lane::WriteOp>(Op);
    insertExchange(Op, Op->getOperands().take_front(IsAccess ? 1 : Op->getNumOperands()), Kind);
    // What it reads may be needed, such as the first read of a buffer.
    IsAccess ? removeOp(Op) : bypassOp(Op);
  }
}

static bool usesMemory(Operation *Op) {
  const FeatureSet MayUse{Feature::SharedMemory, Feature::ConvertInWarp, Feature::AllReduce};
  return isa<lane::ReadOp, lane::WriteOp>(Op) ||
         (isa<lane::ReduceOp, lane::ConvertOp>(Op) && !(featuresOfOp(Op) & MayUse).empty());
}

void replaceEveryExchange(lane::ProgramOp Program) {
  if (auto Every = llvm::filter_to_vector(opsBackwards(Program), usesMemory); !Every.empty())
    replaceAll(Every, {Level::Warp, std::nullopt});
}

Pass plainExchanges() {
  auto List = [](lane::ProgramOp Program) {
    auto Where = [Ops = opsBackwards(Program)](auto Holds) -> SmallVector<Operation *> {
      return llvm::filter_to_vector(Ops, Holds);
    };
    constexpr auto IsAccess = llvm::IsaPred<lane::ReadOp, lane::WriteOp>;
    // The accesses of one buffer can only go together.
    llvm::MapVector<const void *, SmallVector<Operation *>> Groups;
    for (Operation *Op : Where(usesMemory))
      Groups[IsAccess(Op) ? Op->getOperands().back().getAsOpaquePointer() : Op].push_back(Op);
    SmallVector<Exchange> Kinds = {{Level::Warp, std::nullopt}, {Level::Warp, 0}, {Level::Warp, 3}};
    FeatureSet Has = featuresOf(Program);
    if (Has.has(Feature::MixedWidths))
      Kinds.push_back({Level::Warp, std::nullopt, Exchange::Types::NarrowestAsBytes});
    if ((Has & FeatureSet::of(FeatureGroup::Type)) != FeatureSet{Feature::F32})
      Kinds.append({{Level::Warp, std::nullopt, Exchange::Types::Plain},
                    {Level::Warp, 3, Exchange::Types::Plain}});
    if (Program.getCtas() > 1)
      Kinds.append({{Level::Block, std::nullopt}, {Level::Block, 0}, {Level::Block, 3}});
    SmallVector<SmallVector<Operation *>> Choices = {Where(usesMemory), Where(IsAccess),
                                                     Where(llvm::IsaPred<lane::RecordOp>)};
    llvm::append_range(Choices, llvm::make_second_range(Groups));

    Edits All;
    for (const SmallVector<Operation *> &Ops : Choices)
      for (Exchange Kind : Kinds)
        if (!Ops.empty())
          All.emplace_back([Ops, Kind] { replaceAll(Ops, Kind); });
    return All;
  };
  return {"plain exchanges",
          List,
          Pass::Search::EachAlone,
          {Feature::SharedMemory, Feature::CtaExchange, Feature::I8},
          /*Substitutes=*/true};
}

} // namespace lanesmith::reduce
