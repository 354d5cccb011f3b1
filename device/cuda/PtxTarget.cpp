#include "device/cuda/PtxTarget.h"

#include "device/launch/PtxOutline.h"

#include "llvm/ADT/StringExtras.h"

namespace lanesmith {

std::optional<PtxTarget> PtxTarget::parse(llvm::StringRef Name) {
  PtxTarget Target;
  if (Name.consume_back("a"))
    Target.RunsOn = Reach::SameGpu;
  else if (Name.consume_back("f"))
    Target.RunsOn = Reach::SameFamily;
  if (!(Name.consume_front("sm_") || Name.consume_front("compute_")) ||
      !llvm::to_integer(Name, Target.ComputeCapability, 10))
    return std::nullopt;
  return Target;
}

std::optional<PtxTarget> PtxTarget::ofModule(llvm::StringRef Ptx) {
  // The ISA requires these two directives first. A version such as 8.7 is two tokens.
  if (takePtxToken(Ptx) != ".version" || takePtxToken(Ptx).empty() || takePtxToken(Ptx).empty() ||
      takePtxToken(Ptx) != ".target")
    return std::nullopt;
  do
    if (std::optional<PtxTarget> Target = parse(takePtxToken(Ptx)))
      return Target;
  while (takePtxToken(Ptx) == ",");
  return std::nullopt;
}

std::string PtxTarget::name() const {
  std::string Name = "sm_" + std::to_string(ComputeCapability);
  if (RunsOn != Reach::AnyLaterGpu)
    Name += RunsOn == Reach::SameGpu ? 'a' : 'f';
  return Name;
}

std::optional<PtxTarget> PtxTarget::forGpu(unsigned GpuCapability) const {
  if (GpuCapability < ComputeCapability ||
      (RunsOn == Reach::SameFamily && GpuCapability / 10 != ComputeCapability / 10) ||
      (RunsOn == Reach::SameGpu && GpuCapability != ComputeCapability))
    return std::nullopt;
  return PtxTarget{GpuCapability, RunsOn};
}

} // namespace lanesmith
