#pragma once

#include "tests/process/Scratch.h"

namespace lanesmith {

/// The build folder, found from the test program so that the two can be moved together.
inline std::string buildFolder() {
  std::string Self = llvm::sys::fs::getMainExecutable("", nullptr);
  return llvm::sys::path::parent_path(Self).str() + "/../..";
}

/// Holds the libcuda.so.1 that is built from StandInDriver.cpp.
inline std::string standInFolder() { return buildFolder() + "/tests/stand-in"; }

/// The value for STAND_IN_SIMULATOR.
inline std::string standInSimulator() { return standInFolder() + "/simulate_launch"; }

inline std::string standInDriver() { return standInFolder() + "/libcuda.so.1"; }

/// A ptxas that accepts anything, and keeps its last arguments in the file "arguments".
inline std::string writeStandInPtxas(const ScratchFolder &Folder) {
  return Folder.writeScript("ptxas", R"sh(
[ "$1" = --version ] && echo "Cuda compilation tools, release 1.2, V1.2.3" && exit
echo "$@" > "$(dirname "$0")/arguments"
printf '\177ELF')sh");
}

} // namespace lanesmith
