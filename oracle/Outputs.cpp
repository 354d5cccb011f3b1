#include "oracle/Outputs.h"

#include "ir/dialect/Case.h"
#include "ir/dialect/Ragged.h"

using lanesmith::lane::GlobalBuffer;

namespace lanesmith {

std::vector<Buffer> initialBuffers(const lane::MemoryPlan &Plan, const Interpretation &Wanted) {
  std::vector<Buffer> Buffers;
  for (unsigned I = 0; I < lane::NumGlobalBuffers; ++I) {
    auto Which = static_cast<GlobalBuffer>(I);
    Buffers.push_back({.Name = stringifyGlobalBuffer(Which).str(),
                       .Initial = Bytes(std::max<uint64_t>(Plan.bytes(Which), 1),
                                        Which == GlobalBuffer::Output ? OutputFill : 0),
                       .Temporary = Which == GlobalBuffer::Temporaries});
  }
  Buffer &Inputs = Buffers[static_cast<unsigned>(GlobalBuffer::Input)];
  Bytes &Input = Inputs.Initial,
        &Output = Buffers[static_cast<unsigned>(GlobalBuffer::Output)].Initial;
  uint64_t End = 0;
  for (auto [Load, Offset] : Plan.inputs()) {
    if (Offset != End)
      Inputs.Gaps.push_back({End, Offset - End});
    // A GPU cannot tell a read of a gap, but may then give a wrong value.
    std::fill(&Input[End], &Input[Offset], OutputFill);
    End = Offset + lane::bytesOfContents(Load);
  }
  for (const auto &[Load, Values] : Wanted.Inputs) {
    uint8_t *Next = Plan.inputs().contains(Load) ? &Input[Plan.inputs().lookup(Load)]
                                                 : &Output[Plan.outputs().lookup(Load)];
    for (Element E : Values->Elements)
      Values->Type.store(E.Value, std::exchange(Next, Next + Values->Type.bytes()));
  }
  return Buffers;
}

static std::string describeLocation(const Layout &L, Bits Location) {
  std::string Text =
      llvm::formatv("register {0} of lane {1}, warp {2}", L.field(Location, Level::Register),
                    L.field(Location, Level::Lane), L.field(Location, Level::Warp));
  if (!L[Level::Block].empty())
    Text += ", CTA " + std::to_string(L.field(Location, Level::Block));
  return Text;
}

/// For each bit of a slot's number, the location that it stands for.
static BitsList slotBases(const Layout &L, std::optional<uint32_t> Copies) {
  BitsList Bases;
  const unsigned Registers = L.offset(Level::Lane), All = L.map().inputBits();
  if (!Copies) {
    for (unsigned I = 0; I < All; ++I)
      Bases.push_back(bit((Registers + I) % All));
    return Bases;
  }
  llvm::append_range(Bases, L.map().invert()->columns());
  // The copies of other threads come before those in a thread's own registers.
  BitsList Others = L.map().kernel();
  std::ranges::rotate(Others, llvm::lower_bound(Others, bit(Registers)));
  llvm::append_range(Bases, Others);
  return Bases;
}

OutputSlots::OutputSlots(mlir::Operation *Writer, std::optional<uint32_t> Copies, bool HasPadding) {
  if (!llvm::isa<lane::StoreOp>(Writer)) {
    llvm::append_range(Elements, llvm::seq(lane::contentsOf(Writer).getNumElements()));
    return;
  }
  if (Copies && !HasPadding && lane::isRagged(Writer)) {
    const mlir::Type T = Writer->getOperand(0).getType();
    Tile = lane::shapeOf(T);
    for (uint32_t Copy = 0; Copy < *Copies; ++Copy)
      llvm::append_range(Elements, lane::trueIndices(lane::programOf(Writer), T));
    return;
  }
  const Layout &L = Held.emplace(lane::programOf(Writer).layoutOf(Writer->getOperand(0).getType()));
  const LinearMap Map = L.map();
  Tile = L.shape();
  Bases = slotBases(L, Copies);
  Elements = {0};
  for (Bits Location : Bases)
    for (size_t I = 0, Half = Elements.size(), Basis = Map.apply(Location); I < Half; ++I)
      Elements.push_back(Elements[I] ^ Basis);
  if (Copies)
    Elements.resize(*Copies * L.shape().size());
}

void forEachOutput(const lane::MemoryPlan &Plan, const Interpretation &Wanted,
                   const OutputForm &Form, llvm::function_ref<void(const StoredOutput &)> Visit) {
  for (auto [Number, Entry] : llvm::enumerate(Plan.outputs())) {
    const auto [Writer, Start] = Entry;
    const OutputSlots Slots(Writer,
                            Form.Copies.empty() ? std::nullopt : std::optional(Form.Copies[Number]),
                            Form.HasPadding);
    const bool IsOfEach = Slots.Tile && lane::programOf(Writer).getGrid();
    for (auto [Program, Stored] : llvm::enumerate(Wanted.Outputs))
      if (const TensorRef Values = Stored.lookup(Writer))
        Visit({Writer, static_cast<uint32_t>(Number),
               "output " + std::to_string(Number) +
                   (IsOfEach ? " of program " + std::to_string(Program) : ""),
               Slots, *Values, Start + Program * Slots.Elements.size() * Values->Type.bytes()});
  }
}

static void judgeOutput(const StoredOutput &Own, const Bytes &Output, bool IsStoredOnce,
                        ApproximateBytes IsApproximate, std::vector<Problem> &Problems) {
  constexpr uint64_t MostShown = 4;
  const OutputSlots &Slots = Own.Slots;
  const Tensor &Wanted = Own.Values;
  const std::optional<Layout> &L = Slots.Held;

  Problem Wrong{.Kind = Verdict::Unsupported, .Output = WrongOutput{Own.Number}};
  uint64_t Count = 0;
  for (auto [Slot, Index] : llvm::enumerate(Slots.Elements)) {
    const uint64_t Offset = Own.Offset + Slot * Wanted.Type.bytes(),
                   Found = Wanted.Type.load(&Output[Offset]);
    if (Wanted.admits(Index, Found))
      continue;
    // A range already allows for approximate instructions.
    if (Wanted.Elements[Index].IsRange || !IsApproximate ||
        !IsApproximate(Offset, Wanted.Type.bytes()))
      Wrong.Kind = Verdict::WrongResult;
    Bits Location = L ? sumOf(Slots.Bases, Slot) : 0;
    if (L && Count < WrongOutput::MostLocations)
      Wrong.Output->Locations.push_back(Location);
    if (Count++ >= MostShown)
      continue;
    const Coordinates At = Slots.Tile ? Slots.Tile->coordinates(Index) : Coordinates{Index};
    const std::string Element = llvm::formatv("[{0}]", llvm::iterator_range(At));
    std::string Line = llvm::formatv("element {0}: expected {1}, found {2}", Element,
                                     Wanted.describe(Index), Wanted.Type.describe(Found));
    if (Wrong.Summary.empty()) {
      Wrong.Summary = lane::placeOf(Own.Writer->getLoc()) + Own.Name + ", " + Line;
      Wrong.Output->Element = Element;
      Wrong.Output->Expected = Wanted.describe(Index);
      Wrong.Output->Found = Wanted.Type.describe(Found);
    }
    // A compiler that stores each element once may have chosen another layout.
    Wrong.Detail +=
        Line + (!L || IsStoredOnce ? "" : " in " + describeLocation(*L, Location)) + "\n";
  }
  if (Count) {
    Wrong.Detail += llvm::formatv("{0} of its {1} slots are wrong\n", Count, Slots.Elements.size());
    if (Wrong.Kind == Verdict::Unsupported)
      Wrong.Detail += "each depends on an approximate instruction\n";
    Problems.push_back(std::move(Wrong));
  }
}

std::vector<Problem> judgeOutputs(const lane::MemoryPlan &Plan, const Interpretation &Wanted,
                                  const Bytes &Output, const OutputForm &Form,
                                  ApproximateBytes IsApproximate) {
  std::vector<Problem> Problems;
  uint64_t Judged = 0;
  auto ExpectUntouched = [&](uint64_t End) {
    auto Stray = std::find_if(Output.begin() + Judged, Output.begin() + End,
                              [](uint8_t Byte) { return Byte != OutputFill; });
    if (Stray != Output.begin() + End)
      Problems.push_back(
          {Verdict::WrongResult,
           llvm::formatv("a stray store changed byte {0} of the output buffer",
                         Stray - Output.begin()),
           "it lies in a guard zone, or in an output that the program never stores\n"});
  };
  forEachOutput(Plan, Wanted, Form, [&](const StoredOutput &Own) {
    ExpectUntouched(Own.Offset);
    judgeOutput(Own, Output, !Form.Copies.empty() && Form.Copies[Own.Number] == 1, IsApproximate,
                Problems);
    Judged = Own.Offset + Own.Slots.Elements.size() * Own.Values.Type.bytes();
  });
  ExpectUntouched(Output.size());
  return Problems;
}

std::vector<Problem> judgeInputs(const Bytes &Initial, const Bytes &Final) {
  auto Changed = std::ranges::mismatch(Initial, Final).in1;
  if (Changed == Initial.end())
    return {};
  return {{Verdict::WrongResult, llvm::formatv("a stray store changed byte {0} of the input buffer",
                                               Changed - Initial.begin())}};
}

} // namespace lanesmith
