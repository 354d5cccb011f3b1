#include "triage/Grouping.h"

#include "ir/features/Route.h"
#include "reduce/Removable.h"
#include "triage/Needs.h"

#include <bit>

using llvm::StringRef;

namespace lanesmith {

FeatureSet traitsOf(const Variant &V) { return FeatureSet::parseKnown(llvm::join(V.Traits, ",")); }

static lane::OwnedProgram parsed(StringRef Case, mlir::MLIRContext &Context) {
  return llvm::expectedToOptional(lane::parseCase(Case, "case.mlir", Context))
      .value_or(lane::OwnedProgram());
}

namespace {
/// A failing program, parsed once for all the variants that it is held against.
class FailingProgram {
public:
  explicit FailingProgram(StringRef Case) : Program(parsed(Case, *Context)) {}

  bool resembles(const Variant &V, const Symptom &Shown) {
    if (!Program || !llvm::is_contained(V.Symptoms, Shown.str()))
      return false;
    if (Shown.isConclusive())
      return true;
    if (!Features)
      Features = withoutDirection(Needs::of(*Program).Features) | FeatureSet{Feature::ZeroBases};
    return Features->includes(withoutDirection(traitsOf(V)));
  }

  std::optional<std::string> isolatedFor(const Variant &V, const TriageWorkers &Workers) {
    lane::OwnedProgram Reduced = parsed(V.Reduced, *Context);
    lane::OwnedProgram Rest =
        Reduced && routeOf(*Reduced) == routeOf(*Program)
            ? isolate(*Program, *Reduced,
                      Workers.ignoresLayoutsOf(*Program) ? layoutFeatures() : FeatureSet())
            : lane::OwnedProgram();
    return Rest ? std::optional(lane::printCase(*Rest)) : std::nullopt;
  }

private:
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  lane::OwnedProgram Program;
  std::optional<FeatureSet> Features;
};
} // namespace

std::vector<const Finding *> lookalikes(llvm::ArrayRef<Finding> Findings, StringRef Case,
                                        const Symptom &Shown) {
  FailingProgram Failure(Case);
  std::vector<const Finding *> Alike;
  for (const Finding &F : Findings)
    if (llvm::any_of(F.Variants, [&](const Variant &V) { return Failure.resembles(V, Shown); }))
      Alike.push_back(&F);
  return Alike;
}

static llvm::Expected<Match> explain(const TriageWorkers &Workers, llvm::ArrayRef<Finding> Findings,
                                     FailingProgram &Failure, const Symptom &Shown) {
  std::vector<Match> Alike, Tried;
  for (const Finding &F : Findings)
    for (const Variant &V : F.Variants)
      // What was fixed comes back only by a reduction, which also gives it a case that fails.
      if (F.State != Status::Fixed && Failure.resembles(V, Shown))
        Alike.push_back({&F, &V, Shown});
  // The more a variant needs, the less its evidence can be chance.
  llvm::stable_sort(Alike, [](const Match &A, const Match &B) {
    return A.As->Traits.size() > B.As->Traits.size();
  });
  if (Shown.isConclusive() &&
      llvm::all_equal(llvm::map_range(Alike, std::mem_fn(&Match::Member))) && !Alike.empty())
    return Alike.back();

  std::vector<std::string> Isolated;
  for (const Match &M : Alike)
    if (std::optional<std::string> Rest = Failure.isolatedFor(*M.As, Workers);
        Rest && !llvm::is_contained(Isolated, *Rest)) {
      Tried.push_back(M);
      Isolated.push_back(std::move(*Rest));
    }
  Symptom Sought = Shown;
  llvm::Expected<std::optional<size_t>> First = Workers.firstShowing(Sought, Isolated);
  if (!First)
    return First.takeError();
  return *First ? Tried[**First] : Match{.ToHold = Shown};
}

llvm::Expected<Match> matchFailure(const TriageWorkers &Workers, llvm::ArrayRef<Finding> Findings,
                                   StringRef Case, llvm::ArrayRef<Symptom> Shown) {
  FailingProgram Failure(Case);
  Match Result{.ToHold = Shown.front()};
  for (const Symptom &S : Shown) {
    llvm::Expected<Match> Own = explain(Workers, Findings, Failure, S);
    if (!Own || !Own->Member)
      return Own;
    // A failure with a known bug and a new one is not excused.
    if (!Result.Member || (Result.Member->isExcused() && !Own->Member->isExcused()))
      Result = std::move(*Own);
  }
  return Result;
}

bool isSample(uint64_t Hit) {
  constexpr uint64_t Every = 256;
  return Hit % Every == 0 || (std::has_single_bit(Hit) && std::countr_zero(Hit) % 2 == 1);
}

} // namespace lanesmith
