#pragma once

#include "device/launch/Outcome.h"
#include "device/simulator/state/LaunchState.h"

namespace lanesmith::sim {

/// Some lanes of a warp, at an instruction.
struct Witness {
  SiteId Site;
  WarpId Warp;
  LaneMask Lanes;
};

ThreadPlace threadPlace(const LaunchState &M, const Witness &Who);
/// Equal for two sites if they come from one line of the user's source, or are one instruction.
uint64_t userLineOf(const LaunchState &M, SiteId Site);

// The phrases that reports are made of. Those that are whole lines end in a newline.

unsigned lineNumber(const Module &Code, uint32_t Position);
/// The whole line that holds `Position`, after its file and number.
std::string describeLine(const Module &Code, uint32_t Position);
/// The instruction and the calls that led to it, a line each.
std::string describeSite(const LaunchState &M, SiteId Site);
std::string describeThreads(const LaunchState &M, const Witness &Who);
/// The threads, and below them their site.
std::string describeWitness(const LaunchState &M, const Witness &Who);
std::string describeShape(Dim3 Shape);
std::string describeRegion(const LaunchState &M, const Region &R);
/// The generic address of a byte.
uint64_t addressIn(const LaunchState &M, const Region &R, uint32_t Offset);
std::string describeAddress(const LaunchState &M, uint64_t Generic);
/// Lines that say where an unknown value came from.
std::string describeOrigin(const LaunchState &M, OriginId Id);

} // namespace lanesmith::sim
