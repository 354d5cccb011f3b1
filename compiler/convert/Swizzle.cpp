#include "compiler/convert/Swizzle.h"

namespace lanesmith::compiler {

static constexpr unsigned BankBytes = 4, NumBanks = 32;

/// Vectors of `Units` whose span has `Count` dimensions and meets neither `P` nor `Q`. Two
/// subspaces always have a common complement: a vector outside one plus a vector outside the other.
static BitsList avoidingBoth(llvm::ArrayRef<Bits> Units, Span P, Span Q, size_t Count) {
  BitsList Chosen;
  while (Chosen.size() < Count) {
    auto FirstOutside = [&](const Span &A, const Span &B) {
      const Bits *Found =
          llvm::find_if(Units, [&](Bits Unit) { return !A.contains(Unit) && !B.contains(Unit); });
      return Found == Units.end() ? 0 : *Found;
    };
    Bits Next = FirstOutside(P, Q);
    if (!Next)
      Next = FirstOutside(P, P) ^ FirstOutside(Q, Q);
    P.insert(Next);
    Q.insert(Next);
    Chosen.push_back(Next);
  }
  return Chosen;
}

/// The address of each source location bit in `Vector` and `Units`. From low to high, an address
/// has the bits within a vector, within a bank's word, of the bank, and of the row of banks. Lanes
/// that one transaction serves must not differ by a row alone.
static Span swizzle(llvm::ArrayRef<Bits> Vector, llvm::ArrayRef<Bits> Units, unsigned VectorBytes,
                    llvm::ArrayRef<Bits> StoreLanes, llvm::ArrayRef<Bits> LoadLanes) {
  size_t BankBits = llvm::Log2_32(NumBanks * BankBytes / std::max(VectorBytes, BankBytes));
  size_t WordBits = llvm::Log2_32(std::max(BankBytes / VectorBytes, 1U));
  BitsList Apart = avoidingBoth(Units, Span(StoreLanes.take_front(BankBits)),
                                Span(LoadLanes.take_front(BankBits)),
                                Units.size() - std::min(Units.size(), BankBits));
  llvm::ArrayRef<Bits> InWord = llvm::ArrayRef(Apart).take_front(WordBits);

  BitsList Order(Vector);
  llvm::append_range(Order, InWord);
  Span Taken(Apart);
  llvm::copy_if(Units, std::back_inserter(Order), [&](Bits Unit) { return Taken.insert(Unit); });
  llvm::append_range(Order, llvm::ArrayRef(Apart).drop_front(InWord.size()));
  return Span(Order);
}

/// The source's CTA, numbered as if a zero block basis after the first were not there.
static Bits withZeroBlocksMerged(const Layout &From, Bits Cta) {
  BitsList Ranks;
  bool SawZero = false;
  unsigned Next = 0;
  for (Bits Basis : From[Level::Block])
    Ranks.push_back(!Basis && std::exchange(SawZero, true) ? 0 : bit(Next++));
  return sumOf(Ranks, Cta);
}

SwizzlePlan::SwizzlePlan(const Layout &From, const Layout &To, unsigned ElementBytes,
                         const FaultSet &Faults) {
  // Elements are named by the source location that stores them, so the store is the identity.
  LinearMap Source = nearestSource(From, To);
  unsigned InCtaBits = From.offset(Level::Block);
  Bits Copies = From.map().freeBits() & lowBits(InCtaBits);
  Span InCta(From.map().columns().take_front(InCtaBits));
  auto Stored = [&](Bits Location) {
    return *InCta.solve(From.apply(Location & lowBits(InCtaBits)));
  };
  BitsList Loaded = llvm::map_to_vector<8>(Source.columns(), Stored);

  // A register bit of both layouts can number the elements of a vector, or the repetitions.
  BitsList Common, Units;
  for (unsigned I = 0; I < InCtaBits; ++I) {
    bool IsCommon =
        I < From.offset(Level::Lane) &&
        llvm::is_contained(Source.columns().take_front(To.offset(Level::Lane)), bit(I)) &&
        llvm::count_if(Loaded, [&](Bits Column) { return Column & bit(I); }) == 1;
    if (!(Copies & bit(I)))
      (IsCommon ? Common : Units).push_back(bit(I));
  }
  BitsList Vector;
  for (; !Common.empty() && bit(Vector.size()) * ElementBytes < MaxVectorBytes;
       Common.erase(Common.begin()))
    Vector.push_back(Common.front());
  unsigned VectorBytes = bit(Vector.size()) * ElementBytes;
  // Repeating saves nothing once the scratch is down to one row of banks.
  while (!Common.empty() && bit(Units.size()) * VectorBytes < NumBanks * BankBytes)
    Units.push_back(Common.pop_back_val());

  BitsList StoreLanes;
  for (unsigned I = 0; I < LaneBits; ++I)
    StoreLanes.push_back(bit(From.offset(Level::Lane) + I) & ~Copies);
  llvm::ArrayRef<Bits> LoadLanes = llvm::ArrayRef(Loaded).slice(To.offset(Level::Lane), LaneBits);
  Span StoreAddress = swizzle(Vector, Units, VectorBytes, StoreLanes, LoadLanes);
  Span LoadAddress = Faults.has(Fault::SwizzlesDiffer)
                         ? swizzle(Vector, Units, VectorBytes, LoadLanes, LoadLanes)
                         : StoreAddress;

  Shape Scratch({static_cast<int64_t>(bit(From[Level::Block].size())),
                 static_cast<int64_t>(bit(StoreAddress.rank()))});
  auto Describe = [&](const Layout &L, const Span &Address, llvm::ArrayRef<Bits> Sources) {
    Side Result{{Layout(Scratch)}};
    for (Bits Repeated : Common)
      Result.Repetitions.push_back(bit(llvm::find(Sources, Repeated) - Sources.begin()));
    for (Level At : AllLevels)
      for (unsigned I = 0; I < L[At].size(); ++I) {
        Bits Location = Sources[L.offset(At) + I];
        if (llvm::is_contained(Common, Location))
          continue;
        Bits Cta = From.field(Location, Level::Block);
        if (&L == &To && Faults.has(Fault::ZeroBlockBasesMerged))
          Cta = withZeroBlocksMerged(From, Cta);
        Result.Pattern.Map[At].push_back(Cta << Scratch.bits(1) | *Address.solve(Stored(Location)));
        if (At == Level::Register)
          Result.Moved.push_back(bit(I));
      }
    return Result;
  };
  BitsList Storing;
  for (unsigned I = 0; I < Source.outputBits(); ++I)
    Storing.push_back(bit(I) & ~Copies);
  StoreSide = Describe(From, StoreAddress, Storing);
  StoreSide.Pattern.Idle = Copies >> From.offset(Level::Lane);
  LoadSide = Describe(To, LoadAddress, Source.columns());
}

} // namespace lanesmith::compiler
