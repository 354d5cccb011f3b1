#pragma once

#include "corpus/Store.h"

#include "llvm/Support/JSON.h"

// How the commands show findings.

namespace lanesmith {

void printFindings(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings);

llvm::json::Object findingJson(const Finding &F);
llvm::json::Array findingsJson(llvm::ArrayRef<Finding> Findings);

} // namespace lanesmith
