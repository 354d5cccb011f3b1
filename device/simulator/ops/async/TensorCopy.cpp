// Bulk copies of a box of a tensor, between global and shared memory.

#include "device/simulator/ops/FloatFormat.h"
#include "device/simulator/ops/async/Copies.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned Piece = 16, SharedAlignment = 128;

enum class Mode : uint8_t { Tile, FourRows, Im2col };

/// An instruction's `Immediate`. A store's sources are the map, the coordinates and the shared
/// address. A load's start with that address, and have in its place an mbarrier, the offsets of
/// im2col and a mask of CTAs.
struct alignas(8) Form {
  uint8_t Rank;
  Mode Rows;
  bool HasMask, InPairs, Reduces;
  Update Kind;
  std::array<uint8_t, 2> Unused{};

  unsigned numCoordinates() const { return Rows == Mode::FourRows ? 5 : Rank; }
  unsigned numOffsets() const { return Rows == Mode::Im2col ? Rank - 2 : 0; }
};

using Coordinates = std::array<int64_t, TensorMap::MaxRank>;

/// One lane's copy.
class TensorCopy {
public:
  TensorCopy(Warp &W, const Instruction &I, unsigned Lane)
      : W(W), I(I), Lane(Lane), How(std::bit_cast<Form>(I.Immediate)),
        IsStore(I.Does == Work::BulkStore) {}

  void run() {
    OperandReader Operands(W, I, Lane);
    const uint64_t FirstAddress = IsStore ? 0 : Operands.address(), MapAddress = Operands.value();
    for (int64_t &Each : MutableArrayRef(Start).take_front(How.numCoordinates()))
      Each = static_cast<int32_t>(Operands.value());
    const uint64_t LastAddress = Operands.address();
    SharedAddress = IsStore ? LastAddress : FirstAddress;
    for (int64_t &Each : MutableArrayRef(Offsets).slice(1, How.numOffsets()))
      Each = Operands.value();
    const auto Mask = How.HasMask ? std::optional<uint16_t>(Operands.value()) : std::nullopt;

    if (!readMap(MapAddress))
      return;
    findRows();
    const std::optional<Span> Box =
        findSpan(W, Lane, I.Memory.In, SharedAddress, sharedExtent(), SharedAlignment);
    if (!Box)
      return;
    if (IsStore)
      return store(*Box);
    if (const std::optional<Span> Barrier =
            findMbarrierSpan(W, Lane, Space::SharedCluster, LastAddress))
      if (auto All = findDestinations(W, Lane, *Box, *Barrier, Mask, How.InPairs); !All.empty())
        load(All);
  }

private:
  bool refuse(const Twine &Why) {
    stopAtBadAccess(W, Lane, Why, addressIn(*W.M, *MapSpan.In, MapSpan.Offset), 0);
    return false;
  }

  bool giveUp(const Twine &What) {
    W.M->stop(Verdict::Unsupported, "the simulator has no tensor copy with " + What,
              {{W.site(), W.Id, laneBit(Lane)}});
    return false;
  }

  bool readMap(uint64_t Address) {
    const std::optional<Span> Found = findSpan(W, Lane, Space::Generic, Address,
                                               TensorMap::ObjectBytes, TensorMap::ObjectAlignment);
    if (!Found)
      return false;
    MapSpan = *Found;
    if (MapSpan.In->Screened && !MapSpan.In->Screened->admitsRead()) {
      W.M->haltAt(*MapSpan.In->Screened);
      return false;
    }
    std::memcpy(&Map, MapSpan.data(), sizeof(Map));
    if (MapSpan.In->Owner || MapSpan.In->hasUnknown(MapSpan.Offset, sizeof(Map)))
      return refuse(MapSpan.In->Owner ? "with a tensor map in shared memory"
                                      : "with a tensor map that is not fully written");
    if (std::optional<std::string> Defect = Map.defect())
      return refuse("with a bad tensor map: " + *Defect);
    if (Map.rank() != How.Rank || Map.IsIm2col != (How.Rows == Mode::Im2col) ||
        (How.Rows == Mode::FourRows && Map.Box[1] != 1))
      return refuse("with a tensor map of another rank or mode");
    if (Start[0] * Map.elementBits() % (8 * Piece) != 0)
      return refuse(
          formatv("from element {0} of a row, which is not a multiple of 16 bytes", Start[0]));
    if (IsStore && any_of(Start, [](int64_t Each) { return Each < 0; }))
      return refuse("to a negative coordinate");

    RowBytes = Map.Box[0] * Map.elementBits() / 8;
    PackedPiece = Map.Type > TensorMap::B4 ? 2 * Map.elementBits() : Piece;
    Pitch =
        std::max<unsigned>(RowBytes / PackedPiece * Piece, Map.Swizzle ? Map.swizzleBytes() : 0);
    if (Map.Interleave || Map.Swizzle > 3 || Map.SwizzleAtom == 2)
      return giveUp("this layout");
    if (Map.Type >= TensorMap::B4 && (IsStore || Map.Extents[0] * Map.elementBits() % 8 != 0))
      return giveUp("these elements of under a byte");
    return true;
  }

