#include "tests/device/simulator/Harness.h"

#include "device/launch/LaunchFile.h"
#include "device/simulator/InPlace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

#include <cstring>

namespace lanesmith {

void PrintTo(Verdict V, std::ostream *Out) { *Out << verdictName(V).str(); }

namespace test {

Launch kernel(const std::string &Body, Shape S, const std::string &Declarations) {
  Launch L;
  L.Ptx = ".version 8.8\n.target " + S.Target.str() + R"(
.address_size 64
.extern .shared .align 16 .b8 smem[];
)" + Declarations +
          R"(
.visible .entry k(.param .u64 out) {
  .reg .pred %p<8>, %first;
  .reg .b16 %h<8>;
  .reg .b32 %r<16>, %t, %cta, %smem, %own, %index;
  .reg .b64 %d<8>, %out, %mine;
  mov.u32 %t, %tid.x;
  mov.u32 %cta, %ctaid.x;
  setp.eq.u32 %first, %t, 0;
  mov.u32 %smem, smem;
  mad.lo.u32 %own, %t, 4, %smem;
  ld.param.u64 %out, [out];
  mov.u32 %index, %ntid.x;
  mad.lo.u32 %index, %index, %cta, %t;
  mad.wide.u32 %mine, %index, 4, %out;
)" + Body +
          "\n  ret;\n}\n";
  L.Buffers = {{"out", Bytes(OutputBytes)}};
  L.Kernels = {{"k", {S.Ctas}, {S.Threads}, {S.CtasPerCluster}, SharedBytes, {BufferArgument{}}}};
  return L;
}

static Outcome runOrFail(const Launch &L, SimulatorOptions Options) {
  llvm::Expected<Outcome> Result = Simulator(Options).run(L);
  if (Result)
    return std::move(*Result);
  ADD_FAILURE() << llvm::toString(Result.takeError());
  return {{{Verdict::Unsupported, "the launch does not fit its PTX"}}};
}

static void expectTheSameInPlace(const Launch &L, SimulatorOptions Options, const Outcome &Copied) {
  auto IsPlain = [](const Buffer &B) {
    return !B.Temporary && B.Gaps.empty() && !B.Name.empty() && !B.Expected;
  };
  if (L.Kernels.size() != 1 || !llvm::all_of(L.Buffers, IsPlain))
    return;
  const LoadedModule Code(L.Ptx, L.PtxName, Options);
  for (unsigned Threads : {1, 3}) {
    std::vector<Bytes> Memory;
    std::vector<LentBuffer> Lent;
    for (const Buffer &B : L.Buffers)
      Lent.push_back({B.Name, Memory.emplace_back(B.Initial)});
    llvm::Expected<Outcome> Seen =
        Code.launch(L.Kernels.front(), Lent, {.Threads = Threads, .LeastStepsToShare = 0});
    ASSERT_TRUE(!!Seen) << llvm::toString(Seen.takeError());
    EXPECT_EQ(report(*Seen), report(Copied)) << L.Ptx;
    EXPECT_TRUE(!Copied.Problems.empty() || Memory == Copied.Buffers) << L.Ptx;
  }
}

Outcome simulate(const Launch &L, SimulatorOptions Options) {
  Outcome Result = runOrFail(L, Options);
  expectTheSameInPlace(L, Options, Result);
  Options.UseHostVectors = false;
  Outcome Portable = runOrFail(L, Options);
  EXPECT_EQ(report(Result), report(Portable));
  EXPECT_TRUE(Result.Buffers == Portable.Buffers) << L.Ptx;
  EXPECT_EQ(Result.Counts.BankConflicts, Portable.Counts.BankConflicts);

  if (const char *Folder = std::getenv("LANESMITH_KEEP_LAUNCHES");
      Folder && Result.Problems.empty()) {
    std::string Test = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::string Name = substitute(Test, "/", "-") + "-" + llvm::utohexstr(llvm::xxh3_64bits(L.Ptx));
    EXPECT_EQ(llvm::toString(writeLaunchFile(L, std::string(Folder) + "/" + Name)), "");
  }
  return Result;
}

std::string report(const Outcome &O) {
  std::string Text;
  for (const Problem &P : O.Problems)
    Text += verdictName(P.Kind).str() + ": " + P.Summary + "\n" + P.Detail;
  return Text;
}

std::vector<uint32_t> outputOf(const Launch &L, size_t Count) {
  Outcome Result = simulate(L);
  EXPECT_EQ(report(Result), "");
  std::vector<uint32_t> Words(Count);
  if (Result.Buffers)
    std::memcpy(Words.data(), Result.Buffers->front().data(), 4 * Count);
  return Words;
}

std::string substitute(std::string Text, llvm::StringRef From, llvm::StringRef To) {
  for (size_t At = Text.find(From); At != std::string::npos; At = Text.find(From, At + To.size()))
    Text.replace(At, From.size(), To);
  return Text;
}

} // namespace test
} // namespace lanesmith
