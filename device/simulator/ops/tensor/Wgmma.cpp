// `wgmma`. Each warp of the four works out its own 16 rows, and its waits cover only those.

#include "device/simulator/ops/Families.h"
#include "device/simulator/ops/tensor/Fragments.h"
#include "device/simulator/ops/tensor/SharedMatrix.h"

using namespace llvm;

namespace lanesmith::sim {
namespace {

constexpr unsigned Rows = 16, WarpsPerGroup = 4, DepthBits = 256;

/// An instruction's `Immediate`. The sources are A's four registers or its descriptor, B's
/// descriptor, and whether to add to the results.
struct alignas(8) Form {
  uint16_t Columns;
  Element A, B;
  Accumulator Sum;
  bool TransposesA, TransposesB, Negates;
};

void multiply(Warp &W, const Instruction &I, LaneMask Lanes) {
  const ArrayRef<Operand> Sources = I.listedSources();
  const ArrayRef<Operand> Registers =
                              Sources.size() > 3 ? Sources.drop_back(2) : ArrayRef<Operand>(),
                          Scalars = Sources.drop_front(Registers.size());
  if (!requireWholeWarp(W, I, Lanes) || !areKnown(W, Scalars, Lanes))
    return;
  if ((W.IndexInCta | (WarpsPerGroup - 1)) >= W.Block->Warps.size())
    return W.M->stop(Verdict::BarrierError,
                     "a wgmma runs in a warpgroup that has fewer than four warps",
                     {{W.site(), W.Id, Lanes}});
  lendToProduct(W, I.listedResults(), Registers);

  const auto How = std::bit_cast<Form>(I.Immediate);
  const unsigned Depth = DepthBits / bitsOf(How.A);
  const Operation Work{AllLanes, W.site(), Proxy::Async, queue::Products};
  auto Read = [&](Operand Descriptor, unsigned First, PackedFactor &Into) {
    return readSharedMatrix(W, *W.Block, Work,
                            MatrixDescriptor::ofWgmma(W.read(Descriptor, 0).Value), First,
                            Into.Extent, Into);
  };
  PackedFactor PackedA({How.A}, Rows, Depth, How.TransposesA),
      PackedB({How.B}, How.Columns, Depth, How.TransposesB);
  if (!Registers.empty())
    gatherFactor(W, Registers, PackedA);
  if ((Registers.empty() && !Read(Scalars[0], Rows * (W.IndexInCta % WarpsPerGroup), PackedA)) ||
      !Read(Scalars.end()[-2], 0, PackedB))
    return;
  Factor A(*W.M, PackedA, /*MustBeTransposed=*/false);
  if (How.Negates)
    A.negate();
  const float Weight = W.read(Scalars.back(), 0).Value ? 1 : 0;
  RegisterSums Total(W, I.listedResults(), Rows, How.Columns,
                     {.Type = How.Sum,
                      .Weight = Weight,
                      .Saturates = I.Mods.SaturateFinite,
                      .Precision = precisionOfSums(How.A)});
  Total.add(A, Factor(*W.M, PackedB, /*MustBeTransposed=*/true));
  Total.scatter(I.listedResults());
}

void decodeProduct(Decoder &D) {
  D.beginWork(Work::Product);
  D.Parent.M.UsesTensorCores = D.Parent.M.LendsRegisters = true;
  const ProductShape Shape = D.takeParsed(parseShape).value_or(ProductShape{});
  D.I.Mods.SaturateFinite = D.take("satfinite");
  Form How{.Columns = Shape.N, .Sum = takeAccumulator(D)};
  How.A = takeElement(D);
  How.B = takeElement(D);
  D.require(Shape.M == Rows * WarpsPerGroup && Shape.N % 8 == 0 && Shape.N > 0 &&
            Shape.N <= PackedFactor::MaxExtent && Shape.K * bitsOf(How.A) == DepthBits &&
            bitsOf(How.A) >= 8 && bitsOf(How.A) == bitsOf(How.B) &&
            isInteger(How.A) == (How.Sum == Accumulator::S32) &&
            isInteger(How.A) == isInteger(How.B));
  if (D.Lex.error())
    return;
  D.results(Type::B32, Shape.N / (How.Sum == Accumulator::F16 ? 4 : 2));
  const bool HasRegisters = D.listLength() > 0;
  HasRegisters ? D.sources(Type::B32, 4) : D.source(Type::B64);
  D.source(Type::B64);
  D.source(Type::Pred);
  for (unsigned Each = 0; Each < (isInteger(How.A) ? 0 : 2); ++Each)
    How.Negates ^= static_cast<int64_t>(D.integer()) < 0;
  if (bitsOf(How.A) == 16) {
    How.TransposesA = !HasRegisters && D.integer();
    How.TransposesB = D.integer();
  }
  D.I.Immediate = std::bit_cast<int64_t>(How);
  D.meetAsWarp(multiply, /*Aligned=*/true);
}

void fence(Warp &W, const Instruction &, LaneMask) { flightOf(W).IsFenced = true; }

void commit(Warp &W, const Instruction &, LaneMask Lanes) {
  commitGroup(W, queue::Products, Lanes);
  flightOf(W).IsFenced = false;
  flightOf(W).LastBoundary = W.M->Model.publish();
}

void wait(Warp &W, const Instruction &I, LaneMask Lanes) {
  waitForGroups(W, queue::Products, Lanes, I.Immediate);
  flightOf(W).LastBoundary = W.M->Model.publish();
}

void decodeWgmma(Decoder &D) {
  D.require(D.take("sync") && D.take("aligned"));
  if (D.take("mma_async"))
    return decodeProduct(D);
  const Handler Run =
      std::array{fence, commit, wait}[D.requireOneOf({"fence", "commit_group", "wait_group"})];
  D.I.Immediate = Run == wait ? std::min<uint64_t>(D.integer(), UINT32_MAX) : 0;
  D.meetAsWarp(Run, /*Aligned=*/true);
}

constexpr Opcode Opcodes[] = {{"wgmma", decodeWgmma}};

} // namespace

ArrayRef<Opcode> wgmmaOpcodes() { return Opcodes; }

} // namespace lanesmith::sim
