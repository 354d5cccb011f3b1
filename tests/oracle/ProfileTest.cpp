#include "oracle/Profile.h"

#include "ir/dialect/Case.h"
#include "tests/process/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

/// Six records into a buffer of four.
constexpr llvm::StringRef Case = R"(lane.program version 1 sm_90 warps 1 ctas 1 records 4 {
  func.func @main() {
    lane.record begin "outer"
    lane.record begin "inner"
    lane.record end "inner"
    lane.record begin "inner"
    lane.record end "inner"
    lane.record end "outer"
    return
  }
})";
constexpr uint32_t EndOuter = 1, BeginInner = 2, EndInner = 3;

class Profile : public testing::Test {
protected:
  std::vector<WarpProfile> decode() const {
    const auto *Start = reinterpret_cast<const uint8_t *>(Words.data());
    return decodeProfile(*Program, Bytes(Start, Start + sizeof Words));
  }

  std::string complaint() const {
    std::vector<Problem> Problems =
        judgeProfile(decode(), lane::MemoryPlan(*Program), valueOf(interpret(*Program)));
    return Problems.empty() ? "" : verdictName(Problems[0].Kind).str() + ": " + Problems[0].Summary;
  }

  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  lane::OwnedProgram Program = valueOf(lane::parseCase(Case, "case.mlir", *Context));
  /// The count, padding, and then records 4, 5, 2 and 3. The clock wraps between 3 and 4.
  std::array<uint32_t, 10> Words = {6,  0,        EndInner,   0x10,       EndOuter,
                                    99, EndInner, 0xffffff00, BeginInner, 0xfffffff0};
};

TEST_F(Profile, UnwrapsTheBufferAndTheClock) {
  std::vector<WarpProfile> Warps = decode();
  ASSERT_EQ(Warps.size(), 1U);
  EXPECT_EQ(Warps[0].Lost, 2U);
  EXPECT_THAT(Warps[0].Records,
              ElementsAre(FieldsAre(EndInner, 0xffffff00), FieldsAre(BeginInner, 0xfffffff0),
                          FieldsAre(EndInner, 0x100000010), FieldsAre(EndOuter, 0x100000063)));
  EXPECT_EQ(complaint(), "");
}

TEST_F(Profile, AWrongOrderIsAWrongResult) {
  std::swap(Words[2], Words[4]);
  EXPECT_EQ(complaint(), "wrong-result: the profile of warp 0, CTA 0, kernel 0: record 4: expected "
                         "end \"inner\", found end \"outer\"");
}

TEST_F(Profile, AnUnknownTagIsNamed) {
  Words[6] = 77;
  EXPECT_THAT(complaint(), testing::EndsWith("found the unknown tag 77"));
}

TEST_F(Profile, AWrongCountIsAWrongResult) {
  for (uint32_t Count : {0U, 5U, 10U, UINT32_MAX}) {
    Words[0] = Count;
    EXPECT_THAT(complaint(),
                testing::EndsWith("expected 6 records, found " + std::to_string(Count)));
  }
}

TEST_F(Profile, TheTraceHoldsTheRegionsWithBothEnds) {
  llvm::json::Value Trace = valueOf(llvm::json::parse(chromeTrace(*Program, decode())));
  const llvm::json::Array &Events = *Trace.getAsObject()->getArray("traceEvents");
  ASSERT_EQ(Events.size(), 1U);
  const llvm::json::Object &Event = *Events[0].getAsObject();
  EXPECT_EQ(Event.getString("name"), "inner");
  EXPECT_EQ(Event.getNumber("ts"), 0.240);
  EXPECT_EQ(Event.getNumber("dur"), 0.032);
}

TEST(Trace, RegionsThatInterleaveGetTracksOfTheirOwn) {
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  // A capital begins a region, and a small letter ends it.
  const llvm::StringRef Markers = "ABCaDdbEceFf";
  std::string Case = "lane.program version 1 sm_90 warps 1 ctas 1 { func.func @main() {\n";
  WarpProfile Warp;
  for (char Marker : Markers) {
    const lane::Edge Edge = llvm::isUpper(Marker) ? lane::Edge::Begin : lane::Edge::End;
    Case += llvm::formatv("lane.record {0} \"{1}\"\n", stringifyEdge(Edge), llvm::toLower(Marker));
    Warp.Records.push_back(
        {lane::ProfileSegment::tag(llvm::toLower(Marker) - 'a', Edge), 10 * Warp.Records.size()});
  }
  lane::OwnedProgram Program = valueOf(lane::parseCase(Case + "return } }", "case.mlir", *Context));
  llvm::json::Value Trace = valueOf(llvm::json::parse(chromeTrace(*Program, Warp)));
  std::map<std::string, std::string> ByTrack;
  for (const llvm::json::Value &Event : *Trace.getAsObject()->getArray("traceEvents"))
    ByTrack[Event.getAsObject()->getString("tid")->str()] +=
        *Event.getAsObject()->getString("name");
  EXPECT_THAT(ByTrack,
              ElementsAre(testing::Pair("warp 0", "adef"), testing::Pair("warp 0, track 2", "b"),
                          testing::Pair("warp 0, track 3", "c")));
}

} // namespace
} // namespace lanesmith
