#pragma once

#include "process/Tool.h"
#include "tests/device/cuda/StandIn.h"

#include "gtest/gtest.h"

namespace lanesmith {

/// Runs build/bin/lanesmith on a machine with a stand-in ptxas and driver.
class Executable : public testing::Test {
protected:
  static std::string path() { return buildFolder() + "/bin/lanesmith"; }

  /// `Gpu` is the state of the stand-in GPU; see StandInDriver.cpp.
  ToolResult lanesmith(std::vector<std::string> Arguments, const char *Gpu = "absent") const {
    ScopedVariable Driver("LD_LIBRARY_PATH", standInFolder()), State("STAND_IN_GPU", Gpu),
        Assembler("LANESMITH_PTXAS", writeStandInPtxas(Folder));
    Arguments.insert(Arguments.begin(), path());
    return valueOf(runTool(Arguments, "", {std::chrono::minutes(2)}));
  }

  ScratchFolder Folder;
};

} // namespace lanesmith
