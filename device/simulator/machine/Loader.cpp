#include "device/simulator/machine/Loader.h"

#include "device/launch/Arguments.h"
#include "support/Architecture.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr uint64_t MaxThreadsPerCta = 1024, MaxCtas = 1 << 20;
constexpr uint64_t MaxConstantBytes = 64 << 10, MaxParameterBytes = 32 << 10;

/// Unlike `Dim3::volume`, it cannot overflow.
bool hasVolumeUpTo(Dim3 Shape, uint64_t Limit) {
  return SaturatingMultiply<uint64_t>(uint64_t{Shape.X} * Shape.Y, Shape.Z) <= Limit;
}

bool isEmpty(Dim3 Shape) { return !Shape.X || !Shape.Y || !Shape.Z; }

/// None if it names a buffer that the launch lacks.
std::optional<Bytes> bytesOf(const Argument &Given, size_t NumBuffers) {
  bool IsWhole = true;
  const Bytes Encoded = encodeArgument(
      Given,
      [&](unsigned Index) {
        IsWhole &= Index < NumBuffers;
        return address::ofRegion(Index);
      },
      [](const TensorMap &Map) {
        TensorMapBytes Object{};
        std::memcpy(Object.data(), &Map, sizeof(Map));
        return Object;
      });
  return IsWhole ? std::optional(Encoded) : std::nullopt;
}

} // namespace

Loader::Loader(Machine &M)
    : M(M), Code(*M.Code), NumBuffers(M.Globals.size()), Addresses(Code.Variables.size()) {
  M.ConstantMemory = {.Name = "the constant memory"};
}

void Loader::loadConstants(uint32_t Rank) {
  M.Constants.resize(std::max<size_t>(M.Constants.size(), Rank + 1));
  std::vector<Register> &Bank = M.Constants[Rank];
  if (Code.Constants.size() > Bank.size()) {
    M.charge((Code.Constants.size() - Bank.size()) * sizeof(Register));
    if (M.Halted)
      return;
    Bank.resize(Code.Constants.size());
  }
  for (auto [Word, Constant] : zip_first(Code.Constants, Bank))
    Constant.Value.fill(Word);
  for (const Relocation &R : Code.ConstantRelocations) {
    const bool IsShared =
        !R.Target.IsFunction && Code.Variables[R.Target.Index].In == Space::Shared;
    const uint64_t Address = resolve(R.Target) + (IsShared ? Rank << address::RankShift : 0);
    Bank[R.Offset].Value.fill(Address);
    Bank[R.Offset + 1].Value.fill(Address >> 32);
  }
}

Error Loader::chooseShape(const Kernel &K, const Function &Entry) {
  Geometry &Shape = M.Current.Shape = {K.Grid, K.Block, K.Cluster};
  if (Entry.RequiredCluster && K.Cluster == Dim3())
    Shape.Cluster = *Entry.RequiredCluster;
  auto Mismatch = [&](StringRef What, Dim3 Found, const Twine &Wanted) {
    return createStringError(
        formatv("the {0} is {1}, but {2}", What, describeShape(Found), Wanted));
  };
  if (isEmpty(K.Grid) || isEmpty(K.Block) || isEmpty(K.Cluster))
    return createStringError("the grid, the block or the cluster is empty");
  if (Entry.RequiredBlock && K.Block != *Entry.RequiredBlock)
    return Mismatch("block", K.Block, ".reqntid is " + describeShape(*Entry.RequiredBlock));
  if (Entry.MaxBlock && !hasVolumeUpTo(K.Block, Entry.MaxBlock->volume()))
    return Mismatch("block", K.Block, ".maxntid is " + describeShape(*Entry.MaxBlock));
  if (Entry.RequiredCluster && Shape.Cluster != *Entry.RequiredCluster)
    return Mismatch("cluster", K.Cluster,
                    ".reqnctapercluster is " + describeShape(*Entry.RequiredCluster));
  if (K.Grid.X % Shape.Cluster.X || K.Grid.Y % Shape.Cluster.Y || K.Grid.Z % Shape.Cluster.Z)
    return Mismatch("cluster", Shape.Cluster, "it must divide the grid " + describeShape(K.Grid));
  return Error::success();
}

