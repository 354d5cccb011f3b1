#pragma once

#include "device/launch/Outcome.h"
#include "ir/dialect/Lane.h"
#include "ir/features/Route.h"

#include <map>
#include <variant>

namespace lanesmith {

/// A program as PTX. The kernels' arguments name the buffers in the order of `lane::GlobalBuffer`,
/// laid out by `lane::MemoryPlan`.
struct Executable {
  std::string Ptx;
  std::vector<Kernel> Kernels;
  /// Empty if each output has a slot for every register of every thread. Else, for each output,
  /// how many row-major copies of its tensor lie there, one after another.
  std::vector<uint32_t> Copies;
  /// The least size of the buffer of temporaries, for a compiler that makes some of its own.
  uint64_t TemporaryBytes = 0;
  /// That of the memory plan.
  unsigned Alignment = lane::MemoryPlan::FullAlignment;
};

/// A compiler under test.
class Target {
public:
  virtual ~Target() = default;

  /// The problem says why the compiler gave no PTX. An error means that it could not be asked.
  virtual llvm::Expected<std::variant<Executable, Problem>> compile(lane::ProgramOp Program) = 0;

  /// What this compiler's maintainers want in a bug report about the program.
  virtual llvm::Expected<std::vector<NamedFile>> attachments(lane::ProgramOp) {
    return std::vector<NamedFile>();
  }
};

/// Names a compiler, and makes it in each process that needs one.
struct TargetChoice {
  /// The options that choose it again.
  std::string Options;
  std::function<std::unique_ptr<Target>()> Make;
  /// Findings and expected verdicts belong to this name, whatever the release: "triton".
  std::string Name;
  std::string Version;
  /// Tells apart two builds of one version: a commit or a hash, and the ptxas that it uses.
  std::string Build;
  /// At least one.
  std::vector<Route> Routes = {Route()};
  /// The ptxas that the compiler itself would run, by architecture, if it brings its own.
  std::map<std::string, std::string> Assemblers;
  /// The options that the compiler adds when it runs one of those.
  std::vector<std::string> AssemblerOptions;
};

} // namespace lanesmith
