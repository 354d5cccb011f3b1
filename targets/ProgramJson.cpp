#include "targets/ProgramJson.h"

#include "ir/dialect/CallGraph.h"
#include "ir/dialect/Case.h"
#include "ir/dialect/Combiner.h"
#include "ir/dialect/Hints.h"
#include "ir/dialect/MemoryPlan.h"
#include "ir/dialect/Ragged.h"
#include "ir/interpreter/Interpreter.h"
#include "ir/interpreter/Padding.h"
#include "ir/rewrite/PadTiles.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/ScopedPrinter.h"

#include <deque>
#include <numeric>

using namespace mlir;
namespace json = llvm::json;

namespace lanesmith {

namespace {
class Writer {
public:
  Writer(lane::ProgramOp Program, unsigned Alignment)
      : Program(Program), Plan(Program, Alignment) {}

  json::Value program();

private:
  json::Value type(Type T);
  json::Array values(ValueRange Values);
  json::Value block(Block &Body);
  json::Object attributes(Operation *Op);
  Block &combinerOf(lane::ScanOp Scan);

  lane::ProgramOp Program;
  lane::MemoryPlan Plan;
  llvm::MapVector<Type, unsigned> Types;
  llvm::DenseMap<Value, unsigned> Numbers;
  json::Array TypesOfValues;
  std::deque<Region> Combiners;
};
} // namespace

json::Value Writer::type(Type T) {
  if (auto Buffer = dyn_cast<lane::BufferType>(T))
    return json::Object{{"kind", "buffer"},
                        {"element", llvm::to_string(Buffer.getElementType())},
                        {"shape", json::Array(lane::trueShape(Program, T))},
                        {"space", stringifySpace(Buffer.getSpace())},
                        {"volatile", Buffer.getIsVolatile()}};
  if (!isa<RankedTensorType>(T))
    return json::Object{{"kind", "scalar"}, {"element", llvm::to_string(T)}};
  Layout L = Program.layoutOf(T);
  json::Object Levels;
  for (Level At : AllLevels) {
    json::Array Bases;
    for (Bits Basis : L[At])
      Bases.push_back(json::Array(L.shape().coordinates(Basis)));
    Levels[levelName(At)] = std::move(Bases);
  }
  return json::Object{{"kind", "tensor"},
                      {"element", llvm::to_string(getElementTypeOrSelf(T))},
                      {"shape", json::Array(lane::trueShape(Program, T))},
                      {"layout", std::move(Levels)}};
}

json::Array Writer::values(ValueRange Values) {
  json::Array Result;
  for (Value V : Values) {
    auto [Known, IsNew] = Numbers.try_emplace(V, Numbers.size());
    if (IsNew)
      TypesOfValues.push_back(Types.try_emplace(V.getType(), Types.size()).first->second);
    Result.push_back(Known->second);
  }
  return Result;
}

static uint64_t bitsOf(arith::ConstantOp Constant) {
  Attribute Number = Constant.getValue();
  if (auto Dense = dyn_cast<DenseElementsAttr>(Number))
    Number = Dense.getSplatValue<Attribute>();
  if (auto Float = dyn_cast<FloatAttr>(Number))
    return Float.getValue().bitcastToAPInt().getZExtValue();
  return cast<IntegerAttr>(Number).getValue().getZExtValue();
}

static json::Array namesOf(ArrayRef<lane::Combiner> Named) {
  return json::Array(llvm::map_range(Named, lane::stringifyCombiner));
}

static json::Object attributesOf(lane::ReduceOp Reduce) {
  const lane::Combiners Named =
      lane::matchCombiner(Reduce.getCombiner()).value_or(lane::Combiners());
  return json::Object{
      {"axis", Reduce.getAxis()},
      {"extent",
       std::min(Reduce.getExtent(),
                lane::trueShape(lane::programOf(Reduce), Reduce.getInputType())[Reduce.getAxis()])},
      {"allreduce", Reduce.getAllreduce()},
      {"combiners", namesOf(Named)}};
}

static json::Value attributeAsJson(Attribute Attr) {
  return llvm::TypeSwitch<Attribute, json::Value>(Attr)
      .Case([](UnitAttr) { return true; })
      .Case([](IntegerAttr Number) { return Number.getInt(); })
      .Case([](StringAttr Text) { return json::fixUTF8(Text); })
      .Case([](DenseI32ArrayAttr List) { return json::Array(List.asArrayRef()); })
      .Default([](Attribute Other) -> json::Value {
        llvm::reportFatalInternalError(Twine("the protocol has no form for ") +
                                       llvm::to_string(Other));
      });
}

static json::Object inherentAttributes(Operation *Op) {
  json::Object Fields;
  // Those of arithmetic are flags, which a case leaves unset.
  if (!lane::isArithmetic(Op))
    for (NamedAttribute Named : Op->getAttrDictionary())
      Fields[Named.getName().str()] = attributeAsJson(Named.getValue());
  return Fields;
}

static json::Object withHints(json::Object Fields, Operation *Op) {
  for (const lane::Hint *H : lane::hintsOn(Op))
    Fields[H->Name] = attributeAsJson(Op->getAttr(H->Name));
  return Fields;
}

static json::Object withRange(json::Object Fields, Operation *Load) {
  if (auto Recipe = Load->getAttrOfType<lane::RecipeAttr>("source");
      Recipe && Recipe.getPattern() == lane::Pattern::Range)
    Fields["range"] = json::Array(Recipe.getArguments());
  return Fields;
}

json::Object Writer::attributes(Operation *Op) {
  auto Place = [&](const llvm::MapVector<Operation *, uint64_t> &Offsets) {
    auto Found = Offsets.find(Op);
    return json::Object{{"number", Found - Offsets.begin()}, {"offset", Found->second}};
  };
  return llvm::TypeSwitch<Operation *, json::Object>(Op)
      .Case([&](lane::LoadOp) { return withRange(Place(Plan.inputs()), Op); })
      .Case([&](lane::StoreOp) { return Place(Plan.outputs()); })
      .Case([&](lane::ArrayOp Own) {
        json::Object Fields = Place(isa<lane::LoadAtOp>(Op) ? Plan.inputs() : Plan.outputs());
        Fields["length"] = Own.getLength();
        if (auto Atomic = dyn_cast<lane::AtomicOp>(Op)) {
          Fields["combiner"] = stringifyCombiner(Atomic.getCombiner());
          Fields["ordering"] = stringifyOrdering(Atomic.getOrdering());
        }
        return isa<lane::LoadAtOp>(Op) ? withRange(std::move(Fields), Op) : Fields;
      })
      .Case([&](lane::HandoverOp Own) {
        json::Object Fields = Place(Plan.outputs());
        Fields["mailboxes"] = Plan.mailboxesOf(Own);
        return Fields;
      })
      .Case<lane::ToFp8Op, lane::FromFp8Op>(
          [](auto Own) { return json::Object{{"format", stringifyFp8(Own.getFormat())}}; })
      .Case([](lane::DotOp Own) {
        json::Array Formats;
        for (std::optional<lane::Narrow> Format : {Own.getLeftFormat(), Own.getRightFormat()})
          if (Format)
            Formats.push_back(stringifyNarrow(*Format));
        return json::Object{{"formats", std::move(Formats)}};
      })
      .Case([](lane::WindowOp Own) {
        return json::Object{{"extents", json::Array(Own.getExtents())},
                            {"strides", json::Array(Own.getStrides())}};
      })
      .Case([](lane::ReduceOp Reduce) { return attributesOf(Reduce); })
      .Case([&](lane::TemporaryOp Own) {
        return json::Object{{"name", json::fixUTF8(Own.getName())}, {"offset", Plan.offsetOf(Own)}};
      })
      .Case([&](lane::RecordOp Own) {
        return json::Object{{"name", json::fixUTF8(Own.getName())},
                            {"edge", stringifyEdge(Own.getEdge())}};
      })
      .Case([](arith::ConstantOp Own) { return json::Object{{"bits", bitsOf(Own)}}; })
      .Case<arith::CmpIOp, arith::CmpFOp>([](auto Own) {
        return json::Object{{"predicate", arith::stringifyEnum(Own.getPredicate())}};
      })
      .Case([](func::CallOp Own) { return json::Object{{"callee", Own.getCallee()}}; })
      .Case([](scf::ForOp Own) { return json::Object{{"trips", lane::constantTripCount(Own)}}; })
      .Case([](lane::ScanOp Own) {
        return json::Object{{"axis", Own.getAxis()},
                            {"reverse", Own.getReverse()},
                            {"combiners", namesOf(Own.getNamed())}};
      })
      .Default(inherentAttributes);
}

/// So that a target translates a scan's combiner as it does a reduction's.
Block &Writer::combinerOf(lane::ScanOp Scan) {
  auto Elements =
      llvm::map_to_vector(Scan.getInputs(), [](Value V) { return getElementTypeOrSelf(V); });
  lane::buildCombiner(Combiners.emplace_back(), Scan.getNamed(), Elements, Scan.getLoc());
  return Combiners.back().front();
}

json::Value Writer::block(Block &Body) {
  json::Array Arguments = values(Body.getArguments()), Ops;
  for (Operation &Op : Body.without_terminator()) {
    json::Object Entry = withHints(attributes(&Op), &Op);
    Entry["op"] = Op.getName().stripDialect();
    Entry["operands"] = values(Op.getOperands());
    Entry["results"] = values(Op.getResults());
    json::Array Blocks;
    for (Region &Inner : Op.getRegions())
      for (Block &Each : Inner)
        Blocks.push_back(block(Each));
    if (auto Scan = dyn_cast<lane::ScanOp>(Op))
      Blocks.push_back(block(combinerOf(Scan)));
    Entry["blocks"] = std::move(Blocks);
    Ops.push_back(std::move(Entry));
  }
  return json::Object{{"arguments", std::move(Arguments)},
                      {"ops", std::move(Ops)},
                      {"results", values(Body.getTerminator()->getOperands())}};
}

json::Value Writer::program() {
  json::Array Functions, Kernels, TypeTable;
  lane::CallGraph Graph(Program);
  for (func::FuncOp Function : Graph.calleesFirst())
    Functions.push_back(
        json::Object{{"name", Function.getName()}, {"body", block(Function.front())}});
  for (func::FuncOp Kernel : Program.getKernels())
    Kernels.push_back(Kernel.getName());
  for (Type T : llvm::make_first_range(Types))
    TypeTable.push_back(type(T));
  return json::Object{{"version", lane::lowestVersionOf(Program)},
                      {"route", json::fixUTF8(routeOf(Program))},
                      {"arch", stringifyArch(Program.getArch())},
                      {"shared_limit", lane::architectureOf(Program.getArch()).SharedBytes},
                      {"warps", Program.getWarps()},
                      {"ctas", Program.getCtas()},
                      {"grid", json::Array(Program.getGridExtents())},
                      {"hints", withHints({}, Program)},
                      {"arena", Program.getArena()},
                      {"types", std::move(TypeTable)},
                      {"values", std::move(TypesOfValues)},
                      {"functions", std::move(Functions)},
                      {"kernels", std::move(Kernels)}};
}

json::Value programAsJson(lane::ProgramOp Program, const Route &Way) {
  if (!Way.PadsTiles || !Program.getRagged())
    return Writer(Program, Way.Alignment).program();
  const lane::OwnedProgram Tiles = Program.clone();
  lane::padTiles(*Tiles);
  return Writer(*Tiles, Way.Alignment).program();
}

static json::Value tensorAsJson(const TensorRef &Values) {
  if (!Values)
    return nullptr;
  json::Array Patterns, Inexact, EitherZero;
  for (auto [Index, E] : llvm::enumerate(Values->Elements)) {
    Patterns.push_back(E.Value);
    if (E.EitherZero)
      EitherZero.push_back(Index);
    if (E.IsRange) {
      const double Least = Values->Type.asDouble(E.Value), Most = Values->Type.asDouble(E.Most),
                   Middle = std::midpoint(Least, Most);
      Inexact.push_back(json::Array{Index, Middle, std::max(Middle - Least, Most - Middle)});
    }
  }
  return json::Object{{"bits", std::move(Patterns)},
                      {"inexact", std::move(Inexact)},
                      {"either_zero", std::move(EitherZero)}};
}

json::Value dataAsJson(lane::ProgramOp Program, const Route &Way) {
  std::optional<Interpretation> Wanted = llvm::expectedToOptional(interpret(Program));
  if (!Wanted)
    return nullptr;
  lane::MemoryPlan Plan(Program);
  json::Array Inputs, Outputs, Initial;
  for (Operation *Load : llvm::make_first_range(Plan.inputs()))
    Inputs.push_back(tensorAsJson(Wanted->Inputs.lookup(Load)));
  for (Operation *Store : llvm::make_first_range(Plan.outputs()))
    Initial.push_back(tensorAsJson(Wanted->Inputs.lookup(Store)));
  for (const Interpretation::ByOp &OfProgram : Wanted->Outputs)
    for (Operation *Store : llvm::make_first_range(Plan.outputs())) {
      TensorRef Values = OfProgram.lookup(Store);
      if (Values && !Way.PadsTiles && isa<lane::StoreOp>(Store))
        Values =
            std::make_shared<Tensor>(cropped(Program, Store->getOperand(0).getType(), *Values));
      Outputs.push_back(tensorAsJson(Values));
    }
  return json::Object{{"inputs", std::move(Inputs)},
                      {"outputs", std::move(Outputs)},
                      {"initial", std::move(Initial)}};
}

} // namespace lanesmith
