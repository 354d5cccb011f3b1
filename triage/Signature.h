#pragma once

#include "triage/Blame.h"

namespace lanesmith {

/// What the reduced cases of one bug have in common; see docs/reduction.md.
struct Signature {
  /// It changes whenever the same failure would get another key.
  static constexpr unsigned Version = 3;

  static Signature of(const Symptom &Shown, const Blame &Guilty, const Needs &Needed);
  /// Whether a stored key is one of this version.
  static bool isCurrent(llvm::StringRef Key);

  /// Failures of one target with one key are one finding.
  std::string key() const;

  /// None for a broken rule, which may show as any failure of the kernel.
  std::optional<Verdict> Class;
  /// Unless it only follows from the ops.
  std::string Pass;
  /// The compiler's message, or the rule that the pass broke.
  std::string Place;
  std::optional<Meeting> Race;
  /// Where neither of those tells the bug: the kinds of op that the case cannot lose, and what sets
  /// them apart from the plainest of their kinds.
  std::set<std::string> Ops;
  bool NeedsSeveralOps = false, NeedsSpecialInputs = false;
  FeatureSet Traits;
};

/// Cases with one signature and different keys of this kind are variants of one finding.
std::string variantKey(const Signature &Own, const Needs &Needed);

/// One short line. `Seen` is the judgement of the reduced case.
std::string titleOf(const Symptom &Shown, const Blame &Guilty, const Needs &Needed,
                    const Judgement &Seen);

} // namespace lanesmith
