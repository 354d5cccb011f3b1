#include "device/simulator/report/Describe.h"

#include "device/simulator/ptx/SourceMap.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

/// On one line, with single spaces.
std::string excerpt(StringRef From) {
  constexpr size_t Longest = 160;
  SmallVector<StringRef> Words;
  SplitString(From.take_front(8 * Longest), Words);
  std::string Text = join(Words, " ");
  if (Text.size() > Longest)
    Text = Text.substr(0, Longest) + "...";
  std::replace_if(Text.begin(), Text.end(), std::not_fn(isPrint), '?');
  return Text;
}

/// Ends a line about the instruction at `Position` with its place in the user's source, and adds a
/// line for each call that it was inlined at.
std::string sourceLines(const Module &Code, uint32_t Position) {
  constexpr size_t MaxPlaces = 8;
  std::string Lines;
  for (auto [Index, Place] : enumerate(userPlaces(Code, Position)))
    if (Index < MaxPlaces)
      Lines += Index ? "\n  inlined at " + describePlace(Code, Place)
                     : "  [" + describePlace(Code, Place) + "]";
  return Lines + "\n";
}

std::string describeStatement(const Module &Code, uint32_t Position) {
  StringRef Rest = Code.Text.substr(Position);
  StringRef Statement = Rest.take_front(Rest.starts_with("}") ? 1 : Rest.find(';') + 1);
  return formatv("{0}:{1}: {2}", Code.Name, lineNumber(Code, Position), excerpt(Statement));
}

std::string laneRanges(LaneMask Lanes) {
  SmallVector<std::string> Ranges;
  while (Lanes) {
    unsigned First = firstLane(Lanes), Count = countr_one(Lanes >> First);
    Ranges.push_back(utostr(First) + (Count > 1 ? "-" + utostr(First + Count - 1) : ""));
    Lanes &= ~maskTrailingOnes<LaneMask>(First + Count);
  }
  return join(Ranges, ",");
}

std::string describeOffset(int64_t Offset, const Twine &Of, size_t Size) {
  return formatv("offset {0} of {1}, which has {2} bytes", Offset, Of.str(), Size);
}

std::string describeInBuffer(const Region &R, int64_t Offset) {
  if (R.Parts.empty())
    return describeOffset(Offset, R.Name, R.Data.size());
  const Allocation &Part = nearest(R.Parts, Offset);
  return describeOffset(Offset - Part.Address,
                        formatv("the part of {0} that starts at byte {1}", R.Name, Part.Address),
                        Part.Size);
}

std::string describeInShared(const Grid &Kernel, uint32_t Short) {
  using namespace address;
  int64_t Offset = int64_t{Short & WithinCta} - SharedBase;
  std::string Whose = Kernel.Shape.Cluster.volume() > 1 || Short >> RankShift
                          ? "the shared memory of rank " + utostr(Short >> RankShift)
                          : "the CTA's shared memory";
  if (Kernel.SharedVariables.empty())
    return describeOffset(Offset, Whose, Kernel.SharedBytes);
  const Allocation &Variable = nearest(Kernel.SharedVariables, Offset);
  return describeOffset(Offset - Variable.Address, "variable " + Variable.Name + " in " + Whose,
                        Variable.Size);
}

} // namespace

unsigned lineNumber(const Module &Code, uint32_t Position) {
  if (Code.LineEnds.empty())
    for (size_t At = Code.Text.find('\n'); At != StringRef::npos; At = Code.Text.find('\n', At + 1))
      Code.LineEnds.push_back(At);
  return lower_bound(Code.LineEnds, Position) - Code.LineEnds.begin() + 1;
}

std::string describeLine(const Module &Code, uint32_t Position) {
  StringRef Line = Code.Text.slice(Code.Text.take_front(Position).rfind('\n') + 1,
                                   Code.Text.find('\n', Position));
  return formatv("{0}:{1}: {2}", Code.Name, lineNumber(Code, Position), excerpt(Line));
}

std::string describeSite(const LaunchState &M, SiteId Site) {
  constexpr unsigned MaxFrames = 16;
  const Module &Code = *M.Code;
  uint32_t Position = M.Calls.instructionAt(Site).Position;
  std::string Lines = "  " + describeStatement(Code, Position) + sourceLines(Code, Position);
  const Context *Innermost = &M.Calls.contextOf(Site);
  for (const Context *C = Innermost; C; C = C->Caller) {
    if (!C->Caller)
      Lines += formatv("  in kernel {0}\n", C->Fn->Name);
    else if (Innermost->Depth - C->Depth < MaxFrames)
      Lines += formatv("  in {0}, called at {1}:{2}{3}", C->Fn->Name, Code.Name,
                       lineNumber(Code, C->Call->Position), sourceLines(Code, C->Call->Position));
    else if (C->Depth == 1)
      Lines += formatv("  in {0} more calls\n", Innermost->Depth - MaxFrames);
  }
  return Lines;
}

ThreadPlace threadPlace(const LaunchState &M, const Witness &Who) {
  // A recursive kernel's stack may be very deep.
  constexpr unsigned MaxFrames = 64;
  const Context *C = &M.Calls.contextOf(Who.Site);
  const Instruction *At = &M.Calls.instructionAt(Who.Site);
  ThreadPlace Place{C->Shape.ctaOf(Who.Warp), Who.Warp % C->Shape.warpsPerCta(), Who.Lanes};
  for (; C; At = C->Call, C = C->Caller)
    if (C->Depth < MaxFrames) {
      SmallVector<SourcePlace, 4> Source = userPlaces(*M.Code, At->Position);
      Place.Stack.push_back({std::string(C->Fn->Name), lineNumber(*M.Code, At->Position),
                             Source.empty() ? "" : describePlace(*M.Code, Source.front())});
    }
  std::ranges::reverse(Place.Stack);
  return Place;
}

