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

/// Asks the oracle's own rule, so that the two cannot differ by a rounding.
static uint64_t lastAdmitted(const Tensor &Values, size_t Index, uint64_t From, uint64_t Towards) {
  const NumberFormat &F = formatOf(Values.Type);
  int64_t Inside = F.rank(From), Outside = F.rank(Towards);
  for (int64_t Middle = 0; (Middle = std::midpoint(Inside, Outside)) != Inside;)
    (Values.admits(Index, F.withRank(Middle)) ? Inside : Outside) = Middle;
  return F.withRank(Inside);
}

static Accepted acceptedAt(const Tensor &Values, size_t Index) {
  const ElementType &T = Values.Type;
  if (auto Bound = Values.Inexact.find(Index); Bound != Values.Inexact.end()) {
    uint64_t Nearest = T.nearest(static_cast<double>(Bound->second.Center));
    return {Nearest, lastAdmitted(Values, Index, Nearest, T.infinity() | T.signBit()),
            lastAdmitted(Values, Index, Nearest, T.infinity())};
  }
  auto [Value, EitherZero] = Values.Elements[Index];
  return EitherZero ? Accepted{Value, T.signBit(), 0} : Accepted{Value, Value, Value};
}

static void expectAt(Buffer &B, const NumberFormat &F, uint64_t Offset, Accepted Values) {
  F.store(Values.Value, *B.Expected, Offset);
  F.store(Values.Least, *B.Least, Offset);
  F.store(Values.Most, *B.Most, Offset);
}

static void expectOutputs(Buffer &B, const lane::MemoryPlan &Plan, const Interpretation &Wanted,
                          llvm::ArrayRef<uint32_t> Copies) {
  B.Expected = B.Least = B.Most = B.Initial;
  for (auto [Number, Entry] : llvm::enumerate(Plan.outputs())) {
    auto [Store, Offset] = Entry;
    TensorRef Values = Wanted.Outputs.lookup(Store);
    if (!Values)
      continue;
    const NumberFormat &F = formatOf(Values->Type);
    std::vector<Accepted> ByElement;
    for (size_t Index = 0; Index < Values->Elements.size(); ++Index)
      ByElement.push_back(acceptedAt(*Values, Index));
    const std::vector<uint32_t> Slots =
        OutputSlots(Store, Copies.empty() ? std::nullopt : std::optional(Copies[Number])).Elements;
    B.Spans.push_back({"output " + std::to_string(Number), F.Type, Offset, Slots.size()});
    for (auto [Slot, Index] : llvm::enumerate(Slots))
      expectAt(B, F, Offset + Slot * F.Size, ByElement[Index]);
  }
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
                        const Interpretation &Wanted, llvm::ArrayRef<uint32_t> Copies) {
  auto Of = [&](GlobalBuffer Which) -> Buffer & {
    return Run.Buffers[static_cast<unsigned>(Which)];
  };
  Of(GlobalBuffer::Input).Expected = Of(GlobalBuffer::Input).Initial;
  expectOutputs(Of(GlobalBuffer::Output), Plan, Wanted, Copies);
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
