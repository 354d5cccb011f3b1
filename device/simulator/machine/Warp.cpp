#include "device/simulator/machine/Machine.h"

using namespace llvm;

namespace lanesmith::sim {

void Warp::write(Operand Op, unsigned Lane, const Datum &D) const {
  Register *R = at(Op);
  for (unsigned Word = 0; Word <= unsigned{Op.isWide()}; ++Word) {
    R[Word].Value[Lane] = D.Value >> (32 * Word);
    R[Word].setUnknown(Lane, D.Unknown >> (32 * Word), D.Origin);
  }
}

static void mergeStrands(Warp &W) {
  for (size_t Later = W.Parked.size(); Later-- > 1;) {
    const Strand &S = W.Parked[Later];
    auto *Same = std::find_if(W.Parked.begin(), &W.Parked[Later], [&](const Strand &Other) {
      return Other.Next == S.Next && Other.Ctx == S.Ctx && Other.Awaited == S.Awaited &&
             !(Other.Lanes & W.held()) == !(S.Lanes & W.held());
    });
    if (Same != &S) {
      Same->Lanes |= S.Lanes;
      W.Parked.erase(&S);
    }
  }
}

/// The strand that is furthest behind goes first, which brings the lanes together again wherever
/// the code is laid out in the order it runs. No verdict depends on that.
static bool isBehind(const Strand &A, const Strand &B) {
  return A.Ctx->Depth != B.Ctx->Depth ? A.Ctx->Depth > B.Ctx->Depth
                                      : A.Ctx->siteOf(A.Next) < B.Ctx->siteOf(B.Next);
}

bool Warp::chooseStrand() {
  do
    mergeStrands(*this);
  while (completeMeeting(*this));

  auto CanRun = [&](const Strand &S) { return !S.Awaited && !(S.Lanes & held()); };
  Strand *Chosen = nullptr;
  for (Strand &S : Parked)
    if (CanRun(S) && (S.Lanes & ~Yielded) && (!Chosen || isBehind(S, *Chosen)))
      Chosen = &S;
  if (!Chosen || M->Halted)
    return false;

  Active = Chosen->Lanes;
  switchTo(*Chosen->Ctx, Chosen->Next);
  Parked.erase(Chosen);
  Rejoin = nullptr;
  for (const Strand &S : Parked)
    if (CanRun(S) && S.Ctx == Ctx && S.Next > Next && (!Rejoin || S.Next < Rejoin))
      Rejoin = S.Next;
  return true;
}

} // namespace lanesmith::sim
