#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

namespace lanesmith::reduce {

using Place = std::pair<Level, size_t>;

/// Two bases of a layout change places, or those of threads move to new registers.
static void listMoves(const std::shared_ptr<lane::Ties> &Tied, const lane::TiedLayouts &Set,
                      const Layout &Old, Edits &All) {
  llvm::SmallVector<Place> Places;
  for (Level At : AllLevels)
    for (size_t I = 0; I < Old[At].size(); ++I)
      Places.emplace_back(At, I);
  auto Add = [&](const Layout &L) {
    All.emplace_back([Tied, &Set, L] { lane::setLayout(*Tied, Set, L); });
  };
  for (Level At : ThreadLevels)
    for (unsigned Dim = 0; Dim < Old.shape().rank(); ++Dim) {
      Layout InThread = Old;
      for (Bits &Basis : InThread[At])
        if (Basis & Old.shape().mask(Dim))
          InThread[Level::Register].push_back(std::exchange(Basis, 0));
      Add(InThread);
    }
  for (auto [Count, Outer] : llvm::enumerate(Places)) {
    if (Outer.first == Level::Register || !Old[Outer.first][Outer.second])
      continue;
    Layout InThread = Old;
    InThread[Level::Register].push_back(std::exchange(InThread[Outer.first][Outer.second], 0));
    Add(InThread);
    for (Place Inner : llvm::ArrayRef(Places).take_front(Count)) {
      Layout Swapped = Old;
      std::swap(Swapped[Outer.first][Outer.second], Swapped[Inner.first][Inner.second]);
      Add(Swapped);
    }
  }
}

Pass moveBases() {
  auto List = [](lane::ProgramOp Program) {
    auto Tied = std::make_shared<lane::Ties>(Program);
    Edits All;
    for (const lane::TiedLayouts &Set : Tied->Layouts)
      if (Set.IsFree)
        listMoves(Tied, Set, Program.layoutOf(Set.Members.front().getType()), All);
    return All;
  };
  return {"move bases", List, Pass::Search::Features};
}

} // namespace lanesmith::reduce
