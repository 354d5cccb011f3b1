#pragma once

#include "device/launch/Launch.h"
#include "device/launch/Verdict.h"

namespace lanesmith {

/// A function that a thread is in, and the line of the PTX that it has got to there.
struct StackFrame {
  std::string Function;
  uint32_t Line = 0;
  /// "file:line:column" in the user's source, if the PTX says where that line comes from.
  std::string Source;
};
void fields(auto &Visit, StackFrame &F) { Visit(F.Function, F.Line, F.Source); }

struct RacingAccess {
  bool Writes = false;
  /// The CTA counts through the grid, and the warp through its CTA.
  uint32_t Cta = 0, Warp = 0, Lane = 0;
  /// From the kernel to the function that holds the access.
  std::vector<StackFrame> Stack;
  bool Volatile = false, NonCoherent = false;
};
void fields(auto &Visit, RacingAccess &A) {
  Visit(A.Writes, A.Cta, A.Warp, A.Lane, A.Stack, A.Volatile, A.NonCoherent);
}

/// Some lanes of a warp, and where they are. They are counted as in a `RacingAccess`.
struct ThreadPlace {
  uint32_t Cta = 0, Warp = 0, Lanes = 0;
  std::vector<StackFrame> Stack;
};
void fields(auto &Visit, ThreadPlace &P) { Visit(P.Cta, P.Warp, P.Lanes, P.Stack); }

struct RaceSite {
  /// Whether two threads run one store, through the same calls.
  bool isOfOneStore() const;
  /// Whether a thread races with an asynchronous access of its own.
  bool isWithinThread() const;

  bool InSharedMemory = false;
  /// The bytes that both touch, and the size of the buffer or shared memory that holds them.
  uint32_t Offset = 0, Bytes = 0, RegionBytes = 0;
  /// In the order of the code, whichever the schedule ran first.
  RacingAccess First, Second;
};
void fields(auto &Visit, RaceSite &R) {
  Visit(R.InSharedMemory, R.Offset, R.Bytes, R.RegionBytes, R.First, R.Second);
}

struct WrongOutput {
  static constexpr size_t MostLocations = 4096;

  /// Which `lane.store` of the case, in the order of its text.
  uint32_t Number = 0;
  /// The first locations of its layout that hold a wrong value.
  std::vector<uint32_t> Locations;
  /// The coordinates of the first wrong element, as in "[0, 3]", and its two values.
  std::string Element, Expected, Found;
};
void fields(auto &Visit, WrongOutput &W) {
  Visit(W.Number, W.Locations, W.Element, W.Expected, W.Found);
}

/// One thing that went wrong, or one reason why there is no judgement.
struct Problem {
  Verdict Kind = Verdict::Unsupported;
  /// One line, with no full stop.
  std::string Summary;
  /// The evidence, as unindented lines that each end in a newline.
  std::string Detail;
  /// The same evidence for programs to read, where there is such.
  std::optional<RaceSite> Race;
  std::optional<WrongOutput> Output;
  /// The threads that a problem other than a race is about.
  std::vector<ThreadPlace> Threads;
  /// The run stopped here, so that nothing later was checked. Such a problem comes first.
  bool StoppedRun = false;
  /// A GPU showed it, not the simulator or a compiler.
  bool SeenOnGpu = false;
  /// The simulator's address of the bytes that it is about, unless they are in shared memory.
  std::optional<uint64_t> Address;
};

/// Lets a problem pass between processes.
void fields(auto &Visit, Problem &P) {
  Visit(P.Kind, P.Summary, P.Detail, P.Race, P.Output, P.Threads, P.StoppedRun, P.SeenOnGpu,
        P.Address);
}

/// The kind among `Problems` that takes precedence; `pass` if there are none.
Verdict verdictOf(const std::vector<Problem> &Problems);

/// All but the last are the simulator's.
struct Counters {
  uint64_t WarpInstructions = 0;
  /// Passes through the shared-memory banks, and those of them that a bank conflict caused.
  uint64_t SharedWavefronts = 0;
  uint64_t BankConflicts = 0;
  /// Arrivals of a warp at a barrier of any width.
  uint64_t Barriers = 0;
  /// The most that a CTA has.
  uint64_t SharedBytes = 0;
  /// By the GPU's own clock, from before each launch to its end.
  uint64_t GpuNanoseconds = 0;
};

/// What running a launch showed. Values are not judged here.
struct Outcome {
  std::vector<Problem> Problems;
  /// The final bytes of each buffer; none unless every kernel ran to its end.
  std::optional<std::vector<Bytes>> Buffers;
  Counters Counts;
  /// For each buffer, a mask that is not zero for the bytes that depend on an approximate
  /// instruction, by data or by control. Masks that would be all zeros may be empty or missing.
  std::vector<Bytes> Approximate;
  /// Another order of the threads left other bytes in `Buffers`.
  bool DependsOnSchedule = false;
  /// What the kernels printed.
  std::string Printed;

  /// Whether another legal run may leave something else in these bytes of a buffer.
  bool isApproximate(size_t Buffer, uint64_t Offset, uint64_t Size) const;
};

} // namespace lanesmith
