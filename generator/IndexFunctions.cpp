#include "generator/IndexFunctions.h"

#include "generator/Steps.h"

using namespace mlir;

namespace lanesmith {

static RankedTensorType typeOf(Value V) { return cast<RankedTensorType>(V.getType()); }

Value addSplatOf(Draft &D, RankedTensorType T, Value Scalar) {
  if (Scalar && Scalar.getType() != T.getElementType())
    Scalar = D.addNamed("extsi", Scalar, T.getElementType());
  return T.getRank() ? D.add<lane::SplatOp>(T, Scalar) : Value();
}

Value addUniform(Draft &D, RankedTensorType T, int64_t Number) {
  const bool HoldsArgument = T.getElementTypeBitWidth() >= 32;
  Value Hidden = HoldsArgument && D.Mix.uses(Feature::Arguments) && D.Draw.chance(50)
                     ? addSplatOf(D, T, addArgument(D, Number))
                     : Value();
  return Hidden ? Hidden : D.splat(T, Number);
}

Value addWithUniform(Draft &D, StringRef Name, Value Left, int64_t Right) {
  return Left ? D.addNamed(Name, {Left, addUniform(D, typeOf(Left), Right)}, Left.getType()) : Left;
}

Value addIndexTest(Draft &D, Value Index) {
  if (!Index)
    return {};
  const Tensor &Held = D.Machine.tensor(Index);
  int64_t Near = Held.Type.asSigned(D.Draw.pick(Held.Elements).Value);
  Near -= Near % D.Draw.pick({1, 4, 4, 16});
  std::array Operands = {Index, addUniform(D, typeOf(Index), static_cast<int32_t>(Near))};
  D.Draw.shuffle(Operands);
  const auto Relation =
      arith::CmpIPredicate(D.Draw.below(arith::getMaxEnumValForCmpIPredicate() + 1));
  return D.add<arith::CmpIOp>(Relation, Operands[0], Operands[1]);
}

namespace {
/// Each op takes the result of the one before, and mostly a number.
class IndexChain {
public:
  IndexChain(Draft &D, Value Coordinate) : D(D), Coordinate(Coordinate), T(typeOf(Coordinate)) {}

  Value write(int64_t Ops, bool MayNest) {
    Value Last = Coordinate;
    for (; Ops > 0; --Ops)
      if (Value Next = apply(Last, MayNest))
        Last = Next;
    return Last;
  }

private:
  /// Mostly one with many factors of two, of which an analysis of alignment can say something.
  int64_t pickNumber() {
    const int64_t Odd = D.Draw.pick({1, 1, 1, 1, 3, 3, 5}),
                  Twos = D.Draw.weighted({2, 3, 3, 3, 3, 1});
    return (D.Draw.chance(10) ? -Odd : Odd) * static_cast<int64_t>(bit(Twos));
  }

  /// A number, another function of the coordinate, or what the kernel has at hand.
  Value operand(int64_t Number, bool MayNest) {
    if (!MayNest || D.Draw.chance(70))
      return addUniform(D, T, Number);
    return D.Draw.chance(80) ? write(D.Draw.between(0, 2), /*MayNest=*/false) : operandFor(D, T);
  }

  Value binary(StringRef Name, Value Left, int64_t Number, bool MayNest, unsigned SwapPercent) {
    Value Right = operand(Number, MayNest);
    if (D.Draw.chance(SwapPercent))
      std::swap(Left, Right);
    return D.addNamed(Name, {Left, Right}, T);
  }

  Value divide(Value Left, bool MayNest) {
    const StringRef Name =
        D.Draw.pick({"divsi", "divsi", "remsi", "remsi", "remsi", "divui", "remui"});
    return binary(Name, Left, pickNumber(), MayNest, 10);
  }

  Value choose(Value Left, bool MayNest) {
    Value Holds = addIndexTest(D, D.Draw.chance(50) ? Left : Coordinate);
    return D.add<arith::SelectOp>(Holds, Left, operand(pickNumber(), MayNest));
  }

