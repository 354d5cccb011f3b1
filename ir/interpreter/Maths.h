#pragma once

#include "ir/interpreter/Mapper.h"

namespace lanesmith {

/// The ops of `math`, float division, and the casts of 8-bit floats.
llvm::Expected<Tensor> evaluateMaths(const Mapper &Map);

/// What `Compute` gives if it is exact, and else the range from rounding down to rounding up.
Maybe roundedEitherWay(const Mapper &Map, bool SignIsLoose,
                       llvm::function_ref<llvm::APFloat(llvm::RoundingMode)> Compute);

} // namespace lanesmith
