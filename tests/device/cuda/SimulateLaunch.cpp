// Runs FOLDER/launch.json, and leaves each buffer's final bytes in the file of its name. It is a
// program of its own because the simulator is not built for shared libraries.

#include "device/launch/LaunchFile.h"
#include "device/simulator/Simulator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <fstream>

int main(int Argc, char **Argv) {
  using namespace lanesmith;
  const llvm::ExitOnError Check("simulate_launch: ");
  const std::string Folder = Argc > 1 ? Argv[1] : ".";
  Launch L = Check(readLaunchFile(Folder + "/launch.json"));
  Outcome Seen = Check(Simulator().run(L));
  if (!Seen.Buffers || verdictOf(Seen.Problems) == Verdict::BadAccess)
    return 1;
  for (auto [B, Final] : llvm::zip_equal(L.Buffers, *Seen.Buffers))
    std::ofstream(Folder + "/" + B.Name, std::ios::binary) << llvm::toStringRef(Final).str();
}
