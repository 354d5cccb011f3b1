// Usage: list_programs SEED COUNT FEATURES [DECLINED...]
// Prints programs that have only those features, one on a line, with their inputs and results.

#include "generator/Generator.h"
#include "targets/ProgramJson.h"

int main(int Argc, char **Argv) {
  using namespace lanesmith;
  const llvm::ExitOnError Check("list_programs: ");
  uint64_t Seed = 0, Count = 0;
  if (Argc < 4 || !llvm::to_integer(Argv[1], Seed) || !llvm::to_integer(Argv[2], Count))
    Check(llvm::createStringError("expected a seed, a count and a list of features"));
  const FeatureSet Accepted =
      Check(FeatureSet::parse(Argv[3])) | FeatureSet::of(FeatureGroup::Trait);
  const std::unique_ptr<mlir::MLIRContext> Context = lane::makeContext();
  const Route Way{.Accepted = Accepted, .Declines = {{Argv + 4, Argv + Argc}}};
  for (uint64_t Index = 0; Index < Count; ++Index) {
    const lane::OwnedProgram Program = Check(generate(*Context, Seed, Index, {.Routes = {Way}}));
    llvm::outs() << llvm::json::Value(llvm::json::Object{{"program", programAsJson(*Program, Way)},
                                                         {"data", dataAsJson(*Program, Way)}})
                 << "\n";
  }
}
