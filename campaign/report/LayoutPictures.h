#pragma once

#include "campaign/report/Markup.h"
#include "device/launch/Outcome.h"
#include "ir/dialect/Lane.h"

namespace lanesmith::report {

struct LayoutPictures {
  Markup Figures;
  /// The lines of the stores whose outputs are wrong.
  std::vector<unsigned> WrongLines;
};

/// The layouts that a case reduces or converts, and its first wrong output, by element and by
/// register. The program was parsed from text.
LayoutPictures layoutPictures(lane::ProgramOp Program, llvm::ArrayRef<Problem> Problems);

} // namespace lanesmith::report
