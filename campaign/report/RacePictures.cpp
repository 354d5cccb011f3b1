#include "campaign/report/RacePictures.h"

#include "triage/Symptom.h"

using llvm::StringRef;

namespace lanesmith::report {

static constexpr unsigned PictureWidth = 1080;

/// With single spaces, and cut to fit its box.
static std::string statementAt(StringRef Ptx, unsigned Line) {
  constexpr size_t Longest = 58;
  for (unsigned Skipped = 1; Skipped < Line && !Ptx.empty(); ++Skipped)
    Ptx = Ptx.split('\n').second;
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(Ptx.split('\n').first, Words);
  std::string Text = llvm::join(Words, " ");
  return Text.size() > Longest ? Text.substr(0, Longest - 1) + "…" : Text;
}

namespace {
/// A box for each function that either thread is in, from the kernel down. The first access keeps
/// to the left and the second to the right, and they share a box until their calls part.
class CallGraphPicture {
public:
  CallGraphPicture(const RaceSite &Race, StringRef Ptx)
      : Sides{&Race.First, &Race.Second}, Ptx(Ptx) {}

  Markup draw() const;

private:
  static constexpr unsigned Half = PictureWidth / 2, Margin = 8, TitleHeight = 26, StepHeight = 42,
                            BoxHeight = TitleHeight + StepHeight + Margin, Pitch = BoxHeight + 22;

  Markup box(unsigned Depth, unsigned FirstSide, unsigned LastSide) const;
  /// What the function does next: the call, or the access itself.
  Markup step(unsigned Depth, unsigned Side, bool IsShared) const;

