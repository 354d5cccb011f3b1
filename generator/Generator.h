#pragma once

#include "generator/Filter.h"
#include "ir/dialect/Case.h"

namespace lanesmith {

struct GeneratorOptions {
  lane::Arch Target = lane::Arch::Sm90;
  FeatureFilter Filter;
};

/// A valid program with one defined result. Within a release the same arguments give the same
/// program everywhere. An error means that the filter lets next to nothing through.
llvm::Expected<lane::OwnedProgram> generate(mlir::MLIRContext &Context, uint64_t Seed,
                                            uint64_t Index, const GeneratorOptions &Options = {});

} // namespace lanesmith
