#pragma once

#include "corpus/Shrink.h"
#include "store/Records.h"

namespace lanesmith {

/// Reduced failures with one key are one finding: they have the same family of symptoms and need
/// the same traits, or else they are crashes with the same assertion.
std::string keyOf(const Symptom &Shown, const Cause &Needs);
bool isKeyOfFamily(llvm::StringRef Key, const Symptom &Shown);
/// "wrong-result with an axis whose lane bits are not adjacent".
std::string titleOf(const Symptom &Shown, const Cause &Needs);

/// What is known of a failure before it is reduced.
struct Kinship {
  /// The finding that it belongs to, if findings explain all of its symptoms.
  const Finding *Member = nullptr;
  /// The symptom to reduce it by: one that no finding explains, if there is one.
  Symptom ToHold;
};

/// The findings that have shown this symptom, and whose traits the program has. That is no
/// evidence.
std::vector<const Finding *> lookalikes(llvm::ArrayRef<Finding> Findings, llvm::StringRef Case,
                                        const Symptom &Shown);

/// A finding explains a symptom if the program still shows it with every op taken out that is
/// unlike those of the finding's case. That costs one run, where a reduction costs hundreds.
llvm::Expected<Kinship> findKin(const Bench &Workers, llvm::ArrayRef<Finding> Findings,
                                llvm::StringRef Case, llvm::ArrayRef<Symptom> Shown);

/// Whether a finding's Nth hit is reduced all the same, so that another bug cannot hide behind it.
bool isSample(uint64_t Hit);

} // namespace lanesmith
