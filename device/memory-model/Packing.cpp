// Packs the cells of pages that are not in use, without loss.

#include "device/memory-model/Shadow.h"

#include "llvm/ADT/StringRef.h"

using namespace llvm;

namespace lanesmith::memory_model {
namespace {

using Pattern = std::vector<Access>;

StringRef bytesOf(const Pattern &Accesses) {
  return {reinterpret_cast<const char *>(Accesses.data()), Accesses.size() * sizeof(Access)};
}

class PatternTable {
public:
  PatternTable(Tick Settled, Execution &Run) : Settled(Settled), Run(Run) {}

  /// In a pattern, a tick of zero stands for no access.
  PackedAccesses pack(ArrayRef<Cell> Cells, Access Cell::*Which) {
    PackedAccesses Packed{.When = ~Tick{0}};
    for (const Cell &C : Cells)
      if (const Access &A = C.*Which; A.When > Settled && A.When - 1 < Packed.When)
        Packed = {nullptr, A.When - 1, A.Source};
    if (Packed.When == ~Tick{0})
      return Packed;
    Relative.assign(Cells.size(), {});
    for (size_t Index = 0; Index < Cells.size(); ++Index)
      if (const Access &A = Cells[Index].*Which; A.When > Settled)
        Relative[Index] = {A.When - Packed.When, A.Source - Packed.Source, A.Members, A.Site};

    Packed.Pattern = Known.lookup(bytesOf(Relative));
    if (!Packed.Pattern) {
      Packed.Pattern = std::make_shared<const Pattern>(Relative);
      Known[bytesOf(*Packed.Pattern)] = Packed.Pattern;
      Run.Bytes += bytesOf(Relative).size();
    }
    return Packed;
  }

private:
  Tick Settled;
  Execution &Run;
  Pattern Relative;
  DenseMap<StringRef, std::shared_ptr<const Pattern>> Known;
};

void unpack(const PackedAccesses &Packed, Cell *Cells, Access Cell::*Which) {
  if (Packed.Pattern)
    for (const Access &A : *Packed.Pattern)
      (Cells++)->*Which =
          A.When ? Access{A.When + Packed.When, A.Source + Packed.Source, A.Members, A.Site} : A;
}

void discard(PackedAccesses &Packed, Execution &Run) {
  if (Packed.Pattern.use_count() == 1)
    Run.Bytes -= bytesOf(*Packed.Pattern).size();
  Packed.Pattern.reset();
}

} // namespace

void PagePacker::packAll(Tick Settled, Execution &Run) {
  PatternTable Table(Settled, Run);
  for (Page *P : Open) {
    if (P->Epoch == Settled) {
      ArrayRef<Cell> Cells(P->Cells.get(), Page::Bytes >> P->Shift);
      P->Packed = std::make_unique<PackedPage>(
          PackedPage{Settled, Table.pack(Cells, &Cell::Write), Table.pack(Cells, &Cell::Read)});
      Run.Bytes += sizeof(PackedPage);
    }
    Run.Bytes -= P->cellBytes();
    P->Cells.reset();
    P->Epoch = 0;
  }
  // A kernel that keeps coming back to its pages would spend its time on packing them.
  constexpr size_t GreatestLimit = 256 << 20;
  if (NumReopened > Open.size() / 4)
    Limit = std::min(2 * Limit, GreatestLimit);
  Open.clear();
  OpenBytes = NumReopened = 0;
}

void PagePacker::open(Page &P, unsigned Shift, Tick Settled, Execution &Run) {
  if (OpenBytes >= Limit)
    packAll(Settled, Run);
  std::unique_ptr<PackedPage> Packed = std::move(P.Packed);
  bool Restores = Packed && Packed->Epoch == Settled;
  P.LeastShift = P.Shift = Restores ? P.Shift : Shift;
  P.Cells = std::make_unique<Cell[]>(Page::Bytes >> P.Shift);
  P.Epoch = Settled;
  Open.push_back(&P);
  OpenBytes += P.cellBytes();
  Run.Bytes += P.cellBytes();
  if (Restores) {
    unpack(Packed->Writes, P.Cells.get(), &Cell::Write);
    unpack(Packed->Reads, P.Cells.get(), &Cell::Read);
    ++NumReopened;
  }
  if (Packed) {
    discard(Packed->Writes, Run);
    discard(Packed->Reads, Run);
    Run.Bytes -= sizeof(PackedPage);
  }
}

} // namespace lanesmith::memory_model
