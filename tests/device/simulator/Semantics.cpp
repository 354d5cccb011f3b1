#include "tests/device/simulator/Semantics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

#include <cstring>
#include <random>

using namespace llvm;

namespace lanesmith::test {
namespace {

constexpr unsigned Threads = 128;
constexpr char SourceNames[] = "abce";

/// What one thread loads: a value and a mask of unwritten bits for each source, and a mask for the
/// result.
struct Row {
  std::array<uint64_t, 4> Value{}, Unwritten{};
  uint64_t Watched = 0;
};

std::string registerType(unsigned Bits) {
  return Bits == 1 ? "pred" : "b" + utostr(std::max(Bits, 16U));
}

std::string statements(const Form &F) {
  if (StringRef(F.Code).contains(';'))
    return F.Code;
  std::string Text = F.Code + " d";
  for (size_t Index = 0; Index < F.Sources.size(); ++Index)
    Text += std::string(", ") + SourceNames[Index];
  return Text + ";";
}

std::string loadSource(size_t Index, unsigned Bits, bool PartlyUnwritten) {
  std::string Code = formatv("ld.global.u64 %d1, [%d0+{0}];\n", 8 * Index);
  if (PartlyUnwritten)
    Code += formatv("ld.global.u64 %d2, [%d0+{0}]; and.b64 %d2, %d2, %d7; xor.b64 %d1, %d1, %d2;\n",
                    offsetof(Row, Unwritten) + 8 * Index);
  Code += formatv(".reg .{0} {1};\n", registerType(Bits), SourceNames[Index]);
  if (Bits == 1)
    return Code + formatv("setp.ne.u64 {0}, %d1, 0;\n", SourceNames[Index]).str();
  return Code + formatv("cvt.u{0}.u64 {1}, %d1;\n", std::max(Bits, 16U), SourceNames[Index]).str();
}

Outcome run(const Form &F, std::vector<Row> Rows, bool PartlyUnwritten) {
  Rows.resize(alignTo(Rows.size(), Threads));
  std::string Body = formatv("mad.wide.u32 %d0, %index, {0}, %out;\n", sizeof(Row));
  for (auto [Index, Source] : enumerate(F.Sources))
    Body += loadSource(Index, Source.Bits, PartlyUnwritten);
  Body += formatv(".reg .{0} d;\n{1}\n", registerType(F.ResultBits), statements(F));
  Body += F.ResultBits == 1 ? "selp.u64 %d1, 1, 0, d;\n"
                            : formatv("cvt.u64.u{0} %d1, d;\n", F.ResultBits).str();
  Body += formatv("ld.global.u64 %d2, [%d0+{0}]; and.b64 %d1, %d1, %d2; st.global.u64 [%d0], %d1;",
                  offsetof(Row, Watched));
  Launch L = kernel(Body, {Threads, static_cast<uint32_t>(Rows.size() / Threads), 1, F.Target});
  L.Buffers[0].Initial.resize(Rows.size() * sizeof(Row));
  std::memcpy(L.Buffers[0].Initial.data(), Rows.data(), Rows.size() * sizeof(Row));
  return simulate(L);
}

SmallVector<APInt, 4> sourcesOf(const Form &F, const std::array<uint64_t, 4> &Values) {
  SmallVector<APInt, 4> Sources;
  for (auto [Source, Value] : zip_first(F.Sources, Values))
    Sources.emplace_back(Source.Bits, Value);
  return Sources;
}

APInt reference(const Form &F, const std::array<uint64_t, 4> &Values) {
  return F.Reference(sourcesOf(F, Values)).zextOrTrunc(F.ResultBits);
}

/// An edge, something near one, or anything.
uint64_t draw(const Domain &D, std::mt19937_64 &Random) {
  uint64_t Edge = D.Edges[Random() % D.Edges.size()], Noise = Random();
  uint64_t Choices[] = {Edge, Edge ^ Noise >> (Random() % 64), Edge ^ (Noise & 7), Noise};
  return Choices[Random() % 4] & maxUIntN(D.Bits);
}

Row drawRow(const Form &F, std::mt19937_64 &Random) {
  Row R{.Watched = ~uint64_t{0}};
  for (auto [Source, Value] : zip_first(F.Sources, R.Value))
    Value = draw(Source, Random);
  if (F.Sources.size() > 1 && F.Sources[0].Bits == F.Sources[1].Bits && Random() % 8 == 0)
    R.Value[1] = R.Value[0];
  return R;
}

} // namespace

Domain integers(unsigned Bits) {
  uint64_t Max = maxUIntN(Bits), Top = Max - Max / 2;
  Domain D{Bits,
           {0, 1, 2, 7, 0x7F, 0x80, 0xFF, 0x8000, 0x800000, 0xFFFFFFFF, Top - 1, Top, Top + 1,
            Max - 1, Max, 0x5555555555555555}};
  for (uint64_t &Edge : D.Edges)
    Edge &= Max;
  return D;
}

Domain counts() {
  return {32, {0, 1, 7, 8, 15, 16, 17, 31, 32, 33, 63, 64, 65, 255, 256, 0xFFFFFFFF}};
}

Domain floats(const fltSemantics &Format) {
  Domain D{APFloat::getSizeInBits(Format)};
  auto Add = [&](APFloat Value) {
    D.Edges.push_back(Value.bitcastToAPInt().getZExtValue());
    D.Edges.push_back(neg(Value).bitcastToAPInt().getZExtValue());
  };
  for (auto *Special : {APFloat::getZero, APFloat::getSmallest, APFloat::getSmallestNormalized,
                        APFloat::getLargest})
    Add(Special(Format, false));
  Add(APFloat::getNaN(Format));
  // Ties, and the limits of the narrower formats and of the integers.
  for (StringRef Text : {"1e999", "0.5", "1", "1.5", "2.5", "0.1", "448", "65520", "0x1p-25",
                         "0x1.002p0", "0x1p31", "0x1p32", "0x1p63", "0x1p64", "0x1p-150"})
    Add(APFloat(Format, Text));
  return D;
}

Domain pairs(const Domain &Element) {
  Domain D{2 * Element.Bits};
  for (auto [Index, Low] : enumerate(Element.Edges))
    D.Edges.push_back(Low | Element.Edges[(7 * Index + 3) % Element.Edges.size()] << Element.Bits);
  return D;
}

void check(const Form &F) {
  SCOPED_TRACE(F.Code);
  std::mt19937_64 Random(xxh3_64bits(F.Code));
  std::vector<Row> Rows;
  for (int Extra = 0; Extra < 512; ++Extra)
    Rows.push_back(drawRow(F, Random));
  for (uint64_t First : F.Sources[0].Edges)
    for (uint64_t Second : F.Sources.size() > 1 ? ArrayRef(F.Sources[1].Edges) : ArrayRef(First)) {
      Rows.push_back(drawRow(F, Random));
      Rows.back().Value[0] = First;
      Rows.back().Value[1] = Second;
    }

  Outcome Result = run(F, Rows, /*PartlyUnwritten=*/false);
  ASSERT_EQ(report(Result), "");
  for (auto [Index, R] : enumerate(Rows)) {
    uint64_t Word = 0;
    std::memcpy(&Word, &Result.Buffers->front()[Index * sizeof(Row)], sizeof(Word));
    APInt Found(F.ResultBits, Word);
    auto Shown = formatv("on {0:$[, ]@[x]}: found {1:x}",
                         make_range(R.Value.begin(), R.Value.begin() + F.Sources.size()), Word);
    if (F.Accepts) {
      ASSERT_TRUE(F.Accepts(sourcesOf(F, R.Value), Found)) << Shown.str();
      continue;
    }
    APInt Expected = reference(F, R.Value);
    ASSERT_TRUE(Found == Expected || (F.Tolerates && F.Tolerates(Found, Expected)))
        << Shown.str() << ", expected 0x" << utohexstr(Expected.getZExtValue());
  }
}

void checkUnknownBits(const Form &F) {
  SCOPED_TRACE(F.Code);
  std::mt19937_64 Random(xxh3_64bits(F.Code));
  std::vector<Row> Rows;
  for (int Attempt = 0; Attempt < 4096 && Rows.size() < Threads; ++Attempt) {
    Row R = drawRow(F, Random);
    for (auto [Source, Unwritten] : zip_first(F.Sources, R.Unwritten))
      Unwritten =
          Random() % 2 ? (Random() & 0xF) << (Random() % Source.Bits) & maxUIntN(Source.Bits) : 0;
    uint64_t Varying = 0;
    for (int Sample = 0; Sample < 8; ++Sample) {
      std::array<uint64_t, 4> Other = R.Value;
      for (auto [Value, Unwritten] : zip_equal(Other, R.Unwritten))
        Value ^= Random() & Unwritten;
      Varying |= (reference(F, R.Value) ^ reference(F, Other)).getZExtValue();
    }
    // The highest is the one that a rule is most likely to forget.
    R.Watched = bit_floor(Varying);
    if (Varying)
      Rows.push_back(R);
  }
  ASSERT_FALSE(Rows.empty());
  EXPECT_THAT(
      report(run(F, Rows, /*PartlyUnwritten=*/true)),
      testing::HasSubstr("\n" + utostr(Rows.size()) + " bytes of buffer out end with unknown"));
}

} // namespace lanesmith::test
