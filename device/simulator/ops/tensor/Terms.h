#pragma once

#include "device/simulator/ops/FloatFormat.h"

#include <cmath>

namespace lanesmith::sim {

/// Enough of the terms of a sum to show that it is exact in every order.
struct Terms {
  /// The greatest power of two that the value is a multiple of.
  static double unitOf(double Value) {
    int Exponent = 0;
    const double Significand = std::ldexp(std::frexp(std::abs(Value), &Exponent), 53);
    return Value == 0 || !std::isfinite(Value)
               ? INFINITY
               : std::ldexp(1.0,
                            Exponent - 53 + std::countr_zero(static_cast<uint64_t>(Significand)));
  }

  void addProduct(double Left, double Right) {
    Unit = std::min(Unit, unitOf(Left) * unitOf(Right));
    Total += std::abs(Left * Right);
    Greatest = std::max(Greatest, std::abs(Left * Right));
  }
  void add(double Value) { addProduct(Value, 1); }

  /// Whether every partial sum is zero, or a normal number of at most so many significant bits.
  bool fitIn(FloatFormat Format, unsigned Precision) const {
    return Unit >= Format.decode(Format.leastNormal()) && Total < std::ldexp(Unit, Precision) &&
           Total <= Format.decode(Format.greatestFinite());
  }

  /// All terms are multiples of `Unit`. The other two are of their magnitudes.
  double Unit = INFINITY, Total = 0, Greatest = 0;
};

} // namespace lanesmith::sim
