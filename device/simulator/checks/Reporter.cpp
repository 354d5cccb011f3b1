#include "device/simulator/checks/Describe.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

StringRef accessName(const MemoryEffect &Effect) {
  if (Effect.Reads && Effect.Writes)
    return "atomic";
  if (Effect.Strong)
    return Effect.Writes ? "strong store" : "strong load";
  if (Effect.Volatile)
    return Effect.Writes ? "volatile store" : "volatile load";
  return Effect.Writes ? "store" : "load";
}

StringRef causeName(OriginId Id) {
  switch (Origins::causeOf(Id)) {
  case Cause::Approximation:
    return "the result of an approximate instruction";
  case Cause::UnwrittenMemory:
    return "a value from unwritten memory";
  case Cause::AbsentLane:
    return "a value shuffled from an absent lane";
  case Cause::UnwrittenStorage:
    return "a value from an unwritten register or local variable";
  }
  llvm_unreachable("an origin has no cause");
}

Verdict verdictOn(OriginId Id) {
  return Origins::causeOf(Id) == Cause::Approximation ? Verdict::Unsupported
                                                      : Verdict::Uninitialized;
}

} // namespace

bool Reporter::claim(Verdict Kind, SiteId First, SiteId Second) {
  auto Index = static_cast<unsigned>(Kind);
  if (Claims[Index] > MaxPerVerdict || !SeenSites.insert({Index, First, Second}).second)
    return false;
  uint32_t A = M.Calls.instructionAt(First).Position, B = M.Calls.instructionAt(Second).Position;
  return SeenInstructions.insert({Index, std::min(A, B), std::max(A, B)}).second &&
         ++Claims[Index] <= MaxPerVerdict;
}

void Reporter::add(Verdict Kind, const Twine &Summary, std::string Detail) {
  Problems.push_back({Kind, Summary.str(), std::move(Detail)});
}

void Reporter::at(Verdict Kind, const Twine &Summary, ArrayRef<Witness> Where, const Twine &Note) {
  if (!claim(Kind, Where.front().Site, Where.back().Site))
    return;
  std::string Detail = Note.str();
  if (!Detail.empty())
    Detail += "\n";
  for (const Witness &Who : Where)
    Detail += describeWitness(M, Who);
  add(Kind, Summary, std::move(Detail));
}

void Reporter::race(const Region &R, uint32_t Offset, const Witness &Earlier,
                    const Witness &Later) {
  const Geometry &Shape = M.Current.Shape;
  bool SameWarp = Earlier.Warp == Later.Warp;
  unsigned Apart = !SameWarp + (Shape.ctaOf(Earlier.Warp) != Shape.ctaOf(Later.Warp));
  std::pair<uint32_t, uint32_t> Pair = std::minmax(M.Calls.instructionAt(Earlier.Site).Position,
                                                   M.Calls.instructionAt(Later.Site).Position);
  // The threads that are furthest apart are shown, as hardware is likeliest to show theirs.
  if (auto Shown = Races.find(Pair); Shown != Races.end()) {
    if (Apart <= Shown->second.second)
      return;
    Shown->second.second = Apart;
  } else if (claim(Verdict::Race, Earlier.Site, Later.Site)) {
    Races[Pair] = {Problems.size(), Apart};
    Problems.emplace_back();
  } else {
    return;
  }

  const MemoryEffect &First = M.Calls.instructionAt(Earlier.Site).Memory;
  const MemoryEffect &Second = M.Calls.instructionAt(Later.Site).Memory;
  // Both are aligned to their size, so the smaller lies within the larger.
  unsigned Bytes = std::min(First.Bytes, Second.Bytes);
  Offset = alignDown(Offset, Bytes);

  StringRef Between = std::array{"lanes of one warp", "warps", "CTAs"}[Apart];
  std::string Detail =
      formatv("bytes {0} to {1} of {2}\n{3} by {4}{5} by {6}", Offset, Offset + Bytes - 1,
              describeRegion(M, R), accessName(First), describeWitness(M, Earlier),
              accessName(Second), describeWitness(M, Later));
  if (First.Strong && Second.Strong)
    Detail += First.Bytes != Second.Bytes ? "the two differ in size\n"
                                          : "the scope of one leaves out the other thread\n";
  if (First.Volatile || Second.Volatile)
    Detail += "volatile orders nothing, and excuses a race only under --trust-volatile\n";
  if (SameWarp)
    Detail += "hardware may never show this, but running in step does not order lanes\n";
  RaceSite Site{R.Owner != nullptr,
                Offset,
                Bytes,
                static_cast<uint32_t>(R.Data.size()),
                racingAccess(M, Earlier),
                racingAccess(M, Later)};
  if (std::ranges::lexicographical_compare(Site.Second.Stack, Site.First.Stack, {},
                                           &StackFrame::Line, &StackFrame::Line))
    std::swap(Site.First, Site.Second);
  Problems[Races[Pair].first] = {Verdict::Race,
                                 formatv("race between {0} in {1} memory: {2} and {3}", Between,
                                         R.Owner ? "shared" : "global", accessName(First),
                                         accessName(Second)),
                                 std::move(Detail), std::move(Site)};
}

