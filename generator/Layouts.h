#pragma once

#include "generator/Policy.h"

namespace lanesmith {

/// Draws shapes and layouts for the threads of one program.
class LayoutSource {
public:
  LayoutSource(Random &Draw, const Policy &Mix) : Draw(Draw), Mix(Mix) {}

  /// The most elements that the program's threads can hold, as a power of two.
  unsigned mostIndexBits() const;

  Shape shape(unsigned Rank);
  Shape shapeWithBits(unsigned Rank, unsigned IndexBits);
  Layout layout(const Shape &S);
  /// The most elements of a product's operand, as a power of two, and a layout for up to so many.
  unsigned mostTileBits() const;
  Layout tile(const Shape &S);
  /// Another layout of the same shape, which often differs only in its inner levels.
  Layout relative(const Layout &From);
  /// A layout of one more dimension, whose slice along `Axis` is `Slice`.
  Layout parent(const Layout &Slice, unsigned Axis);

private:
  Layout scrambled(const Shape &S);
  Layout tiled(const Shape &S, bool IsMma);
  /// Adds bases to one another, which keeps a layout surjective.
  void mix(Layout &L, Level UpTo);

  Random &Draw;
  const Policy &Mix;
};

} // namespace lanesmith
