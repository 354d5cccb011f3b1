#include "ir/rewrite/Retype.h"
#include "reduce/Passes.h"

namespace lanesmith::reduce {

static constexpr std::array PlainOrder = {Level::Lane, Level::Warp, Level::Block, Level::Register};

Layout plainLayout(const Shape &S, unsigned WarpBits, unsigned BlockBits) {
  Layout L = Layout::scalar(WarpBits, BlockBits).transformed(S, std::identity());
  Bits Next = 1;
  for (Level At : ThreadLevels)
    for (Bits &Basis : L[At])
      if (Next < S.size())
        Basis = std::exchange(Next, Next << 1);
  for (; Next < S.size(); Next <<= 1)
    L[Level::Register].push_back(Next);
  return L;
}

Layout asPermutation(Layout L) {
  llvm::SmallVector<Bits> Rows;
  for (Level At : AllLevels)
    for (Bits &Basis : L[At]) {
      for (Bits Row : Rows)
        Basis = std::min(Basis, Basis ^ Row);
      Rows.push_back(Basis);
      Basis = std::bit_floor(Basis);
    }
  return L;
}

/// Renames the elements, so that each dimension's bits come in order.
static Layout renumbered(Layout L) {
  if (!L.isPermutation())
    return L;
  for (unsigned Dim = 0; Dim < L.shape().rank(); ++Dim) {
    Bits Next = bit(L.shape().shift(Dim));
    for (Level At : PlainOrder)
      for (Bits &Basis : L[At])
        if (Basis & L.shape().mask(Dim))
          Basis = std::exchange(Next, Next << 1);
  }
  return L;
}

static std::vector<Layout> plainerThan(const Layout &L) {
  std::vector<Layout> Plainer = {
      plainLayout(L.shape(), L[Level::Warp].size(), L[Level::Block].size()), asPermutation(L),
      renumbered(L)};
  Bits Free = L.map().freeBits();
  for (size_t I = 0; I < L[Level::Register].size(); ++I)
    if (Free & bit(I)) {
      BitsList &Registers = Plainer.emplace_back(L)[Level::Register];
      Registers.erase(Registers.begin() + I);
    }
  for (Level At : AllLevels)
    // Zero wraps around, and so comes last.
    llvm::sort(Plainer.emplace_back(L)[At], [](Bits A, Bits B) { return A - 1 < B - 1; });
  if (!L.isPermutation())
    for (Level At : AllLevels)
      for (auto [I, Basis] : llvm::enumerate(L[At]))
        for (Bits Fewer : {Bits{0}, std::bit_floor(Basis), Basis & -Basis})
          Plainer.emplace_back(L)[At][I] = Fewer;
  llvm::erase_if(Plainer, [&](const Layout &P) { return P == L || !P.map().isSurjective(); });
  return Plainer;
}

Pass plainLayouts() {
  auto List = [](lane::ProgramOp Program) {
    auto Tied = std::make_shared<lane::Ties>(Program);
    Edits All = {[Tied] { lane::mapLayouts(*Tied, asPermutation); }};
    for (const lane::TiedLayouts &Set : Tied->Layouts)
      if (Set.IsFree)
        for (const Layout &L : plainerThan(Program.layoutOf(Set.Members.front().getType())))
          All.emplace_back([Tied, &Set, L] { lane::setLayout(*Tied, Set, L); });
    return All;
  };
  return {"plain layouts", List};
}

} // namespace lanesmith::reduce
