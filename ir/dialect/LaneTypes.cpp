#include "ir/dialect/Lane.h"

#define GET_TYPEDEF_CLASSES
#include "ir/dialect/LaneTypes.cpp.inc"

using namespace mlir;

namespace lanesmith::lane {

void LaneDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "ir/dialect/LaneTypes.cpp.inc"
      >();
}

int64_t BufferType::getNumElements() const { return ShapedType::getNumElements(getShape()); }

int64_t BufferType::getBytes() const { return getNumElements() * bytesOf(getElementType()); }

Type BufferType::parse(AsmParser &Parser) {
  SMLoc Start = Parser.getCurrentLocation();
  SmallVector<int64_t> Extents;
  Type Element;
  if (Parser.parseLess() || Parser.parseDimensionList(Extents, /*allowDynamic=*/false) ||
      Parser.parseType(Element))
    return {};
  Space Where = Space::Shared;
  bool Volatile = false;
  while (succeeded(Parser.parseOptionalComma())) {
    if (succeeded(Parser.parseOptionalKeyword("volatile"))) {
      Volatile = true;
      continue;
    }
    FailureOr<Space> Named = FieldParser<Space>::parse(Parser);
    if (failed(Named))
      return {};
    Where = *Named;
  }
  if (Parser.parseGreater())
    return {};
  return Parser.getChecked<BufferType>(Start, Parser.getContext(), Extents, Element, Where,
                                       Volatile);
}

void BufferType::print(AsmPrinter &Printer) const {
  Printer << "<";
  for (int64_t Extent : getShape())
    Printer << Extent << "x";
  Printer << getElementType();
  if (getSpace() != Space::Shared)
    Printer << ", " << stringifySpace(getSpace());
  Printer << (getIsVolatile() ? ", volatile>" : ">");
}

LogicalResult BufferType::verify(function_ref<InFlightDiagnostic()> EmitError,
                                 ArrayRef<int64_t> Extents, Type Element, Space, bool) {
  if (!isElementType(Element))
    return EmitError() << "a buffer cannot hold " << Element;
  if (Extents.size() > MaxRank)
    return EmitError() << "a buffer has rank at most " << MaxRank << ", found " << Extents.size();
  // Room for the bytes of the largest tuple that a conversion can move.
  const uint64_t Most = bit(MaxElementBits + 8);
  uint64_t Elements = 1;
  for (int64_t Extent : Extents)
    Elements = llvm::SaturatingMultiply<uint64_t>(Elements, Extent);
  if (Elements == 0 || Elements > Most)
    return EmitError() << "a buffer has 1 to " << Most << " elements, found " << Elements;
  return success();
}

} // namespace lanesmith::lane
