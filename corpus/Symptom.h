#pragma once

#include "device/launch/Outcome.h"

namespace lanesmith {

/// How a failure shows, apart from the program that it shows in. A reduction holds it fixed.
struct Symptom {
  /// Those of the problems that decide the verdict, or would but for a race that counts on
  /// lockstep, which comes last. Each once, and none after a pass.
  static std::vector<Symptom> allOf(const std::vector<Problem> &Problems);

  /// The symptom among `Problems` that stands for this one. A race between warps also stands for
  /// one between lanes, but not the other way round: hardware may never show that one.
  std::optional<Symptom> shownIn(const std::vector<Problem> &Problems,
                                 llvm::StringRef Ptx = "") const;
  std::string str() const;
  /// What the symptoms of one bug have in common. A bug in memory's use often shows as a race, as a
  /// read of what is unwritten, and as a wrong value.
  std::string family() const;
  bool isOfData() const { return Kind >= Verdict::Race && Kind <= Verdict::WrongResult; }
  /// Whether it alone tells which bug it is.
  bool isConclusive() const;

  enum class Calls { None, Into, OutOf, Between };

  Verdict Kind = Verdict::Pass;
  /// What a compiler said, normalised.
  std::string Message;
  /// For a race: where the second access lies, seen from the first.
  Calls Crossing = Calls::None;
  bool IsWithinWarp = false;
  /// The lines of the PTX from one access to the other, if one function and CTA have both.
  std::pair<uint32_t, uint32_t> Lines;
  /// A race between warps, with a barrier between the accesses that only orders lanes.
  bool IsPastWarpBarrier = false;
  /// A race between lanes, with a volatile access.
  bool CountsOnLockstep = false;
  /// A wrong value from PTX that uses none, so a failure that needs some is another bug.
  bool IsWithoutSharedMemory = false;
  /// A race across other calls, or a hazard that takes precedence, stands for it too. So does a
  /// wrong value, for a race of one store with itself.
  bool MayWorsen = false;
};

/// Takes out of a compiler's message what changes from case to case: places, numbers, names of
/// values and types.
std::string normalisedMessage(llvm::StringRef Message);

} // namespace lanesmith
