#include "compiler/convert/Shuffles.h"

#include "compiler/emit/Hardware.h"

#include <numeric>

using namespace mlir;

namespace lanesmith::compiler {

static Bits unionOf(ArrayRef<Bits> Vectors) {
  return std::reduce(Vectors.begin(), Vectors.end(), Bits{0}, std::bit_or());
}

std::optional<ShufflePlan> ShufflePlan::find(const Layout &From, const Layout &To) {
  Level Reach = conversionReach(From, To);
  if (Reach > Level::Lane)
    return std::nullopt;
  LinearMap Source = nearestSource(From, To);
  unsigned RegisterBits = To.offset(Level::Lane);
  auto LaneOf = [&](Bits Location) { return From.field(Source.apply(Location), Level::Lane); };
  auto RegisterOf = [&](Bits Location) {
    return From.field(Source.apply(Location), Level::Register);
  };

  // A lane can send one register at a time. `Sent` maps the lane that is read to that register, and
  // a reader that would ask for another is given a different step for it.
  ShufflePlan Plan;
  Span Sent;
  for (unsigned Lane = 0; Lane < LaneBits; ++Lane) {
    Bits Location = bit(RegisterBits + Lane);
    auto Agrees = [&](Bits Detour) {
      return Sent.insert(LaneOf(Location | Detour), RegisterOf(Location | Detour)) ||
             Sent.solve(LaneOf(Location | Detour)) == RegisterOf(Location | Detour);
    };
    Bits Detour = 0;
    while (!Agrees(Detour)) {
      Detour = Detour ? Detour << 1 : 1;
      if (Detour == bit(RegisterBits))
        return std::nullopt;
    }
    Plan.After.push_back(Detour);
    Plan.SourceLane.push_back(LaneOf(Location | Detour));
  }
  for (unsigned Lane = 0; Lane < LaneBits; ++Lane) {
    Sent.insert(bit(Lane));
    Plan.Before.push_back(*Sent.solve(bit(Lane)));
  }
  // The other bits are the same in sender and reader, so the sender can make up for them.
  auto Remainder = [&](Bits Location) {
    return RegisterOf(Location) ^ *Sent.solve(LaneOf(Location));
  };
  for (unsigned I = 0; I < Source.inputBits(); ++I) {
    if (I < RegisterBits) {
      Plan.StepRegister.push_back(Remainder(bit(I)));
      Plan.StepLane.push_back(LaneOf(bit(I)));
    } else if (I >= To.offset(Level::Warp)) {
      Plan.Before.push_back(Remainder(bit(I)));
      Plan.SourceLane.push_back(LaneOf(bit(I)));
    }
  }
  // Each flipped register bit costs a select for every register.
  constexpr int MostSelects = 2;
  if (Reach == Level::Lane &&
      std::popcount(unionOf(Plan.Before)) + std::popcount(unionOf(Plan.After)) > MostSelects)
    return std::nullopt;
  return Plan;
}

/// Each thread moves register R to R ^ `Flips`(thread).
static Registers flipRegisters(Emitter &E, Registers Values, ArrayRef<Bits> Flips) {
  for (Bits Rest = unionOf(Flips); Rest; Rest &= Rest - 1) {
    Bits Flip = Rest & -Rest;
    Value Stays = E.isZero(E.linear(llvm::map_to_vector(Flips, [&](Bits F) { return F & Flip; })));
    Registers Old = Values;
    for (auto [R, V] : llvm::enumerate(Values))
      V = E.select(Stays, Old[R], Old[R ^ Flip]);
  }
  return Values;
}

Registers ShufflePlan::emit(Emitter &E, Registers Values) const {
  Values = reindex(flipRegisters(E, std::move(Values), Before), StepRegister);
  bool ReadsOwnLane = llvm::all_of(llvm::enumerate(SourceLane), [](auto Column) {
    return Column.value() == (bit(Column.index()) & lowBits(LaneBits));
  });
  Value Lane;
  for (auto [Step, V] : llvm::enumerate(Values)) {
    Bits Flip = sumOf(StepLane, Step);
    if (ReadsOwnLane) {
      V = Flip ? shuffle(E, Shuffle::Xor, V, E.i32(Flip)) : V;
      continue;
    }
    Lane = Lane ? Lane : E.linear(SourceLane);
    V = shuffle(E, Shuffle::Index, V, E.flip(Lane, Flip));
  }
  return flipRegisters(E, std::move(Values), After);
}

} // namespace lanesmith::compiler
