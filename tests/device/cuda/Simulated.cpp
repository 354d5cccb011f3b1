#include "tests/device/cuda/Simulated.h"

#include "tests/process/Scratch.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

namespace json = llvm::json;

namespace lanesmith::cuda {

std::vector<SimulatedEntry> entriesOf(std::string_view Ptx) {
  std::vector<SimulatedEntry> Entries;
  for (llvm::StringRef Rest = Ptx; !(Rest = Rest.split(".entry ").second).empty();) {
    llvm::StringRef Head = Rest.split('{').first;
    Entries.push_back({Head.split('(').first.str(), Head.count(".param ")});
    Head.split(".reqnctapercluster ").second.consumeInteger(10, Entries.back().ClusterWidth);
  }
  return Entries;
}

Result simulateKernel(const std::string &Ptx, const std::string &Entry, const LaunchConfig &Config,
                      std::array<unsigned, 3> Cluster, llvm::ArrayRef<void *> Parameters,
                      const std::map<Address, size_t> &Allocations) {
  ScratchFolder Folder;
  json::Array Buffers, Arguments;
  for (auto [Start, Size] : Allocations) {
    std::string Name = std::to_string(Start);
    Folder.write(Name, {reinterpret_cast<const char *>(Start), Size});
    Buffers.push_back(json::Object{{"name", Name}, {"bytes", Size}, {"init", Name}});
  }
  for (void *Parameter : Parameters) {
    Address Value = 0;
    std::memcpy(&Value, Parameter, sizeof(Value));
    auto Holder = llvm::find_if(Allocations, [&](auto &A) { return Value - A.first < A.second; });
    Arguments.push_back(Holder == Allocations.end()
                            ? json::Object{{"u64", Value}}
                            : json::Object{{"buffer", std::to_string(Holder->first)},
                                           {"offset", Value - Holder->first}});
  }
  json::Value Launch = json::Object{{"ptx", Folder.write("kernel.ptx", Ptx)},
                                    {"entry", Entry},
                                    {"grid", json::Array(Config.Grid)},
                                    {"block", json::Array(Config.Block)},
                                    {"cluster", Cluster[0] ? json::Array(Cluster) : json::Array{1}},
                                    {"shared", Config.DynamicSharedBytes},
                                    {"buffers", std::move(Buffers)},
                                    {"args", std::move(Arguments)}};
  Folder.write("launch.json", llvm::formatv("{0}", Launch).str());

  llvm::StringRef Simulator = std::getenv("STAND_IN_SIMULATOR");
  if (llvm::sys::ExecuteAndWait(Simulator, {Simulator, Folder.path()}) != 0)
    return Result::IllegalAddress;
  for (auto [Start, Size] : Allocations)
    Folder.read(std::to_string(Start)).copy(reinterpret_cast<char *>(Start), Size);
  return Result::Success;
}

} // namespace lanesmith::cuda
