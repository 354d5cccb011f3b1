#pragma once

#include "oracle/Judgement.h"

namespace lanesmith {

/// Where the two accesses of a race meet.
struct Meeting {
  enum class Threads { Lanes, Warps, Ctas };
  /// Where the second access lies, seen from the first.
  enum class Calls { None, Into, OutOf, Between };

  Threads Between = Threads::Warps;
  Calls Crossing = Calls::None;
  /// Of lanes alone, whose code then counts on their running in lockstep.
  bool IsVolatile = false;
  /// Threads store different values in one place with one instruction.
  bool IsOfOneStore = false;
  /// One access is a load that takes its memory to be read-only, so nothing could order the two.
  bool IsNonCoherent = false;
  /// Both lie under one call. If that stands in a loop, they may be of two of its runs.
  bool SharesACall = false;
  bool InSharedMemory = false;
  /// A thread's asynchronous store to global memory is still in flight at its next access.
  bool IsOfStoreInFlight = false;
};

/// What one run shows of a failure, apart from the program. A reduction holds it fixed.
struct Symptom {
  /// The rules that passes broke, with any wrong value that those cannot explain. If there are no
  /// such rules, the problems that decide the verdict. Each is there once.
  static std::vector<Symptom> allOf(const Judgement &Seen);

  /// The symptom of a smaller program that stands for this one, if there is one.
  std::optional<Symptom> shownIn(const Judgement &Seen) const;
  /// Equal for equal symptoms.
  std::string str() const;
  /// Of a violation, with its first circumstance.
  std::string rule() const {
    return Message + (Circumstances.empty() ? "" : " " + Circumstances.front());
  }
  /// Whether it alone tells which bug it is.
  bool isConclusive() const;

  Verdict Kind = Verdict::Pass;
  /// The pass in which the compiler failed, or that broke a rule.
  std::string Pass;
  /// What the compiler said, normalised, or the rule.
  std::string Message;
  /// The message says which function raised it.
  bool NamesFunction = false;
  bool IsViolation = false;
  std::vector<std::string> Circumstances;
  std::optional<Meeting> Race;
  /// A broken rule that spoils no value, so that a program with it still shows its other bugs.
  bool HidesNothing = false;
};

} // namespace lanesmith
