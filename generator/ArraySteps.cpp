// Loads, stores and atomic updates at computed offsets, and handovers between programs.

#include "generator/Addresses.h"
#include "generator/Recipes.h"
#include "generator/Steps.h"
#include "ir/dialect/Combiner.h"

using namespace mlir;
using lanesmith::lane::Combiner;

namespace lanesmith {

/// Whether an op here can give each of its runs offsets of its own.
static bool canKeepRunsApart(const Draft &D) {
  return !D.Scope.CallDepth && D.Scope.Counters.size() <= 1;
}

bool addLoadAt(Draft &D) {
  const RankedTensorType T = D.pickTensorType();
  if (T.getElementType().isInteger(1))
    return false;
  const Addresses At = addAddresses(D, T, Overlap::Allowed);
  return loadAt(D, T, At, anyRecipe(D.Draw, D.Mix, T.getElementType())) != nullptr;
}

/// A tensor of rank 0 has no dimension for a loop's counter or a program id to move along.
static bool fitsArray(const Draft &D, RankedTensorType T) {
  return !T.getElementType().isInteger(1) &&
         (T.getRank() || (D.Scope.Counters.empty() && D.Mix.Grid.empty()));
}

bool addStoreAt(Draft &D) {
  return storeAt(D, D.pickTensor([&](RankedTensorType T) { return fitsArray(D, T); }));
}

bool storeAt(Draft &D, Value Stored) {
  if (!Stored || !fitsArray(D, cast<RankedTensorType>(Stored.getType())) || !canKeepRunsApart(D))
    return false;
  const Addresses At = addAddresses(D, cast<RankedTensorType>(Stored.getType()), Overlap::Never);
  if (!At.Offsets)
    return false;
  // Few results are this number, so a store that is lost or stray shows.
  constexpr int64_t Untouched = -91;
  auto Store = lane::StoreAtOp::create(
      D, Stored,
      lane::RecipeAttr::get(D.getContext(), lane::Pattern::Range, {Untouched, Untouched}, 0),
      /*length=*/1, At.Offsets, At.Mask);
  addHints(D, Store);
  return D.commit(Store);
}

bool addAtomic(Draft &D) {
  auto Fits = [&](RankedTensorType T) {
    return fitsArray(D, T) && (lane::hasAtomic(Combiner::AddI, T.getElementType()) ||
                               lane::hasAtomic(Combiner::AddF, T.getElementType()));
  };
  Value Term = D.Draw.chance(D.Mix.Reuse) ? D.pickTensor(Fits) : Value();
  RankedTensorType T = Term ? cast<RankedTensorType>(Term.getType()) : D.pickTensorType();
  T = Fits(T) ? T : T.clone(D.getI32Type());
  const std::optional<Combiner> C = pickCombiner(D, T.getElementType());
  if (!C || !lane::hasAtomic(*C, T.getElementType()))
    return false;
  Term = Term ? Term : D.load(T);
  if (!Term)
    return false;
  const bool IsObserved = canKeepRunsApart(D) && D.Draw.chance(50);
  const Addresses At = addAddresses(D, T, IsObserved ? Overlap::Never : Overlap::Allowed);
  if (!At.Offsets)
    return false;
  const auto Order = lane::Ordering(D.Draw.weighted({4, 1, 1, 4}));
  auto Update =
      lane::AtomicOp::create(D, IsObserved ? T : Type(), *C, Order, Term,
                             makeRecipe(D.Draw, D.getContext(), lane::Pattern::Range, {-8, 8}),
                             /*length=*/1, At.Offsets, At.Mask);
  addHints(D, Update);
  return D.commit(Update);
}

bool addHandover(Draft &D) {
  // Each program must run it once.
  if (D.Scope.CallDepth || D.Scope.Nesting)
    return false;
  Value Sent = D.operand();
  if (!Sent || getElementTypeOrSelf(Sent).isInteger(1))
    return false;
  return D.add<lane::HandoverOp>(Sent.getType(), Sent) != nullptr;
}

} // namespace lanesmith
