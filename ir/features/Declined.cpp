#include "ir/features/Declined.h"

#include "ir/dialect/Combiner.h"
#include "ir/dialect/OpFeatures.h"
#include "ir/interpreter/Interpreter.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace lanesmith {

static constexpr std::pair<llvm::StringLiteral, llvm::FPClassTest> ValueWords[] = {
    {"nan", llvm::fcNan}, {"infinity", llvm::fcInf}, {"subnormal", llvm::fcSubnormal}};

static SmallVector<StringRef> wordsIn(StringRef Rule) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Rule, Words);
  return Words;
}

static SmallVector<StringRef> wordsFor(Operation *Op) {
  SmallVector<StringRef> Words = {Op->getName().stripDialect()};
  SmallVector<Type> Types(TypeRange(Op->getResults()));
  if (Op->getNumOperands() && !isa<lane::LoadAtOp, arith::SelectOp>(Op))
    Types.push_back(Op->getOperand(0).getType());
  for (Type T : Types)
    if (auto Shaped = dyn_cast<RankedTensorType>(T)) {
      Words.push_back(featureName(featureOf(Shaped.getElementType())));
      if (Shaped.getRank() && !(lane::hasCombiner(Op) && T != Types.back()))
        Words.push_back(featureName(rankFeature(Shaped.getRank())));
    }
  if (auto Recipe = Op->getAttrOfType<lane::RecipeAttr>("source"))
    Words.push_back(stringifyPattern(Recipe.getPattern()));
  auto AddAll = [&](ArrayRef<lane::Combiner> Named) {
    llvm::append_range(Words, llvm::map_range(Named, lane::stringifyCombiner));
  };
  llvm::TypeSwitch<Operation *>(Op)
      .Case<arith::CmpIOp, arith::CmpFOp>(
          [&](auto Own) { Words.push_back(arith::stringifyEnum(Own.getPredicate())); })
      .Case([&](lane::ReduceOp Own) {
        AddAll(lane::matchCombiner(Own.getCombiner()).value_or(lane::Combiners()));
      })
      .Case([&](lane::ScanOp Own) { AddAll(Own.getNamed()); })
      .Case([&](lane::AtomicOp Own) { AddAll(Own.getCombiner()); });
  return Words;
}

static bool operandsHold(Operation *Op, const Interpreter &Machine, StringRef Word) {
  const auto *Kind =
      llvm::find_if(ValueWords, [&](const auto &Each) { return Each.first == Word; });
  return Kind != std::end(ValueWords) && llvm::any_of(Op->getOperands(), [&](Value V) {
           if (!isa<FloatType>(getElementTypeOrSelf(V)) || isa<lane::BufferType>(V.getType()))
             return false;
           const Tensor &Held = Machine.tensor(V);
           return llvm::any_of(Held.Elements, [&](Element E) {
             return Held.Type.asFloat(E.Value).classify() & Kind->second;
           });
         });
}

std::optional<std::string> Declined::unknownWord() const {
  if (Rules.empty())
    return std::nullopt;
  const std::unique_ptr<MLIRContext> Context = lane::makeContext();
  llvm::StringSet<> Known(llvm::from_range, llvm::make_first_range(ValueWords));
  for (RegisteredOperationName Name : Context->getRegisteredOperations())
    if (Name.hasInterface<lane::CaseOp>())
      Known.insert(Name.stripDialect());
  for (Feature F :
       (FeatureSet::of(FeatureGroup::Type) | FeatureSet::of(FeatureGroup::Rank)).members())
    Known.insert(featureName(F));
  for (StringRef Rule : Rules) {
    if (wordsIn(Rule).empty())
      return "";
    for (StringRef Word : wordsIn(Rule))
      if (!Known.contains(Word) && !lane::symbolizePattern(Word) &&
          !lane::symbolizeCombiner(Word) && !arith::symbolizeCmpIPredicate(Word) &&
          !arith::symbolizeCmpFPredicate(Word))
        return Word.str();
  }
  return std::nullopt;
}

std::optional<StringRef> Declined::ruleFor(Operation *Op, const Interpreter *Machine) const {
  if (Rules.empty())
    return std::nullopt;
  const SmallVector<StringRef> Own = wordsFor(Op);
  for (StringRef Rule : Rules)
    if (llvm::all_of(wordsIn(Rule), [&](StringRef Word) {
          return llvm::is_contained(Own, Word) || (Machine && operandsHold(Op, *Machine, Word));
        }))
      return Rule;
  return std::nullopt;
}

std::optional<StringRef> Declined::ruleIn(lane::ProgramOp Program) const {
  std::optional<StringRef> Found;
  if (Rules.empty())
    return Found;
  Program.walk<WalkOrder::PreOrder>([&](Operation *Op) {
    Found = Found ? Found : ruleFor(Op, nullptr);
    return lane::hasCombiner(Op) ? WalkResult::skip() : WalkResult::advance();
  });
  auto AsksAboutValues = [](StringRef Rule) {
    return llvm::any_of(llvm::make_first_range(ValueWords),
                        [&](StringRef Word) { return llvm::is_contained(wordsIn(Rule), Word); });
  };
  if (Found || llvm::none_of(Rules, AsksAboutValues))
    return Found;
  Interpreter Machine;
  Machine.BeforeStep = [&](Operation *Op) { Found = Found ? Found : ruleFor(Op, &Machine); };
  // A program with no defined result is not judged anyway.
  llvm::consumeError(Machine.executeKernels(Program));
  return Found;
}

} // namespace lanesmith
