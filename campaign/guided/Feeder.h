#pragma once

#include "campaign/guided/Harness.h"
#include "campaign/guided/Protocol.h"
#include "campaign/guided/Shortlist.h"

namespace lanesmith::guided {

/// A guide's end of the protocol: it only lowers programs, and the campaign judges the best.
class Feeder final : public Harness {
public:
  /// Reads the brief.
  static llvm::Expected<std::unique_ptr<Feeder>> start();
  explicit Feeder(const Brief &Told) : Harness(Told.Wanted), Fatal(Told.Fatal) {}

  bool run(llvm::StringRef Text) override;
  /// Answers the open request if it is time to, and waits for the next. Exits if there is none.
  void beforeMutation() override;

private:
  std::vector<uint64_t> Fatal;
  Shortlist Candidates;
  /// How many have been lowered for the open request, if there is one.
  std::optional<unsigned> Lowered;
  uint64_t Requests = 0;
};

} // namespace lanesmith::guided
