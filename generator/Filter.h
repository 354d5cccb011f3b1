#pragma once

#include "ir/dialect/Feature.h"
#include "ir/dialect/Lane.h"

namespace lanesmith {

/// What `--only` and `--without` ask of every program.
struct FeatureFilter {
  /// `Only` turns off the other members of each group that it names, except among the traits, and
  /// asks for at least one of the constructs and traits that it names. An error says why no program
  /// could pass.
  static llvm::Expected<FeatureFilter> make(FeatureSet Only, FeatureSet Without, lane::Arch Target);

  /// The features of which a program needs one, though `Offered` has none. Empty if some can pass.
  FeatureSet unmetBy(const FeatureSet &Offered) const;

  /// None if no program could pass.
  std::optional<FeatureFilter> without(const FeatureSet &More) const;

  bool accepts(const FeatureSet &Features) const {
    return Allowed.includes(Features) && (AnyOf.empty() || !(AnyOf & Features).empty());
  }

  FeatureSet Allowed = FeatureSet::all();
  FeatureSet AnyOf;
  /// A product may otherwise stand in for one.
  bool NeedsReduction = false;
};

} // namespace lanesmith
