#pragma once

#include "store/Records.h"

#include "llvm/Support/JSON.h"

// How the commands show findings. With a campaign's id, the hits are that campaign's.

namespace lanesmith {

void printFindings(llvm::raw_ostream &Out, llvm::ArrayRef<Finding> Findings, int64_t Campaign = 0);
/// Its status, sightings, notes and links.
void printHistory(llvm::raw_ostream &Out, const Finding &F);
/// A line for each, if there are several.
void printVariants(llvm::raw_ostream &Out, const Finding &F);
llvm::json::Array variantsJson(const Finding &F);

llvm::json::Object findingJson(const Finding &F, int64_t Campaign = 0);
llvm::json::Array findingsJson(llvm::ArrayRef<Finding> Findings, int64_t Campaign = 0);

/// What people call its build.
std::string nameOf(const Backlog &Failures);
void printBacklogs(llvm::raw_ostream &Out, llvm::ArrayRef<Backlog> Backlogs);
llvm::json::Array backlogsJson(llvm::ArrayRef<Backlog> Backlogs);

/// The counts that are not zero, and that of `pass`.
llvm::json::Object verdictsJson(llvm::ArrayRef<uint64_t> Counts);

} // namespace lanesmith
