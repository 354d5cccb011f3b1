#pragma once

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <bitset>

namespace lanesmith {

/// The one vocabulary of what a program can have.
enum class Feature {
#define FEATURE(Identifier, Name, Group, Meaning) Identifier,
#include "ir/dialect/Features.def"
};

inline constexpr unsigned NumFeatures = std::size({
#define FEATURE(Identifier, Name, Group, Meaning) Feature::Identifier,
#include "ir/dialect/Features.def"
});

enum class FeatureGroup {
  // Every program has at least one member of each of these four.
  Type,
  Combiner,
  Rank,
  Layout,
  /// Something that the generator decides to write.
  Construct,
  /// Something that follows from what was written.
  Trait,
};

llvm::StringRef featureName(Feature F);
llvm::StringRef featureMeaning(Feature F);
FeatureGroup featureGroup(Feature F);

class FeatureSet {
public:
  FeatureSet() = default;
  FeatureSet(std::initializer_list<Feature> Members);
  static FeatureSet all() { return ~FeatureSet(); }
  static FeatureSet of(FeatureGroup Group);
  /// From names separated by commas.
  static llvm::Expected<FeatureSet> parse(llvm::StringRef Names);

  /// The same for names that another release stored: it skips those that this one lacks.
  static FeatureSet parseKnown(llvm::StringRef Names);

  bool has(Feature F) const { return Members.test(static_cast<unsigned>(F)); }
  void set(Feature F, bool Present = true) { Members.set(static_cast<unsigned>(F), Present); }
  /// Adds `F` if `Condition` holds, and never takes it out.
  void addIf(Feature F, bool Condition) { set(F, Condition || has(F)); }
  bool empty() const { return Members.none(); }
  bool includes(const FeatureSet &Other) const { return (Other & ~*this).empty(); }
  llvm::SmallVector<Feature> members() const;
  /// Names separated by commas.
  std::string str() const;

  FeatureSet operator~() const { return FeatureSet(~Members); }
  FeatureSet operator&(const FeatureSet &Other) const {
    return FeatureSet(Members & Other.Members);
  }
  FeatureSet operator|(const FeatureSet &Other) const {
    return FeatureSet(Members | Other.Members);
  }
  bool operator==(const FeatureSet &) const = default;

private:
  explicit FeatureSet(std::bitset<NumFeatures> Members) : Members(Members) {}

  std::bitset<NumFeatures> Members;
};

/// `Features` with those that no program can have them without.
FeatureSet withPrerequisites(FeatureSet Features);

} // namespace lanesmith
