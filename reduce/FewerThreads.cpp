#include "ir/rewrite/Reshape.h"
#include "reduce/Passes.h"

namespace lanesmith::reduce {

Pass fewerThreads() {
  auto List = [](lane::ProgramOp Program) {
    auto Tied = std::make_shared<lane::Ties>(Program);
    Edits All;
    for (Level At : {Level::Block, Level::Warp})
      for (unsigned Bit = At == Level::Warp ? Program.getWarpBits() : Program.getBlockBits();
           Bit--;)
        All.emplace_back([=] { lane::halveThreads(*Tied, At, Bit); });
    for (unsigned Times = Program.getBlockBits(); Times; --Times)
      All.emplace_back([=] {
        for (unsigned I = 0; I < Times; ++I)
          lane::joinCtas(*Tied);
      });
    return All;
  };
  return {"fewer threads", List};
}

} // namespace lanesmith::reduce