void Reporter::badAccess(const Twine &Summary, const Witness &Where, uint64_t GenericAddress) {
  if (!claim(Verdict::BadAccess, Where.Site, Where.Site))
    return;
  const MemoryEffect &Effect = M.Calls.instructionAt(Where.Site).Memory;
  add(Verdict::BadAccess, accessName(Effect) + " " + Summary,
      formatv("{0} bytes at {1}\nby {2}", unsigned{Effect.Bytes},
              describeAddress(M, GenericAddress), describeWitness(M, Where)));
}

void Reporter::lifetimeError(const Cta &Target, const Witness &Where, bool BeforeStart) {
  at(Verdict::BadAccess,
     Twine("access to the shared memory of a CTA that may ") +
         (BeforeStart ? "not have started" : "have exited"),
     Where,
     Twine("nothing orders it ") + (BeforeStart ? "after the start" : "before the exit") +
         " of CTA " + describeShape(M.Current.Shape.ctaIndex(Target.Serial)) +
         "; a cluster barrier would");
}

void Reporter::deadlock(const Cluster &C) {
  std::string Detail;
  SmallDenseMap<SiteId, unsigned> Waiting;
  for (const Cta *Block : C.Ctas)
    for (const Warp &W : Block->Warps)
      for (const Strand &S : W.Parked)
        Waiting[S.lastSite()] += popcount(S.Lanes);
  unsigned Shown = 0;
  for (const Cta *Block : C.Ctas)
    for (const Warp &W : Block->Warps)
      for (const Strand &S : W.Parked)
        if (unsigned Count = std::exchange(Waiting[S.lastSite()], 0);
            Count && ++Shown <= MaxPerVerdict)
          Detail += formatv("{0} waiting here, among them {1}", Count,
                            describeWitness(M, {S.lastSite(), W.Id, S.Lanes}));
  add(Verdict::BarrierError, "deadlock: every thread that is left waits for another",
      std::move(Detail));
}

void Reporter::unknownUse(const char *Use, const Witness &Where, OriginId From) {
  if (claim(verdictOn(From), Where.Site, Where.Site))
    add(verdictOn(From), causeName(From) + " reaches " + Use,
        "it is used by " + describeWitness(M, Where) + describeOrigin(M, From));
}

void Reporter::unknownOutput(const Region &R, uint32_t Offset, uint64_t Count, OriginId From) {
  add(verdictOn(From), causeName(From) + " reaches an output",
      formatv("{0} bytes of {1} end with unknown bits, the first at offset {2}\n{3}", Count, R.Name,
              Offset, describeOrigin(M, From)));
}

std::vector<Problem> Reporter::take() {
  for (Problem &P : reverse(Problems))
    if (std::exchange(Claims[static_cast<unsigned>(P.Kind)], 0) > MaxPerVerdict)
      P.Detail += "more problems of this kind are not shown\n";
  SeenSites.clear();
  SeenInstructions.clear();
  Races.clear();
  return std::exchange(Problems, {});
}

} // namespace lanesmith::sim
