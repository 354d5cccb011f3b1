#include "device/launch/Compare.h"

#include "device/launch/Numbers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith {

static bool admits(const Buffer &B, const NumberFormat &F, uint64_t Offset, uint64_t Found) {
  uint64_t Wanted = F.load(*B.Expected, Offset);
  // The expected value is out of bounds if it is the wrong result of another executor.
  return Found == Wanted || (F.isNan(Wanted) && F.isNan(Found)) ||
         (B.Least && isWithinBounds(B, F, Offset, Wanted) && isWithinBounds(B, F, Offset, Found));
}

static std::string describeWanted(const Buffer &B, const NumberFormat &F, uint64_t Offset) {
  uint64_t Wanted = F.load(*B.Expected, Offset);
  if (F.isNan(Wanted))
    return "a NaN";
  if (!B.Least || !isWithinBounds(B, F, Offset, Wanted))
    return F.describe(Wanted);
  uint64_t Least = F.load(*B.Least, Offset), Most = F.load(*B.Most, Offset);
  return F.describe(Least) + (Least == Most ? "" : " to " + F.describe(Most));
}

static void compareSpan(const Buffer &B, const NumberSpan &S, const Bytes &Found,
                        std::vector<Problem> &Problems) {
  constexpr uint64_t MostShown = 4;
  const NumberFormat &F = NumberFormat::of(S.Type);
  uint64_t Count = 0, First = 0;
  std::string Detail;
  for (uint64_t I = 0, Offset = S.Offset; I < S.Count; ++I, Offset += F.Size) {
    uint64_t Value = F.load(Found, Offset);
    if (admits(B, F, Offset, Value))
      continue;
    if (Count == 0)
      First = I;
    if (Count++ < MostShown)
      Detail += formatv("element {0}: expected {1}, found {2}{3}\n", I,
                        describeWanted(B, F, Offset), F.describe(Value),
                        Value == F.load(B.Initial, Offset) ? " (as before the launch)" : "");
  }
  if (Count != 0)
    Problems.push_back({Verdict::WrongResult,
                        formatv("{0} differs in {1} of {2} elements, first at index {3}", S.Name,
                                Count, S.Count, First),
                        Detail});
}

static Problem describeDifference(const Buffer &B, ArrayRef<uint8_t> Found) {
  // Element types are unknown here; aligned groups of eight bytes split none of them.
  constexpr size_t GroupBytes = 8, MaxGroupsShown = 4;
  ArrayRef<uint8_t> Wanted = *B.Expected;
  size_t Count = 0, First = 0, GroupsShown = 0, ShownUpTo = 0;
  std::string Detail;
  for (size_t Offset = 0; Offset < Found.size(); ++Offset) {
    if (Wanted[Offset] == Found[Offset])
      continue;
    if (Count++ == 0)
      First = Offset;
    if (Offset < ShownUpTo || GroupsShown == MaxGroupsShown)
      continue;
    size_t Start = alignDown(Offset, GroupBytes);
    auto Group = [&](ArrayRef<uint8_t> All) {
      return All.drop_front(Start).take_front(GroupBytes);
    };
    auto Show = [&](ArrayRef<uint8_t> All) {
      return join(map_range(Group(All), [](uint8_t Byte) { return toHex(Byte, true); }), " ");
    };
    Detail += formatv("offset {0}: expected {1}, found {2}{3}\n", Start, Show(Wanted), Show(Found),
                      Group(Found) == Group(B.Initial) ? " (as before the launch)" : "");
    ShownUpTo = Start + GroupBytes;
    ++GroupsShown;
  }
  return {Verdict::WrongResult,
          formatv("buffer {0} differs in {1} of {2} bytes, first at offset {3}", B.Name, Count,
                  Found.size(), First),
          Detail};
}

std::vector<Problem> compareWithExpected(const Launch &L, const std::vector<Bytes> &Final) {
  std::vector<Problem> Problems;
  for (auto [B, Found] : zip_equal(L.Buffers, Final)) {
    if (!B.Expected || *B.Expected == Found)
      continue;
    if (B.Expected->size() != Found.size() || B.Initial.size() != Found.size())
      report_fatal_error("a buffer's initial, expected and final bytes differ in number");
    Bytes OutsideSpans = Found;
    for (const NumberSpan &S : B.Spans) {
      compareSpan(B, S, Found, Problems);
      std::copy_n(B.Expected->begin() + S.Offset, S.Count * NumberFormat::of(S.Type).Size,
                  OutsideSpans.begin() + S.Offset);
    }
    if (OutsideSpans != *B.Expected)
      Problems.push_back(describeDifference(B, OutsideSpans));
  }
  return Problems;
}

/// Puts the expected value wherever `Found` differs from an exact one only by approximation.
static void forgiveApproximations(const Buffer &B, size_t Index, const Outcome &Run, Bytes &Found) {
  auto Forgive = [&](uint64_t Offset, uint64_t Size) {
    if (Run.isApproximate(Index, Offset, Size))
      std::copy_n(B.Expected->begin() + Offset, Size, Found.begin() + Offset);
  };
  uint64_t Offset = 0;
  auto ForgiveBytesBefore = [&](uint64_t End) {
    for (; Offset < End; ++Offset)
      Forgive(Offset, 1);
  };
  for (const NumberSpan &S : B.Spans) {
    ForgiveBytesBefore(S.Offset);
    const NumberFormat &F = NumberFormat::of(S.Type);
    for (uint64_t I = 0; I < S.Count; ++I, Offset += F.Size)
      if (!B.Least || F.load(*B.Least, Offset) == F.load(*B.Most, Offset))
        Forgive(Offset, F.Size);
  }
  ForgiveBytesBefore(Found.size());
}

std::vector<Problem> judgeValues(const Launch &L, const Outcome &Run) {
  std::vector<Problem> Problems = compareWithExpected(L, *Run.Buffers);
  if (!Problems.empty() && !Run.Approximate.empty()) {
    std::vector<Bytes> Forgiven = *Run.Buffers;
    for (auto [Index, B] : enumerate(L.Buffers))
      if (B.Expected)
        forgiveApproximations(B, Index, Run, Forgiven[Index]);
    if (std::vector<Problem> Certain = compareWithExpected(L, Forgiven); !Certain.empty())
      Problems = std::move(Certain);
    else
      for (Problem &P : Problems)
        P = {Verdict::Unsupported, P.Summary + ", where it depends on an approximate instruction",
             P.Detail + "PTX gives such a result only within a bound; give `least` and `most` to "
                        "have it judged\n"};
  }
  if (Run.DependsOnSchedule)
    for (Problem &P : Problems)
      P.Detail += "the output depends on the order in which the threads run\n";
  return Problems;
}

} // namespace lanesmith
