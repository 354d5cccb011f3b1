#include "device/simulator/report/Reporter.h"

#include "device/simulator/report/Work.h"
#include "device/simulator/state/Queues.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

StringRef causeName(OriginId Id) {
  switch (Origins::kindOf(Id)) {
  case OriginKind::UnwrittenMemory:
    return "a value from unwritten memory";
  case OriginKind::AbsentLane:
    return "a value shuffled from an absent lane";
  case OriginKind::UnwrittenStorage:
    return "a value from an unwritten register or local variable";
  }
  llvm_unreachable("an origin has no cause");
}

/// Why two accesses that look as if they may meet, may not.
StringRef explainRace(const Instruction &First, const Instruction &Second, bool VolatileIsPlain) {
  const MemoryEffect &A = First.Memory, &B = Second.Memory;
  if (A.NonCoherent || B.NonCoherent)
    return "ld.global.nc and ldu may only read what their kernel never writes, in any order\n";
  if ((A.Volatile || B.Volatile) && VolatileIsPlain)
    return "volatile orders nothing, and excuses a race in shared memory only if a loop waits on "
           "it, or under --trust-volatile\n";
  if (!(A.Strong || A.Volatile) || !(B.Strong || B.Volatile))
    return "";
  return elementBitsOf(First.Ty) != elementBitsOf(Second.Ty)
             ? "the two differ in size\n"
             : "the scope of one leaves out the other thread\n";
}

std::optional<uint64_t> ifGlobal(uint64_t Address) {
  return Address < address::TensorWindow + (uint64_t{1} << 32) && Address >= address::GenericWindow
             ? std::nullopt
             : std::optional(Address);
}

} // namespace

Reporter::LinePair Reporter::linesOf(SiteId First, SiteId Second) {
  auto LineOf = [&](SiteId Site) {
    auto [Entry, IsNew] = Lines.try_emplace(Site);
    return IsNew ? Entry->second = userLineOf(M, Site) : Entry->second;
  };
  uint64_t A = LineOf(First), B = LineOf(Second);
  return {std::min(A, B), std::max(A, B)};
}

bool Reporter::claim(Verdict Kind, SiteId First, SiteId Second) {
  auto Index = static_cast<unsigned>(Kind);
  if (Claims[Index] > MaxPerVerdict || !Seen.insert({Index, linesOf(First, Second)}).second)
    return false;
  return ++Claims[Index] <= MaxPerVerdict;
}

Problem &Reporter::add(Verdict Kind, const Twine &Summary, std::string Detail,
                       ArrayRef<Witness> Where) {
  Problem &P = Problems.emplace_back(Problem{Kind, Summary.str(), std::move(Detail)});
  for (const Witness &Who : Where)
    P.Threads.push_back(threadPlace(M, Who));
  return P;
}

std::string Reporter::evidence(ArrayRef<Witness> Where, const Twine &Note) const {
  std::string Detail = Note.str();
  if (!Detail.empty())
    Detail += "\n";
  for (const Witness &Who : Where)
    Detail += describeWitness(M, Who);
  return Detail;
}

void Reporter::at(Verdict Kind, const Twine &Summary, ArrayRef<Witness> Where, const Twine &Note) {
  if (claim(Kind, Where.front().Site, Where.back().Site))
    add(Kind, Summary, evidence(Where, Note), Where);
}

void Reporter::stop(Verdict Kind, const Twine &Summary, ArrayRef<Witness> Where,
                    const Twine &Note) {
  add(Kind, Summary, evidence(Where, Note), Where).StoppedRun = true;
}

Witness Reporter::witnessOf(const memory_model::Access &A) const {
  if (A.queue() < queue::FirstDeliveries)
    return {A.Site, A.cohort(), A.Members};
  const ThreadId Thread = M.Deliverers.lookup(A.When);
  return {A.Site, Thread / WarpSize, laneBit(Thread % WarpSize)};
}