  /// By way of a narrower type, which wraps.
  Value narrow(Value Left) {
    const Type Narrow = D.getIntegerType(D.Draw.pick({1, 8, 8, 16, 32}));
    if (Narrow.getIntOrFloatBitWidth() >= T.getElementTypeBitWidth())
      return {};
    Value Cut = D.addNamed("trunci", Left, typeOf(Left).clone(Narrow));
    return D.addNamed(D.Draw.pick({"extsi", "extui"}), Cut, T);
  }

  Value apply(Value Left, bool MayNest) {
    auto OneOf = [&](std::initializer_list<StringRef> Names, int64_t Number, unsigned Swaps) {
      return binary(D.Draw.pick(Names), Left, Number, MayNest, Swaps);
    };
    switch (D.Draw.weighted({D.Mix.uses(Feature::Division) ? 12U : 0, 5, 3, 4, 3, 2, 2,
                             D.Mix.uses(Feature::Casts) ? 2U : 0})) {
    case 0:
      return divide(Left, MayNest);
    case 1:
      return OneOf({"addi", "subi"}, pickNumber(), 30);
    case 2:
      return OneOf({"muli"}, pickNumber(), 30);
    case 3:
      return OneOf({"shli", "shrsi", "shrui"}, D.Draw.between(0, 4), 15);
    case 4: {
      const int64_t Number = pickNumber();
      return OneOf({"andi", "ori", "xori"}, Number - D.Draw.between(0, 1), 30);
    }
    case 5:
      return OneOf({"minsi", "maxsi", "minui", "maxui"}, pickNumber(), 30);
    case 6:
      return choose(Left, MayNest);
    default:
      return narrow(Left);
    }
  }

  Draft &D;
  const Value Coordinate;
  const RankedTensorType T;
};
} // namespace

Value addIndexFunction(Draft &D, Value Coordinate) {
  if (!Coordinate)
    return {};
  return IndexChain(D, Coordinate).write(D.Draw.pick({1, 2, 2, 2, 3, 4}), /*MayNest=*/true);
}

Value addBoundedIndexFunction(Draft &D, Value Coordinate, int64_t Most) {
  Value Index = addIndexFunction(D, Coordinate);
  if (!Index)
    return {};
  const Tensor &Held = D.Machine.tensor(Index);
  const auto [Least, Greatest] = std::ranges::minmax(llvm::map_to_vector(
      Held.Elements, [&](const Element &E) { return Held.Type.asSigned(E.Value); }));
  if (Least < -Most || Greatest > Most)
    return addWithUniform(D, "andi", Index, lowBits(llvm::Log2_64(Most)));
  // A shift that keeps what is known of the alignment.
  constexpr int64_t Alignment = 16;
  return Least < 0 ? addWithUniform(D, "addi", Index, llvm::alignTo(-Least, Alignment)) : Index;
}

Value addIndexPermutation(Draft &D, Value Coordinate, int64_t Extent) {
  if (!Coordinate || Extent == 1)
    return Coordinate;
  const RankedTensorType T = typeOf(Coordinate);
  const int64_t Part = bit(D.Draw.below(llvm::Log2_64(Extent)));
  switch (D.Draw.below(D.Mix.uses(Feature::Division) ? 5 : 3)) {
  case 0:
    return D.addNamed("subi", {addUniform(D, T, Extent - 1), Coordinate}, T);
  case 1:
    return addWithUniform(D, "xori", Coordinate, Part);
  case 2:
    return D.addNamed(
        "xori", {Coordinate, addWithUniform(D, "shrsi", Coordinate, llvm::Log2_64(Part) + 1)}, T);
  case 3:
    return addWithUniform(D, "remsi", addWithUniform(D, "addi", Coordinate, Part), Extent);
  default:
    // The coordinate's two digits change places.
    Value Low = addWithUniform(D, "remsi", Coordinate, Part);
    Value High = addWithUniform(D, "divsi", Coordinate, Part);
    return D.addNamed("addi", {addWithUniform(D, "muli", Low, Extent / Part), High}, T);
  }
}

bool addIndexArithmetic(Draft &D) {
  RankedTensorType T = D.pickTensorType();
  if (!T.getElementType().isInteger())
    T = T.clone(D.getI32Type());
  const unsigned Axis = D.Draw.below(T.getRank());
  Value Coordinate = D.add<lane::IotaOp>(T, Axis);
  return addIndexFunction(D, Coordinate) != Coordinate;
}

} // namespace lanesmith
