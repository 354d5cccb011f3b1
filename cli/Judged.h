#pragma once

#include "campaign/Tally.h"

// The parts of a campaign's summary that say how much its verdicts are worth.

namespace lanesmith {

/// The commonest few under a heading, or nothing if there are none. With `GenCommand`, each has the
/// command that prints its first program.
void printReasons(llvm::raw_ostream &Out, llvm::StringRef Heading, const Reasons &All,
                  llvm::StringRef GenCommand = "");
/// The number of programs for each message.
llvm::json::Object reasonsJson(const Reasons &All);

/// A row for each verdict of the baseline, and a column for each of the compiler under test.
void printBaselineTable(llvm::raw_ostream &Out, const Tally &Counts);

} // namespace lanesmith
