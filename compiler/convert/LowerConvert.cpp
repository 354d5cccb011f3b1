#include "compiler/Choice.h"
#include "compiler/Passes.h"
#include "compiler/convert/Shuffles.h"
#include "compiler/convert/Swizzle.h"
#include "ir/layout/Total.h"

using namespace mlir;

namespace lanesmith::compiler {

namespace {
/// One operand on its way through shared memory.
struct Member {
  Type element() const { return Inputs.front().getType(); }

  Registers Inputs;
  SwizzlePlan Plan;
  Value Scratch;
};
} // namespace

/// One allocation, with a view for each operand.
static void allocateScratch(Emitter &E, MutableArrayRef<Member> Members, const FaultSet &Faults) {
  auto BytesOf = [&](const Member *M) -> int64_t {
    if (Faults.has(Fault::I1ScratchEmpty))
      return M->Plan.numElements() * (M->element().getIntOrFloatBitWidth() / 8);
    return M->Plan.numElements() * lane::bytesOf(M->element());
  };
  auto BufferOf = [&](int64_t Elements, Type Element) {
    return lane::BufferType::get(E.getContext(), Elements, Element, lane::Space::Shared, false);
  };
  // Sizes are powers of two, so the largest first leaves each aligned to its own size.
  auto Order = llvm::to_vector(llvm::make_pointer_range(Members));
  if (!Faults.has(Fault::TupleScratchMisaligned))
    llvm::stable_sort(Order, [&](Member *A, Member *B) { return BytesOf(A) > BytesOf(B); });
  Value Whole = lane::AllocOp::create(
      E, BufferOf(totalOf(llvm::map_range(Order, BytesOf)), E.getI8Type()), IntegerAttr());
  int64_t Offset = 0;
  for (Member *M : Order) {
    M->Scratch =
        lane::ViewOp::create(E, BufferOf(M->Plan.numElements(), M->element()), Whole, Offset);
    Offset += BytesOf(M);
  }
}

/// Returns how many repetitions it takes.
static unsigned convertThroughSharedMemory(Emitter &E, MutableArrayRef<Registers> Operands,
                                           const Layout &From, const Layout &To,
                                           const FaultSet &Faults) {
  SmallVector<Member, 2> Members;
  unsigned Repetitions = 0;
  for (Registers &Values : Operands) {
    SwizzlePlan Plan(From, To, lane::bytesOf(Values.front().getType()), Faults);
    Repetitions = std::max(Repetitions, Plan.numRepetitions());
    Members.push_back({std::exchange(Values, Registers(To.numRegisters())), std::move(Plan)});
  }
  allocateScratch(E, Members, Faults);

  // All stores come before any load, so that the operands share their barriers.
  for (unsigned Repetition = 0; Repetition < Repetitions; ++Repetition) {
    for (Member &M : Members)
      if (const SwizzlePlan::Side &Store = M.Plan.StoreSide; Repetition < M.Plan.numRepetitions())
        scatter(E, reindex(M.Inputs, Store.Moved, sumOf(Store.Repetitions, Repetition)), M.Scratch,
                Store.Pattern);
    for (auto [M, Results] : llvm::zip_equal(Members, Operands))
      if (const SwizzlePlan::Side &Load = M.Plan.LoadSide; Repetition < M.Plan.numRepetitions())
        for (auto [I, V] : llvm::enumerate(gather(E, M.Scratch, Load.Pattern)))
          Results[sumOf(Load.Moved, I) ^ sumOf(Load.Repetitions, Repetition)] = V;
  }
  return Repetitions;
}

LogicalResult lowerConvert(lane::ProgramOp Program, const FaultSet &Faults) {
  rewriteEach<lane::ConvertOp>(Program, [&](Emitter &E, lane::ConvertOp Convert) {
    Layout Held = lane::layoutOf(Convert.getInputs().front().getType());
    Layout Wanted = lane::layoutOf(Convert.getResultTypes().front());
    Layout From = withDistinctRegisters(Held), To = withDistinctRegisters(Wanted);
    auto Operands = llvm::map_to_vector(Convert.getInputs(), [&](Value Input) {
      return rebase(E.unpack(Input), Held[Level::Register], From[Level::Register]);
    });
    if (std::optional<ShufflePlan> Plan = ShufflePlan::find(From, To)) {
      for (Registers &Values : Operands)
        Values = Plan->emit(E, Values);
      Choice::report(Convert, "shuffles");
    } else {
      Choice::report(Convert, "scratch", convertThroughSharedMemory(E, Operands, From, To, Faults));
    }
    for (auto [Result, Values] : llvm::zip_equal(Convert.getResults(), Operands))
      Result.replaceAllUsesWith(
          E.pack(Result.getType(), rebase(Values, To[Level::Register], Wanted[Level::Register])));
  });
  return success();
}

} // namespace lanesmith::compiler
