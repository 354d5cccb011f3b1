#include "device/launch/LaunchFile.h"

#include "support/Text.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"

#include <filesystem>
#include <fstream>
#include <sys/resource.h>

using testing::HasSubstr;

namespace lanesmith {

static bool operator==(const BufferArgument &A, const BufferArgument &B) {
  return A.Index == B.Index && A.Offset == B.Offset;
}

static bool operator==(const StructArgument &A, const StructArgument &B) {
  return A.Fields == B.Fields;
}

static bool operator==(const NumberSpan &A, const NumberSpan &B) {
  return std::tie(A.Name, A.Type, A.Offset, A.Count) == std::tie(B.Name, B.Type, B.Offset, B.Count);
}

// The bindings stop compiling if a field is added, which the round trip must then cover.
static bool operator==(const Buffer &A, const Buffer &B) {
  const auto &[Name, Initial, Expected, Temporary, Spans, Least, Most, Gaps] = A;
  return std::tie(Name, Initial, Expected, Temporary, Spans, Least, Most, Gaps) ==
         std::tie(B.Name, B.Initial, B.Expected, B.Temporary, B.Spans, B.Least, B.Most, B.Gaps);
}

static bool operator==(const Kernel &A, const Kernel &B) {
  const auto &[Entry, Grid, Block, Cluster, Shared, Arguments, StatesShared] = A;
  return std::tie(Entry, Grid, Block, Cluster, Shared, Arguments, StatesShared) ==
         std::tie(B.Entry, B.Grid, B.Block, B.Cluster, B.DynamicSharedBytes, B.Arguments,
                  B.StatesSharedBytes);
}

static bool operator==(const Launch &A, const Launch &B) {
  const auto &[Ptx, PtxName, Buffers, Kernels] = A;
  return std::tie(Ptx, PtxName, Buffers, Kernels) ==
         std::tie(B.Ptx, B.PtxName, B.Buffers, B.Kernels);
}

namespace {

class LaunchFile : public testing::Test {
protected:
  void SetUp() override {
    llvm::SmallString<128> Path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("a launch", Path));
    Folder = Path.str();
    write("k.ptx", ".version");
    write("four.bin", "\1\2\3\4");
  }

  void TearDown() override { std::filesystem::remove_all(Folder); }

  void write(const std::string &Name, const std::string &Contents) {
    std::ofstream(Folder + "/" + Name, std::ios::binary) << Contents;
  }

  llvm::Expected<Launch> read(const std::string &Json) {
    write("launch.json", Json);
    return readLaunchFile(Folder + "/launch.json");
  }

  std::string errorOf(const std::string &Json) { return llvm::toString(read(Json).takeError()); }

  static std::string with(const std::string &Fields) {
    return R"({"ptx": "k.ptx", "entry": "k", "grid": [2], "block": [32], )" + Fields + "}";
  }

