#pragma once

#include "device/launch/Launch.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace llvm::json {
class Value;
} // namespace llvm::json

namespace lanesmith {

inline constexpr unsigned LaunchFileVersion = 1;
inline constexpr llvm::StringRef LaunchPtxName = "kernel.ptx";

/// What a launch file may ask for. Each is checked before memory is allocated for it.
struct LaunchLimits {
  static constexpr uint64_t JsonBytes = 1 << 20;
  static constexpr unsigned JsonDepth = 16;
  static constexpr uint64_t PtxBytes = 32 << 20;
  static constexpr uint64_t TotalBufferBytes = 256 << 20;
  static constexpr uint64_t CtasPerGrid = 1 << 20;
  static constexpr uint64_t ThreadsPerCta = 1024;
  static constexpr uint64_t CtasPerCluster = 32;
  static constexpr uint64_t DynamicSharedBytes = 1 << 20;
};

/// Reads the JSON file at `Path` and the files that it names; see docs/launch-files.md.
llvm::Expected<Launch> readLaunchFile(llvm::StringRef Path);

/// As `readLaunchFile`, given the file's text. `Path` locates the other files and heads errors.
llvm::Expected<Launch> parseLaunchFile(llvm::StringRef Json, llvm::StringRef Path);

/// Reads what a launch file has under an argument's `tensor_map`.
llvm::Expected<TensorMapArgument> parseTensorMap(BufferArgument Start,
                                                 const llvm::json::Value &Fields);

/// kernel.ptx, the buffers' files and launch.json.
std::vector<NamedFile> launchFiles(const Launch &L);

/// Writes those files into `Directory`, creating it if need be.
llvm::Error writeLaunchFile(const Launch &L, llvm::StringRef Directory);

} // namespace lanesmith
