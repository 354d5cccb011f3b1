#include "oracle/Profile.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"

using lanesmith::lane::ProfileSegment;

namespace lanesmith {

std::vector<WarpProfile> decodeProfile(lane::ProgramOp Program, const Bytes &Profile) {
  unsigned Capacity = Program.getRecords(), Warps = Program.getWarps(), Ctas = Program.getCtas();
  size_t SegmentBytes = ProfileSegment::words(Capacity) * sizeof(uint32_t);
  std::vector<WarpProfile> Result;
  for (unsigned I = 0; I < Profile.size() / SegmentBytes; ++I) {
    auto Word = [&](size_t At) {
      return llvm::support::endian::read32le(&Profile[I * SegmentBytes + At * sizeof(uint32_t)]);
    };
    uint32_t Made = Word(0);
    WarpProfile Warp{I / Warps / Ctas, I / Warps % Ctas, I % Warps,
                     Made - std::min(Made, Capacity)};
    uint64_t Clock = 0;
    for (uint32_t Number = Warp.Lost; Number != Made; ++Number) {
      size_t Slot = ProfileSegment::HeaderWords + Number % Capacity * ProfileSegment::RecordWords;
      Clock += Word(Slot + 1) - static_cast<uint32_t>(Clock);
      Warp.Records.push_back({Word(Slot), Clock});
    }
    Result.push_back(std::move(Warp));
  }
  return Result;
}

static std::string describeTag(const lane::MemoryPlan &Plan, uint32_t Tag) {
  unsigned Region = ProfileSegment::regionOf(Tag);
  if (Region >= Plan.regionNames().size())
    return "the unknown tag " + std::to_string(Tag);
  return llvm::formatv("{0} \"{1}\"", stringifyEdge(ProfileSegment::edgeOf(Tag)),
                       Plan.regionNames()[Region].getValue());
}

std::vector<Problem> judgeProfile(llvm::ArrayRef<WarpProfile> Warps, const lane::MemoryPlan &Plan,
                                  const Interpretation &Wanted) {
  for (const WarpProfile &Warp : Warps) {
    auto Wrong = [&](const std::string &What) -> std::vector<Problem> {
      return {
          {Verdict::WrongResult, llvm::formatv("the profile of warp {0}, CTA {1}, kernel {2}: {3}",
                                               Warp.Warp, Warp.Cta, Warp.Kernel, What)}};
    };
    llvm::ArrayRef<lane::RecordOp> Markers = Wanted.Markers[Warp.Kernel];
    if (uint64_t Made = Warp.Lost + Warp.Records.size(); Made != Markers.size())
      return Wrong(llvm::formatv("expected {0} records, found {1}", Markers.size(), Made));
    for (auto [I, Record] : llvm::enumerate(Warp.Records))
      if (uint32_t Tag = Plan.tagOf(Markers[Warp.Lost + I]); Tag != Record.Tag)
        return Wrong(llvm::formatv("record {0}: expected {1}, found {2}", Warp.Lost + I,
                                   describeTag(Plan, Tag), describeTag(Plan, Record.Tag)));
  }
  return {};
}

namespace {
/// One pass through a region: the indices of its two records, and the track that shows it.
struct Visit {
  size_t Begin = 0, End = 0, Track = 0;
};
} // namespace

/// In the order in which they begin. The events of one track must nest, so a region that outlasts
/// the one in which it began goes to a further track.
static std::vector<Visit> visitsOf(const WarpProfile &Warp) {
  std::vector<Visit> Visits;
  llvm::DenseMap<unsigned, llvm::SmallVector<size_t>> Open;
  for (auto [Index, Record] : llvm::enumerate(Warp.Records)) {
    llvm::SmallVector<size_t> &Begins = Open[ProfileSegment::regionOf(Record.Tag)];
    if (ProfileSegment::edgeOf(Record.Tag) == lane::Edge::Begin)
      Begins.push_back(Index);
    else if (!Begins.empty())
      Visits.push_back({Begins.pop_back_val(), Index});
  }
  std::ranges::sort(Visits, {}, &Visit::Begin);

  // For each track, the ends of the visits that are under way, innermost last.
  std::vector<llvm::SmallVector<size_t>> Tracks;
  for (Visit &V : Visits) {
    for (; V.Track < Tracks.size(); ++V.Track) {
      llvm::SmallVector<size_t> &Ends = Tracks[V.Track];
      llvm::erase_if(Ends, [&](size_t End) { return End < V.Begin; });
      if (Ends.empty() || V.End < Ends.back())
        break;
    }
    Tracks.resize(std::max(Tracks.size(), V.Track + 1));
    Tracks[V.Track].push_back(V.End);
  }
  return Visits;
}

static void writeEvents(llvm::json::OStream &Json, const WarpProfile &Warp, uint64_t Origin,
                        llvm::StringRef Kernel, llvm::ArrayRef<mlir::StringAttr> Names) {
  // The format counts microseconds; a cycle is shown as a nanosecond.
  constexpr double CyclesPerUnit = 1000;
  for (const Visit &V : visitsOf(Warp)) {
    const auto [Tag, Start] = Warp.Records[V.Begin];
    const uint64_t Cycles = Warp.Records[V.End].Clock - Start;
    std::string Track = "warp " + std::to_string(Warp.Warp);
    if (V.Track)
      Track += ", track " + std::to_string(V.Track + 1);
    Json.value(llvm::json::Object{
        {"name", llvm::json::fixUTF8(Names[ProfileSegment::regionOf(Tag)])},
        {"cat", Kernel},
        {"ph", "X"},
        {"pid", llvm::formatv("{0}, CTA {1}", Kernel, Warp.Cta)},
        {"tid", Track},
        {"ts", static_cast<uint32_t>(Start - Origin) / CyclesPerUnit},
        {"dur", Cycles / CyclesPerUnit},
        {"args", llvm::json::Object{{"cycles", Cycles}, {"lost_records", Warp.Lost}}}});
  }
}

std::string chromeTrace(lane::ProgramOp Program, llvm::ArrayRef<WarpProfile> Warps) {
  lane::MemoryPlan Plan(Program);
  llvm::SmallVector<mlir::func::FuncOp> Kernels = Program.getKernels();
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  llvm::json::OStream Json(OS);
  Json.object([&] {
    Json.attribute("displayTimeUnit", "ns");
    Json.attributeArray("traceEvents", [&] {
      // Only the warps of one CTA share a clock, so each CTA starts at its own earliest record.
      for (; !Warps.empty(); Warps = Warps.drop_front(Program.getWarps())) {
        llvm::ArrayRef<WarpProfile> Cta = Warps.take_front(Program.getWarps());
        if (Cta.front().Records.empty())
          continue;
        uint64_t Origin = Cta.front().Records.front().Clock;
        for (const WarpProfile &Warp : Cta)
          if (static_cast<int32_t>(Warp.Records.front().Clock - Origin) < 0)
            Origin = Warp.Records.front().Clock;
        for (const WarpProfile &Warp : Cta)
          writeEvents(Json, Warp, Origin, Kernels[Warp.Kernel].getName(), Plan.regionNames());
      }
    });
  });
  return Text + "\n";
}

} // namespace lanesmith
