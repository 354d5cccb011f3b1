#pragma once

#include "campaign/guided/Harness.h"
#include "campaign/guided/Protocol.h"
#include "campaign/guided/Shortlist.h"

#include <deque>

namespace lanesmith::guided {

/// A guide's end of the protocol: it makes candidates, and the campaign judges the best.
class Feeder : public Harness {
public:
  /// Reads the brief.
  static llvm::Expected<std::unique_ptr<Feeder>> start();

  bool run(llvm::StringRef Text) final;
  /// Answers the open request if it is time to, and waits for the next. Exits if there is none.
  std::string beforeMutation() final;

protected:
  Feeder(const Brief &Told, unsigned PerRequest)
      : Harness(Told.Wanted), Fatal(Told.Fatal), PerRequest(PerRequest) {}

  /// A new one is a candidate. Returns whether it may join the corpus.
  virtual bool study(llvm::StringRef Text, lane::ProgramOp Program, bool IsNew) = 0;
  virtual std::string takeBest(llvm::ArrayRef<FeatureSet> Avoided) = 0;

  static void recordSuspect(llvm::StringRef Text);

private:
  void awaitRequest();

  std::vector<uint64_t> Fatal;
  unsigned PerRequest;
  /// How many candidates have been made for the open request, if there is one.
  std::optional<unsigned> Made;
  uint64_t Requests = 0;
  /// The judged programs that came with it.
  std::deque<std::string> Inbox;
};

} // namespace lanesmith::guided