uint64_t userLineOf(const LaunchState &M, SiteId Site) {
  const Instruction &I = M.Calls.instructionAt(Site);
  SmallVector<SourcePlace, 4> Places = userPlaces(*M.Code, I.Position);
  if (Places.empty())
    return I.Position;
  // A library's function that was not inlined stands for the user's line that called it.
  for (const Context *C = &M.Calls.contextOf(Site); C->Caller; C = C->Caller)
    append_range(Places, userPlaces(*M.Code, C->Call->Position));
  SourcePlace Own = *find_if(Places, [&](SourcePlace P) { return P.File == Places.back().File; });
  return (uint64_t{Own.File} % (1U << 31) + 1) << 32 | Own.Line;
}

std::string describeShape(Dim3 Shape) {
  return formatv("({0},{1},{2})", Shape.X, Shape.Y, Shape.Z);
}

std::string describeThreads(const LaunchState &M, const Witness &Who) {
  const Geometry &Shape = M.Calls.contextOf(Who.Site).Shape;
  std::string Block = describeShape(Shape.ctaIndex(Shape.ctaOf(Who.Warp)));
  unsigned Index = Who.Warp % Shape.warpsPerCta();
  if (!has_single_bit(Who.Lanes))
    return formatv("lanes {0} of warp {1} of CTA {2}", laneRanges(Who.Lanes), Index, Block);
  unsigned Lane = firstLane(Who.Lanes);
  return formatv("thread {0} of CTA {1} (warp {2}, lane {3})",
                 describeShape(Shape.threadIndex(threadId(Who.Warp, Lane))), Block, Index, Lane);
}

std::string describeWitness(const LaunchState &M, const Witness &Who) {
  return describeThreads(M, Who) + ":\n" + describeSite(M, Who.Site);
}

std::string describeRegion(const LaunchState &M, const Region &R) {
  return R.Owner ? (R.IsTensorMemory ? "the tensor memory of CTA " : "the shared memory of CTA ") +
                       describeShape(M.Current.Shape.ctaIndex(*R.Home->Block))
                 : R.Name;
}

uint64_t addressIn(const LaunchState &M, const Region &R, uint32_t Offset) {
  using namespace address;
  if (R.IsTensorMemory)
    return TensorWindow + Offset;
  if (R.Owner) {
    for (const Allocation &Variable : M.Current.SharedVariables)
      if (Offset - Variable.Offset < Variable.Size) {
        Offset += Variable.Address - Variable.Offset;
        break;
      }
    return GenericWindow + (*R.Home->Block % M.Current.Shape.Cluster.volume() << RankShift) +
           SharedBase + Offset;
  }
  for (auto [Index, Global] : enumerate(M.Globals))
    if (&Global == &R)
      return ofRegion(Index) + Offset;
  return GenericWindow + (&R == &M.Parameters ? ParamBase : ConstBase) + Offset;
}

std::string describeAddress(const LaunchState &M, uint64_t Generic) {
  using namespace address;
  if (uint64_t Word = (Generic - TensorWindow) / 4; Generic >> 32 == TensorWindow >> 32)
    return formatv("lane {0}, column {1} of the tensor memory", Word % TensorLanes,
                   Word / TensorLanes);
  if (!isInWindow(Generic)) {
    uint64_t Index = (Generic >> RegionShift) - FirstRegion;
    if (Index >= M.Globals.size())
      return formatv("address {0:x}, which is near no buffer", Generic);
    return describeInBuffer(M.Globals[Index], Generic - ofRegion(Index));
  }
  auto Short = static_cast<uint32_t>(Generic);
  switch (spaceOf(Short)) {
  case Space::Shared:
    return describeInShared(M.Current, Short);
  case Space::Local:
    return formatv("offset {0} of the thread's stack", Short - LocalBase);
  case Space::Const:
    return describeOffset(Short - ConstBase, M.ConstantMemory.Name, M.ConstantMemory.Data.size());
  case Space::Param:
    return describeOffset(Short - ParamBase, M.Parameters.Name, M.Parameters.Data.size());
  default:
    return formatv("address {0:x}, which is in no state space", Short);
  }
}

std::string describeOrigin(const LaunchState &M, OriginId Id) {
  const OriginRecord *Record = M.Unknowns.record(Id);
  if (!Record) {
    const StorageName &Name = M.Code->StorageNames[Origins::indexOf(Id)];
    return formatv("it comes from {0}{1}, which nothing had written\n", Name.Stem,
                   Name.Number ? utostr(*Name.Number) : "");
  }
  std::string Site = describeSite(M, Record->Site), Who = "a thread";
  if (std::optional<ThreadId> Thread = Record->Thread)
    Who = describeThreads(M, {Record->Site, *Thread / WarpSize, laneBit(*Thread % WarpSize)});
  if (Record->Stored)
    return "it was stored by " + Who + ":\n" + Site + describeOrigin(M, Record->Stored);
  if (Origins::kindOf(Id) == OriginKind::AbsentLane)
    return formatv("it comes from a shuffle in which {0} read {1} that took no part:\n{2}", Who,
                   Record->Thread ? "lane " + utostr(Record->Where) + "," : "a lane", Site);
  return formatv("it comes from a read of unwritten memory by {0}{1}:\n{2}", Who,
                 Record->Thread ? ", at " + describeAddress(M, Record->Where) : "", Site);
}

} // namespace lanesmith::sim
