#include "oracle/Reproducer.h"

#include "device/cuda/StandAlone.h"
#include "device/launch/Compare.h"
#include "device/launch/LaunchFile.h"
#include "device/launch/Numbers.h"
#include "generator/Generator.h"
#include "oracle/Outputs.h"
#include "oracle/Profile.h"
#include "process/Tool.h"
#include "tests/oracle/Explained.h"

#include "llvm/Support/Program.h"

#include "gmock/gmock.h"

namespace lanesmith {
namespace {

using testing::HasSubstr;

/// Outputs 0 to 2 are a NaN, either zero and an inexact sum. It has two kernels, a cluster of 16,
/// more shared memory than a kernel gets unasked, and more records than a warp keeps.
const std::string Demanding = R"(
#l = #lane.layout<lane = [[1], [0], [2], [0], [0]], block = [[0], [0], [0], [0]]>
lane.program version 1 sm_90 warps 1 ctas 16 arena 65536 records 2 {
  func.func @free() {
    lane.record begin "a"
    %a = lane.load values dense<[0x7E00, 1.0, 2.0, 3.0]> : tensor<4xf16> : tensor<4xf16, #l>
    %nan = lane.reduce maximumf %a axis 0 : tensor<4xf16, #l>
    lane.store %nan : tensor<f16>
    lane.record end "a"
    lane.record begin "b"
    %b = lane.load values dense<[0.0, -0.0, 1.0, 2.0]> : tensor<4xf64> : tensor<4xf64, #l>
    %zero = lane.reduce minnumf %b axis 0 : tensor<4xf64, #l>
    lane.store %zero : tensor<f64>
    %c = lane.load values dense<[-16777216.0, -1.0, -1.0, -1.0]> : tensor<4xf32> : tensor<4xf32, #l>
    %sum = lane.reduce addf %c axis 0 : tensor<4xf32, #l>
    lane.store %sum : tensor<f32>
    lane.record end "b"
    return
  }
  func.func @fixed() {
    %x = lane.load values dense<[-1, -2, -4, -8]> : tensor<4xi16> : tensor<4xi16, #l>
    %slice = lane.slice at 65000 : !lane.buffer<4xi16>
    lane.write %x to %slice : tensor<4xi16, #l> to !lane.buffer<4xi16>
    %y = lane.read %slice : !lane.buffer<4xi16> to tensor<4xi16, #l>
    %sum = lane.reduce addi %y axis 0 : tensor<4xi16, #l>
    lane.store %sum : tensor<i16>
    return
  }
})";

Verdict simulated(const Launch &L) {
  Outcome Seen = valueOf(Simulator().run(L));
  if (Seen.Buffers)
    llvm::append_range(Seen.Problems, compareWithExpected(L, *Seen.Buffers));
  return verdictOf(Seen.Problems);
}

/// A case's launch, from the reference compiler with no fault.
struct SoundLaunch {
  explicit SoundLaunch(lane::ProgramOp Program)
      : Program(Program), Plan(Program), Wanted(valueOf(interpret(Program))) {
    auto Compiled = std::get<Executable>(valueOf(ReferenceCompiler().compile(Program)));
    Checked = withExpectations(
        {.Ptx = Compiled.Ptx, .Buffers = initialBuffers(Plan, Wanted), .Kernels = Compiled.Kernels},
        Program, Plan, Wanted);
  }

  bool oracleAccepts(const std::vector<Bytes> &Final) const {
    return judgeInputs(Checked.Buffers[0].Initial, Final[0]).empty() &&
           judgeOutputs(Plan, Wanted, Final[1]).empty() &&
           judgeProfile(decodeProfile(Program, Final[Profile]), Plan, Wanted).empty();
  }

  static constexpr auto Profile = static_cast<unsigned>(lane::GlobalBuffer::Profile);
  lane::ProgramOp Program;
  lane::MemoryPlan Plan;
  Interpretation Wanted;
  Launch Checked;
};

class Reproducer : public testing::Test {
protected:
  Launch exportOf(const std::string &Case, const std::string &Fault, Verdict Kind) {
    Judgement J = explained(Case, {withFault(Fault)});
    EXPECT_EQ(J.verdict(), Kind) << J.evidence();
    for (const NamedFile &File : J.Attached.Files)
      Folder.write(File.Name, File.Contents);
    EXPECT_EQ(Folder.read("kernel.ptx"), J.Ptx);
    return valueOf(readLaunchFile(Folder.path("launch.json")));
  }