  std::string Folder;
};

TEST_F(LaunchFile, ReadsThePlainFormat) {
  Launch L = llvm::cantFail(read(
      R"({"ptx": "k.ptx", "entry": "k", "grid": [4, 3, 1], "block": [128, 1, 2], "cluster": [2, 1, 1],
          "shared": 512, "args": [{"bytes": 4, "init": "four.bin"},
                                  {"bytes": 4, "fill": 165, "expect": "four.bin"}, {"u64": 258}]})"));
  EXPECT_EQ(L.Ptx, ".version");
  EXPECT_EQ(L.PtxName, "k.ptx");
  EXPECT_EQ(L.Buffers, (std::vector<Buffer>{{"args[0]", {1, 2, 3, 4}},
                                            {"args[1]", Bytes(4, 165), Bytes{1, 2, 3, 4}}}));
  EXPECT_EQ(L.Kernels, (std::vector<Kernel>{{"k",
                                             {4, 3, 1},
                                             {128, 1, 2},
                                             {2, 1, 1},
                                             512,
                                             {BufferArgument{0}, BufferArgument{1},
                                              Bytes{2, 1, 0, 0, 0, 0, 0, 0}}}}));
}

TEST_F(LaunchFile, ReadsScalarsAndNamedBuffers) {
  Launch L = llvm::cantFail(read(with(
      R"("buffers": [{"name": "a", "bytes": 1, "fill": 0}, {"name": "b", "bytes": 8, "temporary": true}],
         "args": [{"u8": 255}, {"s16": -2}, {"f32": 1}, {"f64": -2.0}, {"u64": 18446744073709551615},
                  {"hex": "00ff10"}, {"buffer": "b", "offset": 8}])")));
  EXPECT_EQ(L.Kernels.at(0).Arguments,
            (std::vector<Argument>{Bytes{255}, Bytes{0xFE, 0xFF}, Bytes{0, 0, 0x80, 0x3F},
                                   Bytes{0, 0, 0, 0, 0, 0, 0, 0xC0}, Bytes(8, 0xFF),
                                   Bytes{0, 0xFF, 0x10}, BufferArgument{1, 8}}));
}

TEST_F(LaunchFile, RoundTrips) {
  Launch L{".version 8.0\n",
           "stage one.ptx",
           {{"in", {1, 2, 3}},
            {"", {}},
            {"in", Bytes(9, 7), Bytes(9, 8)},
            {"tmp", Bytes(4), std::nullopt, true},
            {"out",
             Bytes(9),
             Bytes(9, 2),
             false,
             {{"a", NumberType::BF16, 2, 2}, {"b", NumberType::S8, 6, 3}},
             Bytes(9, 1),
             Bytes(9, 3),
             {{0, 2}, {8, 1}}}},
           {{"a",
             {4, 2, 1},
             {32, 2, 2},
             {2, 2, 1},
             64,
             {BufferArgument{2, 5}, Bytes{1}, Bytes{1, 2, 3}}},
            {"b", {}, {}, {}, 0, {Bytes(8, 0xFF), Bytes(16, 3), Bytes{}, BufferArgument{3}}}}};
  ASSERT_EQ(llvm::toString(writeLaunchFile(L, Folder + "/new/folder")), "");
  EXPECT_EQ(llvm::cantFail(readLaunchFile(Folder + "/new/folder/launch.json")), L);
}

TEST_F(LaunchFile, KeepsTensorMapsAndStructs) {
  auto WithMap = [](const std::string &Fields) {
    return with(
        R"("args": [{"bytes": 4096, "fill": 0}, {"struct": [{"u32": 7}, {"buffer": 0, "offset": 32, "tensor_map": {"type": "bf16", )" +
        Fields + "}}]}]");
  };
  const Launch L = llvm::cantFail(read(WithMap(
      R"("extents": [16, 4, 2], "strides": [32, 128], "box": [16, 8], "swizzle": 32, "fill_nan": true, "lower_corner": [-1], "upper_corner": [-2], "steps": [1, 2, 1])")));
  EXPECT_EQ(
      std::get<TensorMapArgument>(std::get<StructArgument>(L.Kernels[0].Arguments[1]).Fields[1])
          .Map,
      (TensorMap{.Address = 32,
                 .Strides = {32, 128},
                 .Extents = {16, 4, 2},
                 .Box = {16, 8},
                 .LowerCorner = {-1},
                 .UpperCorner = {-2},
                 .Steps = {1, 2, 1, 1, 1},
                 .LastAxis = 2,
                 .Type = TensorMap::BF16,
                 .Swizzle = 1,
                 .FillsNan = 1,
                 .IsIm2col = 1}));
  ASSERT_EQ(llvm::toString(writeLaunchFile(L, Folder + "/copy")), "");
  EXPECT_TRUE(llvm::cantFail(readLaunchFile(Folder + "/copy/launch.json")).Kernels[0].Arguments ==
              L.Kernels[0].Arguments);
  EXPECT_THAT(errorOf(WithMap(R"("extents": [16, 4], "strides": [24], "box": [8, 4])")),
              HasSubstr("args[1].struct[1].tensor_map: the stride of axis 1 is 24 bytes"));
  EXPECT_THAT(errorOf(WithMap(R"("extents": [16, 4], "strides": [32], "box": [8])")),
              HasSubstr("tensor_map.box: expected an array of 2 numbers"));
}

TEST_F(LaunchFile, AcceptsCrlfAndByteOrderMarks) {
  write("k.ptx", "\xEF\xBB\xBF.version\r\n");
  EXPECT_EQ(llvm::cantFail(read("\xEF\xBB\xBF" + with("\r\n\"shared\": 0\r\n") + "\r\n")).Ptx,
            ".version\n");
}

TEST_F(LaunchFile, AWholeNumberMayBeSpeltInAnyWay) {
  const std::string
      Plain = R"({"version": 1, "ptx": "k.ptx", "entry": "k", "grid": [1000], "block": [32],
      "shared": 16, "args": [{"bytes": 4, "fill": 0}, {"buffer": 0, "offset": 2}, {"s8": -1}, {"u64": 7}]})",
      Saved = R"({"version": 1.0, "ptx": "k.ptx", "entry": "k", "grid": [1e3], "block": 32,
      "shared": 1.6E1, "args": [{"bytes": 4.0, "fill": 0.0}, {"buffer": 0.0, "offset": 2.0}, {"s8": -1.0}, {"u64": 7.0}]})";
  EXPECT_EQ(llvm::cantFail(read(Saved)), llvm::cantFail(read(Plain)));
}