  /// The row's address, if it is within the tensor.
  void addRow(const Coordinates &At) {
    std::optional<uint64_t> Address = Map.Address;
    for (unsigned Axis = 1; Axis < Map.rank() && Address; ++Axis)
      Address = At[Axis] >= 0 && At[Axis] < Map.Extents[Axis]
                    ? std::optional(*Address + At[Axis] * Map.Strides[Axis - 1])
                    : std::nullopt;
    Rows.push_back(Address);
  }

  void findRows() {
    if (How.Rows == Mode::FourRows) {
      for (int64_t Row : drop_begin(Start))
        addRow({0, Row});
      return;
    }
    // No shared memory holds more, so such a box is out of bounds.
    constexpr size_t MostRows = 1 << 15;
    const bool IsTile = How.Rows == Mode::Tile;
    Coordinates At = Start;
    for (unsigned Axis = 0; Axis < Map.rank() && Rows.size() < (IsTile ? MostRows : Map.Box[1]);) {
      Coordinates Shifted;
      std::ranges::transform(At, Offsets, Shifted.begin(), std::plus());
      addRow(Shifted);
      for (Axis = 1; Axis < Map.rank(); ++Axis) {
        At[Axis] += Map.Steps[Axis];
        if (IsTile ? At[Axis] < Start[Axis] + Map.Box[Axis]
                   : Axis == Map.LastAxis ||
                         At[Axis] < int64_t{Map.Extents[Axis]} + Map.UpperCorner[Axis - 1])
          break;
        At[Axis] = IsTile ? Start[Axis] : Map.LowerCorner[Axis - 1];
      }
    }
  }

  uint32_t sharedExtent() const { return Rows.size() * Pitch; }

  /// Calls `Visit(Offset in the packed box, Offset in shared memory)` for each piece.
  template <class Visitor>
  void forEachPiece(Visitor Visit) const {
    const unsigned AtomShift = Map.SwizzleAtom == 0 ? 4 : Map.SwizzleAtom == 1 ? 5 : 6;
    for (uint32_t Row = 0; Row < Rows.size(); ++Row)
      for (uint32_t Index = 0; Index < RowBytes / PackedPiece; ++Index)
        Visit(Row * RowBytes + Index * PackedPiece,
              swizzled(SharedAddress + Row * Pitch + Index * Piece, Map.swizzleBytes(), AtomShift) -
                  SharedAddress);
  }

  /// Calls `Visit(Offset in the packed box, Span, Size)` on the part of each row that is within the
  /// tensor, until it or an access fails.
  template <class Visitor>
  bool forEachRowInside(const Operation &Work, Visitor Visit) {
    const int64_t Begin = std::max<int64_t>(Start[0], 0),
                  End = std::min<int64_t>(Start[0] + Map.Box[0], Map.Extents[0]);
    const int64_t Bits = Map.elementBits(), Size = (End - Begin) * Bits / 8;
    std::optional<RangeChecker> Checker;
    Window Near;
    for (auto [Row, Address] : enumerate(Rows)) {
      if (!Address || Size <= 0)
        continue;
      const std::optional<Span> At =
          findSpan(W, Lane, Space::Global, *Address + Begin * Bits / 8, Size, 1, Near);
      if (!At)
        return false;
      if (!Checker || &Checker->region() != At->In)
        Checker.emplace(W, *At->In, Work);
      if (!Visit(Row * RowBytes + (Begin - Start[0]) * Bits / 8, *Checker, *At, Size))
        return false;
    }
    return true;
  }

