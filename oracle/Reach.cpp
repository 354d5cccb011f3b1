#include "oracle/Reach.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace lanesmith {

static uint32_t signalOf(StringRef Text) { return llvm::xxh3_64bits(Text) & INT32_MAX; }

/// Empty for a label, a directive or any other statement that is no instruction.
static StringRef opcodeOf(StringRef Statement) {
  Statement = Statement.ltrim(" \t{");
  if (Statement.starts_with("@"))
    Statement = Statement.drop_until(llvm::isSpace).ltrim();
  const StringRef Word =
      Statement.take_while([](char C) { return llvm::isAlnum(C) || StringRef("._:").contains(C); });
  const bool IsOpcode =
      !Word.empty() && llvm::isLower(Word.front()) && Word.contains('.') && !Word.ends_with(":");
  return IsOpcode ? Word : "";
}

Reach Reach::of(const Compilation &Made) {
  Reach Result;
  for (const PassRun &Run : Made.Passes) {
    if (Run.Changed && Run.Touched.empty())
      Result.Signals[Changes].push_back(signalOf(Run.Name));
    for (const std::string &Kind : Run.Touched)
      Result.Signals[Changes].push_back(signalOf(Run.Name + " " + Kind));
  }
  if (const auto *Code = std::get_if<Executable>(&Made.Result))
    for (StringRef Line : llvm::split(Code->Ptx, '\n'))
      for (StringRef Statement : llvm::split(Line.split("//").first, ';'))
        if (const StringRef Opcode = opcodeOf(Statement); !Opcode.empty())
          Result.Signals[Instructions].push_back(signalOf(Opcode));
  for (uint64_t Edge : Made.Edges)
    Result.Signals[Edges].push_back(signalOf(std::to_string(Edge)));
  for (std::vector<uint32_t> &Each : Result.Signals) {
    llvm::sort(Each);
    Each.erase(llvm::unique(Each), Each.end());
  }
  return Result;
}

} // namespace lanesmith
