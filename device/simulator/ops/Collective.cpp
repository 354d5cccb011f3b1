// Instructions by which the lanes of a warp exchange values. They order no memory.

#include "device/simulator/machine/Machine.h"
#include "device/simulator/ops/FloatFormat.h"
#include "device/simulator/ops/Lanewise.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

void finishCollective(Decoder &D, Handler Collective) {
  D.source(Type::B32);
  D.I.Run = meet;
  D.I.Collective = Collective;
}

void broadcast(Warp &W, Operand Result, LaneMask Lanes, const Datum &D) {
  Register &To = *W.at(Result);
  To.setKnown(splat(D.Value), Lanes);
  if (D.Unknown)
    To.setUnknown(splat(D.Unknown), splat(D.Origin), Lanes);
}

/// The lanes in which `Op` has unknown bits, as `Unknown`, and an origin of theirs.
Datum unknownLanes(const Warp &W, Operand Op, LaneMask Lanes) {
  Datum Summary;
  for (unsigned Lane : LanesOf(Lanes & W.tainted(Op)))
    if (Datum D = W.read(Op, Lane); D.Unknown) {
      Summary.Unknown |= laneBit(Lane);
      Summary.Origin = Origins::prefer(Summary.Origin, D.Origin);
    }
  return Summary;
}

enum class Shuffle : uint8_t { Up, Down, Butterfly, Index };

void shuffleUnknown(Warp &W, const Instruction &I, LaneMask Lanes, const Plane &Source,
                    Register &Moved, Register &InRange) {
  const Register &Data = *W.at(I.source(0));
  Plane Unknown = Data.unknownPlane();
  Moved.setUnknown(planeOf([&](unsigned Lane) { return Unknown[Source[Lane]]; }),
                   planeOf([&](unsigned Lane) { return Data.Origin[Source[Lane]]; }), Lanes);
  for (unsigned Lane : LanesOf(Lanes == AllLanes ? 0 : Lanes))
    if (!(Lanes & laneBit(Source[Lane]))) {
      Moved.Value[Lane] = JunkWord;
      Moved.setUnknown(
          Lane, ~0U,
          W.M->Unknowns.add(OriginKind::AbsentLane, {W.site(), W.thread(Lane), Source[Lane]}));
    }
  for (auto [Index, Relevant] : {std::pair(1, 0x1F), std::pair(2, 0x1F1F)})
    for (unsigned Lane : LanesOf(Lanes & W.tainted(I.source(Index))))
      if (Datum Steering = W.read(I.source(Index), Lane); Steering.Unknown & Relevant) {
        Moved.setUnknown(Lane, ~0U, Steering.Origin);
        InRange.setUnknown(Lane, ~0U, Steering.Origin);
      }
}

/// A step of a reduction over the whole warp, if the lanes are one of these distances apart.
template <unsigned... Distances>
[[gnu::always_inline]] inline bool swapLanes(Register &To, const Plane &From, uint32_t Distance) {
  auto Swap = [&]<unsigned Fixed, unsigned... Lane>(std::integer_sequence<unsigned, Lane...>)
                  __attribute__((always_inline)) {
                    To.setKnown(Plane{{From[Lane ^ Fixed]...}}, AllLanes);
                    return true;
                  };
  return (... || (Distance == Distances && Swap.template operator()<Distances>(
                                               std::make_integer_sequence<unsigned, WarpSize>())));
}

