#pragma once

#include "ir/dialect/Feature.h"
#include "ir/dialect/MemoryPlan.h"
#include "ir/features/Declined.h"

namespace lanesmith {

/// A way into a compiler, such as its IR or its source language. A case names the one it takes.
struct Route {
  bool leadsTo(lane::Arch Target) const {
    return Targets.empty() ? lane::architectureOf(Target).takesPtx()
                           : llvm::is_contained(Targets, Target);
  }

  /// Empty for the compiler's main one.
  std::string Name;
  FeatureSet Accepted = FeatureSet::all();
  /// Its share of a campaign's programs, against the other routes' weights.
  unsigned Weight = 1;
  /// What the compiler may take the address of an input or an output to be a multiple of.
  unsigned Alignment = lane::MemoryPlan::FullAlignment;
  /// Sets of features that the compiler often refuses together. Most programs lack each set.
  std::vector<FeatureSet> OftenRefused;
  /// The compiler gets the same source whatever the layouts are.
  bool IgnoresLayouts = false;
  /// It gets a ragged program as masked tiles.
  bool PadsTiles = false;
  Declined Declines;
  /// Empty for all that take PTX.
  std::vector<lane::Arch> Targets;
};

llvm::StringRef routeOf(lane::ProgramOp Program);
void setRoute(lane::ProgramOp Program, llvm::StringRef Name);

} // namespace lanesmith
