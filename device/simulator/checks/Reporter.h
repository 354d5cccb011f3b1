#pragma once

#include "device/launch/Outcome.h"
#include "device/simulator/checks/Shadow.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"

namespace lanesmith::sim {

struct Cluster;
struct Cta;
struct Machine;
struct Region;

/// Some lanes of a warp, at an instruction.
struct Witness {
  SiteId Site;
  WarpId Warp;
  LaneMask Lanes;
};

/// Turns hazards into problems that a person can act on. It keeps one for each pair of
/// instructions, and only the first few of each verdict.
class Reporter {
public:
  static constexpr unsigned MaxPerVerdict = 8;

  explicit Reporter(const Machine &M) : M(M) {}

  void add(Verdict Kind, const llvm::Twine &Summary, std::string Detail = "");
  /// A problem whose evidence is `Note`, if any, and then where these lanes are.
  void at(Verdict Kind, const llvm::Twine &Summary, llvm::ArrayRef<Witness> Where,
          const llvm::Twine &Note = "");

  void barrierError(const llvm::Twine &Summary, llvm::ArrayRef<Witness> Where,
                    const llvm::Twine &Note = "") {
    at(Verdict::BarrierError, Summary, Where, Note);
  }

  void race(const Region &R, uint32_t Offset, const Witness &Earlier, const Witness &Later);
  void badAccess(const llvm::Twine &Summary, const Witness &Where, uint64_t GenericAddress);
  /// An access to the shared memory of `Target` that may come before its start, or after its end.
  void lifetimeError(const Cta &Target, const Witness &Where, bool BeforeStart);
  void deadlock(const Cluster &C);
  void unknownUse(const char *Use, const Witness &Where, OriginId From);
  void unknownOutput(const Region &R, uint32_t Offset, uint64_t Count, OriginId From);

  /// Hands over the problems and starts afresh.
  std::vector<Problem> take();

private:
  /// Whether a problem about these two sites is still wanted. It will not be again.
  bool claim(Verdict Kind, SiteId First, SiteId Second);

  const Machine &M;
  std::vector<Problem> Problems;
  llvm::DenseSet<std::tuple<unsigned, SiteId, SiteId>> SeenSites;
  llvm::DenseSet<std::tuple<unsigned, uint32_t, uint32_t>> SeenInstructions;
  std::array<unsigned, NumVerdicts> Claims{};
  /// For two instructions: their race's place in `Problems`, and how far apart its threads are.
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, std::pair<size_t, unsigned>> Races;
};

} // namespace lanesmith::sim