TEST_F(LaunchFile, OneThatTheFirstReleaseExportedOpensWhole) {
  const std::string Old = LANESMITH_SOURCE_DIR "/tests/device/launch/Inputs/version-1/";
  const std::vector<NamedFile> Files =
      launchFiles(llvm::cantFail(readLaunchFile(Old + "launch.json")));
  EXPECT_EQ(Files.size(), std::ranges::distance(std::filesystem::directory_iterator(Old)));
  for (const NamedFile &File : Files)
    EXPECT_EQ(File.Contents, llvm::cantFail(readBytes(Old + File.Name, 1 << 20))) << File.Name;
}

TEST_F(LaunchFile, ErrorsNameTheFileThePlaceAndTheCause) {
  const std::pair<std::string, std::string> Cases[] = {
      {"", "not valid JSON"},
      {"{\"ptx\":\n 1,", "not valid JSON: [2:"},
      {std::string("\0\xFF\xFE", 3), "not valid JSON"},
      {std::string(200000, '['), "nested more than 16 levels deep"},
      {"// the first\n{}", "line 1: JSON has no comments"},
      {"```json\n{}\n```", "line 1: a Markdown fence"},
      {"{\n'ptx': 1}", "line 2: JSON's strings stand in double quotes"},
      {with(R"("args": [{"f32": -Infinity}])"), "no NaN or Infinity"},
      {with(""), "no comma before a closing bracket"},
      {R"({"entry": "it's // NaN, ]"})", "grid: expected an array"},
      {"[]", "expected an object, found []"},
      {"{}", "entry: expected a string, found nothing"},
      {R"({"version": 2, "novelty": 1})", "version: this lanesmith reads versions up to 1"},
      {R"({"ptx": "k.ptx", "kernels": []})", "kernels: expected at least one kernel"},
      {R"({"ptx": ".", "entry": "k", "grid": [1], "block": [1]})", "found a folder"},
      {R"({"ptx": "/dev/zero", "entry": "k", "grid": [1], "block": [1]})", "not a regular file"},
      {with(R"("grid": [2])"), "line 1: the key \"grid\" is given twice"},
      {".version 8.0\n.target sm_90\n", "expected a launch file; this seems to be PTX"},
      {R"({"ptx": "launch.json", "entry": "k", "grid": [1], "block": [1]})", "expected PTX"},
      {with(R"("args": [{"u64": 9007199254740993.0}])"), "args[0].u64: expected an integer"},
      {with(R"("args": [{"bytes": 4, "fill": 0, "gaps": [{"offset": 2, "bytes": 3}]}])"),
       "gaps[0].bytes: expected an integer from 1 to 2"},
      {with(R"("cluster": [4])"), "cluster: expected extents that divide the grid's"},
      {with(R"("cluster": [0])"), "cluster[0]: expected an integer from 1 to 32, found 0"},
      {with(R"("shared": -1)"), "shared: expected an integer from 0"},
      {with(R"("args": [{"bytes": 4, "fill": 0, "expcet": "four.bin"}])"),
       "args[0].expcet: unknown field"},
      {with(R"("args": [{"bytes": 8, "init": "four.bin"}])"),
       "four.bin: expected 8 bytes, found 4"},
      {with(R"("args": [{"bytes": 4, "init": "none.bin"}])"), "none.bin: No such file"},
      {with(R"("args": [{"bytes": 4}])"), "args[0]: expected init, fill or temporary"},
      {with(R"("args": [{"bytes": 4, "fill": 256}])"),
       "args[0].fill: expected an integer from 0 to 255"},
      {with(R"("args": [{"u8": 1}, {"s8": 128}])"),
       "args[1].s8: expected an integer from -128 to 127"},
      {with(R"("args": [{"u32": 1.5}])"), "args[0].u32: expected an integer"},
      {with(R"("args": [{"hex": "abc"}])"), "pairs of hexadecimal digits"},
      {with(R"("args": [{"buffer": 0}])"), "a buffer declared earlier"},
      {with(R"("args": [7])"), "args[0]: expected an object with bytes, buffer or one of"}};
  for (const auto &[Json, Cause] : Cases)
    EXPECT_THAT(errorOf(Json),
                testing::AllOf(testing::StartsWith(Folder + "/launch.json: "), HasSubstr(Cause)));
  EXPECT_THAT(llvm::toString(readLaunchFile(Folder + "/none.json").takeError()),
              HasSubstr("none.json"));
  EXPECT_THAT(llvm::toString(writeLaunchFile({}, Folder + "/k.ptx/under")),
              HasSubstr("k.ptx/under"));
}

TEST_F(LaunchFile, SpansAndBoundsMustFitTheirBuffer) {
  write("zeros.bin", std::string(4, 0));
  const std::string Checked = R"("expect": "four.bin", )",
                    Whole = R"("spans": [{"type": "s16", "offset": 0, "count": 2}])";
  const std::pair<std::string, std::string> Cases[] = {
      {Whole, "args[0]: expected expect"},
      {Checked + R"("spans": [{"type": "f8", "offset": 0, "count": 1}])",
       "spans[0].type: expected one of s8, "},
      {Checked + R"("spans": [{"type": "f32", "offset": 2, "count": 1}])",
       "spans[0].count: expected an integer from 0 to 0"},
      {Checked + R"("spans": [{"type": "s8", "offset": 0, "count": 3},
                              {"type": "s8", "offset": 2, "count": 1}])",
       "spans[1].offset: expected an integer from 3 to 4"},
      {Checked + R"("least": "four.bin", "most": "four.bin")", "args[0]: expected spans"},
      {Checked + Whole + R"(, "least": "four.bin")", "args[0].most: expected a string"},
      {Checked + Whole + R"(, "least": "zeros.bin", "most": "zeros.bin")",
       "element 0 of args[0].spans[0] does not lie between"}};
  for (const auto &[Fields, Cause] : Cases)
    EXPECT_THAT(errorOf(with(R"("args": [{"bytes": 4, "fill": 0, )" + Fields + "}]")),
                HasSubstr(Cause));
}

