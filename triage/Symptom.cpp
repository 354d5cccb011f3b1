#include "triage/Symptom.h"

#include "triage/Message.h"

namespace lanesmith {

using enum Meeting::Threads;

static Meeting meetingOf(const RaceSite &Race) {
  using enum Meeting::Calls;
  const RacingAccess &First = Race.First, &Second = Race.Second;
  if (First.NonCoherent || Second.NonCoherent)
    return {.IsNonCoherent = true};
  auto [A, B] =
      std::ranges::mismatch(First.Stack, Second.Stack, {}, &StackFrame::Line, &StackFrame::Line);
  const bool FromCall = First.Stack.end() - A > 1, ToCall = Second.Stack.end() - B > 1;
  Meeting M{First.Cta != Second.Cta     ? Ctas
            : First.Warp != Second.Warp ? Warps
                                        : Lanes,
            FromCall ? (ToCall ? Between : OutOf)
            : ToCall ? Into
                     : None};
  M.SharesACall = M.Crossing == None && First.Stack.size() > 1;
  M.InSharedMemory = Race.InSharedMemory;
  M.IsOfStoreInFlight = !Race.InSharedMemory && Race.isWithinThread();
  M.IsOfOneStore = Race.isOfOneStore();
  M.IsVolatile = M.Between == Lanes && M.Crossing == None && !M.IsOfOneStore &&
                 (First.Volatile || Second.Volatile);
  return M;
}

static Symptom symptomOf(const Problem &P, const Judgement &Seen) {
  Symptom S{.Kind = P.Kind, .Message = normalisedMessage(compilerMessage(P))};
  if (!Seen.Passes.empty() && Seen.Passes.back().Failed)
    S.Pass = Seen.Passes.back().Name;
  S.NamesFunction = namesItsFunction(P);
  if (P.Race)
    S.Race = meetingOf(*P.Race);
  return S;
}

static bool isAmongLanes(const Symptom &S) {
  return S.Race && S.Race->Between == Lanes && !S.Race->IsOfOneStore;
}

std::vector<Symptom> Symptom::allOf(const Judgement &Seen) {
  std::vector<Symptom> All;
  if (!isFailure(Seen.verdict()))
    return All;
  for (const Violation &V : Seen.Violations)
    All.push_back({Seen.verdict(), V.Pass, V.Rule, /*NamesFunction=*/false, /*IsViolation=*/true,
                   V.Circumstances, /*Race=*/std::nullopt, /*HidesNothing=*/!V.CanSpoilValues});
  if (!All.empty()) {
    auto IsWrongValue = [](const Problem &P) { return P.Kind == Verdict::WrongResult; };
    if (llvm::none_of(Seen.Violations, std::mem_fn(&Violation::CanSpoilValues)) &&
        llvm::any_of(Seen.Problems, IsWrongValue))
      All.push_back({Verdict::WrongResult});
    return All;
  }

  // The simulator runs a converged warp in lockstep, so a race among its lanes causes no other
  // problem, and must hide none.
  auto Each = llvm::map_to_vector<1>(Seen.Problems, [&](auto &P) { return symptomOf(P, Seen); });
  // Any other race may be what made the copies differ.
  auto IsOfOneStore = [](const Symptom &S) { return S.Race && S.Race->IsOfOneStore; };
  if (llvm::any_of(Each, [&](auto &S) { return S.Race && !IsOfOneStore(S) && !isAmongLanes(S); }))
    llvm::erase_if(Each, IsOfOneStore);
  std::ranges::stable_partition(Each, std::not_fn(isAmongLanes));
  Verdict Gravest = Verdict::Pass;
  for (const Symptom &S : Each)
    Gravest = isAmongLanes(S) ? Gravest : std::min(Gravest, S.Kind);
  for (Symptom &S : Each)
    if ((isAmongLanes(S) || (S.Kind == Gravest && isFailure(Gravest))) &&
        llvm::none_of(All, [&](const Symptom &Earlier) { return Earlier.str() == S.str(); }))
      All.push_back(std::move(S));
  return All;
}

/// Hardware may never show a race among lanes, so no other may become one. Once one of two calls is
/// inlined, a race between them enters or leaves the other. A loop that is unrolled makes two calls
/// of one.
static bool standsFor(const Meeting &New, const Meeting &Old) {
  using enum Meeting::Calls;
  return New.IsVolatile == Old.IsVolatile && New.IsOfOneStore == Old.IsOfOneStore &&
         New.IsNonCoherent == Old.IsNonCoherent &&
         (New.Between == Old.Between || New.Between == Warps || New.IsOfOneStore) &&
         (New.Crossing == Old.Crossing || (Old.Crossing == Between && New.Crossing != None) ||
          (Old.SharesACall && New.Crossing == Between));
}

std::optional<Symptom> Symptom::shownIn(const Judgement &Seen) const {
  std::optional<Symptom> Plainest;
  for (Symptom &S : allOf(Seen)) {
    // The threads of one store race only if their copies of an element differ, so one is wrong.
    if (Race && Race->IsOfOneStore &&
        (S.Kind == Verdict::WrongResult || S.Kind == Verdict::Uninitialized))
      return std::move(S);
    auto WasThere = [&](const std::string &Each) {
      return llvm::is_contained(Circumstances, Each);
    };
    if (S.Pass == Pass && S.Message == Message && (S.Kind == Kind || IsViolation) &&
        llvm::all_of(S.Circumstances, WasThere) &&
        (S.Race && Race ? standsFor(*S.Race, *Race) : S.Race.has_value() == Race.has_value()) &&
        (!Plainest || S.Circumstances.size() < Plainest->Circumstances.size()))
      Plainest = std::move(S);
  }
  return Plainest;
}

bool Symptom::isConclusive() const {
  if (Message.empty())
    return Race && (Race->IsVolatile || Race->IsNonCoherent);
  return Kind == Verdict::CompileCrash || !Pass.empty() || NamesFunction;
}

std::string Symptom::str() const {
  if (IsViolation)
    return llvm::join_items(" ", Pass, Message) +
           (Circumstances.empty() ? "" : " " + llvm::join(Circumstances, ", "));
  std::string Text = verdictName(Kind).str();
  if (Race) {
    constexpr std::array Calls = {"", " into a call", " out of a call", " between calls"};
    Text += Race->IsOfOneStore ? " of one store" : "";
    Text += Race->Between == Ctas ? " between CTAs" : "";
    Text += Race->IsVolatile ? " between lanes at a volatile access" : "";
    Text += Race->IsNonCoherent ? " at a non-coherent load" : "";
    Text += Calls[static_cast<unsigned>(Race->Crossing)];
  }
  return Text + (Pass.empty() ? "" : " in " + Pass) + (Message.empty() ? "" : ": " + Message);
}

} // namespace lanesmith