  Launch soundLaunch(const std::string &Case) {
    return SoundLaunch(*valueOf(lane::parseCase(Case, "case.mlir", *Context))).Checked;
  }

  ScratchFolder Folder;
  std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
};

TEST_F(Reproducer, TheLaunchFailsWithTheFaultAndPassesWithout) {
  for (const auto &[Case, Fault, Kind] :
       {std::tuple(Demanding, "adjacent-lane-bits", Verdict::WrongResult),
        std::tuple(Demanding, "write-back-hoisted", Verdict::Race),
        std::tuple(upstreamCase("call-offset.mlir"), "call-offset-unshifted", Verdict::Race)}) {
    Launch Exported = exportOf(Case, Fault, Kind), Sound = soundLaunch(Case);
    EXPECT_EQ(simulated(Exported), Kind) << Fault;
    EXPECT_EQ(llvm::StringRef(Folder.read("repro.cu")).contains("may still give the right value"),
              Kind == Verdict::Race);
    Exported.Ptx = Sound.Ptx;
    Exported.Kernels = Sound.Kernels;
    EXPECT_EQ(simulated(Exported), Verdict::Pass) << Fault;
  }
}

TEST_F(Reproducer, ATargetThatStoresRowMajorCopiesIsHeldToThose) {
  TargetChoice RowMajor = standInTarget([](lane::ProgramOp Program, ReferenceCompiler &Reference) {
    PtxOrProblem Result = valueOf(Reference.compile(Program));
    std::get<Executable>(*Result).Outputs.Copies = {2};
    return Result;
  });
  for (const NamedFile &File : explained(SplitSum, {RowMajor}).Attached.Files)
    Folder.write(File.Name, File.Contents);
  Buffer Output = valueOf(readLaunchFile(Folder.path("launch.json"))).Buffers[1];
  ASSERT_EQ(Output.Spans.at(0).Count, 4U);
  const NumberFormat &F = NumberFormat::of(NumberType::S32);
  for (auto [Slot, Sum] : llvm::enumerate(std::array{15, -16, 15, -16}))
    EXPECT_EQ(F.rank(F.load(*Output.Expected, Output.Spans[0].Offset + Slot * F.Size)), Sum);
}

/// The values on either side of each edge of what the first element of a span may be.
std::vector<uint64_t> probesOf(const Buffer &B, const NumberFormat &F, uint64_t Offset) {
  std::vector<uint64_t> Probes = {0, F.withRank(-1), llvm::maxUIntN(8 * F.Size)};
  for (const Bytes &Edge : {B.Least.value_or(*B.Expected), B.Most.value_or(*B.Expected)})
    for (uint64_t Step : {-1, 0, 1})
      Probes.push_back(F.withRank(F.rank(F.load(Edge, Offset)) + Step));
  return Probes;
}

void expectTheOraclesRule(lane::ProgramOp Program) {
  SoundLaunch Sound(Program);
  const Launch &L = Sound.Checked;
  std::vector<Bytes> Final = valueOf(Simulator().run(L)).Buffers.value();
  ASSERT_TRUE(compareWithExpected(L, Final).empty());
  auto Try = [&](unsigned Which, const NumberFormat &F, uint64_t Offset, uint64_t Value) {
    uint64_t Right = F.load(Final[Which], Offset);
    F.store(Value, Final[Which], Offset);
    EXPECT_EQ(compareWithExpected(L, Final).empty(), Sound.oracleAccepts(Final))
        << L.Buffers[Which].Name << " at " << Offset << ": " << F.describe(Value);
    F.store(Right, Final[Which], Offset);
  };
  for (const NumberSpan &S : L.Buffers[1].Spans)
    for (uint64_t Value : probesOf(L.Buffers[1], NumberFormat::of(S.Type), S.Offset))
      Try(1, NumberFormat::of(S.Type), S.Offset, Value);
  for (unsigned Which : {0U, 1U, Sound.Profile})
    for (uint64_t Offset = 0; Offset < std::min<size_t>(Final[Which].size(), 48); Offset += 4)
      Try(Which, NumberFormat::of(NumberType::S8), Offset, Final[Which][Offset] ^ 1);
}

TEST_F(Reproducer, TheLaunchAcceptsJustWhatTheOracleDoes) {
  expectTheOraclesRule(*valueOf(lane::parseCase(Demanding, "case.mlir", *Context)));
  for (uint64_t Index = 0; Index < 60; ++Index) {
    SCOPED_TRACE(Index);
    expectTheOraclesRule(*valueOf(generate(*Context, /*Seed=*/5, Index)));
  }
}

/// Builds repro.cu by its own command, and runs it on the stand-in GPU.
class CudaProgram : public Reproducer {
protected:
  void SetUp() override {
    if (!llvm::sys::findProgramByName("nvcc"))
      GTEST_SKIP() << "there is no nvcc in PATH";
  }