TEST_F(LaunchFile, RefusesAbsurdSizesBeforeAllocating) {
  auto PeakKibibytes = [] {
    rusage Usage{};
    getrusage(RUSAGE_SELF, &Usage);
    return Usage.ru_maxrss;
  };
  long Before = PeakKibibytes();
  std::filesystem::resize_file(Folder + "/four.bin", uint64_t{1} << 33);
  const std::pair<std::string, std::string> Cases[] = {
      {with(R"("args": [{"bytes": 1099511627776, "fill": 0}])"), "args[0].bytes"},
      {with(R"("args": [{"bytes": 1e30, "fill": 0}])"), "args[0].bytes"},
      {with(R"("args": [{"bytes": 1, "fill": 0}, {"bytes": 268435456, "fill": 0}])"), "together"},
      {with(R"("args": [{"bytes": 4, "init": "four.bin"}])"), "found 8589934592"},
      {with(R"("shared": 4294967296)"), "shared"},
      {R"({"ptx": "four.bin", "entry": "k", "grid": [1], "block": [1]})", "at most 33554432 bytes"},
      {R"({"ptx": "k.ptx", "entry": "k", "grid": [65535, 65535, 65535], "block": [1]})", "grid"},
      {R"({"ptx": "k.ptx", "entry": "k", "grid": [1], "block": [1024, 2]})",
       "at most 1024 threads"},
      {std::string(LaunchLimits::JsonBytes + 1, ' '), "at most 1048576 bytes"}};
  for (const auto &[Json, Cause] : Cases)
    EXPECT_THAT(errorOf(Json), HasSubstr(Cause));
  EXPECT_LT(PeakKibibytes() - Before, 64 << 10);
}

} // namespace
} // namespace lanesmith
