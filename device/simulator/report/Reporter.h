#pragma once

#include "device/simulator/report/Describe.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"

namespace lanesmith::sim {

/// Lanes that cannot go on.
struct Waiter {
  Witness Who;
  /// The generic address that they poll, if they spin.
  std::optional<uint64_t> Polled;
  /// What an mbarrier there still waits for.
  std::string Pending;
};

/// Turns hazards into problems that a person can act on. It keeps one for each pair of lines of the
/// user's source, or of instructions if the PTX names none, and only the first few of each verdict.
class Reporter final : public memory_model::RaceListener {
public:
  static constexpr unsigned MaxPerVerdict = 8;

  explicit Reporter(const LaunchState &M) : M(M) {}

  /// A problem whose evidence is `Note`, if any, and then where these lanes are.
  void at(Verdict Kind, const llvm::Twine &Summary, llvm::ArrayRef<Witness> Where,
          const llvm::Twine &Note = "");
  /// The same for the one that stops the run, which is never dropped.
  void stop(Verdict Kind, const llvm::Twine &Summary, llvm::ArrayRef<Witness> Where,
            const llvm::Twine &Note = "");

  void barrierError(const llvm::Twine &Summary, llvm::ArrayRef<Witness> Where,
                    const llvm::Twine &Note = "") {
    at(Verdict::BarrierError, Summary, Where, Note);
  }

  void race(memory_model::Conflict Why, const memory_model::Shadow &In, uint32_t Offset,
            const memory_model::Access &Earlier, const memory_model::Access &Later) override;
  void badAccess(const llvm::Twine &Summary, const Witness &Where, uint64_t GenericAddress);
  /// The same for a range, which stops the run.
  void fatalAccess(const llvm::Twine &Summary, const Witness &Where, uint64_t GenericAddress,
                   uint64_t Size);
  /// An access to the shared memory of a CTA that may come before its start, or after its end.
  void lifetimeError(uint32_t Cta, const Witness &Where, bool BeforeStart);
  /// It stops the run.
  void deadlock(llvm::ArrayRef<Waiter> Waiters, const llvm::Twine &Note);
  void unknownUse(const char *Use, const Witness &Where, OriginId From, bool StopsRun);
  void unknownOutput(const Region &R, uint32_t Offset, uint64_t Count, OriginId From);

  bool empty() const { return Problems.empty(); }
  /// Hands over the problems and starts afresh.
  std::vector<Problem> take();

private:
  using LinePair = std::pair<uint64_t, uint64_t>;

  LinePair linesOf(SiteId First, SiteId Second);
  /// Whether a problem about these two sites is still wanted. It will not be again.
  bool claim(Verdict Kind, SiteId First, SiteId Second);
  Problem &add(Verdict Kind, const llvm::Twine &Summary, std::string Detail,
               llvm::ArrayRef<Witness> Where);
  std::string evidence(llvm::ArrayRef<Witness> Where, const llvm::Twine &Note) const;
  Witness witnessOf(const memory_model::Access &A) const;
  Problem &addBadAccess(const llvm::Twine &Summary, const Witness &Where, uint64_t GenericAddress,
                        uint64_t Size);
  Problem describeRace(memory_model::Conflict Why, const Region &R, uint32_t Offset,
                       const memory_model::Access &Before, const memory_model::Access &After,
                       unsigned Apart) const;

  const LaunchState &M;
  std::vector<Problem> Problems;
  llvm::DenseMap<SiteId, uint64_t> Lines;
  llvm::DenseSet<std::pair<unsigned, LinePair>> Seen;
  std::array<unsigned, NumVerdicts> Claims{};
  /// For two lines: their race's place in `Problems`, and how far apart its threads are.
  llvm::DenseMap<LinePair, std::pair<size_t, unsigned>> Races;
};

} // namespace lanesmith::sim
