#include "device/simulator/machine/Transfer.h"

#include "device/simulator/checks/Races.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

uint64_t lowBytes(unsigned Size) { return maskTrailingOnes<uint64_t>(8 * Size); }

uint64_t readBytes(const Bytes &From, uint32_t Offset, unsigned Size) {
  switch (Size) {
  case 1:
    return From[Offset];
  case 2:
    return readAt<uint16_t>(&From[Offset]);
  case 4:
    return readAt<uint32_t>(&From[Offset]);
  default:
    return readAt<uint64_t>(&From[Offset]);
  }
}

Datum readFrame(const Register *Frame, unsigned Lane, uint32_t Offset, unsigned Size) {
  Datum D;
  for (unsigned Word = 0; Word < divideCeil(Size, 4); ++Word) {
    const Register &R = Frame[Offset / 4 + Word];
    auto Extract = [&](uint64_t Bits) {
      return Bits >> (Offset % 4 * 8) << (32 * Word) & lowBytes(Size);
    };
    D.Value |= Extract(R.Value[Lane]);
    if (uint64_t Unknown = Extract(R.unknown(Lane))) {
      D.Unknown |= Unknown;
      D.Origin = Origins::prefer(D.Origin, R.Origin[Lane]);
    }
  }
  return D;
}

void writeFrame(Register *Frame, unsigned Lane, uint32_t Offset, unsigned Size, const Datum &D) {
  unsigned Shift = Offset % 4 * 8;
  for (unsigned Word = 0; Word < divideCeil(Size, 4); ++Word) {
    Register &R = Frame[Offset / 4 + Word];
    uint32_t Mask = lowBytes(Size) << Shift;
    auto Place = [&](uint64_t Bits) -> uint32_t { return Bits >> (32 * Word) << Shift & Mask; };
    R.Value[Lane] = (R.Value[Lane] & ~Mask) | Place(D.Value);
    uint32_t Kept = R.unknown(Lane) & ~Mask, Added = Place(D.Unknown);
    R.setUnknown(Lane, Kept | Added,
                 Origins::prefer(Kept ? R.Origin[Lane] : 0, Added ? D.Origin : 0));
  }
}

void recordOrigin(Warp &W, Region &R, unsigned Lane, uint32_t Offset, unsigned Size, OriginId Id) {
  R.MayHoldUnknown = true;
  R.OriginPages.resize(std::max(R.OriginPages.size(), R.Pages.size()));
  std::vector<OriginId> &Ids = R.OriginPages[Offset / Page::Bytes];
  if (Ids.capacity() == 0)
    W.M->charge(Page::Bytes * sizeof(OriginId));
  Ids.resize(Page::Bytes);
  std::fill_n(&Ids[Offset % Page::Bytes], Size,
              R.Owner ? Id : W.M->Unknowns.addStore(Id, W.site(), W.thread(Lane)));
}

Datum datumOf(const Register &R, unsigned Lane) {
  return {R.Value[Lane], R.unknown(Lane), R.Origin[Lane]};
}

void loadByLane(Warp &W, const Target &T, unsigned Size, Register *const *Words) {
  for (unsigned Lane : LanesOf(T.Lanes))
    for (unsigned Word = 0; Word < divideCeil(Size, 4); ++Word) {
      Datum D = readDatum(W, T, Lane, T.Offsets[Lane] + 4 * Word, std::min(Size, 4U));
      Words[Word]->Value[Lane] = D.Value;
      Words[Word]->setUnknown(Lane, D.Unknown, D.Origin);
    }
}

bool isUniform(const Target &T) {
  uint32_t First = T.Offsets[firstLane(T.Lanes)];
  return !(T.Lanes & lanesWhere([&](unsigned Lane) { return T.Offsets[Lane] != First; }));
}

/// Of `Size` bytes, or one word of them.
template <unsigned Size>
using WordOf =
    std::conditional_t<Size == 1, uint8_t, std::conditional_t<Size == 2, uint16_t, uint32_t>>;

template <unsigned Size>
void loadRegion(Warp &W, const Target &T, Register *const *Words) {
  constexpr unsigned NumWords = (Size + 3) / 4;
  Region &R = *T.In;
  if (R.Watcher) {
    RaceChecker Checker(W, R);
    for (unsigned Lane : LanesOf(T.Lanes))
      Checker.forEachCell(T.Offsets[Lane], std::countr_zero(Size),
                          [&](Cell &C, uint32_t At, unsigned) { Checker.read(C, Lane, At); });
  }
  const uint8_t *Data = R.Data.data(), *Unknown = R.Unknown.data();
  uint32_t AnyUnknown = 0;
  for (unsigned Lane : LanesOf(T.Lanes))
    for (unsigned Word = 0; Word < NumWords; ++Word) {
      Words[Word]->Value[Lane] = readAt<WordOf<Size>>(Data + T.Offsets[Lane] + 4 * Word);
      AnyUnknown |= readAt<WordOf<Size>>(Unknown + T.Offsets[Lane] + 4 * Word);
    }
  for (unsigned Word = 0; Word < NumWords; ++Word)
    Words[Word]->Tainted &= ~T.Lanes;
  if (AnyUnknown)
    loadByLane(W, T, Size, Words);
}