template <Shuffle Mode>
[[gnu::always_inline]] inline void shuffle(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Register &Data = *W.at(I.source(0)), &B = *W.at(I.source(1)), &C = *W.at(I.source(2));
  if (Mode == Shuffle::Butterfly && Lanes == AllLanes && !Data.Tainted && I.NumResults == 1 &&
      I.source(1).From == Bank::Constant && I.source(2).From == Bank::Constant &&
      C.Value[0] == 31 && swapLanes<1, 2, 4, 8, 16>(*W.at(I.result()), Data.Value, B.Value[0]))
    return;
  Register Moved, InRange;
  Plane Source;
  LANESMITH_VECTOR_LOOP
  for (int32_t Lane = 0; Lane < int32_t{WarpSize}; ++Lane) {
    int32_t Amount = B.Value[Lane] & 31, Segment = C.Value[Lane] >> 8 & 31;
    int32_t Bound = (Lane & Segment) | (C.Value[Lane] & 31 & ~Segment);
    int32_t From = Mode == Shuffle::Up          ? Lane - Amount
                   : Mode == Shuffle::Down      ? Lane + Amount
                   : Mode == Shuffle::Butterfly ? Lane ^ Amount
                                                : (Lane & Segment) | (Amount & ~Segment);
    bool Valid = Mode == Shuffle::Up ? From >= Bound : From <= Bound;
    InRange.Value[Lane] = truth(Valid);
    Source[Lane] = Valid ? From : Lane;
  }
  Moved.Value = planeOf([&](unsigned Lane) { return Data.Value[Source[Lane]]; });
  Moved.Tainted = InRange.Tainted = 0;
  if (Lanes != AllLanes || (Data.Tainted | B.Tainted | C.Tainted)) {
    Moved.Unknown = Moved.Origin = InRange.Unknown = InRange.Origin = {};
    shuffleUnknown(W, I, Lanes, Source, Moved, InRange);
  }
  W.at(I.result(0))->copy(Moved, Lanes);
  if (I.NumResults == 2)
    W.at(I.result(1))->copy(InRange, Lanes);
}

void decodeShuffle(Decoder &D) {
  D.require(D.take("sync"));
  Handler ByMode[] = {D.vectorized<shuffle<Shuffle::Up>>(), D.vectorized<shuffle<Shuffle::Down>>(),
                      D.vectorized<shuffle<Shuffle::Butterfly>>(),
                      D.vectorized<shuffle<Shuffle::Index>>()};
  Handler Collective = ByMode[D.requireOneOf({"up", "down", "bfly", "idx"})];
  D.I.Ty = D.takeType({Type::B32});
  D.result(Type::B32);
  D.secondResult();
  for (unsigned Source = 0; Source < 3; ++Source)
    D.source(Type::B32);
  finishCollective(D, Collective);
}

enum class Vote : uint8_t { All, Any, Uniform, Ballot };

void vote(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Register &Voice = *W.at(I.source(0));
  Datum Result = unknownLanes(W, I.source(0), Lanes);
  LaneMask Sure = Lanes & ~Result.Unknown;
  LaneMask Ayes = Sure & signsOf(Voice.Value);
  LaneMask Noes = Sure & ~Ayes;
  auto Kind = I.variant<Vote>();
  if (Kind == Vote::Ballot) {
    Result.Value = Ayes;
  } else {
    // Each is settled by the presence of some votes, whatever the unknown ones are.
    bool Settled = Kind == Vote::All ? Noes : Kind == Vote::Any ? Ayes : Ayes && Noes;
    Result.Value = truth(Settled == (Kind == Vote::Any));
    Result.Unknown = truth(Result.Unknown && !Settled);
  }
  broadcast(W, I.result(), Lanes, Result);
}

void decodeVote(Decoder &D) {
  D.require(D.take("sync"));
  D.I.Mods.Variant = D.requireOneOf({"all", "any", "uni", "ballot"});
  D.result(D.takeType({D.I.variant<Vote>() == Vote::Ballot ? Type::B32 : Type::Pred}));
  D.source(Type::Pred);
  finishCollective(D, vote);
}

template <bool All>
void match(Warp &W, const Instruction &I, LaneMask Lanes) {
  Datum Doubt = unknownLanes(W, I.source(0), Lanes);
  std::array<uint64_t, WarpSize> Values;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Values[Lane] = W.read(I.source(0), Lane).Value;
  for (unsigned Lane : LanesOf(Lanes)) {
    LaneMask Same =
        Lanes & lanesWhere([&](unsigned Other) { return Values[Other] == Values[Lane]; });
    uint64_t Unknown = Doubt.Unknown & (All ? AllLanes : laneBit(Lane)) ? Lanes : Doubt.Unknown;
    W.write(I.result(0), Lane, {All && Same != Lanes ? 0 : Same, Unknown, Doubt.Origin});
    if (I.NumResults == 2)
      W.write(I.result(1), Lane, {truth(Same == Lanes), truth(Unknown), Doubt.Origin});
  }
}

