#include "corpus/Grouping.h"

#include "ir/features/Route.h"
#include "reduce/Traits.h"

#include <bit>

using llvm::StringRef;

namespace lanesmith {

/// Where something too weak stands in for a barrier, any ops that use memory around it will race.
static Cause telling(const Symptom &Shown, const Cause &Needs) {
  return Shown.IsPastWarpBarrier ? Needs.structure() : Needs;
}

std::string keyOf(const Symptom &Shown, const Cause &Needs) {
  if (Shown.isConclusive())
    return Shown.family();
  return Shown.family() + " | " + telling(Shown, Needs).key();
}

bool isKeyOfFamily(StringRef Key, const Symptom &Shown) {
  return Key.consume_front(Shown.family()) && (Key.empty() || Key.starts_with(" | "));
}

std::string titleOf(const Symptom &Shown, const Cause &Needs) {
  std::string Title = verdictName(Shown.Kind).str();
  if (Shown.IsWithinWarp)
    Title += " between lanes of one warp";
  if (Shown.CountsOnLockstep)
    return Title + ", in volatile code that counts on lockstep";
  if (Shown.IsPastWarpBarrier)
    Title += " between warps, past a barrier for lanes,";
  if (!Needs.Route.empty())
    Title += " by way of " + Needs.Route;
  Title += " with " + telling(Shown, Needs).describe();
  return Shown.Message.empty() ? Title : Title + ": " + Shown.Message;
}

static lane::OwnedProgram parsed(StringRef Case, mlir::MLIRContext &Context) {
  return llvm::expectedToOptional(lane::parseCase(Case, "case.mlir", Context))
      .value_or(lane::OwnedProgram());
}

namespace {
/// A failing program, parsed once for all the findings that it is held against.
class Suspect {
public:
  explicit Suspect(StringRef Case) : Program(parsed(Case, *Context)) {}

  bool resembles(const Finding &F, const Symptom &Shown) {
    if (!Program || !F.Case.IsMinimal || !llvm::is_contained(F.Symptoms, Shown.str()))
      return false;
    if (Shown.isConclusive())
      return true;
    if (!Traits) {
      Traits = FeatureSet{Feature::ZeroBases};
      for (const auto &[Op, Own] : traitsAndTwinsByOp(*Program))
        Traits = *Traits | Own;
    }
    return Traits->includes(FeatureSet::parseKnown(F.Traits));
  }

  std::optional<std::string> isolatedFor(const Finding &F) {
    lane::OwnedProgram Reduced = parsed(F.Case.Reduced, *Context);
    lane::OwnedProgram Rest = Reduced && routeOf(*Reduced) == routeOf(*Program)
                                  ? isolate(*Program, *Reduced)
                                  : lane::OwnedProgram();
    return Rest ? std::optional(lane::printCase(*Rest)) : std::nullopt;
  }

private:
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  lane::OwnedProgram Program;
  std::optional<FeatureSet> Traits;
};
} // namespace

std::vector<const Finding *> lookalikes(llvm::ArrayRef<Finding> Findings, StringRef Case,
                                        const Symptom &Shown) {
  Suspect Failure(Case);
  std::vector<const Finding *> Alike;
  for (const Finding &F : Findings)
    if (Failure.resembles(F, Shown))
      Alike.push_back(&F);
  return Alike;
}

/// Null if none explains it.
static llvm::Expected<const Finding *>
explain(const Bench &Workers, llvm::ArrayRef<Finding> Findings, Suspect &Failure, Symptom Shown) {
  std::vector<const Finding *> Alike;
  std::vector<std::string> Isolated;
  for (const Finding &F : Findings) {
    // What was fixed comes back only by a reduction, which also gives it a case that fails.
    if (F.State == Status::Fixed || !Failure.resembles(F, Shown))
      continue;
    if (Shown.isConclusive())
      return &F;
    if (std::optional<std::string> Rest = Failure.isolatedFor(F)) {
      Alike.push_back(&F);
      Isolated.push_back(std::move(*Rest));
    }
  }
  llvm::Expected<std::optional<size_t>> First = Workers.firstShowing(Shown, Isolated);
  if (!First)
    return First.takeError();
  return *First ? Alike[**First] : nullptr;
}

llvm::Expected<Kinship> findKin(const Bench &Workers, llvm::ArrayRef<Finding> Findings,
                                StringRef Case, llvm::ArrayRef<Symptom> Shown) {
  Suspect Failure(Case);
  Kinship Result{.ToHold = Shown.front()};
  for (const Symptom &S : Shown) {
    llvm::Expected<const Finding *> Explains = explain(Workers, Findings, Failure, S);
    if (!Explains)
      return Explains.takeError();
    if (!*Explains)
      return Kinship{nullptr, S};
    // A failure with a known bug and a new one is not excused.
    if (!Result.Member || (Result.Member->isExcused() && !(*Explains)->isExcused()))
      Result = {*Explains, S};
  }
  return Result;
}

bool isSample(uint64_t Hit) {
  constexpr uint64_t Every = 256;
  return Hit % Every == 0 || (std::has_single_bit(Hit) && std::countr_zero(Hit) % 2 == 1);
}

} // namespace lanesmith
