#pragma once

#include "targets/Reference.h"

namespace lanesmith {

/// The reference compiler behind the passes fold, clean, fold and lower, of which only the last
/// cannot be skipped. It plants `Fault` in the programs for which `IsFaulty` holds, given a
/// function that says whether a run such as "fold#2" takes place.
using RunsPass = std::function<bool(llvm::StringRef)>;
inline TargetChoice optimisingTarget(const std::string &Fault,
                                     std::function<bool(const RunsPass &)> IsFaulty) {
  struct Optimising final : Target {
    llvm::Expected<Compilation> compile(lane::ProgramOp Program,
                                        const PassOptions &Options) override {
      const RunsPass Runs = [&](llvm::StringRef Run) {
        return !llvm::is_contained(Options.Skipped, Run) &&
               !llvm::is_contained(Options.Skipped, Run.split('#').first);
      };
      Compilation Made = llvm::cantFail((IsFaulty(Runs) ? Faulty : Sound)->compile(Program, {}));
      if (Options.Trace != Tracing::None)
        for (llvm::StringRef Run : {"fold#1", "idle#1", "clean#1", "fold#2", "lower#1"})
          if (Runs(Run))
            Made.Passes.push_back({.Name = Run.split('#').first.str(),
                                   .Changed = Run != "idle#1",
                                   .Before = "before " + Run.str(),
                                   .After = "after " + Run.str()});
      return Made;
    }

    std::function<bool(const RunsPass &)> IsFaulty;
    std::unique_ptr<Target> Faulty, Sound = llvm::cantFail(referenceTarget()).Make();
  };
  TargetChoice Choice{"--target stand-in", [=] {
                        auto Made = std::make_unique<Optimising>();
                        Made->IsFaulty = IsFaulty;
                        Made->Faulty = llvm::cantFail(referenceTarget(Fault)).Make();
                        return Made;
                      }};
  Choice.Passes = {{"fold", true}, {"idle", true}, {"clean", true}, {"lower", false, {"reduce"}}};
  return Choice;
}

} // namespace lanesmith
