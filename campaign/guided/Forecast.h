#pragma once

#include "campaign/guided/Marks.h"

namespace lanesmith::guided {

/// Learns a number from the marks of programs. It is a linear model with a variance for each
/// weight, so it learns fastest about the marks that it has seldom seen, and can say when it is
/// unsure.
class Forecast {
public:
  /// The variances of a weight that is still unknown, and of what the marks do not explain.
  Forecast(double Prior, double Noise) : Noise(Noise), Weights(NumMarks, {0, Prior}) {}

  struct Estimate {
    double Mean = 0, Variance = 0;
  };
  Estimate of(llvm::ArrayRef<uint32_t> Marks) const {
    Estimate Sum{Level};
    for (uint32_t Mark : Marks) {
      Sum.Mean += Weights[Mark].Mean;
      Sum.Variance += Weights[Mark].Variance;
    }
    return Sum;
  }

  void learn(llvm::ArrayRef<uint32_t> Marks, double Value) {
    constexpr double LeastRate = 0.05;
    // The mean of all drifts, as when new signals get scarce.
    Level += (Value - of(Marks).Mean) * std::max(1.0 / static_cast<double>(++Examples), LeastRate);
    const Estimate Before = of(Marks);
    for (uint32_t Mark : Marks) {
      Estimate &Weight = Weights[Mark];
      const double Gain = Weight.Variance / (Before.Variance + Noise);
      Weight.Mean += Gain * (Value - Before.Mean);
      Weight.Variance *= 1 - Gain;
    }
  }

private:
  double Noise, Level = 0;
  uint64_t Examples = 0;
  std::vector<Estimate> Weights;
};

} // namespace lanesmith::guided