Error Loader::passArguments(const Kernel &K, const Function &Entry) {
  if (K.Arguments.size() != Entry.KernelParameters.size())
    return createStringError(formatv("expected {0} arguments, found {1}",
                                     Entry.KernelParameters.size(), K.Arguments.size()));
  M.Parameters = {.Name = "the kernel's parameters"};
  Bytes &Data = M.Parameters.Storage;
  for (auto [Position, Index, Given] : enumerate(Entry.KernelParameters, K.Arguments)) {
    const Variable &Parameter = Code.Variables[Index];
    const std::optional<Bytes> Encoded = bytesOf(Given, NumBuffers);
    if (!Encoded)
      return createStringError(formatv("argument {0} names no buffer", Position));
    const Bytes &Value = *Encoded;
    if (Value.size() != Parameter.Size)
      return createStringError(formatv("argument {0} has {1} bytes, but parameter {2} has {3}",
                                       Position, Value.size(), Parameter.Name, Parameter.Size));
    if (Data.size() > MaxParameterBytes)
      continue;
    Data.resize(alignTo(Data.size(), Parameter.Alignment));
    Addresses[Index] = address::ParamBase + Data.size();
    append_range(Data, Value);
  }
  M.Parameters.prepare(/*Written=*/true);
  return Error::success();
}

std::vector<uint32_t> Loader::variablesUsedBy(const Function &Entry) const {
  std::vector<bool> SeenFunction(Code.Functions.size()), SeenVariable(Code.Variables.size());
  std::vector<SymbolAddress> Pending = Entry.References;
  std::vector<uint32_t> Used;
  while (!Pending.empty()) {
    SymbolAddress Next = Pending.back();
    Pending.pop_back();
    std::vector<bool> &Seen = Next.IsFunction ? SeenFunction : SeenVariable;
    if (Seen[Next.Index])
      continue;
    Seen[Next.Index] = true;
    if (Next.IsFunction) {
      append_range(Pending, Code.Functions[Next.Index].References);
      continue;
    }
    Used.push_back(Next.Index);
    for (const Relocation &R : Code.Variables[Next.Index].Relocations)
      Pending.push_back(R.Target);
  }
  sort(Used);
  return Used;
}

/// The variables are packed as on a GPU, but their addresses lie apart, so that an access past one
/// does not land in the next. The room between them keeps each address in its bank and aligned.
void Loader::layOutSharedMemory(ArrayRef<uint32_t> Used) {
  uint64_t End = address::SharedBase, DynamicAlignment = 16, Period = 128;
  std::vector<uint32_t> Static, Dynamic;
  for (uint32_t Index : Used) {
    const Variable &V = Code.Variables[Index];
    if (V.In != Space::Shared)
      continue;
    Period = std::max<uint64_t>(Period, V.Alignment);
    (V.IsExtern ? Dynamic : Static).push_back(Index);
    if (V.IsExtern) {
      DynamicAlignment = std::max<uint64_t>(DynamicAlignment, V.Alignment);
    } else {
      Addresses[Index] = alignTo(End, V.Alignment);
      End = Addresses[Index] + V.Size;
    }
  }
  uint64_t DynamicStart = alignTo(End, DynamicAlignment),
           DynamicBytes = M.Current.DynamicSharedBytes;
  for (uint32_t Index : Dynamic)
    Addresses[Index] = DynamicStart;

  uint64_t Total = (DynamicBytes ? DynamicStart + DynamicBytes : End) - address::SharedBase;
  M.Current.SharedBytes = Total;
  M.Counts.SharedBytes = std::max(M.Counts.SharedBytes, Total);
  if (unsigned Most = architectureUpTo(Code.Architecture).SharedBytes; Total > Most)
    return M.giveUp(formatv("the kernel needs {0} bytes of shared memory, but sm_{1} has {2}",
                            Total, Code.Architecture, Most));

  size_t Count = Static.size() + !Dynamic.empty();
  if (Count < 2)
    return;
  // Matrix descriptors have 18 bits for an address.
  uint64_t Spare = (1 << 18) - address::SharedBase - Total;
  uint64_t Room = std::max(alignDown(Spare / Count, Period), Period);
  if (Count * Room > address::WithinCta / 2)
    return M.giveUp("the kernel has more shared variables than the simulator can keep apart");
  std::vector<Allocation> &Parts = M.Current.SharedVariables;
  auto Separate = [&](ArrayRef<uint32_t> Aliases, uint64_t Size) {
    uint32_t Offset = Addresses[Aliases.front()] - address::SharedBase, Shift = Parts.size() * Room;
    Parts.push_back({Offset + Shift, Offset, static_cast<uint32_t>(Size),
                     Code.Variables[Aliases.front()].Name});
    for (uint32_t Index : Aliases)
      Addresses[Index] += Shift;
  };
  for (uint32_t Index : Static)
    Separate(Index, Code.Variables[Index].Size);
  if (!Dynamic.empty())
    Separate(Dynamic, DynamicBytes);
}