  ToolResult shell(const std::string &Line) {
    return valueOf(runTool({"sh", "-c", "cd \"$0\" && " + Line, Folder.path()}, "",
                           {std::chrono::minutes(3)}));
  }

  void build() {
    std::string Source = Folder.read("repro.cu");
    ToolResult Built =
        shell("nvcc" + llvm::StringRef(Source).split("nvcc").second.split("&&").first.str());
    ASSERT_EQ(Built.ExitStatus, 0) << Built.Log;
    EXPECT_EQ(Built.Log, "");
  }

  std::string run(const std::string &Line, int Status) {
    ToolResult Ran = shell(Line);
    EXPECT_EQ(Ran.ExitStatus, Status) << Line << "\n" << Ran.Output << Ran.Log;
    return Ran.Output;
  }

  ScopedVariable Driver{"LD_LIBRARY_PATH", standInFolder()};
  ScopedVariable Simulating{"STAND_IN_SIMULATOR", standInSimulator()};
};

TEST_F(CudaProgram, ExitsWith1WithTheFault0WithoutAnd2WithNoGpu) {
  exportOf(Demanding, "adjacent-lane-bits", Verdict::WrongResult);
  ASSERT_NO_FATAL_FAILURE(build());
  EXPECT_THAT(run("./repro", 1), testing::ContainsRegex("^output [0-3], element [0-9]+: expected"));
  std::string Sound = soundLaunch(Demanding).Ptx;
  Folder.write("sound.ptx", Sound);
  EXPECT_EQ(run("./repro sound.ptx", 0), "all values are right\n");
  Folder.write("faulting.ptx", Sound.replace(Sound.find("ret;"), 4, "trap;"));
  EXPECT_THAT(run("./repro faulting.ptx", 1), HasSubstr("CUDA_ERROR_ILLEGAL_ADDRESS"));
  EXPECT_THAT(run("./repro absent.ptx", 2), HasSubstr("cannot read absent.ptx"));
  EXPECT_THAT(run("STAND_IN_GPU=absent ./repro", 2), HasSubstr("CUDA_ERROR_NO_DEVICE"));
  EXPECT_THAT(run("LD_LIBRARY_PATH= CUDA_VISIBLE_DEVICES= ./repro", 2), HasSubstr("unusable"));
}

TEST_F(CudaProgram, MakesTheTensorMapsOfItsKernels) {
  Launch L{.Ptx = R"(.version 8.0
.target sm_90
.address_size 64
.visible .entry k(.param .align 64 .b8 map[128], .param .u64 out) {
  .reg .b64 %at, %value;
  .reg .pred %done;
  .shared .align 128 .b8 tile[32];
  .shared .align 8 .b64 loaded;
  mov.b64 %at, map;
  cvta.param.u64 %at, %at;
  mbarrier.init.shared.b64 [loaded], 1;
  fence.proxy.async;
  mbarrier.arrive.expect_tx.shared.b64 _, [loaded], 32;
  cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes
    [tile], [%at, {0, 1}], [loaded];
wait:
  mbarrier.try_wait.parity.shared.b64 %done, [loaded], 0;
  @!%done bra wait;
  ld.shared.b64 %value, [tile + 24];
  ld.param.u64 %at, [out];
  st.global.b64 [%at], %value;
}
)"};
  const TensorMap Rows{.Address = 16,
                       .Strides = {32},
                       .Extents = {2, 3},
                       .Box = {2, 2},
                       .Steps = {1, 1},
                       .LastAxis = 1,
                       .Type = TensorMap::F64};
  const auto Counting = llvm::to_vector_of<uint8_t>(llvm::seq(128));
  // The last element of the box is the second of row 2.
  L.Buffers = {{"in", Bytes(Counting.begin(), Counting.end())},
               {"out", Bytes(8), Bytes{88, 89, 90, 91, 92, 93, 94, 95}}};
  L.Kernels = {{.Entry = "k", .Arguments = {TensorMapArgument{0, Rows}, BufferArgument{1}}}};
  ASSERT_EQ(simulated(L), Verdict::Pass);
  Folder.write("repro.cu", standAloneProgram(L, Verdict::WrongResult));
  ASSERT_NO_FATAL_FAILURE(build());
  EXPECT_EQ(run("./repro", 0), "all values are right\n");
}

TEST_F(CudaProgram, JudgesAsTheLaunchDoesAndKeepsTextAsText) {
  // The kernel does nothing, so each buffer's initial value is what is found.
  const char Foreign[] = "// \"); \\\n// */ )cu\" ?\?/\n// \x1b[2J\xff\r\n";
  Launch L{.Ptx = ".version 8.0\n.target sm_90\n.address_size 64\n" + std::string(Foreign) +
                  ".visible .entry k(.param .u64 p) { ret; }\n",
           .Kernels = {{.Entry = "k", .Arguments = {Bytes(8, 1)}}}};
  auto Add = [&](const char *Name, NumberType Type, std::array<uint64_t, 4> Values) {
    const NumberFormat &F = NumberFormat::of(Type);
    std::array<Bytes, 4> As;
    for (auto [Value, Into] : llvm::zip_equal(Values, As))
      F.store(Value, Into = Bytes(F.Size), 0);
    L.Buffers.push_back({"b", As[0], As[1], false, {{Name, Type, 0, 1}}, As[2], As[3]});
  };
  using enum NumberType;
  Add("other NaN", F16, {0xfe01, 0x7e00, 0x7e00, 0x7e00});
  Add("other zero", F64, {1ULL << 63, 0, 1ULL << 63, 0});
  Add("lower edge", BF16, {0xc002, 0xc001, 0xc002, 0xc000});
  Add("clock", S32, {0xdeadbeef, 0, 0x80000000, 0x7fffffff});
  Add("no NaN", F32, {0x7f800000, 0x7fc00000, 0x7fc00000, 0x7fc00000});
  Add("signed zero", F16, {0x8000, 0, 0, 0});
  Add("below", BF16, {0xc003, 0xc001, 0xc002, 0xc000});
  Add("\"%s\\", S64, {1ULL << 63, 5, 5, 5});
  Add("tiny", F64, {1, 0x3ff8ULL << 48, 0x3ff8ULL << 48, 0x3ff8ULL << 48});
  L.Buffers.push_back({"guard", {1, 2, 3, 4, 5}, Bytes{1, 2, 3, 4, 0xa5}});
  Folder.write("repro.cu", standAloneProgram(L, Verdict::WrongResult));
  ASSERT_NO_FATAL_FAILURE(build());
  EXPECT_EQ(run("./repro", 1),
            R"(no NaN, element 0: expected nan (0x7fc00000), found inf (0x7f800000)
signed zero, element 0: expected 0 (0x0000), found -0 (0x8000)
below, element 0: expected -2.03125 (0xc002) to -2 (0xc000), found -2.046875 (0xc003)
"%s\, element 0: expected 5 (0x0000000000000005), found -9223372036854775808 (0x8000000000000000)
tiny, element 0: expected 1.5 (0x3ff8000000000000), found 4.9406564584124654e-324 (0x0000000000000001)
guard, byte 4: expected -91 (0xa5), found 5 (0x05)
wrong values: 6
)");
  EXPECT_EQ(compareWithExpected(L, *valueOf(Simulator().run(L)).Buffers).size(), 6U);
  EXPECT_THAT(Folder.read("repro"), HasSubstr(L.Ptx));
}

} // namespace
} // namespace lanesmith