  void checkMap(Operation Work) {
    Work.Through = Proxy::Descriptor;
    Work.Object = address::tagOfTensorMap(addressIn(*W.M, *MapSpan.In, MapSpan.Offset));
    RangeChecker(W, *MapSpan.In, Work).read(MapSpan.Offset, TensorMap::ObjectBytes, laneBit(Lane));
  }

  void roundToTf32(MutableArrayRef<uint8_t> Bytes) const {
    for (size_t Offset = 0; Offset < Bytes.size(); Offset += 4) {
      uint32_t Word = readAt<uint32_t>(&Bytes[Offset]);
      Word = Map.Type == TensorMap::TF32Ftz ? Single.flushed(Word) : Word;
      if (!Single.isNaN(Word))
        Word = (Word + 0xFFF + (Word >> 13 & 1)) & ~0x1FFFU;
      std::memcpy(&Bytes[Offset], &Word, 4);
    }
  }

  /// The same bytes as shared memory holds them, or the other way round.
  template <bool ToShared>
  Parcel rearranged(const Parcel &From, size_t Size) const {
    Parcel To(W, Lane, Size);
    To.Origin = From.Origin;
    To.IsApproximate = From.IsApproximate;
    To.Unknown.resize(From.Unknown.empty() ? 0 : Size);
    for (auto Bytes : {&Parcel::Data, &Parcel::Unknown})
      if (!(From.*Bytes).empty())
        forEachPiece([&](uint32_t Packed, uint32_t Shared) {
          uint8_t *Target = &(To.*Bytes)[ToShared ? Shared : Packed];
          const uint8_t *Source = &(From.*Bytes)[ToShared ? Packed : Shared];
          PackedPiece == Piece ? std::memcpy(Target, Source, Piece)
                               : std::memcpy(Target, Source, PackedPiece);
        });
    return To;
  }

  /// Calls `Visit(Offset, Size)` on the ranges of shared memory that the box takes.
  template <class Visitor>
  void forEachSharedRange(Visitor Visit) const {
    if (RowBytes / PackedPiece * Piece == Pitch)
      Visit(0, sharedExtent());
    else
      forEachPiece([&](uint32_t, uint32_t Shared) { Visit(Shared, Piece); });
  }

  void load(ArrayRef<Destination> All) {
    Parcel Packed(W, Lane, Rows.size() * RowBytes);
    // In every format of 16 bits or more, this pattern is a NaN.
    for (size_t Byte = 0; Byte < (Map.FillsNan ? Packed.Data.size() : 0); ++Byte)
      Packed.Data[Byte] = Byte % 2 ? 0x7F : 0xF7;
    const Operation Reading = deliveryTo(W, Lane, *nearestOf(W, All).Barrier, Proxy::Async);
    checkMap(Reading);
    if (!forEachRowInside(Reading, [&](size_t At, RangeChecker &Checker, Span From, uint32_t Size) {
          return Checker.read(From.Offset, Size, laneBit(Lane)) &&
                 (Packed.fetch(At, From, Size), true);
        }))
      return;
    if (Map.Type == TensorMap::TF32 || Map.Type == TensorMap::TF32Ftz)
      roundToTf32(Packed.Data);
    const Parcel Box = rearranged</*ToShared=*/true>(Packed, sharedExtent());
    for (const Destination &Each : All) {
      RangeChecker Writer(W, *Each.To.In, deliveryTo(W, Lane, *Each.Barrier, Proxy::Async));
      forEachSharedRange([&](uint32_t Offset, uint32_t Size) {
        storeRange(Box, Offset, Writer, {Each.To.In, Each.To.Offset + Offset}, Size, std::nullopt);
      });
      deliverBytes(W, Lane, *Each.Barrier, Packed.Data.size());
    }
  }

