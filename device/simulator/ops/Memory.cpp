// Loads and stores.

#include "device/simulator/ops/Memory.h"

#include "device/simulator/machine/Banks.h"
#include "device/simulator/machine/Ranges.h"
#include "device/simulator/machine/Transfer.h"
#include "device/simulator/ops/Lanewise.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr TypeSet MemoryTypes = PlainTypes | ByteTypes;

/// Whether each word in memory is a whole register, with nothing to pack or to extend.
enum class Staging : bool { Direct, Packed };

using WordList = std::array<Register *, MaxTransferWords>;

[[gnu::always_inline]] inline WordList wordsOf(Warp &W, ArrayRef<Operand> Elements) {
  WordList Words;
  auto *Next = Words.begin();
  for (Operand Element : Elements) {
    *Next++ = W.at(Element);
    if (Element.isWide())
      *Next++ = W.at(Element) + 1;
  }
  return Words;
}

[[gnu::always_inline]] inline void noteAccess(Warp &W, const Instruction &I,
                                              const LaneAccesses &T) {
  if (T.In && T.In->Owner)
    countWavefronts(W.M->Counts, T, I.Memory.Bytes);
}

/// Gives `To` what `Transform` makes of the value of `From`, and of its unknown bits.
template <class Function>
[[gnu::always_inline]] inline void derive(Register &To, const Register &From, LaneMask Lanes,
                                          Function Transform) {
  To.setKnown(planeOf([&](unsigned Lane) { return Transform(From.Value[Lane]); }), Lanes);
  if (LaneMask Tainted = From.Tainted & Lanes)
    To.setUnknown(planeOf([&](unsigned Lane) { return Transform(From.Unknown[Lane]); }),
                  From.Origin, Tainted);
}

[[gnu::always_inline]] inline void unpack(Warp &W, const Instruction &I, const Register *Words,
                                          LaneMask Lanes) {
  unsigned Bits = bitsOf(I.Ty), Position = 0;
  uint32_t Kept = isSigned(I.Ty) ? ~0U : maskTrailingOnes<uint32_t>(Bits);
  uint32_t SignMask = truth(isSigned(I.Ty));
  for (Operand Result : I.results()) {
    Register *To = W.at(Result);
    unsigned Above = 32 - Bits - Position % 32;
    derive(To[0], Words[Position / 32], Lanes, [=](uint32_t Word) {
      return static_cast<int32_t>(Word << Above) >> (32 - Bits) & Kept;
    });
    if (Result.isWide())
      derive(To[1], To[0], Lanes,
             [=](uint32_t Word) { return static_cast<int32_t>(Word) >> 31 & SignMask; });
    Position += Bits;
  }
}

/// Puts the low `Bits` of `From` into a field of `To` that holds zeros.
[[gnu::always_inline]] inline void insert(Register &To, const Register &From, LaneMask Lanes,
                                          unsigned Bits, unsigned Shift) {
  uint32_t Kept = maskTrailingOnes<uint32_t>(Bits);
  To.Value =
      planeOf([&](unsigned Lane) { return To.Value[Lane] | (From.Value[Lane] & Kept) << Shift; });
  for (unsigned Lane : LanesOf(From.Tainted & Lanes))
    if (uint32_t Unknown = From.Unknown[Lane] & Kept, Earlier = To.unknown(Lane); Unknown)
      To.setUnknown(Lane, Earlier | Unknown << Shift,
                    Origins::prefer(Earlier ? To.Origin[Lane] : 0, From.Origin[Lane]));
}

[[gnu::always_inline]] inline void pack(Warp &W, const Instruction &I, Register *Words,
                                        LaneMask Lanes) {
  unsigned Bits = bitsOf(I.Ty), Position = 0;
  for (Operand Source : I.sources().drop_front()) {
    if (Position % 32 == 0)
      Words[Position / 32].setKnown({}, AllLanes);
    insert(Words[Position / 32], *W.at(Source), Lanes, Bits, Position % 32);
    Position += Bits;
  }
}

