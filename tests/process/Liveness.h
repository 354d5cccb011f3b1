#pragma once

#include "process/Limits.h"

#include <fstream>
#include <string>
#include <thread>

namespace lanesmith {

/// Far more than any step of a test needs, even on a busy machine.
inline constexpr std::chrono::milliseconds TimeLimit = std::chrono::seconds(60);

template <typename Condition>
bool eventually(Condition Holds) {
  for (Deadline GiveUp = deadlineAfter(TimeLimit); !hasPassed(GiveUp);) {
    if (Holds())
      return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return false;
}

/// A zombie counts as dead: in a container there may be nothing to reap it.
inline bool eventuallyDies(const std::string &Pid) {
  return eventually([&] {
    std::string Status;
    std::getline(std::ifstream("/proc/" + std::to_string(std::stoi(Pid)) + "/stat"), Status);
    return Status.empty() || Status.find(") Z ") != std::string::npos;
  });
}

} // namespace lanesmith