  void store(Span From) {
    using enum Type;
    constexpr std::array Types{U8, U16, U32, S32, U64, S64, F16, F32, F32, F64, BF16, F32, F32};
    const BulkStore Store(W, Lane);
    checkMap(Store.Reading);
    Parcel Box(W, Lane, sharedExtent());
    RangeChecker Reader(W, *From.In, Store.Reading);
    forEachSharedRange([&](uint32_t Offset, uint32_t Size) {
      Reader.read(From.Offset + Offset, Size, laneBit(Lane));
      Box.fetch(Offset, {From.In, From.Offset + Offset}, Size);
    });
    const Parcel Packed = rearranged</*ToShared=*/false>(Box, Rows.size() * RowBytes);
    const auto Combining =
        How.Reduces ? std::optional(Reduction{How.Kind, Types[Map.Type]}) : std::nullopt;
    forEachRowInside(Store.Writing, [&](size_t At, RangeChecker &Checker, Span To, uint32_t Size) {
      return storeRange(Packed, At, Checker, To, Size, Combining);
    });
  }

  Warp &W;
  const Instruction &I;
  const unsigned Lane;
  const Form How;
  const bool IsStore;
  Coordinates Start{}, Offsets{};
  TensorMap Map;
  Span MapSpan;
  uint32_t SharedAddress = 0;
  /// A row's bytes in global memory, how many of them fill a piece, and a row's room when shared.
  unsigned RowBytes = 0, PackedPiece = 0, Pitch = 0;
  SmallVector<std::optional<uint64_t>, 128> Rows;
};

void copyTensors(Warp &W, const Instruction &I, LaneMask Lanes) {
  for (unsigned Lane : LanesOf(areKnown(W, I.listedSources(), Lanes) ? Lanes : 0))
    if (!W.M->Halted)
      TensorCopy(W, I, Lane).run();
}

void takeMapAndCoordinates(Decoder &D, unsigned Count) {
  D.require(D.isAtAddress());
  D.Lex.expect('[');
  D.source(Type::B64);
  D.sources(Type::B32, Count);
  D.Lex.expect(']');
}

} // namespace

void decodeTensorCopy(Decoder &D, bool Reduces) {
  const bool IsStore = D.requireOneOf({"mbarrier::complete_tx::bytes", "bulk_group"});
  D.beginWork(IsStore ? Work::BulkStore : Work::BulkLoad);
  Form How{.Rank = static_cast<uint8_t>(1 + D.requireOneOf({"1d", "2d", "3d", "4d", "5d"})),
           .Reduces = Reduces};
  How.Rows = D.take(IsStore ? "tile::scatter4" : "tile::gather4") ? Mode::FourRows
             : !IsStore && D.take("im2col")                       ? Mode::Im2col
                                                                  : Mode::Tile;
  D.take("tile");
  How.HasMask = D.take("multicast::cluster");
  How.InPairs = D.takeOneOf({"cta_group::1", "cta_group::2"}) == 1;
  How.Kind = Reduces ? takeUpdate(D) : Update::Exchange;
  const bool HasPolicy = takeCacheHints(D);
  const Space To = D.takeSpace(), From = D.takeSpace();
  D.I.Memory.In = IsStore ? From : To;
  D.require(
      (IsStore ? To : From) == Space::Global && hasShortAddresses(D.I.Memory.In) &&
      (IsStore || !Reduces) &&
      (How.Rows == Mode::Tile || (How.Rows == Mode::FourRows ? How.Rank == 2 : How.Rank >= 3)));
  if (D.Lex.error())
    return;
  if (!IsStore)
    D.listedAddress(To);
  takeMapAndCoordinates(D, How.numCoordinates());
  D.listedAddress(D.I.Memory.In);
  if (How.numOffsets())
    D.sources(Type::B16, How.numOffsets());
  if (How.HasMask)
    D.source(Type::B16);
  if (HasPolicy)
    D.ignoreSource(Type::B64);
  D.I.Immediate = std::bit_cast<int64_t>(How);
  D.I.Run = copyTensors;
}

} // namespace lanesmith::sim
