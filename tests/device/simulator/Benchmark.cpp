// Prints how fast the simulator runs, and how its time and memory grow. It judges nothing; see
// scripts/benchmark-simulator.

#include "device/simulator/Simulator.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>
#include <ctime>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace lanesmith;
using namespace llvm;

namespace {

constexpr unsigned Threads = 256;

constexpr StringRef Prologue = R"(.version 8.7
.target sm_90
.address_size 64
.visible .entry k(.param .u64 in, .param .u64 out) {
  .shared .align 4 .b32 partial[256];
  .reg .pred %p;
  .reg .b32 %tid_, %index, %own, %other, %stride, %round, %x, %y, %sum, %base;
  .reg .b64 %in, %out;
  mov.u32 %tid_, %tid.x;
  mov.u32 %index, %ctaid.x;
  mad.lo.u32 %index, %index, 256, %tid_;
  ld.param.u64 %in, [in];
  ld.param.u64 %out, [out];
  mad.wide.u32 %in, %index, 4, %in;
  mad.wide.u32 %out, %index, 4, %out;
  ld.global.u32 %sum, [%in];
  mov.u32 %base, partial;
  mad.lo.u32 %own, %tid_, 4, %base;
  mov.u32 %round, 0;
again:
)";

/// The textbook tree: halve the stride, with a barrier to each level. Every thread reads the total.
constexpr StringRef Reduction = R"({
  add.u32 %x, %sum, %round;
  st.shared.u32 [%own], %x;
  bar.sync 0;
  mov.u32 %stride, 128;
level:
  setp.ge.u32 %p, %tid_, %stride;
  @%p bra idle;
  mad.lo.u32 %other, %stride, 4, %own;
  ld.shared.u32 %x, [%own];
  ld.shared.u32 %y, [%other];
  add.u32 %x, %x, %y;
  st.shared.u32 [%own], %x;
idle:
  bar.sync 0;
  shr.u32 %stride, %stride, 1;
  setp.ne.u32 %p, %stride, 0;
  @%p bra level;
  ld.shared.u32 %x, [%base];
  xor.b32 %sum, %sum, %x;
  bar.sync 0;
}
)";

/// `Copies` reductions in a row, `Rounds` times over, in each of `Ctas`.
Launch reductions(unsigned Copies, unsigned Rounds, unsigned Ctas) {
  Launch L{Prologue.str()};
  for (unsigned Copy = 0; Copy < Copies; ++Copy)
    L.Ptx += Reduction;
  L.Ptx += "add.u32 %round, %round, 1;\nsetp.lt.u32 %p, %round, " + std::to_string(Rounds) +
           ";\n@%p bra again;\nst.global.u32 [%out], %sum;\nret;\n}\n";
  L.Buffers = {{"in", Bytes(4 * Threads * Ctas, 1)}, {"out", Bytes(4 * Threads * Ctas)}};
  L.Kernels = {{"k", {Ctas}, {Threads}, {}, 0, {BufferArgument{0}, BufferArgument{1}}}};
  return L;
}

struct Trial {
  Launch L;
  SimulatorOptions Options;
  double Seconds = INFINITY;
  uint64_t WarpInstructions = 0;
};

/// Keeps the least processor time of several runs, each on a new simulator. The two take turns, so
/// that a busy machine slows both.
void compare(Trial &A, Trial &B) {
  for (int Round = 0; Round < 10; ++Round)
    for (Trial *T : {&A, &B}) {
      std::clock_t Start = std::clock();
      Outcome Result = cantFail(Simulator(T->Options).run(T->L));
      T->Seconds = std::min(T->Seconds, double(std::clock() - Start) / CLOCKS_PER_SEC);
      if (!Result.Problems.empty())
        report_fatal_error(Twine("the benchmark's kernel fails: ") + Result.Problems[0].Summary);
      T->WarpInstructions = Result.Counts.WarpInstructions;
    }
}

/// The peak resident size of a process that does `Work`.
double peakMebibytes(function_ref<void()> Work) {
  pid_t Child = fork();
  if (Child == 0) {
    Work();
    _exit(0);
  }
  int Status = 0;
  rusage Usage{};
  if (Child < 0 || wait4(Child, &Status, 0, &Usage) != Child || Status != 0)
    report_fatal_error("the process that measures memory failed");
  return Usage.ru_maxrss / 1024.0;
}

struct Size {
  unsigned Copies, Ctas;

  Launch launch() const { return reductions(Copies, 1, Ctas); }

  /// Beyond what the smallest launch takes.
  double mebibytes() const {
    auto PeakOf = [](Size S) {
      return peakMebibytes([&] { cantFail(Simulator().run(S.launch())); });
    };
    return PeakOf(*this) - PeakOf({1, 1});
  }
};

} // namespace

int main() {
  struct Growth {
    StringRef What;
    Size Small, Large;
    double SmallMebibytes = Small.mebibytes(), LargeMebibytes = Large.mebibytes();
  };
  // Memory is measured first, while the heap that the children inherit is still small.
  const Growth Growths[] = {{"length", {1000, 1}, {10000, 1}}, {"CTAs", {1, 1000}, {1, 10000}}};

  Trial Vectors{reductions(1, 10000, 1)}, Portable{Vectors.L, {.UseHostVectors = false}};
  compare(Vectors, Portable);
  for (const Trial *T : {&Vectors, &Portable})
    outs() << formatv(
        "looping reduction, {0} the vector path: {1:f1} million warp instructions/s\n",
        T == &Vectors ? "with" : "without", T->WarpInstructions / T->Seconds / 1e6);

  for (const Growth &G : Growths) {
    Trial Less{G.Small.launch()}, More{G.Large.launch()};
    compare(Less, More);
    double Small = Less.Seconds, Large = More.Seconds;
    outs() << formatv("ten times the {0}: time {1:f1}x ({2:f3} to {3:f3} s), "
                      "memory {4:f1}x ({5:f1} to {6:f1} MiB)\n",
                      G.What, Large / Small, Small, Large, G.LargeMebibytes / G.SmallMebibytes,
                      G.SmallMebibytes, G.LargeMebibytes);
  }
}