void decodeMatch(Decoder &D) {
  D.require(D.take("sync"));
  bool All = D.requireOneOf({"any", "all"});
  D.I.Ty = D.takeType({Type::B32, Type::B64});
  D.result(Type::B32);
  if (All)
    D.secondResult();
  D.source(D.I.Ty);
  finishCollective(D, All ? match<true> : match<false>);
}

enum class Reduction : uint8_t { Min, Max, Add, And, Or, Xor };

Partial combine(const Instruction &I, Partial A, Partial B) {
  auto Kind = I.variant<Reduction>();
  switch (Kind) {
  case Reduction::Add:
    return {A.Value + B.Value, unknownOfSum(A, B)};
  case Reduction::And:
    return {A.Value & B.Value, unknownOfAnd(A, B)};
  case Reduction::Or:
    return {A.Value | B.Value, unknownOfOr(A, B)};
  case Reduction::Xor:
    return {A.Value ^ B.Value, A.Unknown | B.Unknown};
  default:
    bool IsMax = Kind == Reduction::Max;
    uint64_t Unknown = A.Unknown || B.Unknown ? AllBits : 0;
    if (I.Ty == Type::F32)
      return {floatExtreme(Single, IsMax, I.Mods.KeepNaN, A.Value, B.Value), Unknown};
    return {(extendAs(I.Ty, A.Value) < extendAs(I.Ty, B.Value)) != IsMax ? A.Value : B.Value,
            Unknown};
  }
}

void reduce(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Register &Data = *W.at(I.source(0));
  auto Term = [&](unsigned Lane) -> Partial {
    return {I.Mods.Abs ? Single.magnitude(Data.Value[Lane]) : Data.Value[Lane], Data.unknown(Lane)};
  };
  Partial Total = Term(firstLane(Lanes));
  // Combining a float with itself makes a lone NaN canonical.
  for (unsigned Lane : LanesOf(I.Ty == Type::F32 ? Lanes : Lanes & (Lanes - 1)))
    Total = combine(I, Total, Term(Lane));
  broadcast(W, I.result(), Lanes,
            {Total.Value, Total.Unknown, unknownLanes(W, I.source(0), Lanes).Origin});
}

void decodeReduce(Decoder &D) {
  D.require(D.take("sync"));
  D.I.Mods.Variant = D.requireOneOf({"min", "max", "add", "and", "or", "xor"});
  D.I.Ty = D.takeType({Type::B32, Type::U32, Type::S32, Type::F32});
  if (D.I.Ty == Type::F32) {
    D.require(D.I.variant<Reduction>() <= Reduction::Max);
    D.I.Mods.Abs = D.take("abs");
    D.I.Mods.KeepNaN = D.take("NaN");
  }
  D.operands(1);
  finishCollective(D, reduce);
}

/// PTX does not say which lane is elected, only that it is always the same.
void elect(Warp &W, const Instruction &I, LaneMask Lanes) {
  unsigned Leader = firstLane(Lanes);
  W.at(I.result(0))->setKnown(splat(Leader), Lanes);
  W.at(I.result(1))->setKnown(planeOf([=](unsigned Lane) { return truth(Lane == Leader); }), Lanes);
}

void decodeElect(Decoder &D) {
  D.require(D.take("sync"));
  D.result(Type::B32);
  D.require(D.secondResult());
  finishCollective(D, elect);
}

void decodeActiveMask(Decoder &D) {
  D.result(D.takeType({Type::B32}));
  D.I.Run = [](Warp &W, const Instruction &I, LaneMask Lanes) {
    broadcast(W, I.result(), Lanes, {Lanes});
  };
}

constexpr Opcode Opcodes[] = {
    {"shfl", decodeShuffle}, {"vote", decodeVote},   {"match", decodeMatch},
    {"redux", decodeReduce}, {"elect", decodeElect}, {"activemask", decodeActiveMask},
};

} // namespace

ArrayRef<Opcode> collectiveOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