[[gnu::always_inline]] inline WordList stagingWords(Machine &M) {
  WordList Words;
  for (auto [Word, Staged] : zip_equal(Words, M.Staging))
    Word = &Staged;
  return Words;
}

template <Staging How>
[[gnu::always_inline]] inline void load(Warp &W, const Instruction &I, LaneMask Lanes) {
  WordList Words = How == Staging::Direct ? wordsOf(W, I.results()) : stagingWords(*W.M);
  forEachWindow(W, I, Lanes, I.Memory.Bytes,
                [&](const LaneAccesses &T) __attribute__((always_inline)) {
                  noteAccess(W, I, T);
                  loadWords(W, T, I.Memory.Bytes, Words.data());
                  if (How == Staging::Packed)
                    unpack(W, I, W.M->Staging.data(), T.Lanes);
                });
}

/// LLVM widens a load over gaps and past the end of a buffer, and says which bytes it wants.
void loadUsedBytes(Warp &W, const Instruction &I, LaneMask Lanes) {
  const uint32_t Used = W.at(I.source(1))->Value[0];
  auto &Words = W.M->Staging;
  auto Load = [&](const LaneAccesses &T) {
    noteAccess(W, I, T);
    for (Register &Word : Words)
      Word.setKnown({}, AllLanes);
    Register Byte{};
    Register *const Sole = &Byte;
    for (unsigned Index : LanesOf(Used)) {
      LaneAccesses One = T;
      One.Offsets = planeOf([&](unsigned Lane) { return T.Offsets[Lane] + Index; });
      loadWords(W, One, 1, &Sole);
      insert(Words[Index / 4], Byte, T.Lanes, 8, Index % 4 * 8);
    }
    if (bytesOf(I.Ty) < 8)
      return unpack(W, I, Words.data(), T.Lanes);
    for (unsigned Index = 0; Index < I.Memory.Bytes / 4; ++Index)
      derive(*wordsOf(W, I.results())[Index], Words[Index], T.Lanes, std::identity());
  };
  forEachWindow(W, I, Lanes, I.Memory.Bytes, Load, I.Memory.Bytes - std::bit_width(Used));
}

/// One or two whole words at a fixed address. Every warp starts by loading its parameters so.
[[gnu::always_inline]] inline void loadParameter(Warp &W, const Instruction &I, LaneMask Lanes) {
  ArrayRef<uint8_t> Parameters = W.M->Parameters.Data;
  uint64_t Offset =
      static_cast<uint32_t>(W.at(I.source(0))->Value[0] + I.Immediate - address::ParamBase);
  if (Offset + I.Memory.Bytes > Parameters.size() || Offset & (I.Memory.Bytes - 1)) [[unlikely]]
    return load<Staging::Direct>(W, I, Lanes);
  for (unsigned Word = 0; Word <= unsigned{I.result().isWide()}; ++Word)
    W.at(I.result())[Word].setKnown(splat(readAt<uint32_t>(&Parameters[Offset + 4 * Word])), Lanes);
}

template <Staging How>
[[gnu::always_inline]] inline void store(Warp &W, const Instruction &I, LaneMask Lanes) {
  WordList Words =
      How == Staging::Direct ? wordsOf(W, I.sources().drop_front()) : stagingWords(*W.M);
  if (How == Staging::Packed)
    pack(W, I, W.M->Staging.data(), Lanes);
  forEachWindow(W, I, Lanes, I.Memory.Bytes,
                [&](const LaneAccesses &T) __attribute__((always_inline)) {
                  noteAccess(W, I, T);
                  storeWords(W, T, I.Memory.Bytes, Words.data());
                });
}

void accessWithSinks(Warp &W, const Instruction &I, LaneMask Lanes) {
  forEachWindow(W, I, Lanes, I.Memory.Bytes, [&](const LaneAccesses &T) {
    noteAccess(W, I, T);
    accessByElement(W, I, T);
  });
}

