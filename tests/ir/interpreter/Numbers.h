#pragma once

// Operands for the interpreter, made with LLVM's arithmetic and none of the interpreter's.

#include "ir/interpreter/Tensor.h"

namespace lanesmith {

inline constexpr auto ToNearest = llvm::APFloat::rmNearestTiesToEven;

inline unsigned widthOf(llvm::StringRef Type) {
  return std::stoi(Type.drop_until(llvm::isDigit).str());
}

inline const llvm::fltSemantics &semanticsOf(llvm::StringRef Type) {
  using llvm::APFloat;
  return Type == "f16"    ? APFloat::IEEEhalf()
         : Type == "bf16" ? APFloat::BFloat()
         : Type == "f32"  ? APFloat::IEEEsingle()
                          : APFloat::IEEEdouble();
}

inline uint64_t bitsOf(const llvm::APInt &Value) { return Value.getZExtValue(); }
inline uint64_t bitsOf(const llvm::APFloat &Value) { return bitsOf(Value.bitcastToAPInt()); }

inline llvm::APFloat floatOf(llvm::StringRef Type, uint64_t Bits) {
  return {semanticsOf(Type), llvm::APInt(widthOf(Type), Bits)};
}

inline llvm::APFloat rounded(llvm::APFloat Value, const llvm::fltSemantics &To) {
  bool Lost = false;
  Value.convert(To, ToNearest, &Lost);
  return Value;
}

inline std::vector<llvm::APInt> integerEdges(llvm::StringRef Type) {
  std::vector<llvm::APInt> Edges;
  auto AddWithNeighbours = [&](uint64_t Magnitude) {
    for (uint64_t Value : {Magnitude - 1, Magnitude, Magnitude + 1, -Magnitude})
      if (llvm::APInt Edge = llvm::APInt(64, Value).trunc(widthOf(Type));
          !llvm::is_contained(Edges, Edge))
        Edges.push_back(Edge);
  };
  // Where each width, each shift and each float's significand ends.
  for (unsigned Power : {0, 3, 4, 5, 6, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63})
    AddWithNeighbours(uint64_t{1} << Power);
  AddWithNeighbours(0x9e3779b97f4a7c15);
  return Edges;
}

inline std::vector<llvm::APFloat> floatEdges(llvm::StringRef Type) {
  using llvm::APFloat;
  const llvm::fltSemantics &S = semanticsOf(Type);
  std::vector<APFloat> Edges = {APFloat::getSmallest(S), APFloat::getSmallestNormalized(S),
                                APFloat::getLargest(S), APFloat::getInf(S), APFloat::getQNaN(S)};
  for (double Value :
       {0.0,   0.1,    0.5,    1.0,    1.5,    2.0,    3.0,    127.5,  128.0,  255.0,
        256.0, 2048.0, 0x1p15, 0x1p16, 0x1p24, 0x1p31, 0x1p32, 0x1p53, 0x1p63, 0x1p64})
    Edges.push_back(rounded(APFloat(Value), S));
  Edges.emplace_back(S, 1).next(/*nextDown=*/false);
  for (size_t I = 0, Positive = Edges.size(); I < Positive; ++I)
    Edges.push_back(-Edges[I]);
  return Edges;
}

using llvm::APInt;
using IntegerOp = std::pair<const char *, APInt (*)(const APInt &, const APInt &)>;
inline constexpr IntegerOp IntegerCombiners[] = {
    {"addi", [](const APInt &A, const APInt &B) { return A + B; }},
    {"muli", [](const APInt &A, const APInt &B) { return A * B; }},
    {"andi", [](const APInt &A, const APInt &B) { return A & B; }},
    {"ori", [](const APInt &A, const APInt &B) { return A | B; }},
    {"xori", [](const APInt &A, const APInt &B) { return A ^ B; }},
    {"minsi", [](const APInt &A, const APInt &B) { return A.slt(B) ? A : B; }},
    {"maxsi", [](const APInt &A, const APInt &B) { return A.sgt(B) ? A : B; }},
    {"minui", [](const APInt &A, const APInt &B) { return A.ult(B) ? A : B; }},
    {"maxui", [](const APInt &A, const APInt &B) { return A.ugt(B) ? A : B; }}};

/// Whether `Wanted` admits `Value` and none of the numbers that differ from it in one bit.
inline bool admitsOnly(const Tensor &Wanted, uint64_t Value) {
  bool IsNan = Wanted.Type.isNan(Value);
  for (unsigned I = 0; I < Wanted.Type.width(); ++I)
    if (uint64_t Other = Value ^ bit(I);
        Wanted.admits(0, Other) != (IsNan && Wanted.Type.isNan(Other)))
      return false;
  return Wanted.admits(0, Value);
}

} // namespace lanesmith
