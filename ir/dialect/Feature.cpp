#include "ir/dialect/Feature.h"

#include "llvm/ADT/StringExtras.h"

namespace lanesmith {

namespace {
struct Entry {
  llvm::StringRef Name;
  FeatureGroup Group;
  llvm::StringRef Meaning;
};

constexpr Entry Entries[] = {
#define FEATURE(Identifier, Name, Group, Meaning) {Name, FeatureGroup::Group, Meaning},
#include "ir/dialect/Features.def"
};
static_assert(std::size(Entries) == NumFeatures);
} // namespace

llvm::StringRef featureName(Feature F) { return Entries[static_cast<unsigned>(F)].Name; }
llvm::StringRef featureMeaning(Feature F) { return Entries[static_cast<unsigned>(F)].Meaning; }
FeatureGroup featureGroup(Feature F) { return Entries[static_cast<unsigned>(F)].Group; }

FeatureSet::FeatureSet(std::initializer_list<Feature> Members) {
  for (Feature F : Members)
    set(F);
}

FeatureSet FeatureSet::of(FeatureGroup Group) {
  FeatureSet Result;
  for (Feature F : all().members())
    Result.set(F, featureGroup(F) == Group);
  return Result;
}

llvm::Expected<FeatureSet> FeatureSet::parse(llvm::StringRef Names) {
  FeatureSet Result;
  for (llvm::StringRef Name : llvm::split(Names, ',')) {
    Name = Name.trim();
    if (Name.empty())
      continue;
    const Entry *Found = llvm::find_if(Entries, [&](const Entry &E) { return E.Name == Name; });
    if (Found == std::end(Entries))
      return llvm::createStringError("unknown feature '" + Name + "'; the features are " +
                                     llvm::join(llvm::split(all().str(), ','), ", "));
    Result.Members.set(Found - Entries);
  }
  return Result;
}

FeatureSet FeatureSet::parseKnown(llvm::StringRef Names) {
  FeatureSet Known;
  for (llvm::StringRef Name : llvm::split(Names, ','))
    Known = Known | llvm::expectedToOptional(parse(Name)).value_or(FeatureSet());
  return Known;
}

llvm::SmallVector<Feature> FeatureSet::members() const {
  llvm::SmallVector<Feature> Result;
  for (unsigned I = 0; I < NumFeatures; ++I)
    if (Members.test(I))
      Result.push_back(static_cast<Feature>(I));
  return Result;
}

std::string FeatureSet::str() const {
  return llvm::join(llvm::map_range(members(), featureName), ",");
}

FeatureSet withPrerequisites(FeatureSet Features) {
  using enum Feature;
  // A feature stands before the rows of what it needs.
  static constexpr std::pair<Feature, Feature> Needs[] = {
      {CrossCta, CtaExchange},
      {CrossCta, SharedMemory},
      {CrossWarp, SharedMemory},
      {ConvertInCta, SharedMemory},
      {ConvertInCluster, SharedMemory},
      {ConvertInCluster, CtaExchange},
      {CtaExchange, Clusters},
      {MemoryBeforeCall, Calls},
      {MemoryAfterCall, Calls},
      {AllReduceWarp, AllReduce},
      {AllReduceWarps, AllReduce},
      {AllReduceTree, AllReduce},
      {ConvertInThread, Convert},
      {ConvertInWarp, Convert},
      {ConvertInCta, Convert},
      {ConvertInCluster, Convert},

      {OverlappingSlices, Slices},
      {LiveAcrossCall, Calls},
      {LiveAcrossCall, Buffers},
      {SharedCallee, Calls},
      {DeepCalls, Calls},
      {TensorCalls, Calls},
      {BufferCalls, Calls},
      {SharedTemporary, Stages},
      {SharedTemporary, Temporaries},
      {PrivateTemporary, Temporaries},
      {Encodings, Buffers},
      {BufferChoice, Buffers},
      {Batches, Products},
      {BlockScales, Products},
      {BlockScales, I8},
      {BlockScales, F32},
      {Products, SharedMemory},
      {Descriptors, Masks},
      {Descriptors, I32},
      {Gathers, SharedMemory},
      {Histograms, SharedMemory},
      {Histograms, I32},
      {Buffers, SharedMemory},
      {Slices, SharedMemory},
      {InexactSums, Add},
      {Division, Elementwise},
      {Maths, Elementwise},
      {Approximations, Elementwise},
      {Approximations, Rounding},
      {Fp8, I8},
      {Handovers, Grids},
      {CacheHints, Addresses},
      {Recurrences, Scans},
      {Ranges, Loops},
      {Unrolling, Loops},
      {Flattening, Loops},
      {Pipelining, Loops},
      {WarpSpecialization, Loops},
      {WhileLoops, Loops},
      {NegativeSteps, Loops},
      {EarlyReturn, Branches},
      {Masks, Addresses},
      {Pointers, Addresses},
      {Atomics, Addresses},
      {Ternary, I32},
      {Ternary, InThread},
      {Packed, InThread},
      {SplitLanes, CrossLane},
  };
  for (auto [Dependent, Needed] : Needs)
    Features.addIf(Needed, Features.has(Dependent));
  return Features;
}

} // namespace lanesmith
