#pragma once

#include "device/simulator/machine/Machine.h"

namespace lanesmith::sim {

// The phrases that reports are made of. Those that are whole lines end in a newline.

unsigned lineNumber(const Module &Code, uint32_t Position);
/// The whole line that holds `Position`, after its file and number.
std::string describeLine(const Module &Code, uint32_t Position);
/// "kernel.ptx:12: bar.sync 0;", with the place in the source if the PTX gives one.
std::string describeStatement(const Module &Code, uint32_t Position);
/// The instruction and the calls that led to it, a line each.
std::string describeSite(const Machine &M, SiteId Site);
RacingAccess racingAccess(const Machine &M, const Witness &Who);
std::string describeThreads(const Machine &M, const Witness &Who);
/// The threads, and below them their site.
std::string describeWitness(const Machine &M, const Witness &Who);
std::string describeShape(Dim3 Shape);
std::string describeRegion(const Machine &M, const Region &R);
std::string describeAddress(const Machine &M, uint64_t Generic);
/// Lines that say where an unknown value came from.
std::string describeOrigin(const Machine &M, OriginId Id);

} // namespace lanesmith::sim
