#include "triage/Shrink.h"

#include "ir/interpreter/Interpreter.h"
#include "ir/rewrite/Reshape.h"
#include "reduce/Removable.h"

using llvm::StringRef;

namespace lanesmith {

namespace {
/// Says whether a candidate shows the same bug as the case that it came from.
class SameBug {
public:
  SameBug(const TriageWorkers &Workers, Symptom &Held) : Workers(Workers), Held(Held) {}

  llvm::Expected<std::optional<size_t>> firstOf(llvm::ArrayRef<std::string> Cases);
  /// Whether the case still fails with other elements in place of its replicated ones. None if that
  /// cannot be told.
  llvm::Expected<std::optional<bool>> failsUnreplicated(StringRef Case);

  lane::OwnedProgram parse(StringRef Case) const {
    return llvm::cantFail(lane::parseCase(Case, "case.mlir", *Context));
  }

  /// The failure has been seen without replicated elements.
  bool IsFreeOfReplicas = false;

private:
  const TriageWorkers &Workers;
  Symptom &Held;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
};
} // namespace

llvm::Expected<std::optional<bool>> SameBug::failsUnreplicated(StringRef Case) {
  lane::OwnedProgram Program = parse(Case);
  const Needs Before = Needs::of(*Program);
  // Larger tensors move the buffers of several ops, and that alone may hide a bug.
  if (Held.isConclusive() || Before.ActiveOps > 1 || Workers.ignoresLayoutsOf(*Program))
    return std::nullopt;
  if (!lane::replaceCopies(*Program))
    return lane::hasCopies(*Program) ? std::nullopt : std::optional(true);
  if (llvm::errorToBool(lane::verifyCase(*Program)) ||
      Needs::of(*Program).Features != Before.Features ||
      llvm::errorToBool(interpret(*Program).takeError()))
    return std::nullopt;
  Symptom Sought = Held;
  llvm::Expected<std::optional<size_t>> Fails =
      Workers.firstShowing(Sought, lane::printCase(*Program));
  if (!Fails)
    return Fails.takeError();
  return Fails->has_value();
}

llvm::Expected<std::optional<size_t>> SameBug::firstOf(llvm::ArrayRef<std::string> Cases) {
  for (size_t Next = 0; Next < Cases.size(); ++Next) {
    Symptom Shown = Held;
    llvm::Expected<std::optional<size_t>> First =
        Workers.firstShowing(Shown, Cases.drop_front(Next));
    if (!First || !*First)
      return First;
    Next += **First;
    // A small tensor cannot help having replicated elements, which may bring in another bug.
    llvm::Expected<std::optional<bool>> Fails = failsUnreplicated(Cases[Next]);
    if (!Fails)
      return Fails.takeError();
    if (IsFreeOfReplicas && *Fails == false)
      continue;
    IsFreeOfReplicas |= *Fails == true;
    Held = std::move(Shown);
    return Next;
  }
  return std::nullopt;
}

/// An op that reads what nothing wrote gives a wrong value instead if an earlier op has left
/// something there. So a wrong value that needs several ops may be the hazard of one of them, which
/// then shows with no other. Returns that op's case, with its symptom in `Shown`.
static llvm::Expected<std::optional<std::string>>
findLoneHazard(const TriageWorkers &Workers, lane::ProgramOp Reduced, Symptom &Shown) {
  for (const lane::OwnedProgram &Alone : eachMemoryUserAlone(Reduced)) {
    const std::string Text = lane::printCase(*Alone);
    for (Symptom Hazard : {Symptom{Verdict::Uninitialized}, Symptom{Verdict::BadAccess}}) {
      llvm::Expected<std::optional<size_t>> Shows = Workers.firstShowing(Hazard, Text);
      if (!Shows)
        return Shows.takeError();
      if (*Shows) {
        Shown = std::move(Hazard);
        return Text;
      }
    }
  }
  return std::nullopt;
}

static bool allowsGain(const FeatureSet &Had, const FeatureSet &Gained) {
  FeatureSet Harmless = commonFeatures();
  // What spanned CTAs spans warps once they are one CTA.
  Harmless.set(Feature::CrossWarp, Had.has(Feature::CrossCta));
  // A temporary is private for a moment on its way out.
  Harmless.set(Feature::PrivateTemporary, Had.has(Feature::Temporaries));
  return Harmless.includes(Gained);
}

/// A wrong program id or count of trips spoils whatever depends on it, and a wrong condition or
/// offset makes a right access go astray, or parts the threads. Returns a case that shows that
/// wrong value itself.
static llvm::Expected<std::optional<std::string>> findWrongSteering(const TriageWorkers &Workers,
                                                                    lane::ProgramOp Reduced,
                                                                    const Symptom &Shown,
                                                                    const Needs &Needed) {
  std::vector<std::string> Cases;
  if (const lane::OwnedProgram Counters = countersAlone(Reduced))
    Cases.push_back(lane::printCase(*Counters));
  if ((Shown.Kind == Verdict::BadAccess && Needed.ActiveOps > 1) ||
      (Shown.Kind == Verdict::BarrierError && Needed.ControlKinds.contains("if")))
    if (const lane::OwnedProgram Stored = withDecisionsStored(Reduced))
      Cases.push_back(lane::printCase(*Stored));
  Symptom Wrong{Verdict::WrongResult};
  llvm::Expected<std::optional<size_t>> First = Workers.firstShowing(Wrong, Cases);
  if (!First)
    return First.takeError();
  return *First ? std::optional(Cases[**First]) : std::nullopt;
}

static llvm::Expected<Shrunk> shrink(const TriageWorkers &Workers, StringRef Text, Symptom Shown,
                                     const Predicate::Listener &Improved, bool IsTraced) {
  SameBug Same(Workers, Shown);
  std::optional<bool> Fails;
  if (llvm::Error Failure = Same.failsUnreplicated(Text).moveInto(Fails))
    return Failure;
  Same.IsFreeOfReplicas = Fails == true;
  // A bug that needs a long program survives few changes, and each of those is slow to compile.
  constexpr uint64_t MostOps = 60'000;
  const bool IgnoresLayouts = Workers.ignoresLayoutsOf(*Same.parse(Text));
  const Predicate Test{[&](llvm::ArrayRef<std::string> Cases) { return Same.firstOf(Cases); },
                       Workers.Judges.size(),
                       [&] { return Workers.ShouldStop() || Workers.HasHadEnough(); },
                       Improved,
                       allowsGain,
                       MostOps,
                       IgnoresLayouts};
  Shrunk Result;
  if (llvm::Error Failure = reduceCase(Text, Test, Goal::FewestFeatures).moveInto(Result.Small))
    return Failure;
  const lane::OwnedProgram Reduced = Same.parse(Result.Small.Text);
  Result.Needed = Needs::of(*Reduced);
  if (Shown.Kind == Verdict::WrongResult && !Shown.isConclusive() && Result.Needed.ActiveOps > 1) {
    llvm::Expected<std::optional<std::string>> Lone = findLoneHazard(Workers, *Reduced, Shown);
    if (!Lone)
      return Lone.takeError();
    if (*Lone)
      return shrink(Workers, **Lone, Shown, Improved, IsTraced);
  }
  if (!IsTraced && Shown.Kind > Verdict::CompileError && !Shown.isConclusive()) {
    llvm::Expected<std::optional<std::string>> Cause =
        findWrongSteering(Workers, *Reduced, Shown, Result.Needed);
    if (!Cause)
      return Cause.takeError();
    if (*Cause)
      return shrink(Workers, **Cause, {Verdict::WrongResult}, Improved, /*IsTraced=*/true);
  }
  if (!Same.IsFreeOfReplicas && !Test.ShouldStop())
    if (llvm::Error Failure = Same.failsUnreplicated(Result.Small.Text).moveInto(Fails))
      return Failure;
  Result.Needed.Features.set(Feature::ZeroBases, !Same.IsFreeOfReplicas && Fails == false);
  if (IgnoresLayouts)
    Result.Needed.Features = Result.Needed.Features & ~layoutFeatures();
  Result.Shown = std::move(Shown);
  return Result;
}

llvm::Expected<Shrunk> shrinkFailure(const TriageWorkers &Workers, StringRef Text, Symptom Shown,
                                     const Predicate::Listener &Improved) {
  return shrink(Workers, Text, std::move(Shown), Improved, /*IsTraced=*/false);
}

} // namespace lanesmith
