#pragma once

#include "device/launch/Launch.h"

#include "llvm/ADT/StringRef.h"

namespace lanesmith {

/// What a launch must know of a module. Reading it decodes no instruction, so it serves PTX that
/// only a GPU can run as well. Its text refers to the module's.
struct PtxOutline {
  struct Parameter {
    llvm::StringRef Name;
    /// 0 for a texture, a surface or a sampler.
    uint64_t Bytes = 0;
  };

  struct Entry {
    llvm::StringRef Name;
    std::vector<Parameter> Parameters;
    /// Its `.reqnctapercluster`.
    std::optional<Dim3> RequiredCluster;
    /// An `.extern .shared` array that it, or a function that it may call, names.
    llvm::StringRef DynamicSharedArray;
  };

  /// None unless the text is a whole module, from `.version` on. What is wrong with one that is not
  /// is for ptxas or the simulator to say.
  static std::optional<PtxOutline> of(llvm::StringRef Ptx);

  const Entry *find(llvm::StringRef Name) const;

  std::vector<Entry> Entries;
};

/// Takes the next word, string or mark from `Text`, past spaces, comments and the lines of the C
/// preprocessor. Empty at the end.
llvm::StringRef takePtxToken(llvm::StringRef &Text);

} // namespace lanesmith
