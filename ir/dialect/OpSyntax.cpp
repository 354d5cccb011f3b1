// The generated op classes, and the parts of their syntax that ODS cannot express.

#include "ir/dialect/Combiner.h"
#include "ir/dialect/Verifiers.h"

using namespace mlir;

namespace lanesmith::lane {

/// A newer format is refused here, before its syntax can give a less helpful error.
static ParseResult parseVersion(OpAsmParser &Parser, IntegerAttr &Version) {
  SMLoc Start = Parser.getCurrentLocation();
  if (Parser.parseAttribute(Version, Parser.getBuilder().getI32Type()))
    return failure();
  if (Version.getInt() < 1 || Version.getInt() > FormatVersion)
    return Parser.emitError(Start) << "this lanesmith reads case formats 1 to " << FormatVersion
                                   << ", found " << Version.getInt();
  return success();
}

static void printVersion(OpAsmPrinter &Printer, Operation *Program, IntegerAttr) {
  Printer << lowestVersionOf(Program);
}

static Attribute parseRecipe(AsmParser &Parser) {
  SMLoc Start = Parser.getCurrentLocation();
  FailureOr<Pattern> Kind = FieldParser<Pattern>::parse(Parser);
  SmallVector<int64_t, 2> Arguments;
  uint32_t Seed = 0;
  if (failed(Kind) ||
      Parser.parseCommaSeparatedList(
          AsmParser::Delimiter::OptionalParen,
          [&] { return Parser.parseInteger(Arguments.emplace_back()); }) ||
      Parser.parseKeyword("seed") || Parser.parseInteger(Seed))
    return {};
  return Parser.getChecked<RecipeAttr>(Start, Parser.getContext(), *Kind, ArrayRef(Arguments),
                                       Seed);
}

static void printRecipe(AsmPrinter &Printer, RecipeAttr Recipe) {
  Printer << stringifyPattern(Recipe.getPattern());
  if (!Recipe.getArguments().empty())
    Printer << "(" << Recipe.getArguments() << ")";
  Printer << " seed " << Recipe.getSeed();
}

Attribute RecipeAttr::parse(AsmParser &Parser, Type) {
  Attribute Recipe = Parser.parseLess() ? Attribute() : parseRecipe(Parser);
  return !Recipe || Parser.parseGreater() ? Attribute() : Recipe;
}

void RecipeAttr::print(AsmPrinter &Printer) const {
  Printer << "<";
  printRecipe(Printer, *this);
  Printer << ">";
}

static ParseResult parseRecipe(OpAsmParser &Parser, RecipeAttr &Recipe) {
  Recipe = cast_if_present<RecipeAttr>(parseRecipe(Parser));
  return success(Recipe != nullptr);
}

static void printRecipe(OpAsmPrinter &Printer, Operation *, RecipeAttr Recipe) {
  printRecipe(Printer, Recipe);
}

static ParseResult parseSource(OpAsmParser &Parser, Attribute &Source) {
  if (succeeded(Parser.parseOptionalKeyword("values")))
    return Parser.parseAttribute(Source);
  Source = parseRecipe(Parser);
  return success(Source != nullptr);
}

static void printSource(OpAsmPrinter &Printer, Operation *, Attribute Source) {
  if (auto Recipe = dyn_cast<RecipeAttr>(Source))
    printRecipe(Printer, Recipe);
  else
    Printer << "values " << Source;
}

/// Types are inferred while parsing, before any verifier has run.
static ParseResult checkSliceable(OpAsmParser &Parser, Type Tensor, uint32_t Axis) {
  if (!isLaneTensor(Tensor))
    return Parser.emitError(Parser.getNameLoc())
           << "needs a tensor with a layout, found " << Tensor;
  if (unsigned Rank = shapeOf(Tensor).rank(); Axis >= Rank)
    return Parser.emitError(Parser.getNameLoc())
           << "needs an axis below the rank " << Rank << ", found " << Axis;
  return success();
}

static ParseResult parseSliceType(OpAsmParser &Parser, IntegerAttr Axis, Type Whole, Type &Slice) {
  if (checkSliceable(Parser, Whole, Axis.getInt()))
    return failure();
  Slice = sliceOf(Whole, Axis.getInt());
  return success();
}

static void printSliceType(OpAsmPrinter &, Operation *, IntegerAttr, Type, Type) {}

static ParseResult parseTransposedType(OpAsmParser &Parser, DenseI32ArrayAttr Order, Type From,
                                       Type &To) {
  if (checkSliceable(Parser, From, 0))
    return failure();
  if (!isOrderOf(Order, shapeOf(From).rank()))
    return Parser.emitError(Parser.getNameLoc()) << "needs an order that names each dimension once";
  To = tensorOf(layoutOf(From).transposed(Order), getElementTypeOrSelf(From));
  return success();
}

static void printTransposedType(OpAsmPrinter &, Operation *, DenseI32ArrayAttr, Type, Type) {}

static ParseResult parseSameTypes(OpAsmParser &, ArrayRef<Type> Inputs,
                                  SmallVectorImpl<Type> &Results) {
  llvm::append_range(Results, Inputs);
  return success();
}

static void printSameTypes(OpAsmPrinter &, Operation *, TypeRange, TypeRange) {}

static ParseResult parseNewLayout(OpAsmParser &Parser, ArrayRef<Type> Inputs,
                                  SmallVectorImpl<Type> &Results) {
  SMLoc Start = Parser.getCurrentLocation();
  LayoutAttr Encoding;
  if (Parser.parseAttribute(Encoding))
    return failure();
  for (Type Input : Inputs) {
    if (checkSliceable(Parser, Input, 0))
      return failure();
    auto Tensor = cast<RankedTensorType>(Input);
    if (failed(Encoding.verifyEncoding(Tensor.getShape(), Tensor.getElementType(),
                                       [&] { return Parser.emitError(Start); })))
      return failure();
    Results.push_back(Tensor.cloneWithEncoding(Encoding));
  }
  return success();
}

static void printNewLayout(OpAsmPrinter &Printer, Operation *, TypeRange, TypeRange Results) {
  Printer << cast<RankedTensorType>(Results.front()).getEncoding();
}

static ParseResult parseCombinerNames(OpAsmParser &Parser, Combiners &Named) {
  SMLoc Start = Parser.getCurrentLocation();
  StringRef Name;
  if (Parser.parseOptionalKeyword(&Name))
    return success();
  while (true) {
    std::optional<Combiner> Kind = symbolizeCombiner(Name);
    if (!Kind)
      return Parser.emitError(Start) << "unknown combiner '" << Name << "'";
    Named.push_back(*Kind);
    if (Parser.parseOptionalComma())
      return success();
    Start = Parser.getCurrentLocation();
    if (Parser.parseKeyword(&Name))
      return failure();
  }
}

static void printCombinerNames(OpAsmPrinter &Printer, ArrayRef<Combiner> Named) {
  llvm::interleaveComma(Named, Printer, [&](Combiner C) { Printer << stringifyCombiner(C); });
}

static ParseResult parseCombinerList(OpAsmParser &Parser, ArrayAttr &List) {
  Combiners Named;
  if (parseCombinerNames(Parser, Named))
    return failure();
  List = combinerList(Parser.getContext(), Named);
  return success();
}

static void printCombinerList(OpAsmPrinter &Printer, ScanOp Scan, ArrayAttr) {
  printCombinerNames(Printer, Scan.getNamed());
}

ParseResult ReduceOp::parse(OpAsmParser &Parser, OperationState &State) {
  Builder &B = Parser.getBuilder();
  Properties &Own = State.getOrAddProperties<Properties>();
  Combiners Named;
  SmallVector<OpAsmParser::UnresolvedOperand> Inputs;
  SmallVector<Type> InputTypes, Elements;
  if (parseCombinerNames(Parser, Named) || Parser.parseOperandList(Inputs) ||
      Parser.parseKeyword("axis") || Parser.parseAttribute(Own.axis, B.getI32Type()))
    return failure();
  if (succeeded(Parser.parseOptionalKeyword("first")) &&
      Parser.parseAttribute(Own.first, B.getI32Type()))
    return failure();
  if (succeeded(Parser.parseOptionalKeyword("allreduce")))
    Own.allreduce = B.getUnitAttr();
  if (Parser.parseOptionalAttrDict(State.attributes) || Parser.parseColonTypeList(InputTypes) ||
      Parser.resolveOperands(Inputs, InputTypes, Parser.getNameLoc(), State.operands))
    return failure();
  for (Type Input : InputTypes) {
    if (parseSliceType(Parser, Own.axis, Input, State.types.emplace_back()))
      return failure();
    Elements.push_back(getElementTypeOrSelf(Input));
  }

  Region &Body = *State.addRegion();
  if (Named.empty())
    return Parser.parseRegion(Body);
  if (!fits(Named, Elements))
    return Parser.emitError(Parser.getNameLoc())
           << "the combiners do not fit operands of " << Elements
           << ": each takes one of its own kind, and argmin and argmax a value and an integer "
              "index";
  buildCombiner(Body, Named, Elements, Parser.getEncodedSourceLoc(Parser.getNameLoc()));
  return success();
}

void ReduceOp::print(OpAsmPrinter &Printer) {
  std::optional<Combiners> Named = matchCombiner(getCombiner());
  if (Named) {
    Printer << " ";
    printCombinerNames(Printer, *Named);
  }
  Printer << " " << getInputs() << " axis " << getAxis();
  if (getFirst())
    Printer << " first " << *getFirst();
  if (getAllreduce())
    Printer << " allreduce";
  Printer.printOptionalAttrDict(llvm::to_vector((*this)->getDiscardableAttrs()));
  Printer << " : " << getInputs().getTypes();
  if (!Named) {
    Printer << " ";
    Printer.printRegion(getCombiner());
  }
}

} // namespace lanesmith::lane

#define GET_OP_CLASSES
#include "ir/dialect/LaneOps.cpp.inc"
