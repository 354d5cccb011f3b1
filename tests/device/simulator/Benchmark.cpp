// Prints how fast the simulator runs, and how its time and memory grow. It judges nothing; see
// scripts/benchmark-simulator.

#include "device/simulator/Simulator.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

#include <cmath>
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

struct Cost {
  double Seconds = INFINITY, Mebibytes = INFINITY;
};

Outcome runOnce(const Launch &L, SimulatorOptions Options = {}) {
  Outcome Result = cantFail(Simulator(Options).run(L));
  if (!Result.Problems.empty())
    report_fatal_error(Twine("the benchmark's kernel fails: ") + Result.Problems[0].Summary);
  return Result;
}

/// Does `Work` in a process of its own, so that no run finds the heap warm from another, and lowers
/// `Least` to its processor time and its peak resident size.
void measure(Cost &Least, function_ref<void()> Work) {
  pid_t Child = fork();
  if (Child == 0) {
    Work();
    _exit(0);
  }
  int Status = 0;
  rusage Usage{};
  if (Child < 0 || wait4(Child, &Status, 0, &Usage) != Child || Status != 0)
    report_fatal_error("a measuring process failed");
  auto Seconds = [](timeval Time) { return Time.tv_sec + Time.tv_usec / 1e6; };
  Least = {std::min(Least.Seconds, Seconds(Usage.ru_utime) + Seconds(Usage.ru_stime)),
           std::min(Least.Mebibytes, Usage.ru_maxrss / 1024.0)};
}

/// What is compared takes turns, so that a busy machine slows both sides.
constexpr int Rounds = 10;

void printSpeed() {
  Launch L = reductions(1, 10000, 1);
  double Millions = runOnce(L).Counts.WarpInstructions / 1e6;
  Cost With, Without;
  for (int Round = 0; Round < Rounds; ++Round) {
    measure(With, [&] { runOnce(L); });
    measure(Without, [&] { runOnce(L, {.UseHostVectors = false}); });
  }
  outs() << formatv("looping reduction: {0:f1} million warp instructions a second with the vector "
                    "path, {1:f1} without\n",
                    Millions / With.Seconds, Millions / Without.Seconds);
}

/// Costs count from those of the smallest launch.
void printGrowth(StringRef What, function_ref<Launch(unsigned)> OfSize) {
  Cost Base, Small, Large;
  for (int Round = 0; Round < Rounds; ++Round) {
    measure(Base, [&] { runOnce(OfSize(1)); });
    measure(Small, [&] { runOnce(OfSize(1000)); });
    measure(Large, [&] { runOnce(OfSize(10000)); });
  }
  auto Compare = [&](double Cost::*Part, StringRef Unit) -> std::string {
    double Less = Small.*Part - Base.*Part, More = Large.*Part - Base.*Part;
    return formatv("{0:f1}x ({1:f3} to {2:f3} {3})", More / Less, Less, More, Unit);
  };
  outs() << formatv("ten times the {0}: time {1}, memory {2}\n", What, Compare(&Cost::Seconds, "s"),
                    Compare(&Cost::Mebibytes, "MiB"));
}

} // namespace

int main() {
  printSpeed();
  printGrowth("length", [](unsigned Size) { return reductions(Size, 1, 1); });
  printGrowth("CTAs", [](unsigned Size) { return reductions(1, 1, Size); });
}
