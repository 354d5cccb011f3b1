#include "campaign/guided/Breeder.h"

#include "generator/mutate/Mutator.h"
#include "ir/interpreter/Interpreter.h"
#include "support/Text.h"

using llvm::StringRef;

namespace lanesmith::guided {

/// Until it has seen so many, a new program is likelier to reach something new than a mutant is.
static constexpr unsigned FirstGeneration = 500;
/// Of the times that libFuzzer asks for one, which is every other.
static constexpr unsigned CrossOverPercentage = 40;

void Breeder::renewContextIfDue() {
  // A context never frees its types and attributes.
  constexpr uint64_t ProgramsPerContext = 2000;
  if (Programs < RenewedAt + ProgramsPerContext)
    return;
  Last = nullptr;
  Context = lane::makeContext();
  RenewedAt = Programs;
}

StringRef Breeder::keep(lane::OwnedProgram Program) {
  std::string Text = Program ? lane::printCase(*Program) : "";
  if (Text.empty() || Text.size() > MaxBytes)
    return {};
  Last = std::move(Program);
  LastText = std::move(Text);
  IsOwn = true;
  ++Programs;
  return LastText;
}

llvm::Expected<lane::ProgramOp> Breeder::programOf(StringRef Text) {
  if (Last && Text == LastText)
    return *Last;
  renewContextIfDue();
  ++Programs;
  llvm::Expected<lane::OwnedProgram> Parsed = lane::parseCase(plainText(Text), "input", *Context);
  if (!Parsed)
    return Parsed.takeError();
  if (llvm::Error Undefined = interpret(**Parsed).takeError())
    return Undefined;
  Last = std::move(*Parsed);
  LastText = Text;
  IsOwn = false;
  return *Last;
}

llvm::Expected<StringRef> Breeder::generate(uint64_t Seed, uint64_t Index) {
  renewContextIfDue();
  llvm::Expected<lane::OwnedProgram> Program = lanesmith::generate(*Context, Seed, Index, Wanted);
  if (!Program)
    return Program.takeError();
  return keep(std::move(*Program));
}

llvm::Expected<StringRef> Breeder::mutate(StringRef Parent, unsigned Seed) {
  // libFuzzer's seeds have 31 bits, and would repeat within a night.
  Random Draw(Seed, ++Calls);
  // libFuzzer goes on for some steps from what reached nothing new. That is worth it only for the
  // descendants of its corpus.
  if (!made(Parent))
    IsFreshLine = Programs < FirstGeneration || Draw.chance(FreshPercentage);
  if (!IsFreshLine || (made(Parent) && Draw.chance(GrowthPercentage)))
    if (auto Program = llvm::expectedToOptional(programOf(Parent)))
      if (StringRef Child = keep((IsFreshLine ? grow : lanesmith::mutate)(*Program, Draw, Wanted));
          !Child.empty())
        return Child;
  return generate(Seed, ++Calls);
}

StringRef Breeder::crossOver(StringRef Host, StringRef Donor, unsigned Seed) {
  Random Draw(Seed, ++Calls);
  if (Programs < FirstGeneration || (made(Host) && IsFreshLine) ||
      !Draw.chance(CrossOverPercentage))
    return {};
  IsFreshLine = false;
  auto Into = llvm::expectedToOptional(programOf(Host));
  auto From = llvm::expectedToOptional(lane::parseCase(Donor.str(), "input", *Context));
  return Into && From ? keep(lanesmith::crossOver(*Into, **From, Draw, Wanted)) : StringRef();
}

} // namespace lanesmith::guided
