#include "device/simulator/machine/Flight.h"

#include "device/simulator/machine/Machine.h"

using namespace llvm;

namespace lanesmith::sim {

Flight &flightOf(Warp &W) {
  if (!W.InFlight)
    W.InFlight = std::make_unique<Flight>();
  return *W.InFlight;
}

void commitGroup(Warp &W, Queue In, LaneMask Lanes) {
  auto &Groups = flightOf(W).Groups[In];
  const size_t Before = Groups.capacity_in_bytes();
  Groups.push_back({Lanes, W.M->Model.publish()});
  W.M->charge(Groups.capacity_in_bytes() - Before);
}

void waitForGroups(Warp &W, Queue In, LaneMask Lanes, unsigned Left) {
  Flight &Own = flightOf(W);
  Plane Later{};
  LaneMask Settled = 0;
  for (Flight::Group &G : reverse(Own.Groups[In])) {
    const LaneMask Done =
        G.Lanes & Lanes & lanesWhere([&](unsigned Lane) { return Later[Lane] >= Left; });
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Later[Lane] += G.Lanes >> Lane & 1;
    if (Done & ~Settled)
      W.Agents.complete(Done & ~Settled, In, G.Upto);
    if (Done && In == queue::Products)
      Own.ProductsDone = std::max(Own.ProductsDone, G.Upto);
    Settled |= Done;
    G.Lanes &= ~Done;
  }
  erase_if(Own.Groups[In], [](const Flight::Group &G) { return G.Lanes == 0; });
}

static void reportLoan(Warp &W, const Loan &Held, LaneMask Lanes, const Twine &Use) {
  W.M->Reports.at(Verdict::Race, "race with a wgmma in flight: its " + Use,
                  {{Held.Site, W.Id, AllLanes}, {W.site(), W.Id, Lanes}},
                  "the registers are the wgmma's until a wgmma.wait_group covers its group");
}

void lendToProduct(Warp &W, ArrayRef<Operand> Results, ArrayRef<Operand> Sources) {
  Flight &Own = flightOf(W);
  // Stacks are reused, so an earlier warp's loans may still be written on them.
  bool NeedsFence = Own.FirstProduct == 0;
  if (NeedsFence)
    Own.ProductsDone = W.M->Model.publish();
  const Tick Now = W.M->Model.Now;
  Own.FirstProduct = NeedsFence ? Now : Own.FirstProduct;

  for (auto [Operands, Role] : {std::pair(Sources, Loan::Source), std::pair(Results, Loan::Result)})
    for (Operand Op : Operands) {
      Loan &Held = W.at(Op)->Lent;
      NeedsFence |= Held.Since < Own.FirstProduct;
      if (Role == Loan::Source && Held.Since > Own.ProductsDone && Held.As != Loan::Source)
        reportLoan(W, Held, AllLanes, "result is read");
      if (Op.From == Bank::Frame)
        Held = {Now, W.site(), Role};
    }
  if (NeedsFence && !Own.IsFenced)
    W.M->Reports.at(Verdict::Race, "a wgmma takes registers with no wgmma.fence before it",
                    {{W.site(), W.Id, AllLanes}},
                    "the first wgmma needs one, and so does any whose registers other instructions "
                    "have written");
}

/// ptxas makes no code for the moves that compilers put between a product and its wait, so a move
/// hands the loan on.
void checkLentRegisters(Warp &W, const Instruction &I, LaneMask Lanes) {
  const Tick Done = W.InFlight->ProductsDone;
  auto ForEachLoan = [&](ArrayRef<Operand> Own, ArrayRef<Operand> Listed, auto Visit) {
    for (ArrayRef<Operand> Operands : {Own, Listed})
      for (Operand Op : Operands)
        for (unsigned Word = 0; Word <= unsigned{Op.isWide()}; ++Word)
          Visit(W.at(Op)[Word].Lent);
  };
  // Triton adds up partial sums before it commits their group, and ptxas then waits by itself.
  const Tick Excused = W.M->Options.Pedantic ? UINT32_MAX : W.InFlight->LastBoundary;
  Loan Passed;
  ForEachLoan(I.sources(), I.listedSources(), [&](const Loan &Held) {
    if (Held.As == Loan::Source || Held.Since <= Passed.Since)
      return;
    if (I.Moves)
      Passed = {Held.Since, Held.Site, Loan::CopyOfResult};
    else if (Held.Since > Done && Held.Since <= Excused)
      reportLoan(W, Held, Lanes, "result is read");
  });
  ForEachLoan(I.results(), I.listedResults(), [&](Loan &Held) {
    if (Held.Since > Done && (Held.As == Loan::Source || (Held.As == Loan::Result && !I.Moves)))
      reportLoan(W, Held, Lanes,
                 Held.As == Loan::Source ? "operand is overwritten" : "result is overwritten");
    Held = Passed;
  });
}

void checkBulkStoresAtExit(Cta &Block) {
  for (Warp &W : Block.Warps)
    for (const memory_model::Access &Store :
         W.InFlight ? W.InFlight->BulkStores.entries() : ArrayRef<memory_model::Access>()) {
      const View Known = W.Agents.joined(Store.Members);
      auto IsComplete = [&](Queue In) {
        return !(Store.Members &
                 ~Known.facet(memory_model::Facet::ofQueue(In)).covered(W.Id, Store.When));
      };
      const Witness Who{Store.Site, W.Id, Store.Members};
      if (!IsComplete(queue::BulkReads))
        W.M->Reports.at(
            Verdict::BadAccess, "a CTA exits while a bulk store may still read its shared memory",
            Who, "cp.async.bulk.commit_group and cp.async.bulk.wait_group are missing after it");
      else if (W.M->Options.Pedantic && !IsComplete(queue::BulkWrites))
        W.M->Reports.at(Verdict::Race,
                        "a CTA exits before a bulk store has written its destination", Who,
                        "cp.async.bulk.wait_group.read waits only until the source has been read");
    }
}

} // namespace lanesmith::sim
