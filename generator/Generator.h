#pragma once

#include "generator/Filter.h"
#include "ir/dialect/Case.h"
#include "ir/features/Route.h"

namespace lanesmith {

/// The share of programs that are not steered at all, since another bug may need the same features.
inline constexpr unsigned VisitPercentage = 20;

struct GeneratorOptions {
  lane::Arch Target = lane::Arch::Sm90;
  FeatureFilter Filter;
  /// Each program takes one, and stays within what it accepts.
  std::vector<Route> Routes = {Route()};
  /// Most programs lack some feature of each of these sets.
  std::vector<FeatureSet> Avoided;
};

/// An error names the features that the filter needs and the target does not accept.
llvm::Error checkSomeRouteFits(const GeneratorOptions &Options);

/// A valid program with one defined result. Within a release the same arguments give the same
/// program everywhere. An error means that the filter lets next to nothing through.
llvm::Expected<lane::OwnedProgram> generate(mlir::MLIRContext &Context, uint64_t Seed,
                                            uint64_t Index, const GeneratorOptions &Options = {});

} // namespace lanesmith
