#pragma once

#include <string>

namespace lanesmith {

/// A check that was left out of a verdict which stands without it.
struct Note {
  enum class Skipped { Ptxas, Gpu, PtxasBackEnd };

  /// "ptxas was left out because it is older than the PTX".
  std::string text() const {
    const char *Name = What == Skipped::Gpu     ? "the GPU"
                       : What == Skipped::Ptxas ? "ptxas"
                                                : "the back end of ptxas";
    return Name + (" was left out because " + Reason);
  }
  auto operator<=>(const Note &) const = default;

  Skipped What = Skipped::Ptxas;
  /// A clause that names no program, so that a campaign can count equal notes.
  std::string Reason;
};

void fields(auto &Visit, Note &N) { Visit(N.What, N.Reason); }

} // namespace lanesmith
