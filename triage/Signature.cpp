#include "triage/Signature.h"

#include "reduce/Removable.h"
#include "triage/Message.h"

using llvm::StringRef;

namespace lanesmith {

/// The traits that only say which type, combiner, layout or form of its kind an op has.
static FeatureSet flavours() {
  using enum Feature;
  return FeatureSet::of(FeatureGroup::Type) | FeatureSet::of(FeatureGroup::Combiner) |
         FeatureSet{Unsigned, NanPropagation, SpecialFloats, MixedWidths, Elementwise,
                    Casts,    Division,       Maths,         Rounding,    LibraryCalls} |
         FeatureSet{ZeroBases,      XorBases,      UnitAxis,    AllReduceWarp,
                    AllReduceWarps, AllReduceTree, SharedMemory};
}

/// Barriers and offsets in shared memory come from analyses of the whole kernel. What those get
/// wrong is the way from one access to another, whichever ops make the two.
static void addWayBetweenAccesses(Signature &S, const Needs &Needed) {
  using enum Feature;
  std::erase_if(S.Ops, [&](const std::string &Kind) { return Needed.MemoryKinds.contains(Kind); });
  S.Ops.insert("shared memory");
  const FeatureSet OfLoops = Needed.Features & FeatureSet{WhileLoops, Ranges};
  // Beside a call or a branch, a counted loop only brings a second access.
  if (Needed.ControlKinds.size() > 1 && OfLoops.empty())
    S.Ops.erase("for");
  S.Traits =
      OfLoops | (Needed.Features & FeatureSet{BufferCalls, LiveAcrossCall, Slices, Temporaries});
}

static void keepOpsThatInteract(Signature &S, const Needs &Needed) {
  // Reasoning about signs and ranges follows an integer into whichever op takes it. Narrow ones are
  // promoted first, which has bugs of its own.
  if (S.Class == Verdict::WrongResult && Needed.ComputesOnIntegers) {
    const bool IsNarrow = Needed.Features.has(Feature::I8) || Needed.Features.has(Feature::I16);
    S.Ops = Needed.ControlKinds;
    S.Ops.insert(IsNarrow ? "narrow integers" : "integers");
    return;
  }
  // These only bring a value to the shape that another op takes.
  for (const char *Repeater : {"broadcast", "splat"})
    if (S.Ops.size() > 1)
      S.Ops.erase(Repeater);
}

static void addOps(Signature &S, const Symptom &Shown, const Needs &Needed) {
  using enum Feature;
  if (Shown.Race && Shown.Race->IsOfStoreInFlight) {
    S.Ops = {"store in flight"};
    return;
  }
  S.Ops = Needed.Kinds;
  bool IsBetweenUsers =
      Needed.MemoryUsers > 1 || (Needed.MemoryUsers && Needed.Kinds.contains("call"));
  if (Shown.Race && (Needed.MemoryUsers || Shown.Race->InSharedMemory)) {
    // A compiler may choose its own layouts, so any op that moves elements may use memory.
    IsBetweenUsers |= Needed.MemoryUsers + Needed.MovesInRegisters > 1 ||
                      (Shown.Race->InSharedMemory && !Needed.ControlKinds.empty());
    // Other ops that hold none are there only to keep an optimiser off the race.
    if (IsBetweenUsers || Needed.MemoryUsers)
      std::erase_if(S.Ops, [&](const std::string &Kind) {
        return !Needed.MemoryKinds.contains(Kind) && !Needed.ControlKinds.contains(Kind);
      });
  }
  if (IsBetweenUsers) {
    addWayBetweenAccesses(S, Needed);
    // Whether the damage is a race, a wrong value or an unwritten one depends on what lies there.
    if (Shown.Kind == Verdict::Uninitialized || Shown.Kind == Verdict::WrongResult)
      S.Class = Verdict::Race;
    return;
  }
  // A hazard says more of its cause than a wrong value does, and needs no traits beside it.
  if (Shown.Kind >= Verdict::BadAccess && Shown.Kind <= Verdict::Uninitialized)
    return;
  // Of two reductions, the first only makes the layout that the second needs.
  S.NeedsSeveralOps = Needed.ActiveOps > 1 && Needed.Kinds != std::set<std::string>{"reduce"};
  // The failure goes away without the all-reduce's own lowering, to which the other ops only hand
  // an operand in some layout.
  if (S.NeedsSeveralOps && S.Class == Verdict::WrongResult && Needed.Features.has(AllReduce)) {
    S = {.Class = S.Class,
         .Ops = {"reduce"},
         .Traits = Needed.Features & FeatureSet{AllReduce, Partial}};
    return;
  }
  if (S.NeedsSeveralOps) {
    keepOpsThatInteract(S, Needed);
    return;
  }
  S.NeedsSpecialInputs = Needed.HasSpecialInputs;
  S.Traits = Needed.Features & ~flavours() & ~commonFeatures();
  // An all-reduce deals the elements out anew, wherever they were.
  if (S.Traits.has(AllReduce))
    S.Traits.set(CrossWarp, false);
  // Of a product, this is only the type of a factor.
  if (S.Traits.has(Products))
    S.Traits.set(Fp8, false);
}

Signature Signature::of(const Symptom &Shown, const Blame &Guilty, const Needs &Needed) {
  if (Shown.IsViolation)
    return {.Pass = Shown.Pass, .Place = Shown.rule()};
  // Several passes may call one faulty function, while one assertion of a library may stop many.
  Signature S{Shown.Kind, Shown.NamesFunction ? "" : Shown.Pass, Shown.Message, Shown.Race};
  if (Shown.isConclusive())
    return S;
  if (Guilty.Known != Blame::Basis::GoesAwayWithout) {
    addOps(S, Shown, Needed);
    return S;
  }
  S.Pass = Guilty.Pass;
  // A value that a pass loses is unwritten or stale, and threads that it misplaces race or
  // deadlock.
  if (Shown.Kind == Verdict::Uninitialized)
    S.Class = Verdict::WrongResult;
  else if (Shown.Kind == Verdict::BarrierError)
    S.Class = Verdict::Race;
  return S;
}

static std::string versionPrefix() { return "v" + std::to_string(Signature::Version) + " | "; }

bool Signature::isCurrent(StringRef Key) { return Key.starts_with(versionPrefix()); }

std::string Signature::key() const {
  std::vector<std::string> Parts = {Class ? verdictName(*Class).str() : "violation", Pass, Place};
  std::vector<std::string> Rest(Ops.begin(), Ops.end());
  auto Add = [&](bool Holds, const char *Word) {
    if (Holds)
      Rest.emplace_back(Word);
  };
  Add(NeedsSeveralOps, "several ops");
  Add(NeedsSpecialInputs, "special inputs");
  Add(Race && Race->Between == Meeting::Threads::Ctas, "between CTAs");
  Add(Race && Race->IsOfOneStore, "one store");
  Add(Race && Race->IsVolatile, "volatile");
  Add(Race && Race->IsNonCoherent, "non-coherent");
  llvm::append_values(Parts, llvm::join(Rest, ","), Traits.str());
  return versionPrefix() + llvm::join(Parts, " | ");
}

std::string variantKey(const Signature &Own, const Needs &Needed) {
  return llvm::join_items(" | ", Own.key(), Needed.Route, withoutDirection(Needed.traits()).str(),
                          llvm::join(Needed.Kinds, ","), llvm::join(Needed.Arithmetic, ","));
}

/// What says where a compiler failed comes before what went wrong, which a title has more use for.
static std::string gistOf(const Judgement &Seen, const Symptom &Shown) {
  for (const Problem &P : Seen.Problems) {
    StringRef Message = compilerMessage(P);
    if (normalisedMessage(Message) != Shown.Message)
      continue;
    if (const size_t Assertion = Message.find("Assertion `"); Assertion != StringRef::npos)
      Message = Message.substr(Assertion);
    else if (const StringRef Words = Message.split(": ").second;
             Shown.NamesFunction && !Words.empty())
      Message = Words;
    return withoutPlaces(Message.rtrim(": "));
  }
  return Shown.Message;
}

static std::string shortened(std::string Title) {
  constexpr size_t Longest = 100;
  if (Title.size() <= Longest)
    return Title;
  size_t End = Title.rfind(' ', Longest - 4);
  if (End == std::string::npos || End < Longest * 3 / 4)
    for (End = Longest - 4; (Title[End] & 0xC0) == 0x80;)
      --End;
  return Title.substr(0, End) + " ...";
}

std::string titleOf(const Symptom &Shown, const Blame &Guilty, const Needs &Needed,
                    const Judgement &Seen) {
  if (Shown.IsViolation)
    return shortened(verdictName(Shown.Kind).str() + ": " + Shown.Pass + " " + Shown.rule());
  Symptom Head{.Kind = Shown.Kind, .Pass = Shown.Pass, .Race = Shown.Race};
  std::string Title = Head.str();
  if (!Shown.Message.empty())
    return shortened(Title + ": " + gistOf(Seen, Shown));
  if (Guilty.Known == Blame::Basis::GoesAwayWithout)
    Title += " with " + Guilty.Pass;
  else if (Guilty.Known == Blame::Basis::MadeTheInstructions)
    Title += " from " + Guilty.Pass;
  return shortened(Title + ": " + Needed.describe());
}

} // namespace lanesmith
