#pragma once

#include "cli/Command.h"
#include "cli/SharedOptions.h"
#include "generator/Generator.h"
#include "oracle/Oracle.h"
#include "targets/Choose.h"

// The options of the commands that generate, compile or judge programs.

namespace lanesmith {

inline constexpr llvm::StringRef DefaultDatabase = "lanesmith.db";

struct Percentage {
  bool isExceededBy(uint64_t Part, uint64_t Whole) const { return Part * 100.0 > Value * Whole; }

  double Value = 0;
};

void declareInject(Options &Opts, std::vector<std::string> &Faults);
void declareDatabase(Options &Opts, std::string &Path);
void declareMaxUnsupported(Options &Opts, Percentage &Share);

/// The seed that was given, or one drawn from the system.
uint64_t seedOrDraw(std::optional<uint64_t> Given);

/// --target and --python.
void declareTarget(Options &Opts, TargetRequest &Compiler);
llvm::Expected<TargetChoice> resolveTarget(const TargetRequest &Compiler);

/// --arch, --only, --without and --route.
struct GeneratorFlags {
  void declare(Options &Opts);
  void declareRoute(Options &Opts);
  /// Also sets `Target`, if --arch left it to the GPU at hand.
  llvm::Expected<GeneratorOptions> resolve();
  llvm::Error takeRoutes(std::vector<Route> Offered, GeneratorOptions &Into) const;
  /// As options that give the same programs.
  std::string str() const;

  lane::Arch Target = lane::Arch::Sm90;
  bool IsNative = false;
  FeatureSet Only, Without;
  std::optional<std::string> OnlyRoute;
};

/// --target, --python, --inject, --on, --assemble and --jobs.
struct JudgeFlags {
  enum class Assemble { All, Sample, None };

  void declare(Options &Opts);
  /// Also sets `Place`, whose GPU a copy of these flags then shares. `Arch` is that of all the
  /// programs, if they have one. If the machine has a GPU that cannot be used, it says why on
  /// `Io.Err`.
  llvm::Expected<OracleOptions> resolve(const Console &Io, llvm::StringRef Arch = "");

  llvm::StringRef assembleName() const;

  TargetRequest Compiler;
  std::optional<RunOn> On;
  Assemble Assembled = Assemble::Sample;
  unsigned Jobs = 0;

  Placement Place;
};

} // namespace lanesmith
