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

/// An object's first word is this mark, its second the tensor's address, and its third an index
/// here.
static constexpr uint64_t TensorMapMark = 0x70616D726F736E65;
static std::vector<json::Value> TensorMaps;

TensorMapObject encodeTensorMap(const TensorDescription &Tensor) {
  constexpr std::array Types{"u8",       "u16",   "u32",       "s32",      "u64",     "s64",
                             "f16",      "f32",   "f64",       "bf16",     "f32.ftz", "tf32",
                             "tf32.ftz", "b4x16", "b4x16_p64", "b6x16_p32"};
  const size_t Rank = Tensor.Extents.size();
  json::Object Fields{{"type", Types.at(static_cast<int>(Tensor.Type))},
                      {"extents", json::Array(Tensor.Extents)},
                      {"strides", json::Array(llvm::ArrayRef(Tensor.Strides, Rank - 1))},
                      {"box", json::Array(Tensor.Box)},
                      {"steps", json::Array(llvm::ArrayRef(Tensor.Steps, Rank))},
                      {"swizzle", std::array{0, 32, 64, 128}.at(static_cast<int>(Tensor.Swizzle))},
                      {"fill_nan", Tensor.Fill == TensorMapFill::Nan}};
  if (Tensor.LowerCorner) {
    Fields["lower_corner"] = json::Array(llvm::ArrayRef(Tensor.LowerCorner, Rank - 2));
    Fields["upper_corner"] = json::Array(llvm::ArrayRef(Tensor.UpperCorner, Rank - 2));
  }
  TensorMaps.emplace_back(std::move(Fields));
  return {{TensorMapMark, reinterpret_cast<uint64_t>(Tensor.Start), TensorMaps.size() - 1}};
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
    const auto *Map = Value == TensorMapMark ? static_cast<uint64_t *>(Parameter) : nullptr;
    Value = Map ? Map[1] : Value;
    auto Holder = llvm::find_if(Allocations, [&](auto &A) { return Value - A.first < A.second; });
    Arguments.push_back(Holder == Allocations.end()
                            ? json::Object{{"u64", Value}}
                            : json::Object{{"buffer", std::to_string(Holder->first)},
                                           {"offset", Value - Holder->first}});
    if (Map)
      Arguments.back().getAsObject()->insert({"tensor_map", TensorMaps[Map[2]]});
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
