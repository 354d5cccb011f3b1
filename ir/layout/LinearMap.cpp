#include "ir/layout/LinearMap.h"

#include "llvm/ADT/STLExtras.h"

#include <bit>

namespace lanesmith {

Bits sumOf(llvm::ArrayRef<Bits> Vectors, Bits Choice) {
  Bits Sum = 0;
  for (; Choice; Choice &= Choice - 1)
    Sum ^= Vectors[std::countr_zero(Choice)];
  return Sum;
}

Span::Span(llvm::ArrayRef<Bits> Vectors) {
  for (auto [I, Vector] : llvm::enumerate(Vectors))
    insert(Vector, bit(I));
}

Span::Row Span::eliminate(Row R) const {
  for (const Row &Pivot : Rows)
    if (R.Vector & Pivot.Vector & -Pivot.Vector)
      R = {R.Vector ^ Pivot.Vector, R.Tag ^ Pivot.Tag};
  return R;
}

bool Span::insert(Bits Vector, Bits Tag) {
  Row Rest = eliminate({Vector, Tag});
  if (Rest.Vector)
    Rows.push_back(Rest);
  return Rest.Vector != 0;
}

std::optional<Bits> Span::solve(Bits Vector) const {
  Row Rest = eliminate({Vector, 0});
  if (Rest.Vector)
    return std::nullopt;
  return Rest.Tag;
}

LinearMap::LinearMap(llvm::ArrayRef<Bits> Columns, unsigned OutputBits)
    : Columns(Columns), OutputBits(OutputBits) {}

LinearMap LinearMap::identity(unsigned Size) {
  BitsList Columns;
  for (unsigned I = 0; I < Size; ++I)
    Columns.push_back(bit(I));
  return {Columns, Size};
}

Bits LinearMap::apply(Bits Input) const { return sumOf(Columns, Input); }

std::optional<LinearMap> LinearMap::invert() const {
  Span Image(Columns);
  BitsList Inverse;
  for (unsigned I = 0; I < OutputBits; ++I) {
    std::optional<Bits> Input = Image.solve(bit(I));
    if (!Input)
      return std::nullopt;
    Inverse.push_back(*Input);
  }
  return LinearMap(Inverse, inputBits());
}

LinearMap LinearMap::product(const LinearMap &High) const {
  BitsList Joined = Columns;
  for (Bits Column : High.Columns)
    Joined.push_back(Column << OutputBits);
  return {Joined, OutputBits + High.OutputBits};
}

Bits LinearMap::freeBits() const {
  Span Image;
  Bits Free = 0;
  for (auto [I, Column] : llvm::enumerate(Columns))
    if (!Image.insert(Column))
      Free |= bit(I);
  return Free;
}

BitsList LinearMap::kernel() const {
  Span Image;
  BitsList Kernel;
  for (auto [I, Column] : llvm::enumerate(Columns))
    if (!Image.insert(Column, bit(I)))
      Kernel.push_back(bit(I) | *Image.solve(Column));
  return Kernel;
}

} // namespace lanesmith
