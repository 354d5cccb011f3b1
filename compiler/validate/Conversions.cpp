// A conversion through shared memory must load each element from where it stored that element.

#include "compiler/validate/Accesses.h"
#include "compiler/validate/Validate.h"

using namespace mlir;

namespace lanesmith::compiler {

namespace {
/// One operand of a conversion and its result, each behind a cast that the lowering cannot see
/// through.
struct Member {
  UnrealizedConversionCastOp In, Out;
};

/// Follows the elements of one member through its view of the scratch.
class ScratchReplay {
public:
  ScratchReplay(Member M, simt::PackOp Result, lane::ViewOp Scratch)
      : From(lane::layoutOf(M.In.getResultTypes().front())), To(lane::layoutOf(Result.getType())),
        Scratch(Scratch) {
    for (auto [Number, Register] : llvm::enumerate(Result.getRegisters()))
      ResultRegisters.try_emplace(Register, Number);
  }

  /// The rule that it breaks, if any.
  StringRef run() {
    const lane::BufferType Own = Scratch.getType();
    auto BeginsWithin = [&](Operation *User) {
      auto Other = cast<lane::ViewOp>(User);
      return Other != Scratch && Other.getOffset() >= Scratch.getOffset() &&
             Other.getOffset() < Scratch.getOffset() + Own.getBytes();
    };
    if (Scratch.getOffset() + Own.getBytes() > Scratch.getSource().getType().getBytes() ||
        llvm::any_of(Scratch.getSource().getUsers(), BeginsWithin))
      return "gives a conversion too little scratch";
    if (Scratch.getOffset() % lane::bytesOf(Own.getElementType()))
      return "misaligns the scratch of a conversion";
    for (Operation &Op : *Scratch->getBlock())
      if (accessedBuffer(&Op) == Scratch.getResult())
        isa<simt::ScatterOp>(Op) ? store(&Op) : load(&Op);
    if (HasWrongAddress)
      return "loads an element from another address than it was stored at";
    return HasWrongCta ? "loads an element from the scratch of the wrong CTA" : "";
  }

private:
  void store(Operation *Scatter) {
    const LinearMap Elements = From.map();
    Stored.clear();
    forEachElement(Scatter, [&](const ElementAccess &A) {
      const unsigned Number = cast<OpResult>(A.Register).getResultNumber();
      Stored[{A.Cta, A.Offset}] = Elements.apply(A.Thread * From.numRegisters() + Number);
    });
  }

  void load(Operation *Gather) {
    const LinearMap Elements = To.map();
    const unsigned Ctas = lane::programOf(Gather).getCtas();
    forEachElement(Gather, [&](const ElementAccess &A) {
      const Bits Wanted =
          Elements.apply(A.Thread * To.numRegisters() + ResultRegisters.at(A.Register));
      auto IsIn = [&](unsigned Cta) {
        auto Found = Stored.find({Cta, A.Offset});
        return Found != Stored.end() && Found->second == Wanted;
      };
      if (!IsIn(A.Cta))
        (llvm::any_of(llvm::seq(Ctas), IsIn) ? HasWrongCta : HasWrongAddress) = true;
    });
  }

  Layout From, To;
  lane::ViewOp Scratch;
  llvm::DenseMap<Value, unsigned> ResultRegisters;
  /// The element at each CTA and offset.
  llvm::DenseMap<std::pair<unsigned, uint64_t>, Bits> Stored;
  bool HasWrongAddress = false, HasWrongCta = false;
};
} // namespace

static SmallVector<Member> wrapMembers(lane::ProgramOp Program) {
  SmallVector<Member> Members;
  Program.walk([&](lane::ConvertOp Convert) {
    for (auto [Operand, Result] : llvm::zip_equal(Convert->getOpOperands(), Convert.getResults())) {
      ImplicitLocOpBuilder B(Convert.getLoc(), Convert);
      auto In = UnrealizedConversionCastOp::create(B, Operand.get().getType(), Operand.get());
      Operand.set(In.getResult(0));
      B.setInsertionPointAfter(Convert);
      auto Out = UnrealizedConversionCastOp::create(B, Result.getType(), Result);
      Result.replaceAllUsesExcept(Out.getResult(0), Out);
      Members.push_back({In, Out});
    }
  });
  return Members;
}

std::vector<Violation> validateConversions(lane::ProgramOp Program,
                                           function_ref<void(lane::ProgramOp)> Lower) {
  OwningOpRef<lane::ProgramOp> Copy = Program.clone();
  const SmallVector<Member> Members = wrapMembers(*Copy);
  Lower(*Copy);
  std::vector<Violation> Found;
  for (Member M : Members) {
    auto Result = M.Out.getOperand(0).getDefiningOp<simt::PackOp>();
    auto Load = Result ? Result.getRegisters().front().getDefiningOp<simt::GatherOp>() : nullptr;
    if (!Load)
      continue;
    const StringRef Rule =
        ScratchReplay(M, Result, Load.getBuffer().getDefiningOp<lane::ViewOp>()).run();
    if (!Rule.empty())
      addViolation(Found, {nameOfPass(lowerConvert), Rule.str(), {}, lineOf(Load)});
  }
  return Found;
}

} // namespace lanesmith::compiler
