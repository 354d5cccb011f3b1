#pragma once

#include "device/launch/Outcome.h"

namespace lanesmith {

/// Problems as the database holds them.
std::string problemsToJson(const std::vector<Problem> &Problems);
/// None if the text is not what `problemsToJson` writes.
std::optional<std::vector<Problem>> problemsFromJson(llvm::StringRef Text);

} // namespace lanesmith
