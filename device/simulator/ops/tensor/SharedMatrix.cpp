#include "device/simulator/ops/tensor/SharedMatrix.h"

#include "device/simulator/ops/async/Copies.h"

using namespace llvm;

namespace lanesmith::sim {

static constexpr unsigned Piece = 16;

static MatrixDescriptor withSwizzle(uint64_t Bits, unsigned SwizzleBytes, unsigned AtomShift = 4) {
  auto Field = [=](unsigned Shift) { return static_cast<uint32_t>(Bits >> Shift & 0x3FFF) << 4; };
  return {Field(0),     Field(16), Field(32),
          SwizzleBytes, AtomShift, static_cast<unsigned>(Bits >> 49 & 7)};
}

MatrixDescriptor MatrixDescriptor::ofWgmma(uint64_t Bits) {
  return withSwizzle(Bits, std::array{16, 128, 64, 32}[Bits >> 62]);
}

std::optional<MatrixDescriptor> MatrixDescriptor::ofTcgen05(uint64_t Bits) {
  const bool HasWideAtoms = Bits >> 61 & 1, HasAbsoluteLeading = Bits >> 52 & 1;
  if (HasAbsoluteLeading || (HasWideAtoms && Bits >> 62))
    return std::nullopt;
  return HasWideAtoms ? withSwizzle(Bits, 128, 5) : ofWgmma(Bits);
}

/// The canonical layouts of the ISA's 9.7.15.5.1.2, before the swizzle. A run is a row or a column
/// of the matrix, whichever is contiguous, and it is cut into pieces.
static uint32_t offsetOfRun(const MatrixDescriptor &D, bool IsTransposed, unsigned Run) {
  const unsigned Shift = D.AtomShift == 5 ? 2 : 3;
  return (Run & ((1U << Shift) - 1)) * D.SwizzleBytes +
         (Run >> Shift) * (IsTransposed && D.SwizzleBytes == Piece ? D.Leading : D.Stride);
}

static uint32_t offsetOfPiece(const MatrixDescriptor &D, bool IsTransposed, unsigned Index) {
  if (D.SwizzleBytes == Piece)
    return Index * (IsTransposed ? D.Stride : D.Leading);
  const unsigned PerAtom = D.SwizzleBytes / Piece;
  return IsTransposed ? Index % PerAtom * Piece + Index / PerAtom * D.Leading : Index * Piece;
}

bool readSharedMatrix(Warp &W, Cta &Host, const Operation &Work, const MatrixDescriptor &Layout,
                      unsigned First, unsigned Count, PackedFactor &Into, unsigned At) {
  const unsigned Lane = firstLane(Work.Issuers), PerPiece = 8 * Piece / Into.Format.bits();
  const uint32_t Base = Host.Rank << address::RankShift;
  const bool IsTransposed = Into.IsTransposed;
  if (IsTransposed && (First | Count | At) % PerPiece != 0) {
    W.M->stop(Verdict::Unsupported, "the simulator has no transposed matrix of under 16 bytes",
              {{W.site(), W.Id, Work.Issuers}});
    return false;
  }
  const unsigned NumRuns = IsTransposed ? Into.Depth : Count,
                 NumPieces = (IsTransposed ? Count : Into.Depth) / PerPiece;
  if (Layout.SwizzleBytes > Piece &&
      Layout.Start % Layout.SwizzleBytes + std::min(NumPieces * Piece, Layout.SwizzleBytes) >
          Layout.SwizzleBytes) {
    stopAtBadAccess(W, Lane, "with a misaligned descriptor, whose rows cross those of its swizzle",
                    address::GenericWindow + Base + Layout.Start, 0);
    return false;
  }
  std::array<uint32_t, 64> Pieces;
  for (unsigned Index = 0; Index < NumPieces; ++Index)
    Pieces[Index] = Layout.Start + offsetOfPiece(Layout, IsTransposed,
                                                 Index + (IsTransposed ? First / PerPiece : 0));

  Region &R = Host.Shared;
  SmallVector<uint32_t, PackedFactor::MaxBytes / Piece> Offsets;
  Window Near;
  for (unsigned Run = 0; Run < NumRuns; ++Run) {
    const uint32_t Skip = offsetOfRun(Layout, IsTransposed, Run + (IsTransposed ? 0 : First));
    for (uint32_t Unswizzled : ArrayRef(Pieces).take_front(NumPieces)) {
      const uint32_t Address = Base + swizzled(Unswizzled + Skip, Layout.SwizzleBytes,
                                               Layout.AtomShift, Layout.BaseOffset);
      if (Address - Near.Start - Near.First + Piece - 1 >= Near.Size ||
          Address < Near.Start + Near.First)
        if (!findSpan(W, Lane, Space::SharedCluster, Address, Piece, Piece, Near))
          return false;
      Offsets.push_back(Address - Near.Start);
    }
  }
  RangeChecker(W, R, Work).readPieces(Offsets, Piece, Work.Issuers);

  const size_t Pitch = (IsTransposed ? Into.Extent : Into.Depth) / PerPiece * Piece;
  const uint32_t *Next = Offsets.begin();
  for (size_t Run = 0; Run < NumRuns; ++Run)
    for (size_t Index = 0; Index < NumPieces; ++Index, ++Next) {
      const size_t To = IsTransposed ? Run * Pitch + (At / PerPiece + Index) * Piece
                                     : (At + Run) * Pitch + Index * Piece;
      std::memcpy(&Into.Data[To], &R.Data[*Next], Piece);
      if (readAt<uint64_t>(&R.Unknown[*Next]) | readAt<uint64_t>(&R.Unknown[*Next + 8]))
          [[unlikely]] {
        const uint32_t Byte =
            std::find_if(&R.Unknown[*Next], &R.Unknown[*Next] + Piece, std::identity()) -
            R.Unknown.data();
        std::memcpy(Into.unknownBits(Into.Origin ? Into.Origin : originOf(W, Lane, R, Byte)) + To,
                    &R.Unknown[*Next], Piece);
      }
      if (W.M->TracksApproximations) [[unlikely]]
        Into.IsApproximate |= W.M->Approximations.isMarked(R, *Next, Piece);
    }
  return true;
}

} // namespace lanesmith::sim