/// `st.bulk` is a weak store of zeros by one thread, and is not asynchronous.
void storeZeros(Warp &W, const Instruction &I, LaneMask Lanes) {
  constexpr unsigned Unit = 8;
  Register Zero{};
  Zero.setKnown({}, AllLanes);
  const std::array<const Register *, 2> Words = {&Zero, &Zero};
  for (unsigned Lane : LanesOf(areKnown(W, I.sources(), Lanes) ? Lanes : 0)) {
    const uint64_t Address = addressOf(W, I, Lane), Size = W.read(I.source(1), Lane).Value;
    const std::optional<Span> To = findSpan(W, Lane, I.Memory.In, Address, Size, Unit);
    if (!To)
      return;
    if (Size % Unit != 0 || To->In->Owner != W.Block)
      return stopAtBadAccess(W, Lane,
                             Size % Unit ? "of a size that is not a multiple of 8"
                                         : "outside the CTA's shared memory",
                             toGeneric(Address, I.Memory.In), Size);
    LaneAccesses T;
    T.In = To->In;
    T.Lanes = laneBit(Lane);
    for (uint32_t Done = 0; Done < Size; Done += Unit) {
      T.Offsets = splat(To->Offset + Done);
      storeWords(W, T, Unit, Words.data());
    }
  }
}

struct AccessForm {
  unsigned Count;
  bool HasCachePolicy;
  /// Of a strong access.
  std::optional<Scope> Reach;
};

AccessForm takeAccessModifiers(Decoder &D, bool IsStore) {
  MemoryEffect &Memory = D.I.Memory;
  Memory.Writes = IsStore;
  Memory.Reads = !IsStore;
  Memory.In = D.takeSpace();
  D.I.Ty = D.takeType(MemoryTypes);
  AccessForm Form{D.takeVectorLength()};
  Memory.Bytes = Form.Count * bytesOf(D.I.Ty);
  D.require(Memory.Bytes <= 4 * MaxTransferWords);
  if (!D.hasModifiers())
    return Form;

  Memory.NonCoherent |= !IsStore && D.take("nc");
  Form.HasCachePolicy = takeCacheHints(D);
  D.takeOneOf({"weak", "mmio"});
  Memory.Volatile = D.take("volatile");
  Memory.Acquires = !IsStore && D.take("acquire");
  Memory.Releases = IsStore && D.take("release");
  if (Memory.Acquires || Memory.Releases || D.take("relaxed")) {
    Form.Reach = takeScope(D);
    D.require(Form.Reach.has_value());
  }
  return Form;
}

void finishAccess(Decoder &D, const AccessForm &Form) {
  if (Form.HasCachePolicy)
    D.ignoreSource(Type::B64);
  D.Parent.M.LoadsNonCoherently |= D.I.Memory.NonCoherent;
  D.I.Memory.Skipped = Form.Count > 1 ? D.sinks() : 0;
  if (Form.Reach)
    makeStrong(D.I, *Form.Reach);
  else if (D.I.Memory.Volatile)
    D.I.Run = accessStrongly;
  else if (D.I.Memory.Skipped)
    D.I.Run = accessWithSinks;
}

void decodeLoad(Decoder &D) {
  AccessForm Form = takeAccessModifiers(D, /*IsStore=*/false);
  D.results(D.I.Ty, Form.Count, Decoder::OrWider);
  D.address();
  unsigned Bytes = bytesOf(D.I.Ty);
  bool Extends =
      Bytes < 8 && any_of(
                       D.I.results(),
                       [&](Operand Result) {
                         return Result.isWide() || (isSigned(D.I.Ty) && Result.Bytes > Bytes);
                       });
  D.I.Run = Extends || (Bytes < 4 && Form.Count > 1) ? D.vectorized<load<Staging::Packed>>()
                                                     : D.vectorized<load<Staging::Direct>>();
  if (D.I.Memory.In == Space::Param && !D.I.Memory.InFrame && Form.Count == 1 && Bytes >= 4 &&
      !Extends && D.I.source(0).From == Bank::Constant)
    D.I.Run = D.vectorized<loadParameter>();
  const uint32_t All = maskTrailingOnes<uint32_t>(D.I.Memory.Bytes);
  if (const uint32_t Used = D.Parent.UsedBytes.value_or(All) & All; Used != All && Used) {
    D.addSource(D.constant(Used, Type::U32));
    D.I.Run = loadUsedBytes;
  }
  finishAccess(D, Form);
}

