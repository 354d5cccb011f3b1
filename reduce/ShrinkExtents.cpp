#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"

namespace lanesmith::reduce {

Pass shrinkExtents() {
  auto List = [](lane::ProgramOp Program) {
    auto Tied = std::make_shared<lane::Ties>(Program);
    Edits All;
    for (const lane::TiedDimensions &Set : Tied->Dimensions) {
      unsigned Bits = llvm::Log2_64(lane::extentOf(Set));
      if (Bits == 0)
        All.emplace_back([Tied, &Set] { lane::eraseDimension(*Tied, Set); });
      // Straight to 1, 2 or 4 elements, and then by each bit alone.
      for (unsigned Left = 0; Left < 3 && Left + 1 < Bits; ++Left)
        All.emplace_back([=, &Set] {
          for (unsigned Bit = Bits; Bit-- > Left;)
            lane::halveExtent(*Tied, Set, Bit);
        });
      for (unsigned Bit = Bits; Bit--;)
        All.emplace_back([=, &Set] { lane::halveExtent(*Tied, Set, Bit); });
    }
    return All;
  };
  return {"shrink extents", List};
}

} // namespace lanesmith::reduce
