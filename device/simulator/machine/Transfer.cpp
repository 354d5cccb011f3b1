#include "device/simulator/machine/Transfer.h"

#include "device/memory-model/RaceChecker.h"

using namespace llvm;
using lanesmith::memory_model::Cell;
using lanesmith::memory_model::Page;
using lanesmith::memory_model::RaceChecker;

namespace lanesmith::sim {
namespace {

uint64_t lowBytes(unsigned Size) { return maskTrailingOnes<uint64_t>(8 * Size); }

uint64_t readBytes(ArrayRef<uint8_t> From, uint32_t Offset, unsigned Size) {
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

uint64_t unknownBits(const Region &R, uint32_t Offset, unsigned Size) {
  return R.Unknown.empty() ? 0 : readBytes(R.Unknown, Offset, Size);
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

/// Moves `Size` bytes from one place in a word to another, as passing a narrow parameter does.
void moveField(Register &To, unsigned ToByte, const Register &From, unsigned FromByte,
               unsigned Size, bool KeepsTheRest, LaneMask Lanes) {
  uint32_t Field = lowBytes(Size) << (8 * ToByte), Kept = KeepsTheRest ? ~Field : 0;
  auto Moved = [=](uint32_t Word) { return Word >> (8 * FromByte) << (8 * ToByte) & Field; };
  auto Merged = [&](const Plane &Old, const Plane &New) {
    return planeOf([&](unsigned Lane) { return (Old[Lane] & Kept) | Moved(New[Lane]); });
  };
  assign(To.Value, Merged(To.Value, From.Value), Lanes);
  if (!((To.Tainted | From.Tainted) & Lanes))
    return;
  Plane Old = To.unknownPlane(), New = From.unknownPlane();
  Plane Blamed = planeOf([&](unsigned Lane) {
    OriginId Earlier = To.Origin[Lane], Added = From.Origin[Lane];
    return Origins::prefer(Old[Lane] & Kept ? Earlier : 0, Moved(New[Lane]) ? Added : 0);
  });
  To.setUnknown(Merged(Old, New), Blamed, Lanes);
}

void recordOrigin(Warp &W, Region &R, unsigned Lane, uint32_t Offset, unsigned Size, OriginId Id) {
  R.OriginPages.resize(std::max<size_t>(R.OriginPages.size(), Offset / Page::Bytes + 1));
  std::vector<OriginId> &Ids = R.OriginPages[Offset / Page::Bytes];
  if (Ids.capacity() == 0)
    W.M->charge(Page::Bytes * sizeof(OriginId));
  Ids.resize(Page::Bytes);
  std::fill_n(&Ids[Offset % Page::Bytes], Size,
              R.Owner ? Id : W.M->Unknowns.addStore(Id, W.site(), W.thread(Lane)));
}

[[gnu::noinline]] void storeByWord(Warp &W, const LaneAccesses &T, unsigned Lane, unsigned Size,
                                   const Register *const *Words) {
  for (unsigned Word = 0; Word < divideCeil(Size, 4); ++Word) {
    const Register &R = *Words[Word];
    writeDatum(W, T, Lane, T.Offsets[Lane] + 4 * Word, std::min(Size, 4U),
               {R.Value[Lane], R.unknown(Lane), R.Origin[Lane]});
  }
}

[[gnu::noinline]] void loadByLane(Warp &W, const LaneAccesses &T, unsigned Size,
                                  Register *const *Words) {
  for (unsigned Lane : LanesOf(T.Lanes))
    for (unsigned Word = 0; Word < divideCeil(Size, 4); ++Word) {
      Datum D = readDatum(W, T, Lane, T.Offsets[Lane] + 4 * Word, std::min(Size, 4U));
      Words[Word]->Value[Lane] = D.Value;
      Words[Word]->setUnknown(Lane, D.Unknown, D.Origin);
    }
}

[[gnu::always_inline]] inline LaneMask lanesLike(const Plane &Words, unsigned Model) {
  return lanesWhere([&, Word = Words[Model]](unsigned Lane) { return Words[Lane] == Word; });
}

/// Calls `Visit(Lanes, FirstOfThem)` on each group of lanes that `Like(Lane)` puts together. If the
/// first lane is alone then, in a regular pattern, so are the rest, and no more groups are sought.
template <class Grouping, class Visitor>
[[gnu::always_inline]] inline void forEachGroup(LaneMask Lanes, Grouping Like, Visitor Visit) {
  while (Lanes) {
    LaneMask Group = Lanes & Like(firstLane(Lanes));
    if ((Group & (Group - 1)) == 0)
      break;
    Visit(Group, firstLane(Lanes));
    Lanes &= ~Group;
  }
  for (; Lanes; Lanes &= Lanes - 1)
    Visit(Lanes & -Lanes, firstLane(Lanes));
}

/// Of `Size` bytes, or one word of them.
template <unsigned Size>
using WordOf =
    std::conditional_t<Size == 1, uint8_t, std::conditional_t<Size == 2, uint16_t, uint32_t>>;

/// In a dense access the whole warp touches consecutive bytes, in the order of its lanes.
enum class Pattern : uint8_t { Dense, Uniform, Scattered };

template <unsigned Size>
[[gnu::always_inline]] inline Pattern patternOf(const LaneAccesses &T) {
  if (T.Lanes == AllLanes && T.hasStride(Size))
    return Pattern::Dense;
  return T.hasStride(0) ? Pattern::Uniform : Pattern::Scattered;
}

/// The cells of a dense access to words, if they are in one page and a word wide.
[[gnu::always_inline]] inline Cell *cellsOfPlane(RaceChecker &Checker, uint32_t Offset) {
  const Page &P = Checker.pageAt(Offset, 2);
  bool Fits = P.Shift == 2 && Offset % Page::Bytes + sizeof(Plane) <= Page::Bytes;
  return Fits ? &P.cellAt(Offset) : nullptr;
}

template <unsigned Size>
[[gnu::always_inline]] inline void checkLoad(Warp &W, const LaneAccesses &T, bool IsPlane) {
  RaceChecker Checker(W.Agents, *T.In, W.site(),
                      W.Next[-1].Memory.NonCoherent && !T.In->Owner
                          ? memory_model::Proxy::NonCoherent
                          : memory_model::Proxy::Generic);
  if (Cell *Cells = IsPlane ? cellsOfPlane(Checker, T.Offsets[0]) : nullptr) {
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Checker.read(Cells[Lane], laneBit(Lane), T.Offsets[Lane]);
    return;
  }
  forEachGroup(
      T.Lanes, [&](unsigned Lane) { return lanesLike(T.Offsets, Lane); },
      [&](LaneMask Group, unsigned Lane) __attribute__((always_inline)) {
        Checker.forEachCell(T.Offsets[Lane], std::countr_zero(Size),
                            [&](Cell &C, uint32_t At, unsigned) { Checker.read(C, Group, At); });
      });
}

/// Whether any lane's access has a bit that is not zero in `Bits`.
template <unsigned Size>
[[gnu::always_inline]] inline bool touchesAny(const uint8_t *Bits, const LaneAccesses &T,
                                              Pattern Form) {
  uint32_t Any = 0;
  auto Add = [&](uint32_t Offset) __attribute__((always_inline)) {
    for (unsigned Word = 0; Word < (Size + 3) / 4; ++Word)
      Any |= readAt<WordOf<Size>>(Bits + Offset + 4 * Word);
  };
  if (Form == Pattern::Dense)
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Add(T.Offsets[0] + Size * Lane);
  else
    for (unsigned Lane : LanesOf(Form == Pattern::Uniform ? T.Lanes & -T.Lanes : T.Lanes))
      Add(T.Offsets[Lane]);
  return Any != 0;
}

template <unsigned Size>
[[gnu::always_inline]] inline void loadRegion(Warp &W, const LaneAccesses &T,
                                              Register *const *Words) {
  const Region &R = *T.In;
  const Pattern Form = patternOf<Size>(T);
  if (R.Home)
    checkLoad<Size>(W, T, Size == 4 && Form == Pattern::Dense);
  else if (R.Screened && !R.Screened->admitsRead())
    return W.M->haltAt(*R.Screened);
  if (!R.Unknown.empty() && touchesAny<Size>(R.Unknown.data(), T, Form))
    return loadByLane(W, T, Size, Words);

  constexpr unsigned NumWords = (Size + 3) / 4;
  const uint32_t First = T.firstOffset();
  if (Form == Pattern::Dense) {
    std::array<Plane, NumWords> Values;
    const uint8_t *From = &R.Data[First];
    LANESMITH_VECTOR_LOOP
    for (size_t Lane = 0; Lane < WarpSize; ++Lane)
      for (size_t Word = 0; Word < NumWords; ++Word)
        Values[Word][Lane] = readAt<WordOf<Size>>(From + Size * Lane + 4 * Word);
    for (unsigned Word = 0; Word < NumWords; ++Word)
      Words[Word]->setKnown(Values[Word], AllLanes);
    return;
  }
  for (unsigned Word = 0; Word < NumWords; ++Word) {
    const uint8_t *Data = R.Data.data() + 4 * Word;
    Register &To = *Words[Word];
    To.Tainted &= ~T.Lanes;
    if (Form == Pattern::Uniform)
      assign(To.Value, splat(readAt<WordOf<Size>>(Data + First)), T.Lanes);
    else
      for (unsigned Lane : LanesOf(T.Lanes))
        To.Value[Lane] = readAt<WordOf<Size>>(Data + T.Offsets[Lane]);
  }
}

/// Whether the part of a lane's store that starts `Skip` bytes into it changes a cell.
[[gnu::noinline]] bool changesCell(const Region &R, const Register *const *Words, unsigned Lane,
                                   uint32_t Skip, uint32_t At, unsigned Width) {
  for (unsigned Done = 0; Done < Width; Done += 4) {
    const Register &Word = *Words[(Skip + Done) / 4];
    unsigned Shift = Skip % 4 * 8;
    if (wouldChange(R, At + Done, std::min(Width, 4U),
                    {Word.Value[Lane] >> Shift, Word.unknown(Lane) >> Shift}))
      return true;
  }
  return false;
}

/// A store of known bits to a buffer that has a screen.
template <unsigned Size>
[[gnu::always_inline]] inline void storeScreened(Warp &W, const LaneAccesses &T,
                                                 const Register *const *Words) {
  constexpr unsigned NumWords = (Size + 3) / 4;
  Screen &S = *T.In->Screened;
  if (patternOf<Size>(T) == Pattern::Dense) {
    if (!S.claim(T.Offsets[0], Size * WarpSize))
      return W.M->haltAt(S);
    std::array<WordOf<Size>, NumWords * WarpSize> Interleaved;
    std::array<Plane, NumWords> Values;
    for (unsigned Word = 0; Word < NumWords; ++Word)
      Values[Word] = Words[Word]->Value;
    LANESMITH_VECTOR_LOOP
    for (size_t Lane = 0; Lane < WarpSize; ++Lane)
      for (size_t Word = 0; Word < NumWords; ++Word)
        Interleaved[NumWords * Lane + Word] = Values[Word][Lane];
    std::memcpy(&T.In->Data[T.Offsets[0]], Interleaved.data(), sizeof(Interleaved));
    return;
  }
  for (unsigned Lane : LanesOf(T.Lanes)) {
    if (!S.claim(T.Offsets[Lane], Size))
      return W.M->haltAt(S);
    for (unsigned Word = 0; Word < NumWords; ++Word)
      std::memcpy(&T.In->Data[T.Offsets[Lane] + 4 * Word], &Words[Word]->Value[Lane],
                  sizeof(WordOf<Size>));
  }
}

template <unsigned Size>
[[gnu::always_inline]] inline void storeRegion(Warp &W, const LaneAccesses &T,
                                               const Register *const *Words) {
  constexpr unsigned NumWords = (Size + 3) / 4;
  Region &R = *T.In;
  W.M->Progress += !R.Owner;
  LaneMask Tainted = 0;
  for (unsigned Word = 0; Word < NumWords; ++Word)
    Tainted |= Words[Word]->Tainted & T.Lanes;
  if (R.Screened)
    return !Tainted && R.Screened->admitsWrite() ? storeScreened<Size>(W, T, Words)
                                                 : W.M->haltAt(*R.Screened);

  RaceChecker Checker(W.Agents, R, W.site());
  uint8_t *Data = R.Data.data();
  auto MakeKnown = [&](uint32_t Offset, size_t Count) __attribute__((always_inline)) {
    if (!R.Unknown.empty())
      std::memset(&R.Unknown[Offset], 0, Count);
  };
  bool IsPlane = Size == 4 && !Tainted && patternOf<Size>(T) == Pattern::Dense;
  if (Cell *Cells = IsPlane ? cellsOfPlane(Checker, T.Offsets[0]) : nullptr) {
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Checker.write(Cells[Lane], laneBit(Lane), T.Offsets[Lane],
                    [&] { return changesCell(R, Words, Lane, 0, T.Offsets[Lane], 4); });
    std::memcpy(Data + T.Offsets[0], &Words[0]->Value, sizeof(Plane));
    MakeKnown(T.Offsets[0], sizeof(Plane));
    return;
  }

  auto SameStore = [&](unsigned Lane) __attribute__((always_inline)) {
    LaneMask Alike = Tainted ? 0 : lanesLike(T.Offsets, Lane);
    for (unsigned Word = 0; Word < NumWords; ++Word)
      Alike &= lanesLike(Words[Word]->Value, Lane);
    return Alike;
  };
  // In turn, because each must be compared with what the ones before it stored.
  forEachGroup(
      T.Lanes, SameStore, [&](LaneMask Group, unsigned Lane) __attribute__((always_inline)) {
        uint32_t Offset = T.Offsets[Lane];
        Checker.forEachCell(
            Offset, std::countr_zero(Size), [&](Cell &C, uint32_t At, unsigned Width) {
              Checker.write(C, Group, At,
                            [&] { return changesCell(R, Words, Lane, At - Offset, At, Width); });
            });
        if (Tainted & Group) [[unlikely]]
          return storeByWord(W, T, Lane, Size, Words);
        for (unsigned Word = 0; Word < NumWords; ++Word)
          std::memcpy(Data + Offset + 4 * Word, &Words[Word]->Value[Lane], sizeof(WordOf<Size>));
        MakeKnown(Offset, Size);
      });
}

/// Runs the one of `Bodies`, which are for 1, 2, 4 and so on bytes, that fits.
template <auto... Bodies, class WordList>
void bySize(unsigned Size, Warp &W, const LaneAccesses &T, WordList Words) {
  using Body = void (*)(Warp &, const LaneAccesses &, WordList);
  static constexpr Body Portable[] = {withoutHostVectors<Bodies>...};
  static constexpr Body Vectorized[] = {withHostVectors<Bodies>...};
  (W.M->HostVectors ? Vectorized : Portable)[countr_zero(Size)](W, T, Words);
}

} // namespace

Datum readDatum(Warp &W, const Window &From, unsigned Lane, uint32_t Offset, unsigned Size) {
  if (From.Frame)
    return readFrame(From.Frame, Lane, Offset, Size);
  const Region &R = *From.In;
  Datum D{readBytes(R.Data, Offset, Size), unknownBits(R, Offset, Size)};
  if (!D.Unknown)
    return D;
  for (unsigned Byte = 0; Byte < Size; ++Byte)
    if (R.Unknown[Offset + Byte])
      D.Origin = Origins::prefer(D.Origin, R.originAt(Offset + Byte));
  if (!D.Origin) {
    uint64_t Address = From.Start + Offset + countr_zero(D.Unknown) / 8;
    Address |= R.Owner && !R.IsTensorMemory ? address::GenericWindow : 0;
    D.Origin = W.M->Unknowns.add(OriginKind::UnwrittenMemory, {W.site(), W.thread(Lane), Address});
  }
  return D;
}

void writeDatum(Warp &W, const Window &To, unsigned Lane, uint32_t Offset, unsigned Size, Datum D) {
  if (To.Frame)
    return writeFrame(To.Frame, Lane, Offset, Size, D);
  Region &R = *To.In;
  std::memcpy(&R.Data[Offset], &D.Value, Size);
  if (D.Unknown & lowBytes(Size)) {
    R.Unknown.resize(R.Data.size());
    recordOrigin(W, R, Lane, Offset, Size, D.Origin);
  }
  if (!R.Unknown.empty())
    std::memcpy(&R.Unknown[Offset], &D.Unknown, Size);
}

bool wouldChange(const Region &R, uint32_t Offset, unsigned Size, const Datum &D) {
  uint64_t Differences = (unknownBits(R, Offset, Size) ^ D.Unknown) |
                         ((readBytes(R.Data, Offset, Size) ^ D.Value) & ~D.Unknown);
  return Differences & lowBytes(Size);
}

void loadWords(Warp &W, const LaneAccesses &T, unsigned Size, Register *const *Words) {
  if (T.In)
    return bySize<loadRegion<1>, loadRegion<2>, loadRegion<4>, loadRegion<8>, loadRegion<16>,
                  loadRegion<32>>(Size, W, T, Words);
  if (!T.hasStride(0))
    return loadByLane(W, T, Size, Words);
  const Register *First = T.Frame + T.firstOffset() / 4;
  if (Size < 4)
    moveField(**Words, 0, *First, T.firstOffset() % 4, Size, /*KeepsTheRest=*/false, T.Lanes);
  for (unsigned Word = 0; Word < Size / 4; ++Word)
    Words[Word]->copy(First[Word], T.Lanes);
}

void storeWords(Warp &W, const LaneAccesses &T, unsigned Size, const Register *const *Words) {
  if (T.In)
    return bySize<storeRegion<1>, storeRegion<2>, storeRegion<4>, storeRegion<8>, storeRegion<16>,
                  storeRegion<32>>(Size, W, T, Words);
  if (!T.hasStride(0)) {
    for (unsigned Lane : LanesOf(T.Lanes))
      storeByWord(W, T, Lane, Size, Words);
    return;
  }
  Register *First = T.Frame + T.firstOffset() / 4;
  if (Size < 4)
    moveField(*First, T.firstOffset() % 4, **Words, 0, Size, /*KeepsTheRest=*/true, T.Lanes);
  for (unsigned Word = 0; Word < Size / 4; ++Word)
    First[Word].copy(*Words[Word], T.Lanes);
}

} // namespace lanesmith::sim