  std::array<const RacingAccess *, 2> Sides;
  StringRef Ptx;
};
} // namespace

Markup CallGraphPicture::box(unsigned Depth, unsigned FirstSide, unsigned LastSide) const {
  unsigned X = FirstSide * (Half + Margin / 2) + 1, Y = Depth * Pitch + 1;
  return html(R"(<rect class="function" x="{}" y="{}" width="{}" height="{}" rx="6"/>)"
              R"(<text class="name" x="{}" y="{}">{} {}</text>)",
              X, Y, (FirstSide == LastSide ? Half - Margin / 2 : PictureWidth) - 2, BoxHeight,
              X + Margin, Y + 18, Depth ? ".func" : ".entry",
              Sides[FirstSide]->Stack[Depth].Function);
}

Markup CallGraphPicture::step(unsigned Depth, unsigned Side, bool IsShared) const {
  const RacingAccess &Access = *Sides[Side];
  const StackFrame &Frame = Access.Stack[Depth];
  const bool IsCall = Depth + 1 < Access.Stack.size();
  const unsigned X = Side * (Half + Margin / 2) + Margin + 1, Y = Depth * Pitch + TitleHeight + 1;
  const unsigned Width = (IsShared ? PictureWidth : Half - Margin / 2) - 2 * Margin - 2;
  const char *Letter = IsShared ? "A and B" : Side ? "B" : "A";
  Markup Arrow = IsCall ? html(R"(<path class="arrow" d="M{} {}V{}m-5 -7l5 7l5 -7"/>)",
                               X + Width / 2, Y + StepHeight, (Depth + 1) * Pitch)
                        : Markup();
  return html(R"(<g class="{} {}"><title>{}</title>)"
              R"(<rect x="{}" y="{}" width="{}" height="{}" rx="4"/>)"
              R"(<text class="who" x="{}" y="{}">{}</text><text x="{}" y="{}">{}: {}</text>{}</g>)",
              IsCall ? "call" : "access",
              IsShared ? "both"
              : Side   ? "second"
                       : "first",
              Frame.Source, X, Y, Width, StepHeight, X + Margin, Y + 16,
              IsCall ? html("on the way to {}", Letter)
                     : html("{}: {} by lane {} of warp {}, CTA {}", Letter,
                            Access.Writes ? "write" : "read", Access.Lane, Access.Warp, Access.Cta),
              X + Margin, Y + 34, Frame.Line,
              IsCall ? "call " + Access.Stack[Depth + 1].Function : statementAt(Ptx, Frame.Line),
              Arrow);
}

Markup CallGraphPicture::draw() const {
  const std::vector<StackFrame> &A = Sides[0]->Stack, &B = Sides[1]->Stack;
  const size_t Deepest = std::max(A.size(), B.size());
  Markup Shapes;
  bool InOneFunction = !A.empty() && !B.empty() && A[0].Function == B[0].Function;
  for (unsigned Depth = 0; Depth < Deepest; ++Depth) {
    bool AtOneCall =
        InOneFunction && Depth + 1 < std::min(A.size(), B.size()) && A[Depth].Line == B[Depth].Line;
    if (InOneFunction)
      Shapes += box(Depth, 0, 1);
    for (unsigned Side = 0; Side < (AtOneCall ? 1 : 2); ++Side)
      if (Depth < Sides[Side]->Stack.size())
        Shapes += html("{}{}", InOneFunction ? Markup() : box(Depth, Side, Side),
                       step(Depth, Side, AtOneCall));
    InOneFunction = AtOneCall;
  }
  return figure("call-graph", PictureWidth, (Deepest - 1.0) * Pitch + BoxHeight + 2, Shapes,
                html("<b>Nothing orders A and B.</b> The numbers are lines of kernel.ptx."));
}

static constexpr unsigned MapLeft = 56, BankWidth = 32, Banks = 32, BankBytes = 4;
static constexpr unsigned MapWidth = Banks * BankWidth, RowBytes = Banks * BankBytes;

static bool overlaps(const RaceSite &Race, uint64_t Offset, uint64_t Bytes) {
  return Offset < uint64_t{Race.Offset} + Race.Bytes && Race.Offset < Offset + Bytes;
}

/// The rows of banks around the racing bytes, from `Y` down, which it moves past them.
static Markup bankRows(const RaceSite &Race, llvm::ArrayRef<RaceSite> All, unsigned &Y) {
  constexpr unsigned MostRows = 4, RowHeight = 17;
  Markup Shapes = html(R"(<text class="axis end" x="{}" y="{}">bank</text>)", MapLeft - 6, Y + 12);
  for (unsigned Bank = 0; Bank < Banks; ++Bank)
    Shapes += html(R"(<text class="axis" x="{}" y="{}">{}</text>)",
                   MapLeft + Bank * BankWidth + BankWidth / 2, Y + 12, Bank);
  Y += RowHeight;
  const uint64_t First = llvm::alignDown(Race.Offset, MostRows * RowBytes);
  const uint64_t End = std::min<uint64_t>(First + MostRows * RowBytes, Race.RegionBytes);
  for (uint64_t Row = First; Row < End; Row += RowBytes, Y += RowHeight) {
    Shapes += html(R"(<text class="axis end" x="{}" y="{}">{}</text>)", MapLeft - 6, Y + 11, Row);
    for (uint64_t Word = Row; Word < std::min(Row + RowBytes, End); Word += BankBytes) {
      auto Holds = [&](const RaceSite &R) { return overlaps(R, Word, BankBytes); };
      Shapes += html(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}">)"
                     "<title>bytes {} to {}</title></rect>",
                     Holds(Race)                ? "racing"
                     : llvm::any_of(All, Holds) ? "also"
                                                : "bytes",
                     MapLeft + (Word - Row) / BankBytes * BankWidth, Y, BankWidth - 2,
                     RowHeight - 2, Word, Word + BankBytes - 1);
    }
  }
  return Shapes;
}

namespace {
struct Extent {
  std::string Name;
  int64_t Offset, Bytes;
};
} // namespace