/// Whether the part of a lane's store that starts `Skip` bytes into it changes a cell.
bool changesCell(const Region &R, const Register *const *Words, unsigned Lane, uint32_t Skip,
                 uint32_t At, unsigned Width) {
  for (unsigned Done = 0; Done < Width; Done += 4) {
    const Register &Word = *Words[(Skip + Done) / 4];
    unsigned Shift = Skip % 4 * 8;
    if (wouldChange(R, At + Done, std::min(Width, 4U),
                    {Word.Value[Lane] >> Shift, Word.unknown(Lane) >> Shift}))
      return true;
  }
  return false;
}

template <unsigned Size>
void storeRegion(Warp &W, const Target &T, const Register *const *Words) {
  constexpr unsigned NumWords = (Size + 3) / 4;
  Region &R = *T.In;
  RaceChecker Checker(W, R);
  LaneMask Tainted = 0;
  for (unsigned Word = 0; Word < NumWords; ++Word)
    Tainted |= Words[Word]->Tainted;
  uint8_t *Data = R.Data.data(), *Unknown = R.Unknown.data();

  // Lane by lane, because each must be compared with what the ones before it stored.
  for (unsigned Lane : LanesOf(T.Lanes)) {
    uint32_t Offset = T.Offsets[Lane];
    Checker.forEachCell(Offset, std::countr_zero(Size), [&](Cell &C, uint32_t At, unsigned Width) {
      Checker.write(C, Lane, At,
                    [&] { return changesCell(R, Words, Lane, At - Offset, At, Width); });
    });
    if (Tainted & laneBit(Lane)) [[unlikely]] {
      for (unsigned Word = 0; Word < NumWords; ++Word)
        writeDatum(W, T, Lane, Offset + 4 * Word, sizeof(WordOf<Size>),
                   datumOf(*Words[Word], Lane));
      continue;
    }
    for (unsigned Word = 0; Word < NumWords; ++Word)
      std::memcpy(Data + Offset + 4 * Word, &Words[Word]->Value[Lane], sizeof(WordOf<Size>));
    std::memset(Unknown + Offset, 0, Size);
  }
}

} // namespace

Datum readDatum(Warp &W, const Window &From, unsigned Lane, uint32_t Offset, unsigned Size) {
  if (From.Frame)
    return readFrame(From.Frame, Lane, Offset, Size);
  const Region &R = *From.In;
  Datum D{readBytes(R.Data, Offset, Size), readBytes(R.Unknown, Offset, Size)};
  if (!D.Unknown)
    return D;
  for (unsigned Byte = 0; Byte < Size; ++Byte)
    if (R.Unknown[Offset + Byte])
      D.Origin = Origins::prefer(D.Origin, R.originAt(Offset + Byte));
  if (!D.Origin) {
    uint64_t Address = From.Start + Offset + countr_zero(D.Unknown) / 8;
    Address |= R.Owner ? address::GenericWindow : 0;
    D.Origin = W.M->Unknowns.add(Cause::UnwrittenMemory, {W.site(), W.thread(Lane), Address});
  }
  return D;
}

void writeDatum(Warp &W, const Window &To, unsigned Lane, uint32_t Offset, unsigned Size, Datum D) {
  if (To.Frame)
    return writeFrame(To.Frame, Lane, Offset, Size, D);
  std::memcpy(&To.In->Data[Offset], &D.Value, Size);
  std::memcpy(&To.In->Unknown[Offset], &D.Unknown, Size);
  if (D.Unknown & lowBytes(Size))
    recordOrigin(W, *To.In, Lane, Offset, Size, D.Origin);
}

bool wouldChange(const Region &R, uint32_t Offset, unsigned Size, const Datum &D) {
  uint64_t Differences = (readBytes(R.Unknown, Offset, Size) ^ D.Unknown) |
                         ((readBytes(R.Data, Offset, Size) ^ D.Value) & ~D.Unknown);
  return Differences & lowBytes(Size);
}

void loadWords(Warp &W, const Target &T, unsigned Size, Register *const *Words) {
  static constexpr std::array BySize = {loadRegion<1>, loadRegion<2>,  loadRegion<4>,
                                        loadRegion<8>, loadRegion<16>, loadRegion<32>};
  if (T.In)
    return BySize[countr_zero(Size)](W, T, Words);
  if (Size < 4 || !isUniform(T))
    return loadByLane(W, T, Size, Words);
  const Register *First = T.Frame + T.Offsets[firstLane(T.Lanes)] / 4;
  for (unsigned Word = 0; Word < Size / 4; ++Word)
    Words[Word]->copy(First[Word], T.Lanes);
}

void storeWords(Warp &W, const Target &T, unsigned Size, const Register *const *Words) {
  static constexpr std::array BySize = {storeRegion<1>, storeRegion<2>,  storeRegion<4>,
                                        storeRegion<8>, storeRegion<16>, storeRegion<32>};
  if (T.In)
    return BySize[countr_zero(Size)](W, T, Words);
  bool ByPlane = Size >= 4 && isUniform(T);
  for (unsigned Word = 0; Word < divideCeil(Size, 4); ++Word) {
    if (ByPlane)
      T.Frame[T.Offsets[firstLane(T.Lanes)] / 4 + Word].copy(*Words[Word], T.Lanes);
    for (unsigned Lane : LanesOf(ByPlane ? 0 : T.Lanes))
      writeFrame(T.Frame, Lane, T.Offsets[Lane] + 4 * Word, std::min(Size, 4U),
                 datumOf(*Words[Word], Lane));
  }
}

} // namespace lanesmith::sim