/// `ldu` is for read-only data too.
void decodeUniformLoad(Decoder &D) {
  D.I.Memory.NonCoherent = true;
  decodeLoad(D);
}

void decodeBulkStore(Decoder &D) {
  D.take("weak");
  D.I.Memory.Writes = true;
  D.I.Memory.In = D.takeSpace();
  D.address();
  D.source(Type::B32, Decoder::OrWider);
  D.require(D.integer() == 0);
  D.I.Run = storeZeros;
}

void decodeStore(Decoder &D) {
  if (D.take("bulk"))
    return decodeBulkStore(D);
  if (D.take("async"))
    return decodeRemoteStore(D, /*Reduces=*/false);
  AccessForm Form = takeAccessModifiers(D, /*IsStore=*/true);
  D.address();
  D.sources(D.I.Ty, Form.Count, Decoder::OrWider);
  D.I.Run = bytesOf(D.I.Ty) < 4 && Form.Count > 1 ? D.vectorized<store<Staging::Packed>>()
                                                  : D.vectorized<store<Staging::Direct>>();
  finishAccess(D, Form);
}

/// The policy is opaque and changes no result, so any value will do.
void decodeCreatePolicy(Decoder &D) {
  D.result(Type::B64);
  D.ignoreTheRest();
  D.addSource(D.constant(0, Type::B64));
  D.I.Run = makeMove(D, D.I.result(), D.I.source(0)).Run;
}

constexpr Opcode Opcodes[] = {
    {"ld", decodeLoad},
    {"ldu", decodeUniformLoad},
    {"st", decodeStore},
    {"createpolicy", decodeCreatePolicy},
};

} // namespace

ArrayRef<Opcode> memoryOpcodes() { return Opcodes; }

void accessByElement(Warp &W, const Instruction &I, const LaneAccesses &T) {
  const unsigned Size = bytesOf(I.Ty);
  const WordList Staged = stagingWords(*W.M);
  LaneAccesses Element = T;
  for (auto [Index, Op] : enumerate(I.Memory.Reads ? I.results() : I.sources().drop_front())) {
    if (I.Memory.Skipped >> Index & 1)
      continue;
    Element.Offsets =
        planeOf([&, Skip = Index * Size](unsigned Lane) { return T.Offsets[Lane] + Skip; });
    if (I.Memory.Writes) {
      storeWords(W, Element, Size, wordsOf(W, Op).data());
      continue;
    }
    loadWords(W, Element, Size, Staged.data());
    for (unsigned Lane : LanesOf(T.Lanes)) {
      auto Extended = [&](uint64_t Low, uint64_t High) -> uint64_t {
        return extendAs(I.Ty, Low | High << 32);
      };
      const Register &Low = *Staged[0], &High = *Staged[1];
      W.write(Op, Lane,
              {Extended(Low.Value[Lane], High.Value[Lane]),
               Extended(Low.unknown(Lane), High.unknown(Lane)),
               (Low.unknown(Lane) ? Low : High).Origin[Lane]});
    }
  }
}

std::optional<Scope> takeScope(Decoder &D) {
  std::optional<unsigned> Index = D.takeOneOf({"cta", "cluster", "gpu", "sys"});
  return Index ? std::optional(static_cast<Scope>(std::min(*Index, memory_model::NumScopes - 1)))
               : std::nullopt;
}

bool takeCacheHints(Decoder &D) {
  bool HasPolicy = D.take("L2::cache_hint");
  D.dropModifiersIf([](StringRef Modifier) {
    return Modifier.starts_with("L1::") || Modifier.starts_with("L2::") ||
           is_contained({"ca", "cg", "cs", "lu", "cv", "wb", "wt"}, Modifier);
  });
  return HasPolicy;
}

} // namespace lanesmith::sim
