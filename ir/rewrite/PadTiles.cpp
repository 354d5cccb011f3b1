#include "ir/rewrite/PadTiles.h"

#include "ir/dialect/Ragged.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace lanesmith::lane {

namespace {
/// Builds before one op.
class Padder : ImplicitLocOpBuilder {
public:
  explicit Padder(Operation *Op) : ImplicitLocOpBuilder(Op->getLoc(), Op), Program(programOf(Op)) {}

  void pad(Operation *Op) {
    llvm::TypeSwitch<Operation *>(Op)
        .Case([&](LoadOp Load) { padLoad(Load); })
        .Case([&](ArrayOp Access) { padAccess(Access); })
        .Case([&](StoreOp Store) {
          fill(Store.getValueMutable(), numberAttr(getElementTypeOrSelf(Store.getValue()), 0));
        })
        .Case([&](ReduceOp Reduce) {
          const int64_t Elements = trueShape(Program, Reduce.getInputType())[Reduce.getAxis()];
          if (Elements < Reduce.getExtent())
            Reduce.setFirst(Elements);
        })
        .Case<ScanOp, DotOp>([&](auto) {
          for (auto [Operand, Neutral] : llvm::zip(Op->getOpOperands(), neutralPadding(Op)))
            fill(Operand, Neutral.Fill, Neutral.Axis);
        });
  }

private:
  Value splat(RankedTensorType T, TypedAttr Scalar) {
    return arith::ConstantOp::create(*this,
                                     DenseElementsAttr::get(T.clone(Scalar.getType()), Scalar));
  }

  Value index(RankedTensorType T, unsigned Dim) {
    return IotaOp::create(*this, T.clone(getI32Type()), Dim);
  }

  Value both(Value Mask, Value Other) {
    return Mask ? arith::AndIOp::create(*this, Mask, Other) : Other;
  }

  /// Null if the tensor has no padding, or none along `Axis`.
  Value maskOf(RankedTensorType T, std::optional<unsigned> Axis = std::nullopt) {
    Value Mask;
    for (auto [Dim, Extent] : llvm::enumerate(trueShape(Program, T)))
      if (Axis.value_or(Dim) == Dim && Extent != T.getDimSize(Dim)) {
        Value At = index(T, Dim);
        Mask = both(Mask, arith::CmpIOp::create(*this, arith::CmpIPredicate::slt, At,
                                                splat(T, getI32IntegerAttr(Extent))));
      }
    return Mask;
  }

  void fill(OpOperand &Operand, TypedAttr Scalar, std::optional<unsigned> Axis = std::nullopt) {
    auto T = cast<RankedTensorType>(Operand.get().getType());
    if (Value Mask = maskOf(T, Axis))
      Operand.set(arith::SelectOp::create(*this, Mask, Operand.get(), splat(T, Scalar)));
  }

  /// An array holds no i1, which takes a byte.
  void padLoad(LoadOp Load) {
    RankedTensorType Wanted = Load.getType(), T = Wanted;
    if (T.getElementType().isInteger(1))
      T = T.clone(getI8Type());
    Value Offsets = index(T, 0);
    for (auto [Dim, Extent] : llvm::drop_begin(llvm::enumerate(trueShape(Program, T)))) {
      Offsets = arith::MulIOp::create(*this, Offsets, splat(T, getI32IntegerAttr(Extent)));
      Offsets = arith::AddIOp::create(*this, Offsets, index(T, Dim));
    }
    Value Mask = maskOf(T), Padding = splat(T, numberAttr(T.getElementType(), PaddingValue));
    Value Loaded = LoadAtOp::create(*this, T, RecipeAttr::get(getContext(), Pattern::Bits, {}, 0),
                                    contentsOf(Load).getNumElements(), Offsets, Mask, Padding);
    Load.replaceAllUsesWith(T == Wanted ? Loaded : arith::TruncIOp::create(*this, Wanted, Loaded));
    Load.erase();
  }

  void padAccess(ArrayOp Access) {
    auto T = cast<RankedTensorType>(Access.getValue().getType());
    Value Old = Access.getMask(), Mask = both(Old, maskOf(T));
    llvm::TypeSwitch<Operation *>(Access).Case<LoadAtOp, StoreAtOp, AtomicOp>(
        [&](auto Own) { Own.getMaskMutable().assign(Mask); });
    if (!Old && isa<LoadAtOp>(Access))
      Access->insertOperands(Access->getNumOperands(),
                             splat(T, numberAttr(T.getElementType(), PaddingValue)));
  }

  ProgramOp Program;
};
} // namespace

void padTiles(ProgramOp Program) {
  if (!Program.getRagged())
    return;
  Program.walk([](Operation *Op) {
    if (isRagged(Op))
      Padder(Op).pad(Op);
  });
  Program.removeRaggedAttr();
  Program.setVersion(FormatVersion);
}

} // namespace lanesmith::lane
