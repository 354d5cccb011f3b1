// Integer and bit instructions against APInt, or against the ISA's definition bit by bit.

#include "tests/device/simulator/Semantics.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lanesmith::test {
namespace {

struct Integer {
  bool Signed;
  unsigned Bits;

  std::string suffix() const { return (Signed ? ".s" : ".u") + utostr(Bits); }
  std::string untyped() const { return ".b" + utostr(Bits); }
  /// Wide enough that nothing overflows.
  APInt exact(const APInt &X) const { return Signed ? X.sext(160) : X.zext(160); }

  APInt clamp(const APInt &Exact) const {
    APInt Least = exact(Signed ? APInt::getSignedMinValue(Bits) : APInt::getZero(Bits));
    APInt Greatest = exact(Signed ? APInt::getSignedMaxValue(Bits) : APInt::getMaxValue(Bits));
    return APIntOps::smin(APIntOps::smax(Exact, Least), Greatest);
  }
};

constexpr Integer U32{false, 32}, S32{true, 32};
constexpr Integer Integers[] = {{false, 16}, {true, 16}, U32, S32, {false, 64}, {true, 64}};

APInt number(uint64_t Value) { return {64, Value}; }

APInt fromBits(unsigned Bits, function_ref<bool(unsigned)> Bit) {
  APInt Result(Bits, 0);
  for (unsigned Index = 0; Index < Bits; ++Index)
    Result.setBitVal(Index, Bit(Index));
  return Result;
}

void verify(const Form &F) {
  check(F);
  checkUnknownBits(F);
}

TEST(Integer, Arithmetic) {
  for (Integer T : Integers) {
    Domain D = integers(T.Bits);
    std::string S = T.suffix();
    auto Product = [=](Operands X) { return T.exact(X[0]) * T.exact(X[1]); };
    auto Binary = [&](const std::string &Name, auto Reference) {
      verify({Name + S, T.Bits, {D, D}, [=](Operands X) {
                return Reference(T.exact(X[0]), T.exact(X[1]));
              }});
    };
    Binary("add", std::plus<APInt>());
    Binary("sub", std::minus<APInt>());
    Binary("mul.lo", std::multiplies<APInt>());
    Binary("mul.hi", [=](const APInt &A, const APInt &B) { return (A * B).ashr(T.Bits); });
    Binary("min", APIntOps::smin);
    Binary("max", APIntOps::smax);
    Binary("div", [](const APInt &A, const APInt &B) { return B.isZero() ? ~B : A.sdiv(B); });
    Binary("rem", [](const APInt &A, const APInt &B) { return B.isZero() ? ~B : A.srem(B); });
    verify({"mad.lo" + S, T.Bits, {D, D, D}, [](Operands X) { return X[0] * X[1] + X[2]; }});
    verify({"mad.hi" + S, T.Bits, {D, D, D}, [=](Operands X) {
              return Product(X).ashr(T.Bits) + T.exact(X[2]);
            }});
    verify({"sad" + S, T.Bits, {D, D, D}, [=](Operands X) {
              return (T.exact(X[0]) - T.exact(X[1])).abs() + T.exact(X[2]);
            }});
    if (T.Bits < 64) {
      verify({"mul.wide" + S, 2 * T.Bits, {D, D}, Product});
      verify({"mad.wide" + S, 2 * T.Bits, {D, D, integers(2 * T.Bits)}, [=](Operands X) {
                return Product(X) + T.exact(X[2]);
              }});
    }
    if (T.Signed) {
      verify({"neg" + S, T.Bits, {D}, [](Operands X) { return -X[0]; }});
      verify({"abs" + S, T.Bits, {D}, [](Operands X) { return X[0].abs(); }});
    }
  }
}

TEST(Integer, SaturatingAndNarrowProducts) {
  Domain D = integers(32);
  verify({"add.sat.s32", 32, {D, D}, [](Operands X) { return X[0].sadd_sat(X[1]); }});
  verify({"sub.sat.s32", 32, {D, D}, [](Operands X) { return X[0].ssub_sat(X[1]); }});
  verify({"mad.hi.sat.s32", 32, {D, D, D}, [](Operands X) {
            return APIntOps::mulhs(X[0], X[1]).sadd_sat(X[2]);
          }});
  for (Integer T : {U32, S32}) {
    auto Product = [=](Operands X) { return T.exact(X[0].trunc(24)) * T.exact(X[1].trunc(24)); };
    verify({"mul24.lo" + T.suffix(), 32, {D, D}, Product});
    verify({"mul24.hi" + T.suffix(), 32, {D, D}, [=](Operands X) { return Product(X).ashr(16); }});
    verify({"mad24.lo" + T.suffix(), 32, {D, D, D}, [=](Operands X) {
              return Product(X).trunc(32) + X[2];
            }});
    for (Integer Other : {U32, S32}) {
      auto Dot = [=](unsigned Terms, unsigned FirstByte) {
        return [=](Operands X) {
          APInt Sum = T.exact(X[2]);
          for (unsigned N = 0; N < Terms; ++N)
            Sum += T.exact(X[0].extractBits(32 / Terms, N * 32 / Terms)) *
                   Other.exact(X[1].extractBits(8, 8 * (FirstByte + N)));
          return Sum;
        };
      };
      verify({"dp4a" + T.suffix() + Other.suffix(), 32, {D, D, D}, Dot(4, 0)});
      verify({"dp2a.lo" + T.suffix() + Other.suffix(), 32, {D, D, D}, Dot(2, 0)});
      verify({"dp2a.hi" + T.suffix() + Other.suffix(), 32, {D, D, D}, Dot(2, 2)});
    }
  }
}

TEST(Integer, Packed) {
  Domain D = pairs(integers(16));
  auto Halves = [&](const std::string &Code, auto Reference) {
    verify({Code, 32, {D, D}, [=](Operands X) {
              auto Half = [&](unsigned At) -> APInt {
                return Reference(X[0].extractBits(16, At), X[1].extractBits(16, At));
              };
              return Half(16).concat(Half(0));
            }});
  };
  Halves("add.s16x2", std::plus<APInt>());
  Halves("add.u16x2", std::plus<APInt>());
  Halves("min.s16x2", APIntOps::smin);
  Halves("max.s16x2", APIntOps::smax);
  Halves("min.u16x2", APIntOps::umin);
  Halves("max.u16x2", APIntOps::umax);
  auto Relu = [](const APInt &X) { return X.isNegative() ? APInt(X.getBitWidth(), 0) : X; };
  Halves("min.relu.s16x2",
         [=](const APInt &A, const APInt &B) { return Relu(APIntOps::smin(A, B)); });
  verify({"max.relu.s32", 32, {integers(32), integers(32)}, [=](Operands X) {
            return Relu(APIntOps::smax(X[0], X[1]));
          }});
}

TEST(Integer, CarriesChain) {
  Domain D = integers(64);
  auto InHalves = [](const std::string &Code) {
    return "mov.b64 {%r0, %r1}, a; mov.b64 {%r2, %r3}, b;" + Code + "mov.b64 d, {%r4, %r5};";
  };
  verify(
      {InHalves("add.cc.u32 %r4, %r0, %r2; addc.u32 %r5, %r1, %r3;"), 64, {D, D}, [](Operands X) {
         return X[0] + X[1];
       }});
  verify(
      {InHalves("sub.cc.u32 %r4, %r0, %r2; subc.u32 %r5, %r1, %r3;"), 64, {D, D}, [](Operands X) {
         return X[0] - X[1];
       }});
  verify({InHalves("mad.lo.cc.u32 %r4, %r0, %r1, %r2; madc.hi.u32 %r5, %r0, %r1, %r3;"),
          64,
          {D, D},
          [](Operands X) { return X[0].getLoBits(32) * X[0].lshr(32) + X[1]; }});
  verify({"add.cc.u64 %d3, a, b; addc.cc.u64 %d3, a, c; addc.u64 d, 0, 0;",
          64,
          {D, D, D},
          [](Operands X) {
            return (X[0].concat(X[0]).zext(129) + X[2].concat(X[1]).zext(129)).lshr(128);
          }});
}

TEST(Integer, Comparisons) {
  for (Integer T : Integers) {
    Domain D = integers(T.Bits);
    for (const auto &[Name, Holds] : std::initializer_list<std::pair<std::string, int>>{
             {"lt", 1}, {"eq", 2}, {"le", 3}, {"gt", 4}, {"ne", 5}, {"ge", 6}})
      verify(
          {"setp." + Name + T.suffix(), 1, {D, D}, [=](Operands X) {
             return number(Holds >> (T.exact(X[0]).slt(T.exact(X[1])) ? 0 : X[0] == X[1] ? 1 : 2));
           }});
    verify({"selp" + T.suffix(), T.Bits, {D, D, integers(1)}, [](Operands X) {
              return X[2].isOne() ? X[0] : X[1];
            }});
    verify({"slct" + T.suffix() + ".s32", T.Bits, {D, D, integers(32)}, [](Operands X) {
              return X[2].isNegative() ? X[1] : X[0];
            }});
  }
  Domain D = integers(32), P = integers(1);
  verify({"setp.lo.and.u32", 1, {D, D, P}, [](Operands X) {
            return number(X[0].ult(X[1]) && X[2].isOne());
          }});
  verify({"setp.hs.or.u32 d, a, b, !c;", 1, {D, D, P}, [](Operands X) {
            return number(X[0].uge(X[1]) || X[2].isZero());
          }});
  verify({"setp.gt.xor.s32 %p0|d, a, b, c;", 1, {D, D, P}, [](Operands X) {
            return number(X[0].sle(X[1]) != X[2].isOne());
          }});
  verify({"set.lt.u32.s32", 32, {D, D}, [](Operands X) { return -number(X[0].slt(X[1])); }});
  verify(
      {"set.eq.f32.b32", 32, {D, D}, [](Operands X) { return APInt::floatToBits(X[0] == X[1]); }});
}

TEST(Integer, Conversions) {
  std::vector<Integer> All{{false, 8}, {true, 8}};
  append_range(All, Integers);
  for (Integer To : All)
    for (Integer From : All) {
      std::string Types = To.suffix() + From.suffix();
      for (unsigned RegisterBits : {std::max(To.Bits, 16U), 64U})
        verify({"cvt" + Types, RegisterBits, {integers(From.Bits)}, [=](Operands X) {
                  return To.exact(From.exact(X[0]).trunc(To.Bits));
                }});
      if (From.Signed != To.Signed ? From.Signed || To.Bits <= From.Bits : To.Bits < From.Bits)
        verify({"cvt.sat" + Types, To.Bits, {integers(From.Bits)}, [=](Operands X) {
                  return To.clamp(From.exact(X[0]));
                }});
    }
  Domain D = integers(32);
  auto Packed = [](Integer Field) {
    return [=](Operands X) {
      auto Saturated = [&](unsigned N) { return Field.clamp(S32.exact(X[N])).trunc(Field.Bits); };
      return X.back().concat(Saturated(0)).concat(Saturated(1));
    };
  };
  verify({"cvt.pack.sat.s16.s32", 32, {D, D}, Packed({true, 16})});
  verify({"cvt.pack.sat.u8.s32.b32", 32, {D, D, D}, Packed({false, 8})});
  verify({"cvt.pack.sat.s4.s32.b32", 32, {D, D, D}, Packed({true, 4})});
}

TEST(Bits, LogicAndShifts) {
  for (unsigned Bits : {1, 16, 32, 64}) {
    Domain D = integers(Bits);
    std::string S = Bits == 1 ? ".pred" : ".b" + utostr(Bits);
    verify({"and" + S, Bits, {D, D}, [](Operands X) { return X[0] & X[1]; }});
    verify({"or" + S, Bits, {D, D}, [](Operands X) { return X[0] | X[1]; }});
    verify({"xor" + S, Bits, {D, D}, [](Operands X) { return X[0] ^ X[1]; }});
    verify({"not" + S, Bits, {D}, [](Operands X) { return ~X[0]; }});
  }
  for (Integer T : Integers) {
    Domain D = integers(T.Bits);
    verify({"cnot" + T.untyped(), T.Bits, {D}, [](Operands X) { return number(X[0].isZero()); }});
    verify({"shl" + T.untyped(), T.Bits, {D, counts()}, [=](Operands X) {
              return X[0].shl(X[1].getLimitedValue(T.Bits));
            }});
    verify({"shr" + T.suffix(), T.Bits, {D, counts()}, [=](Operands X) {
              return T.exact(X[0]).ashr(X[1].getLimitedValue(T.Bits));
            }});
  }
  Domain D = integers(32);
  for (std::string Mode : {"clamp", "wrap"}) {
    auto Count = [=](const APInt &N) {
      return Mode == "clamp" ? N.getLimitedValue(32) : N.urem(32);
    };
    verify({"shf.l." + Mode + ".b32", 32, {D, D, counts()}, [=](Operands X) {
              return X[1].concat(X[0]).shl(Count(X[2])).lshr(32);
            }});
    verify({"shf.r." + Mode + ".b32", 32, {D, D, counts()}, [=](Operands X) {
              return X[1].concat(X[0]).lshr(Count(X[2]));
            }});
    verify({"bmsk." + Mode + ".b32", 32, {counts(), counts()}, [=](Operands X) {
              return fromBits(32, [&](unsigned I) {
                return I >= Count(X[0]) && I < Count(X[0]) + Count(X[1]);
              });
            }});
    for (Integer T : {U32, S32})
      verify({"szext." + Mode + T.suffix(), 32, {D, counts()}, [=](Operands X) {
                return Count(X[1]) ? T.exact(X[0].trunc(Count(X[1]))) : number(0);
              }});
  }
  for (unsigned Table : {0x1E, 0x80, 0x96, 0xCA, 0xE8})
    verify({"lop3.b32 d, a, b, c, " + utostr(Table) + ";", 32, {D, D, D}, [=](Operands X) {
              return fromBits(32, [&](unsigned I) {
                return Table >> (4 * X[0][I] + 2 * X[1][I] + X[2][I]) & 1;
              });
            }});
}

TEST(Bits, Fields) {
  for (Integer T : ArrayRef(Integers).drop_front(2)) {
    Domain D = integers(T.Bits);
    unsigned Top = T.Bits - 1;
    verify({"bfe" + T.suffix(), T.Bits, {D, counts(), counts()}, [=](Operands X) {
              unsigned At = X[1].urem(256), Length = X[2].urem(256);
              bool Fill = T.Signed && Length && X[0][std::min(At + Length - 1, Top)];
              return fromBits(T.Bits, [&](unsigned I) {
                return I < Length && At + I <= Top ? X[0][At + I] : Fill;
              });
            }});
    verify({"bfi" + T.untyped(), T.Bits, {D, D, counts(), counts()}, [=](Operands X) {
              unsigned At = X[2].urem(256), Length = X[3].urem(256);
              return fromBits(T.Bits, [&](unsigned I) {
                return I >= At && I - At < Length ? X[0][I - At] : X[1][I];
              });
            }});
    verify({"popc" + T.untyped(), 32, {D}, [](Operands X) { return number(X[0].popcount()); }});
    verify({"clz" + T.untyped(), 32, {D}, [](Operands X) { return number(X[0].countl_zero()); }});
    verify({"brev" + T.untyped(), T.Bits, {D}, [](Operands X) { return X[0].reverseBits(); }});
    auto Leading = [=](const APInt &X) { return T.Signed ? X.getNumSignBits() : X.countl_zero(); };
    verify(
        {"bfind" + T.suffix(), 32, {D}, [=](Operands X) { return number(Top - Leading(X[0])); }});
    verify({"bfind.shiftamt" + T.suffix(), 32, {D}, [=](Operands X) {
              return number(Leading(X[0]) > Top ? ~0U : Leading(X[0]));
            }});
  }
  verify({"and.b32 b, b, 31; rem.s32 c, c, 9; fns.b32 d, a, b, c;",
          32,
          {integers(32), counts(), integers(32)},
          [](Operands X) {
            int64_t Base = X[1].urem(32), Offset = X[2].srem(9);
            std::vector<int64_t> Set;
            for (int64_t I = 0; I < 32; ++I)
              if (X[0][I] && (I == Base || (I - Base) * Offset > 0))
                Set.insert(Offset < 0 ? Set.begin() : Set.end(), I);
            size_t Wanted = std::max<int64_t>(std::abs(Offset), 1);
            return number(Wanted <= Set.size() ? Set[Wanted - 1] : -1);
          }});
}

TEST(Bits, PermutesAndPacks) {
  Domain D = integers(32);
  verify({"prmt.b32", 32, {D, D, D}, [](Operands X) {
            return fromBits(32, [&](unsigned I) {
              uint64_t Selector = X[2].extractBitsAsZExtValue(4, I / 8 * 4);
              return X[1].concat(X[0])[Selector % 8 * 8 + (Selector >= 8 ? 7 : I % 8)];
            });
          }});
  using Rule = unsigned (*)(unsigned Selector, unsigned Byte);
  for (auto [Mode, SourceByte] : std::initializer_list<std::pair<std::string, Rule>>{
           {"f4e", [](unsigned S, unsigned B) { return S + B; }},
           {"b4e", [](unsigned S, unsigned B) { return (S - B) % 8; }},
           {"rc8", [](unsigned S, unsigned) { return S; }},
           {"ecl", [](unsigned S, unsigned B) { return std::max(S, B); }},
           {"ecr", [](unsigned S, unsigned B) { return std::min(S, B); }},
           {"rc16", [](unsigned S, unsigned B) { return S % 2 * 2 + B % 2; }}})
    verify({"prmt.b32." + Mode, 32, {D, D, D}, [=](Operands X) {
              return fromBits(32, [&](unsigned I) {
                return X[1].concat(X[0])[8 * SourceByte(X[2].urem(4), I / 8) + I % 8];
              });
            }});
  verify({"mov.b32 {%h0, %h1}, a; mov.b32 d, {%h1, %h0};", 32, {D}, [](Operands X) {
            return X[0].rotl(16);
          }});
  verify({"mov.b64 {%h0, %h1, %h2, %h3}, a; mov.b64 d, {%h3, %h0, %h1, %h2};",
          64,
          {integers(64)},
          [](Operands X) { return X[0].rotl(16); }});
  verify({".reg .b8 x<4>; mov.b32 {x0, x1, x2, x3}, a; mov.b32 d, {x3, x2, x1, x0};",
          32,
          {D},
          [](Operands X) { return X[0].byteSwap(); }});
  verify({"mov.b64 {_, d}, a;", 32, {integers(64)}, [](Operands X) { return X[0].lshr(32); }});
}

} // namespace
} // namespace lanesmith::test
