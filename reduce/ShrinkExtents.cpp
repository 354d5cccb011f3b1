#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"

using namespace mlir;

namespace lanesmith::reduce {

/// The two sides of a reshape share no dimension, but must keep one size.
static void balanceReshapes(const lane::Ties &Tied) {
  for (bool Again = true; std::exchange(Again, false);)
    lane::ProgramOp(Tied.Program).walk([&](lane::ReshapeOp Reshape) {
      Value From = Reshape.getInput(), To = Reshape.getResult();
      auto SizeOf = [](Value V) { return lane::shapeOf(V.getType()).size(); };
      if (SizeOf(From) == SizeOf(To))
        return;
      Value Larger = SizeOf(From) > SizeOf(To) ? From : To;
      const ArrayRef<int64_t> Extents = lane::extentsOf(Larger.getType());
      const std::pair<Value, unsigned> Longest(Larger,
                                               llvm::max_element(Extents) - Extents.begin());
      const lane::TiedDimensions &Set = *llvm::find_if(
          Tied.Dimensions, [&](const auto &Each) { return llvm::is_contained(Each, Longest); });
      lane::halveExtent(Tied, Set, llvm::Log2_64(lane::extentOf(Set)) - 1);
      Again = true;
    });
}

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
          balanceReshapes(*Tied);
        });
      for (unsigned Bit = Bits; Bit--;)
        All.emplace_back([=, &Set] {
          lane::halveExtent(*Tied, Set, Bit);
          balanceReshapes(*Tied);
        });
    }
    return All;
  };
  return {"shrink extents", List};
}

} // namespace lanesmith::reduce