Problem Reporter::describeRace(memory_model::Conflict Why, const Region &R, uint32_t Offset,
                               const memory_model::Access &Before,
                               const memory_model::Access &After, unsigned Apart) const {
  const Witness Earlier = witnessOf(Before), Later = witnessOf(After);
  const Instruction &First = M.Calls.instructionAt(Earlier.Site),
                    &Second = M.Calls.instructionAt(Later.Site);
  // Both are aligned to their size, so the smaller lies within the larger. A range has no size
  // here.
  unsigned Bytes = std::max<unsigned>(std::min(First.Memory.Bytes, Second.Memory.Bytes), 1);
  Offset = alignDown(Offset, Bytes);
  const std::string Place = R.IsTensorMemory
                                ? formatv("lane {0}, column {1}", Offset / 4 % address::TensorLanes,
                                          Offset / 4 / address::TensorLanes)
                                      .str()
                                : formatv("bytes {0} to {1}", Offset, Offset + Bytes - 1).str();

  const StringRef Missing = explainMissingOrder(Why, Before, After, Second);
  std::string Detail = formatv(
      "{0} of {1}\n{2} by {3}{4} by {5}{6}", Place, describeRegion(M, R), accessName(First),
      describeWitness(M, Earlier), accessName(Second), describeWitness(M, Later),
      Missing.empty() ? explainRace(First, Second, R.Owner && !M.Code->RelaxesVolatileShared)
                      : Missing);
  bool NonCoherent = First.Memory.NonCoherent || Second.Memory.NonCoherent;
  if (Apart == 1 && !NonCoherent && Missing.empty())
    Detail += "hardware may never show this, but running in step does not order lanes\n";

  auto Racing = [&](const Witness &Who, const Instruction &I, const memory_model::Access &A) {
    ThreadPlace Place = threadPlace(M, Who);
    return RacingAccess{
        writes(I, R, A),        Place.Cta,         Place.Warp,          firstLane(Who.Lanes),
        std::move(Place.Stack), I.Memory.Volatile, I.Memory.NonCoherent};
  };
  RaceSite Site{R.Owner != nullptr,
                Offset,
                Bytes,
                static_cast<uint32_t>(R.Data.size()),
                Racing(Earlier, First, Before),
                Racing(Later, Second, After)};
  if (std::ranges::lexicographical_compare(Site.Second.Stack, Site.First.Stack, {},
                                           &StackFrame::Line, &StackFrame::Line))
    std::swap(Site.First, Site.Second);
  constexpr std::array Among{"within one thread", "between lanes of one warp", "between warps",
                             "between CTAs"};
  Problem Race{Verdict::Race,
               formatv("race {0} in {1} memory: {2} and {3}",
                       Why == memory_model::Conflict::Unfenced ? "between proxies" : Among[Apart],
                       R.IsTensorMemory ? "tensor"
                       : R.Owner        ? "shared"
                                        : "global",
                       accessName(First), accessName(Second)),
               std::move(Detail), std::move(Site)};
  Race.Address = ifGlobal(addressIn(M, R, Offset));
  return Race;
}

void Reporter::race(memory_model::Conflict Why, const memory_model::Shadow &In, uint32_t Offset,
                    const memory_model::Access &Earlier, const memory_model::Access &Later) {
  const Geometry &Shape = M.Current.Shape;
  const Witness A = witnessOf(Earlier), B = witnessOf(Later);
  unsigned Apart = A.Warp == B.Warp                             ? A.Lanes != B.Lanes
                   : Shape.ctaOf(A.Warp) == Shape.ctaOf(B.Warp) ? 2
                                                                : 3;
  // The threads that are furthest apart are shown, as hardware is likeliest to show theirs.
  LinePair Pair = linesOf(A.Site, B.Site);
  if (auto Shown = Races.find(Pair); Shown != Races.end()) {
    if (Apart <= Shown->second.second)
      return;
    Shown->second.second = Apart;
  } else if (claim(Verdict::Race, A.Site, B.Site)) {
    Races[Pair] = {Problems.size(), Apart};
    Problems.emplace_back();
  } else {
    return;
  }
  Problems[Races[Pair].first] =
      describeRace(Why, static_cast<const Region &>(In), Offset, Earlier, Later, Apart);
}