/// Only of the reference compiler is it known where it puts the arena: at the start.
static std::vector<Extent> knownExtents(const Entry &F, lane::ProgramOp Program) {
  constexpr size_t MostSlices = 6;
  if (!Program || F.Target != "reference" || !Program.getArena())
    return {};
  std::vector<Extent> Extents = {{"arena", 0, Program.getArena()}};
  Program.walk([&](lane::SliceOp Slice) {
    if (Extents.size() <= MostSlices)
      Extents.push_back({"slice", Slice.getOffset(), Slice.getType().getBytes()});
  });
  return Extents;
}

static Markup memoryMap(const RaceSite &Race, llvm::ArrayRef<RaceSite> All,
                        llvm::ArrayRef<Extent> Extents) {
  constexpr unsigned BarHeight = 22, ExtentHeight = 17;
  const double Scale = static_cast<double>(MapWidth) / std::max(Race.RegionBytes, 1U);
  auto Bar = [&](StringRef Class, uint64_t Offset, uint64_t Bytes, unsigned Y, unsigned Height) {
    return html(R"(<rect class="{}" x="{}" y="{}" width="{}" height="{}"/>)", Class,
                MapLeft + Offset * Scale, Y, std::max(Bytes * Scale, 3.0), Height);
  };
  unsigned Y = 16;
  Markup Shapes = html(R"(<text class="axis start" x="{}" y="11">0</text>)"
                       R"(<text class="axis end" x="{}" y="11">{}</text>{})",
                       MapLeft, MapLeft + MapWidth, amount(Race.RegionBytes, "byte"),
                       Bar("bytes", 0, Race.RegionBytes, Y, BarHeight));
  for (const RaceSite &Other : All)
    Shapes += Bar("also", Other.Offset, Other.Bytes, Y, BarHeight);
  Shapes += Bar("racing", Race.Offset, Race.Bytes, Y, BarHeight);
  Y += BarHeight + 4;
  for (const Extent &E : Extents) {
    Shapes += html(R"(<text class="axis end" x="{}" y="{}">{}</text>)"
                   "<g><title>{} at {}</title>{}</g>",
                   MapLeft - 6, Y + 10, E.Name, amount(E.Bytes, "byte"), E.Offset,
                   Bar("extent", E.Offset, E.Bytes, Y + 1, ExtentHeight - 6));
    Y += ExtentHeight;
  }
  if (Race.InSharedMemory)
    Shapes += bankRows(Race, All, Y);
  return figure("memory-map", PictureWidth, Y, Shapes,
                html("<b>{}.</b> Red: bytes {} to {}, which A and B both touch.{}",
                     Race.InSharedMemory ? "Shared memory" : "A global buffer", Race.Offset,
                     uint64_t{Race.Offset} + Race.Bytes - 1,
                     llvm::all_of(All, [&](auto &R) { return overlaps(Race, R.Offset, R.Bytes); })
                         ? ""
                         : " Pale red: the case's other races."));
}

Markup racePictures(const Entry &F, lane::ProgramOp Program) {
  std::vector<Problem> Races;
  llvm::copy_if(F.Case.Problems, std::back_inserter(Races), [](const Problem &P) {
    return P.Kind == Verdict::Race && P.Race && !P.Race->First.Stack.empty();
  });
  if (Races.empty())
    return {};
  // Best is one that the case was reduced for, and that hardware can show.
  const RaceSite Race =
      *std::ranges::max(Races, {}, [&](const Problem &P) {
         const Symptom Shown = Symptom::allOf(Judgement{{P}}).front();
         return std::pair(llvm::is_contained(F.Symptoms, Shown.str()),
                          Shown.Race && Shown.Race->Between != Meeting::Threads::Lanes);
       }).Race;
  std::vector<RaceSite> All;
  for (const Problem &P : Races)
    if (Race.InSharedMemory && P.Race->InSharedMemory && P.Race->RegionBytes == Race.RegionBytes)
      All.push_back(*P.Race);
  return html(
      "{}{}", CallGraphPicture(Race, F.Ptx).draw(),
      memoryMap(Race, All, Race.InSharedMemory ? knownExtents(F, Program) : std::vector<Extent>()));
}

} // namespace lanesmith::report
