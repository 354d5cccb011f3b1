#include "oracle/Reproducer.h"

#include "device/launch/LaunchFile.h"
#include "device/launch/Numbers.h"
#include "oracle/Outputs.h"

#include <numeric>

using lanesmith::lane::GlobalBuffer;
using lanesmith::lane::ProfileSegment;

namespace lanesmith {

namespace {
/// A right value, and the ends of the range of them.
struct Accepted {
  uint64_t Value, Least, Most;
};
} // namespace

static const NumberFormat &formatOf(const ElementType &T) {
  return *llvm::find_if(NumberFormat::all(), [&](const NumberFormat &F) {
    return F.Size == T.bytes() && F.fractionBits() == (T.isFloat() ? T.precision() - 1 : 0);
  });
}

static Accepted acceptedFor(ElementType T, Element E) {
  // A launch file orders -0 before +0.
  if (E.IsRange)
    return {T.nearest(std::midpoint(T.asDouble(E.Value), T.asDouble(E.Most))),
            T.isZero(E.Value) ? T.signBit() : E.Value, T.isZero(E.Most) ? 0 : E.Most};
  return E.EitherZero ? Accepted{E.Value, T.signBit(), 0} : Accepted{E.Value, E.Value, E.Value};
}

static void expectAt(Buffer &B, const NumberFormat &F, uint64_t Offset, Accepted Values) {
  F.store(Values.Value, *B.Expected, Offset);
  F.store(Values.Least, *B.Least, Offset);
  F.store(Values.Most, *B.Most, Offset);
}

static void expectOutputs(Buffer &B, const lane::MemoryPlan &Plan, const Interpretation &Wanted,
                          const OutputForm &Form) {
  B.Expected = B.Least = B.Most = B.Initial;
  forEachOutput(Plan, Wanted, Form, [&](const StoredOutput &Own) {
    const NumberFormat &F = formatOf(Own.Values.Type);
    B.Spans.push_back({Own.Name, F.Type, Own.Offset, Own.Slots.Elements.size()});
    for (auto [Slot, Index] : llvm::enumerate(Own.Slots.Elements))
      expectAt(B, F, Own.Offset + Slot * F.Size,
               acceptedFor(Own.Values.Type, Own.Values.Elements[Index]));
  });
  if (B.Least == B.Most)
    B.Least = B.Most = std::nullopt;
}

/// Only each warp's count and the tags that it still holds are fixed; clocks are free.
static void expectProfile(Buffer &B, lane::ProgramOp Program, const lane::MemoryPlan &Plan,
                          const Interpretation &Wanted) {
  const NumberFormat &F = NumberFormat::of(NumberType::S32);
  B.Expected = B.Least = B.Most = B.Initial;
  B.Spans = {{"profile", F.Type, 0, B.Initial.size() / F.Size}};
  for (uint64_t Word = 0; Word < B.Spans.front().Count; ++Word)
    expectAt(B, F, Word * F.Size, {0, F.withRank(INT32_MIN), F.withRank(INT32_MAX)});

  const size_t Capacity = Program.getRecords();
  uint64_t Segment = 0;
  auto Fix = [&](uint64_t Word, uint64_t Value) {
    expectAt(B, F, (Segment + Word) * F.Size, {Value, Value, Value});
  };
  for (llvm::ArrayRef<lane::RecordOp> Markers : Wanted.Markers)
    for (unsigned Warp = 0; Warp < Program.getWarps() * Program.getCtas(); ++Warp) {
      Fix(0, Markers.size());
      for (size_t I = Markers.size() - std::min(Markers.size(), Capacity); I < Markers.size(); ++I)
        Fix(ProfileSegment::HeaderWords + I % Capacity * ProfileSegment::RecordWords,
            Plan.tagOf(Markers[I]));
      Segment += ProfileSegment::words(Capacity);
    }
}

Launch withExpectations(Launch Run, lane::ProgramOp Program, const lane::MemoryPlan &Plan,
                        const Interpretation &Wanted, const OutputForm &Form) {
  auto Of = [&](GlobalBuffer Which) -> Buffer & {
    return Run.Buffers[static_cast<unsigned>(Which)];
  };
  Of(GlobalBuffer::Input).Expected = Of(GlobalBuffer::Input).Initial;
  expectOutputs(Of(GlobalBuffer::Output), Plan, Wanted, Form);
  if (Plan.bytes(GlobalBuffer::Profile) != 0)
    expectProfile(Of(GlobalBuffer::Profile), Program, Plan, Wanted);
  return Run;
}

std::vector<NamedFile> reproducerFiles(const Launch &Checked, Verdict Seen,
                                       const CarriedCubin &Cubin) {
  if (Seen == Verdict::CompileError)
    return {{LaunchPtxName.str(), Checked.Ptx}};
  std::vector<NamedFile> Files = launchFiles(Checked);
  Files.push_back({"repro.cu", standAloneProgram(Checked, Seen, Cubin)});
  return Files;
}

} // namespace lanesmith
