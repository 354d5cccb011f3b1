#include "device/simulator/checks/Describe.h"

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

std::string sourcePlace(const Module &Code, uint32_t Position) {
  auto After = partition_point(Code.SourceLines, [=](auto &L) { return L.Position <= Position; });
  if (After == Code.SourceLines.begin() || After[-1].Line == 0)
    return "";
  auto File = Code.SourceFiles.find(After[-1].File);
  if (File == Code.SourceFiles.end())
    return "";
  return formatv("{0}:{1}:{2}", File->second, After[-1].Line, After[-1].Column);
}

std::string sourceLine(const Module &Code, uint32_t Position) {
  std::string Place = sourcePlace(Code, Position);
  return Place.empty() ? "" : "  [" + Place + "]";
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

} // namespace

unsigned lineNumber(const Module &Code, uint32_t Position) {
  return Code.Text.take_front(Position).count('\n') + 1;
}

std::string describeLine(const Module &Code, uint32_t Position) {
  StringRef Line = Code.Text.slice(Code.Text.take_front(Position).rfind('\n') + 1,
                                   Code.Text.find('\n', Position));
  return formatv("{0}:{1}: {2}", Code.Name, lineNumber(Code, Position), excerpt(Line));
}

std::string describeStatement(const Module &Code, uint32_t Position) {
  StringRef Rest = Code.Text.substr(Position);
  StringRef Statement = Rest.take_front(Rest.starts_with("}") ? 1 : Rest.find(';') + 1);
  return formatv("{0}:{1}: {2}{3}", Code.Name, lineNumber(Code, Position), excerpt(Statement),
                 sourceLine(Code, Position));
}

std::string describeSite(const Machine &M, SiteId Site) {
  constexpr unsigned MaxFrames = 16;
  const Module &Code = *M.Code;
  std::string Lines = "  " + describeStatement(Code, M.Calls.instructionAt(Site).Position) + "\n";
  const Context *Innermost = &M.Calls.contextOf(Site);
  for (const Context *C = Innermost; C; C = C->Caller) {
    if (!C->Caller)
      Lines += formatv("  in kernel {0}\n", C->Fn->Name);
    else if (Innermost->Depth - C->Depth < MaxFrames)
      Lines += formatv("  in {0}, called at {1}:{2}{3}\n", C->Fn->Name, Code.Name,
                       lineNumber(Code, C->Call->Position), sourceLine(Code, C->Call->Position));
    else if (C->Depth == 1)
      Lines += formatv("  in {0} more calls\n", Innermost->Depth - MaxFrames);
  }
  return Lines;
}

RacingAccess racingAccess(const Machine &M, const Witness &Who) {
  // A recursive kernel's stack may be deep, and each line number costs a pass over the text.
  constexpr unsigned MaxFrames = 64;
  const Context *C = &M.Calls.contextOf(Who.Site);
  const Instruction *At = &M.Calls.instructionAt(Who.Site);
  RacingAccess Access{At->Memory.Writes, C->Shape.ctaOf(Who.Warp),
                      Who.Warp % C->Shape.warpsPerCta(), firstLane(Who.Lanes)};
  for (; C; At = C->Call, C = C->Caller)
    if (C->Depth < MaxFrames)
      Access.Stack.push_back({std::string(C->Fn->Name), lineNumber(*M.Code, At->Position),
                              sourcePlace(*M.Code, At->Position)});
  std::ranges::reverse(Access.Stack);
  return Access;
}

std::string describeShape(Dim3 Shape) {
  return formatv("({0},{1},{2})", Shape.X, Shape.Y, Shape.Z);
}

std::string describeThreads(const Machine &M, const Witness &Who) {
  const Geometry &Shape = M.Calls.contextOf(Who.Site).Shape;
  std::string Block = describeShape(Shape.ctaIndex(Shape.ctaOf(Who.Warp)));
  unsigned Index = Who.Warp % Shape.warpsPerCta();
  if (!has_single_bit(Who.Lanes))
    return formatv("lanes {0} of warp {1} of CTA {2}", laneRanges(Who.Lanes), Index, Block);
  unsigned Lane = firstLane(Who.Lanes);
  return formatv("thread {0} of CTA {1} (warp {2}, lane {3})",
                 describeShape(Shape.threadIndex(threadId(Who.Warp, Lane))), Block, Index, Lane);
}

std::string describeWitness(const Machine &M, const Witness &Who) {
  return describeThreads(M, Who) + ":\n" + describeSite(M, Who.Site);
}

std::string describeRegion(const Machine &M, const Region &R) {
  return R.Owner ? "the shared memory of CTA " +
                       describeShape(M.Current.Shape.ctaIndex(R.Owner->Serial))
                 : R.Name;
}

std::string describeAddress(const Machine &M, uint64_t Generic) {
  using namespace address;
  if (!isInWindow(Generic)) {
    uint64_t Index = (Generic >> RegionShift) - FirstRegion;
    if (Index >= M.Globals.size())
      return formatv("address {0:x}, which is near no buffer", Generic);
    return describeOffset(Generic - ofRegion(Index), M.Globals[Index].Name,
                          M.Globals[Index].Data.size());
  }
  auto Short = static_cast<uint32_t>(Generic);
  switch (spaceOf(Short)) {
  case Space::Shared:
    return describeOffset(int64_t{Short & WithinCta} - SharedBase,
                          Short >> RankShift
                              ? "the shared memory of rank " + utostr((Short >> RankShift) - 1)
                              : "the CTA's shared memory",
                          M.Current.SharedBytes);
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

std::string describeOrigin(const Machine &M, OriginId Id) {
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
  if (Origins::causeOf(Id) == Cause::Approximation)
    return "it comes from an instruction whose result PTX gives only within a bound:\n" + Site;
  if (Origins::causeOf(Id) == Cause::AbsentLane)
    return formatv("it comes from a shuffle in which {0} read {1} that took no part:\n{2}", Who,
                   Record->Thread ? "lane " + utostr(Record->Where) + "," : "a lane", Site);
  return formatv("it comes from a read of unwritten memory by {0}{1}:\n{2}", Who,
                 Record->Thread ? ", at " + describeAddress(M, Record->Where) : "", Site);
}

} // namespace lanesmith::sim
