#pragma once

#include "compiler/validate/Violation.h"
#include "device/launch/Outcome.h"
#include "ir/dialect/Lane.h"
#include "ir/features/Route.h"
#include "support/ReportForm.h"
#include "targets/Passes.h"

#include <map>
#include <variant>

namespace lanesmith {

/// How a kernel stores its outputs.
struct OutputForm {
  /// Empty if each output has a slot for every register of every thread. Else, for each output,
  /// how many row-major copies of its tensor lie there, one after another.
  std::vector<uint32_t> Copies;
  /// Whether those copies have the padding of a ragged tensor.
  bool HasPadding = true;
};

/// A program as PTX. The kernels' arguments name the buffers in the order of `lane::GlobalBuffer`,
/// laid out by `lane::MemoryPlan`.
struct Executable {
  std::string Ptx;
  std::vector<Kernel> Kernels;
  OutputForm Outputs;
  /// The least size of the buffer of temporaries, for a compiler that makes some of its own.
  uint64_t TemporaryBytes = 0;
  /// False for a compiler whose markers make records in a format of its own.
  bool WritesProfile = true;
  /// That of the memory plan.
  unsigned Alignment = lane::MemoryPlan::FullAlignment;
};

struct Compilation {
  /// The problem says why the compiler gave no PTX.
  std::variant<Executable, Problem> Result;
  /// In order, if they were traced. The one that failed is there in any case, if it is known.
  std::vector<PassRun> Passes;
  /// With `Tracing::Ir`: what the compiler was given, named "source", and the result of each stage.
  std::vector<NamedFile> Stages;
  /// With a trace: the edges of its own code that it took, if it was built to count them.
  std::vector<uint64_t> Edges;
};

/// What a compiler's maintainers want in a bug report.
struct Attachments {
  std::vector<NamedFile> Files;
  ReportForm Form;
};
void fields(auto &Visit, Attachments &A) { Visit(A.Files, A.Form); }

/// The one file of a target that failed to give its own, which says why.
inline constexpr llvm::StringLiteral FailedAttachments = "attachments.txt";

/// A compiler under test. An error from it means that it could not be asked.
class Target {
public:
  virtual ~Target() = default;

  virtual llvm::Expected<Compilation> compile(lane::ProgramOp Program,
                                              const PassOptions &Options) = 0;

  /// The rules that its passes break on the path that `Decisions` gives through the branches, if
  /// the compiler has checks of single passes.
  virtual std::vector<Violation> validate(lane::ProgramOp, const std::vector<bool> & /*Decisions*/,
                                          const PassOptions &) {
    return {};
  }

  virtual llvm::Expected<Attachments> attachments(lane::ProgramOp) { return Attachments(); }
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
  /// Empty if it does not tell.
  std::vector<PassInfo> Passes;
  /// The ptxas that the compiler itself would run, by architecture, if it brings its own.
  std::map<std::string, std::string> Assemblers;
  /// The options that the compiler adds when it runs one of those.
  std::vector<std::string> AssemblerOptions;
};

} // namespace lanesmith
