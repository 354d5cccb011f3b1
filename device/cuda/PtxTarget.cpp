#include "device/cuda/PtxTarget.h"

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

/// Takes the next word from `Text`, past spaces, commas and comments.
static llvm::StringRef takeWord(llvm::StringRef &Text) {
  static constexpr llvm::StringRef Separators = " \t\r\n,";
  while (true) {
    Text = Text.ltrim(Separators);
    if (Text.consume_front("//"))
      Text = Text.split('\n').second;
    else if (Text.consume_front("/*"))
      Text = Text.split("*/").second;
    else
      break;
  }
  llvm::StringRef Word = Text.take_until([](char C) { return C == '/' || Separators.contains(C); });
  Text = Text.drop_front(Word.size());
  return Word;
}

std::optional<PtxTarget> PtxTarget::ofModule(llvm::StringRef Ptx) {
  // The ISA requires these two directives first.
  if (takeWord(Ptx) != ".version" || takeWord(Ptx).empty() || takeWord(Ptx) != ".target")
    return std::nullopt;
  for (llvm::StringRef Word = takeWord(Ptx); !Word.empty() && Word.front() != '.';
       Word = takeWord(Ptx))
    if (std::optional<PtxTarget> Target = parse(Word))
      return Target;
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