void Loader::placeLastingVariables(ArrayRef<uint32_t> Used) {
  struct Placed {
    const Variable *V;
    Region *In;
    size_t Offset;
  };
  std::vector<Placed> Fresh;
  for (uint32_t Index : Used) {
    const Variable &V = Code.Variables[Index];
    if (Addresses[Index] || (V.In != Space::Global && V.In != Space::Const))
      continue;
    Bytes &Constants = M.ConstantMemory.Storage;
    size_t Offset = V.In == Space::Const ? alignTo(Constants.size(), V.Alignment) : 0;
    if (V.IsExtern)
      return M.giveUp("variable " + V.Name + " is defined in another module");
    if (V.In == Space::Const && Offset + V.Size > MaxConstantBytes)
      return M.giveUp("the kernel needs more constant memory than the device has");
    M.charge(2 * V.Size);
    if (M.Halted)
      return;
    if (V.In == Space::Const) {
      Addresses[Index] = address::ConstBase + Offset;
      Constants.resize(Offset + V.Size);
      Fresh.push_back({&V, &M.ConstantMemory, Offset});
    } else {
      Addresses[Index] = address::ofRegion(M.Globals.size());
      Fresh.push_back({&V, &M.addGlobal(("variable " + V.Name).str(), Bytes(V.Size), true), 0});
    }
  }
  M.ConstantMemory.prepare(/*Written=*/true);

  for (auto [V, In, Offset] : Fresh) {
    copy(V->Initial, In->Data.begin() + Offset);
    for (const Relocation &R : V->Relocations) {
      uint64_t Address = resolve(R.Target) >> (8 * R.FirstByte);
      std::memcpy(&In->Data[Offset + R.Offset], &Address, R.Bytes);
    }
  }
}

void Loader::checkDeviceLimits() {
  const Geometry &Shape = M.Current.Shape;
  if (!hasVolumeUpTo(Shape.Block, MaxThreadsPerCta) || Shape.Block.Z > 64)
    M.giveUp("the block " + describeShape(Shape.Block) + " is larger than the device allows");
  if (!hasVolumeUpTo(Shape.Cluster, architectureUpTo(Code.Architecture).ClusterCtas))
    M.giveUp(formatv("the cluster {0} is larger than sm_{1} allows", describeShape(Shape.Cluster),
                     Code.Architecture));
  if (!hasVolumeUpTo(Shape.Grid, MaxCtas))
    M.giveUp("the grid " + describeShape(Shape.Grid) + " is larger than the simulator allows");
  if (M.Parameters.Data.size() > MaxParameterBytes)
    M.giveUp("the parameters are larger than the device allows");
}

uint64_t Loader::resolve(const SymbolAddress &Target) const {
  if (Target.IsFunction)
    return uint64_t{address::FunctionBase} + Target.Index + Target.Addend;
  bool Widen = Target.Generic && Code.Variables[Target.Index].In != Space::Global;
  return Addresses[Target.Index] + Target.Addend + (Widen ? address::GenericWindow : 0);
}

Error Loader::load(const Kernel &K) {
  auto Entry = find_if(Code.Functions, [&](const Function &F) {
    return F.IsKernel && F.Name == K.Entry && !F.Code.empty();
  });
  if (Entry == Code.Functions.end())
    return createStringError(formatv("{0} has no kernel named {1}", Code.Name, K.Entry));
  M.Current = {.DynamicSharedBytes = K.DynamicSharedBytes};
  Error Misfit = chooseShape(K, *Entry);
  if (!Misfit)
    Misfit = passArguments(K, *Entry);
  if (Misfit)
    return createStringError(
        formatv("{0}: kernel {1}: {2}", Code.Name, K.Entry, toString(std::move(Misfit))));

  checkDeviceLimits();
  std::vector<uint32_t> Used = variablesUsedBy(*Entry);
  layOutSharedMemory(Used);
  placeLastingVariables(Used);
  M.Current.Entry = M.Calls.addKernel(*Entry, M.Current.Shape);
  if (!M.Current.Entry)
    M.giveUp("the launch has more distinct chains of calls than the simulator can follow");
  for (uint32_t Rank = 0; !M.Halted && Rank < M.Current.Shape.Cluster.volume(); ++Rank)
    loadConstants(Rank);
  return Error::success();
}

} // namespace lanesmith::sim