Problem &Reporter::addBadAccess(const Twine &Summary, const Witness &Where, uint64_t GenericAddress,
                                uint64_t Size) {
  Problem &P =
      add(Verdict::BadAccess, accessName(M.Calls.instructionAt(Where.Site)) + " " + Summary,
          formatv("{0}at {1}\nby {2}", Size ? std::to_string(Size) + " bytes " : "",
                  describeAddress(M, GenericAddress), describeWitness(M, Where)),
          Where);
  P.Address = ifGlobal(GenericAddress);
  return P;
}

void Reporter::badAccess(const Twine &Summary, const Witness &Where, uint64_t GenericAddress) {
  if (claim(Verdict::BadAccess, Where.Site, Where.Site))
    addBadAccess(Summary, Where, GenericAddress, M.Calls.instructionAt(Where.Site).Memory.Bytes);
}

void Reporter::fatalAccess(const Twine &Summary, const Witness &Where, uint64_t GenericAddress,
                           uint64_t Size) {
  addBadAccess(Summary, Where, GenericAddress, Size).StoppedRun = true;
}

void Reporter::lifetimeError(uint32_t Cta, const Witness &Where, bool BeforeStart) {
  at(Verdict::BadAccess,
     Twine("access to the shared memory of a CTA that may ") +
         (BeforeStart ? "not have started" : "have exited"),
     Where,
     Twine("nothing orders it ") + (BeforeStart ? "after the start" : "before the exit") +
         " of CTA " + describeShape(M.Current.Shape.ctaIndex(Cta)) + "; a cluster barrier would");
}

void Reporter::deadlock(ArrayRef<Waiter> Waiters, const Twine &Note) {
  MapVector<SiteId, std::pair<const Waiter *, uint64_t>> BySite;
  for (const Waiter &Each : Waiters)
    BySite.try_emplace(Each.Who.Site, &Each, 0).first->second.second += popcount(Each.Who.Lanes);
  std::string Detail = evidence({}, Note);
  SmallVector<Witness> Shown;
  for (auto [Site, Waiting] : BySite.getArrayRef().take_front(MaxPerVerdict)) {
    auto [First, Count] = Waiting;
    Detail += formatv("{0} waiting here, among them {1}", Count, describeWitness(M, First->Who));
    if (First->Polled)
      Detail += "  for a change at " + describeAddress(M, *First->Polled) + "\n";
    if (!First->Pending.empty())
      Detail += "  " + First->Pending + "\n";
    Shown.push_back(First->Who);
  }
  add(Verdict::BarrierError, "deadlock: every thread that is left waits for another",
      std::move(Detail), Shown)
      .StoppedRun = true;
}

void Reporter::unknownUse(const char *Use, const Witness &Where, OriginId From, bool StopsRun) {
  if (StopsRun || claim(Verdict::Uninitialized, Where.Site, Where.Site))
    add(Verdict::Uninitialized, causeName(From) + " reaches " + Use,
        "it is used by " + describeWitness(M, Where) + describeOrigin(M, From), Where)
        .StoppedRun = StopsRun;
}

void Reporter::unknownOutput(const Region &R, uint32_t Offset, uint64_t Count, OriginId From) {
  add(Verdict::Uninitialized, causeName(From) + " reaches an output",
      formatv("{0} bytes of {1} end with unknown bits, the first at offset {2}\n{3}", Count, R.Name,
              Offset, describeOrigin(M, From)),
      {})
      .Address = addressIn(M, R, Offset);
}

std::vector<Problem> Reporter::take() {
  for (Problem &P : reverse(Problems))
    if (std::exchange(Claims[static_cast<unsigned>(P.Kind)], 0) > MaxPerVerdict)
      P.Detail += "more problems of this kind are not shown\n";
  std::ranges::stable_partition(Problems, &Problem::StoppedRun);
  Lines.clear();
  Seen.clear();
  Races.clear();
  return std::exchange(Problems, {});
}

} // namespace lanesmith::sim
