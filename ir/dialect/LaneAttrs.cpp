#include "ir/dialect/Lane.h"

#define GET_ATTRDEF_CLASSES
#include "ir/dialect/LaneAttrs.cpp.inc"

using namespace mlir;

namespace lanesmith::lane {

void LaneDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "ir/dialect/LaneAttrs.cpp.inc"
      >();
}

LayoutAttr LayoutAttr::get(MLIRContext *Context, const Layout &L) {
  SmallVector<unsigned, 4> Counts;
  SmallVector<int64_t, 64> All;
  for (Level At : AllLevels) {
    Counts.push_back(L[At].size());
    for (Bits Basis : L[At])
      All.append(L.shape().coordinates(Basis));
  }
  return Base::get(Context, L.shape().rank(), Counts, All);
}

Layout LayoutAttr::over(const Shape &S) const {
  Layout Result(S);
  ArrayRef<int64_t> Rest = getCoordinates();
  for (auto [At, Count] : llvm::zip_equal(AllLevels, getCounts()))
    for (unsigned I = 0; I < Count; ++I, Rest = Rest.drop_front(getRank()))
      Result[At].push_back(S.index(Rest.take_front(getRank())));
  return Result;
}

Attribute LayoutAttr::parse(AsmParser &Parser, Type) {
  const std::array<unsigned, 4> Most = {MaxRegisterBits, LaneBits, llvm::Log2_32(MaxWarps),
                                        llvm::Log2_32(MaxCtas)};
  std::array<unsigned, 4> Counts = {};
  SmallVector<int64_t> All;
  unsigned Rank = 0, Next = 0;

  auto ParseBasis = [&]() -> ParseResult {
    SMLoc Start = Parser.getCurrentLocation();
    size_t Before = All.size();
    if (Parser.parseCommaSeparatedList(AsmParser::Delimiter::Square,
                                       [&] { return Parser.parseInteger(All.emplace_back()); }))
      return failure();
    unsigned Size = All.size() - Before;
    if (Size == 0 || Size > MaxRank)
      return Parser.emitError(Start)
             << "a basis needs 1 to " << MaxRank << " coordinates, found " << Size;
    if (Rank && Size != Rank)
      return Parser.emitError(Start)
             << "a basis needs " << Rank << " coordinates like those before it, found " << Size;
    Rank = Size;
    if (++Counts[Next] > Most[Next])
      return Parser.emitError(Start) << "a layout has at most " << Most[Next] << " "
                                     << levelName(AllLevels[Next]) << " bases";
    return success();
  };
  auto ParseLevel = [&]() -> ParseResult {
    SMLoc Start = Parser.getCurrentLocation();
    StringRef Name;
    if (Parser.parseKeyword(&Name) || Parser.parseEqual())
      return failure();
    while (Next < AllLevels.size() && Name != levelName(AllLevels[Next]))
      ++Next;
    if (Next == AllLevels.size())
      return Parser.emitError(Start) << "expected register, lane, warp and block in this order, "
                                     << "found '" << Name << "'";
    ParseResult Result = Parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, ParseBasis);
    ++Next;
    return Result;
  };

  SMLoc Start = Parser.getCurrentLocation();
  if (Parser.parseCommaSeparatedList(AsmParser::Delimiter::LessGreater, ParseLevel))
    return {};
  if (unsigned Lanes = Counts[static_cast<unsigned>(Level::Lane)]; Lanes != LaneBits) {
    Parser.emitError(Start) << "a layout needs " << LaneBits << " lane bases, found " << Lanes;
    return {};
  }
  return get(Parser.getContext(), Rank, Counts, All);
}

void LayoutAttr::print(AsmPrinter &Printer) const {
  ArrayRef<int64_t> Rest = getCoordinates();
  StringRef Separator = "<";
  for (auto [At, Count] : llvm::zip_equal(AllLevels, getCounts())) {
    if (!Count)
      continue;
    Printer << std::exchange(Separator, ", ") << levelName(At) << " = [";
    for (unsigned I = 0; I < Count; ++I, Rest = Rest.drop_front(getRank()))
      Printer << (I ? ", [" : "[") << Rest.take_front(getRank()) << "]";
    Printer << "]";
  }
  Printer << ">";
}

LogicalResult LayoutAttr::verifyEncoding(ArrayRef<int64_t> Extents, Type,
                                         function_ref<InFlightDiagnostic()> EmitError) const {
  if (Extents.size() != getRank())
    return EmitError() << "the layout has rank " << getRank() << ", but the tensor has rank "
                       << Extents.size();
  for (int64_t Extent : Extents)
    if (Extent <= 0 || !llvm::isPowerOf2_64(Extent))
      return EmitError() << "extents must be powers of two, found "
                         << (ShapedType::isDynamic(Extent) ? "?" : std::to_string(Extent));
  if (getCounts().front() > MaxRegisterBits)
    return EmitError() << "a layout has at most " << MaxRegisterBits << " register bases, found "
                       << getCounts().front();
  Shape S(Extents);
  if (S.indexBits() > MaxElementBits)
    return EmitError() << "a tensor has at most 2^" << MaxElementBits << " elements, found 2^"
                       << S.indexBits();
  for (auto [I, Coordinate] : llvm::enumerate(getCoordinates()))
    if (int64_t Extent = Extents[I % getRank()]; Coordinate < 0 || Coordinate >= Extent)
      return EmitError() << "a basis must lie in dimension " << I % getRank() << " of extent "
                         << Extent << ", found " << Coordinate;
  if (unsigned Rank = over(S).map().rank(); Rank != S.indexBits())
    return EmitError() << "the layout must hold all " << S.size() << " elements, but holds "
                       << bit(Rank);
  return success();
}

LogicalResult RecipeAttr::verify(function_ref<InFlightDiagnostic()> EmitError, Pattern Kind,
                                 ArrayRef<int64_t> Arguments, uint32_t) {
  size_t Wanted = Kind == Pattern::Range || Kind == Pattern::Codes  ? 2
                  : Kind == Pattern::Bits || Kind == Pattern::Reals ? 0
                                                                    : 1;
  if (Arguments.size() != Wanted)
    return EmitError() << "'" << stringifyPattern(Kind) << "' takes " << Wanted
                       << " arguments, found " << Arguments.size();
  if (Kind == Pattern::Range && Arguments[0] > Arguments[1])
    return EmitError() << "a range must ascend, found " << Arguments[0] << " to " << Arguments[1];
  if (Wanted == 1 && Arguments[0] < 1)
    return EmitError() << "a rarity must be positive, found " << Arguments[0];
  return success();
}

} // namespace lanesmith::lane
