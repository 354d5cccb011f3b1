#include "device/launch/Compare.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith {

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
    Problems.push_back(describeDifference(B, Found));
  }
  return Problems;
}

} // namespace lanesmith
