#pragma once

// Accesses to ranges of memory, as copies and tensor cores make them.

#include "device/memory-model/Operation.h"
#include "device/simulator/machine/Addressing.h"

namespace lanesmith::sim {

using memory_model::Operation;
using memory_model::Proxy;

struct Span {
  Region *In = nullptr;
  uint32_t Offset = 0;

  uint8_t *data() const { return In->Data.data() + Offset; }
};

/// Reads one lane's values of an instruction's listed sources, in their order.
class OperandReader {
public:
  OperandReader(const Warp &W, const Instruction &I, unsigned Lane)
      : W(W), Next(I.listedSources().begin()), Lane(Lane) {}

  uint64_t value() { return W.read(*Next++, Lane).Value; }
  /// What `Decoder::listedAddress` added.
  uint64_t address() {
    const uint64_t Base = value();
    return Base + value();
  }

private:
  const Warp &W;
  const Operand *Next;
  unsigned Lane;
};

/// If not, the run has stopped.
bool areKnown(Warp &W, llvm::ArrayRef<Operand> Operands, LaneMask Lanes);

/// Stops the run, as a GPU would.
void stopAtBadAccess(Warp &W, unsigned Lane, const llvm::Twine &Fault, uint64_t Generic,
                     uint64_t Size);

/// The bytes at an address, in the region that `Near` is a window of if they are there. Otherwise
/// `Near` becomes their window. None, once a bad access has stopped the run.
std::optional<Span> findSpan(Warp &W, unsigned Lane, Space In, uint64_t Address, uint64_t Size,
                             unsigned Alignment, Window &Near);
inline std::optional<Span> findSpan(Warp &W, unsigned Lane, Space In, uint64_t Address,
                                    uint64_t Size, unsigned Alignment) {
  Window Near;
  return findSpan(W, Lane, In, Address, Size, Alignment, Near);
}

/// Checks one operation's accesses to one region. After a false, the machine has halted.
class RangeChecker {
public:
  RangeChecker(Warp &W, Region &R, const Operation &Work) : M(*W.M), R(R) {
    if (R.Home)
      Checker.emplace(W.Agents, R, Work);
  }

  bool read(uint32_t Offset, uint32_t Size, LaneMask By) {
    if (Checker)
      Checker->read(Offset, Size, By);
    return !R.Screened || R.Screened->admitsRead() || refuse();
  }

  /// For memory that has no screen.
  void readPieces(llvm::ArrayRef<uint32_t> Offsets, uint32_t Size, LaneMask By) {
    Checker->read(Offsets, Size, By);
  }

  bool write(uint32_t Offset, uint32_t Size, LaneMask By, bool Changes = true) {
    if (Checker)
      Checker->write(Offset, Size, By, Changes);
    return !R.Screened || (R.Screened->admitsWrite() && R.Screened->claim(Offset, Size)) ||
           refuse();
  }

  bool update(uint32_t Offset, uint32_t Size, LaneMask By, unsigned ElementBytes) {
    if (Checker)
      Checker->update(Offset, Size, By, ElementBytes);
    return !R.Screened || refuse();
  }

  const Region &region() const { return R; }

private:
  bool refuse() {
    M.haltAt(*R.Screened);
    return false;
  }

  Machine &M;
  Region &R;
  std::optional<memory_model::OperationChecker> Checker;
};

/// Where the unknown bits of this byte came from.
OriginId originOf(Warp &W, unsigned Lane, const Region &R, uint32_t Offset);

/// Bytes on their way, with what is known of them. It starts as zeros. Nothing here checks for
/// races.
struct Parcel {
  Parcel(Warp &W, unsigned Lane, size_t Size) : W(W), Lane(Lane), Data(Size) {}

  void fetch(size_t At, Span From, size_t Size);
  bool differs(size_t At, Span From, size_t Size) const;
  void deliver(size_t At, Span To, size_t Size) const;

  Warp &W;
  unsigned Lane;
  /// `Unknown` is empty until a bit is.
  llvm::SmallVector<uint8_t, 128> Data, Unknown;
  OriginId Origin = 0;
  bool IsApproximate = false;
};

} // namespace lanesmith::sim
