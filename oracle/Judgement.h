#pragma once

#include "oracle/Note.h"
#include "oracle/Reach.h"

#include <array>
#include <chrono>

namespace lanesmith {

/// The stages of a campaign, for its times and for saying where a worker died.
enum class Stage { Generate, Interpret, Compile, Assemble, Execute, Reduce, Blame };
inline constexpr std::array<llvm::StringRef, 7> StageNames = {
    "generate", "interpret", "compile", "assemble", "execute", "reduce", "blame"};
inline llvm::StringRef stageName(Stage S) { return StageNames[static_cast<unsigned>(S)]; }

class Stopwatch {
public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - Start).count(); }

private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point Start = Clock::now();
};

struct StageSeconds {
  double &operator[](Stage S) { return Each[static_cast<unsigned>(S)]; }
  double total() const;
  StageSeconds &operator+=(const StageSeconds &Other);

  std::array<double, StageNames.size()> Each = {};
};

/// What the oracle made of one program.
struct Judgement {
  Verdict verdict() const { return verdictOf(Problems); }
  /// The first problems of each kind with their evidence, the gravest kind first.
  std::string evidence() const;

  std::vector<Problem> Problems;
  Counters Counts;
  StageSeconds Seconds;
  /// Whether ptxas gave its opinion of the PTX.
  bool Assembled = false;
  /// Whether a kernel of this program was launched on the GPU.
  bool RanOnGpu = false;
  /// What each executor would have said alone, if it was asked.
  std::optional<Verdict> SimulatorSaid, GpuSaid;
  std::vector<Note> Notes;
  /// What the problems' line numbers refer to. Empty after a pass.
  std::string Ptx;
  /// The markers as a Chrome trace, if that was asked for and the verdict is a pass.
  std::string Profile;
  /// Which stage is at fault and how that is known, in sentences, if an explanation was asked for.
  std::string Blame;
  /// With it, what an export holds besides the case.
  Attachments Attached;
  /// As in a `Compilation`.
  std::vector<PassRun> Passes;
  /// Empty unless a trace was asked for.
  Reach Reached;
  /// After a failure, as `Target::validate` gives them.
  std::vector<Violation> Violations;
};

void fields(auto &Visit, Judgement &J) {
  Visit(J.Problems, J.Counts, J.Seconds, J.Assembled, J.RanOnGpu, J.SimulatorSaid, J.GpuSaid,
        J.Notes, J.Ptx, J.Profile, J.Blame, J.Attached, J.Passes, J.Reached, J.Violations);
}

} // namespace lanesmith
