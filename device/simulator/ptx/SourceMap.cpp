#include "device/simulator/ptx/SourceMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {

SmallVector<SourcePlace, 4> sourcePlaces(const Module &Code, uint32_t Position) {
  auto Line = std::make_reverse_iterator(
      partition_point(Code.SourceLines, [=](auto &L) { return L.Position <= Position; }));
  const auto None = Code.SourceLines.rend();
  SmallVector<SourcePlace, 4> Places;
  if (Line != None)
    Places.push_back(Line->Place);
  // The latest directive for the place of a call says where that was inlined in turn.
  while (Line != None && Line->InlinedAt) {
    Places.push_back(*Line->InlinedAt);
    Line = std::find_if(Line + 1, None, [&](auto &L) { return L.Place == Places.back(); });
  }
  erase_if(Places,
           [&](SourcePlace P) { return P.Line == 0 || !Code.SourceFiles.contains(P.File); });
  return Places;
}

SmallVector<SourcePlace, 4> userPlaces(const Module &Code, uint32_t Position) {
  SmallVector<SourcePlace, 4> Places = sourcePlaces(Code, Position);
  Places.erase(Places.begin(),
               find_if(Places, [&](SourcePlace P) { return P.File == Places.back().File; }));
  return Places;
}

std::string describePlace(const Module &Code, const SourcePlace &Place) {
  return formatv("{0}:{1}:{2}", Code.SourceFiles.at(Place.File), Place.Line, Place.Column);
}

} // namespace lanesmith::sim
