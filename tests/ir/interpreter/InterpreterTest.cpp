#include "ir/interpreter/Interpreter.h"

#include "tests/ir/Programs.h"

using namespace mlir;

namespace lanesmith {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

auto isRefusal(const std::string &Op, const std::string &Cause) {
  return AllOf(ContainsRegex("^t\\.mlir:[0-9]+:[0-9]+: '" + Op + "' "), HasSubstr(Cause));
}

class Interpreting : public ProgramTest {
protected:
  /// The elements of each store, with " | " between stores; or why the program is refused.
  std::string outputsOf(const std::string &Functions) {
    lane::ProgramOp Program = parse(program(Functions));
    llvm::Expected<Interpretation> Wanted = interpret(Program);
    if (!Wanted)
      return llvm::toString(Wanted.takeError());
    std::vector<std::string> Outputs;
    Program.walk([&](lane::StoreOp Store) {
      TensorRef Values = Wanted->Outputs.front().lookup(Store);
      std::vector<std::string> Numbers;
      for (size_t I = 0; Values && I < Values->Elements.size(); ++I)
        Numbers.push_back(StringRef(Values->describe(I)).split(" (").first.str());
      Outputs.push_back(Values ? llvm::join(Numbers, " ") : "never");
    });
    return llvm::join(Outputs, " | ");
  }

  std::string run(const std::string &Body) { return outputsOf(kernel(Body)); }

  /// Defines `Name` as a tensor of one or more dimensions.
  static std::string load(const std::string &Name, const std::string &Values,
                          const std::string &Type) {
    return Name + " = lane.load values dense<" + Values + "> : tensor<" + Type + "> : tile<" +
           Type + ">\n";
  }

  /// Writes `Value` at the start of the arena, then reads and stores a `Read` at `Offset`.
  std::string reinterpret(const std::string &Define, const std::string &Written,
                          const std::string &Read, unsigned Offset = 0) {
    return run(Define + llvm::formatv(R"(
        %w = lane.slice at 0 : !lane.buffer<{0}>
        lane.write %v to %w : tile<{0}> to !lane.buffer<{0}>
        %r = lane.slice at {2} : !lane.buffer<{1}>
        %x = lane.read %r : !lane.buffer<{1}> to tile<{1}>
        lane.store %x : tile<{1}>)",
                                      Written, Read, Offset)
                            .str());
  }
};

TEST_F(Interpreting, RecipesNeverChange) {
  std::string Table = llvm::ExitOnError()(
      lane::readCaseText(LANESMITH_SOURCE_DIR "/tests/ir/interpreter/Inputs/recipes.txt"));
  unsigned Rows = 0;
  for (StringRef Line : llvm::drop_begin(llvm::split(StringRef(Table).trim(), '\n'))) {
    auto [Source, Pinned] = Line.split(" = ");
    auto [Recipe, Type] = Source.split(" : ");
    Operation *Load = lastOp(("lane.load " + Recipe + " : tile<16x16x" + Type + ">").str());
    TensorRef Values = llvm::cantFail(interpret(lane::programOf(Load))).Inputs.lookup(Load);
    std::string Found;
    unsigned __int128 Checksum = 0;
    for (auto [I, E] : llvm::enumerate(Values->Elements)) {
      Found += I < 4 ? llvm::utohexstr(E.Value, /*LowerCase=*/true) + " " : "";
      Checksum = (Checksum * 1000003 + E.Value) % lowBits(61);
    }
    EXPECT_EQ(Found + "/ " + llvm::utohexstr(Checksum, /*LowerCase=*/true), Pinned.str())
        << Source.str();
    ++Rows;
  }
  EXPECT_EQ(Rows,
            (lane::getMaxEnumValForPattern() + 1) * (IntegerTypes.size() + FloatTypes.size()));
}

TEST_F(Interpreting, ARangeMaySpanEveryInteger) {
  EXPECT_EQ(
      run("%0 = lane.load range(-9223372036854775808, 9223372036854775807) seed 7 : tile<1xi64>\n"
          "%1 = lane.load bits seed 7 : tile<1xi64>\n"
          "%2 = arith.xori %0, %1 : tile<1xi64>\n lane.store %2 : tile<1xi64>"),
      "-9223372036854775808");
}

TEST_F(Interpreting, ValuesAndConstantsOfEveryType) {
  for (std::string Type : llvm::concat<const char *const>(IntegerTypes, FloatTypes)) {
    std::string Point = Type[0] == 'i' ? "" : ".0";
    EXPECT_EQ(run(load("%0", "[0" + Point + ", 1" + Point + "]", "2x" + Type) +
                  replaced("%1 = arith.constant dense<1" + Point + R"(> : tile<2xT>
                            lane.store %0 : tile<2xT>
                            lane.store %1 : tile<2xT>)",
                           "T", Type)),
              "0 1 | 1 1")
        << Type;
  }
}

TEST_F(Interpreting, IotaCountsAlongItsAxisAndWraps) {
  EXPECT_EQ(run("%0 = lane.iota axis 1 : tile<2x4x2xi8>\n lane.store %0 : tile<2x4x2xi8>"),
            "0 0 1 1 2 2 3 3 0 0 1 1 2 2 3 3");
  EXPECT_EQ(run("%0 = lane.iota axis 0 : tile<4xi1>\n lane.store %0 : tile<4xi1>"), "0 1 0 1");
}

TEST_F(Interpreting, ReducesAndBroadcastsAlongEachAxisOfEachRank) {
  for (const Coordinates &Extents :
       std::vector<Coordinates>{{1}, {8}, {4, 2}, {1, 4}, {2, 8, 4}, {4, 2, 1, 4}, {2, 4, 2, 8}})
    for (unsigned Axis = 0; Axis < Extents.size(); ++Axis)
      for (int64_t First = 1; First <= Extents[Axis]; ++First) {
        std::string Type = llvm::formatv("tile<{0:$[x]}xi64>", llvm::iterator_range(Extents));
        Operation *Store = lastOp(llvm::formatv(R"(
            %0 = lane.load bits seed 1 : {0}
            %1 = lane.reduce addi %0 axis {1} first {2} : {0}
            %2 = lane.broadcast %1 axis {1} : {0}
            lane.store %2 : {0})",
                                                Type, Axis, First));
        Interpretation Wanted = llvm::cantFail(interpret(lane::programOf(Store)));
        const Tensor &Input = *Wanted.Inputs.begin()->second,
                     &Output = *Wanted.Outputs.front().at(Store);
        Shape S(Extents);
        for (Bits Index = 0; Index < S.size(); ++Index) {
          uint64_t Sum = 0;
          Coordinates At = S.coordinates(Index);
          for (At[Axis] = 0; At[Axis] < First; ++At[Axis])
            Sum += Input.Elements[S.index(At)].Value;
          ASSERT_EQ(Output.Elements[Index].Value, Sum) << Type << " axis " << Axis << " " << First;
        }
      }
}

TEST_F(Interpreting, EachMemberOfATupleHasItsOwnCombiner) {
  EXPECT_EQ(run(load("%a", "[100, 100, 100, 1]", "4xi8") +
                load("%b", "[3.0, -1.0, 7.0, -1.0]", "4xf16") +
                load("%c", "[5, 9, 9, 2]", "4xi64") + R"(
      %i = lane.iota axis 0 : tile<4xi32>
      %r:5 = lane.reduce addi, argmin, argmax %a, %b, %i, %c, %i axis 0
          : tile<4xi8>, tile<4xf16>, tile<4xi32>, tile<4xi64>, tile<4xi32>
      lane.store %r#0 : tensor<i8>
      lane.store %r#1 : tensor<f16>
      lane.store %r#2 : tensor<i32>
      lane.store %r#3 : tensor<i64>
      lane.store %r#4 : tensor<i32>)"),
            "45 | -1 | 1 | 9 | 1");
}

TEST_F(Interpreting, CertifiesOnlyRegionsThatAreNamedCombiners) {
  auto Reduce = [&](const std::string &Body) {
    return run(load("%0", "[1, 2, 3, 4]", "4xi8") + "%1 = lane.reduce %0 axis 0 : tile<4xi8> {\n" +
               "^bb0(%a: i8, %b: i8):\n" + Body + "\nlane.yield %c : i8 }\n" +
               "lane.store %1 : tensor<i8>");
  };
  EXPECT_EQ(Reduce("%c = arith.addi %b, %a : i8"), "10");
  for (const char *Body : {"%c = arith.subi %a, %b : i8", "%c = arith.addi %a, %a : i8",
                           "%d = arith.addi %a, %b : i8\n %c = arith.addi %d, %b : i8",
                           "%d = arith.shli %a, %b : i8\n %c = arith.addi %a, %b : i8"})
    EXPECT_THAT(Reduce(Body), isRefusal("lane.reduce", "not known to be commutative")) << Body;
}

TEST_F(Interpreting, AnArgminRegionMustBreakTiesOnTheIndex) {
  const std::string Text = load("%0", "[2, 1, 1, 4]", "4xi8") + R"(
      %1 = lane.iota axis 0 : tile<4xi8>
      %2:2 = lane.reduce %0, %1 axis 0 : tile<4xi8>, tile<4xi8> {
      ^bb0(%a: i8, %i: i8, %b: i8, %j: i8):
        %less = arith.cmpi slt, %a, %b : i8
        %same = arith.cmpi eq, %a, %b : i8
        %early = arith.cmpi slt, %i, %j : i8
        %tie = arith.andi %early, %same : i1
        %wins = arith.ori %less, %tie : i1
        %value = arith.select %wins, %a, %b : i8
        %index = arith.select %wins, %i, %j : i8
        lane.yield %value, %index : i8, i8
      }
      lane.store %2#1 : tensor<i8>)";
  EXPECT_EQ(run(Text), "1");
  for (auto [From, To] : {std::pair("slt, %a", "sle, %a"),
                          {"slt, %a", "ult, %a"},
                          {"slt, %i, %j", "slt, %j, %i"},
                          {"%wins, %i, %j", "%less, %i, %j"}})
    EXPECT_THAT(run(replaced(Text, From, To)), isRefusal("lane.reduce", "not known")) << To;
}

TEST_F(Interpreting, AConversionChangesNoValue) {
  EXPECT_EQ(run(load("%0", "[1, 2, 3, 4]", "4xi8") +
                replaced(R"(
      %1 = lane.convert %0 : tile<4xi8> to LAYOUT
      lane.store %1 : tensor<4xi8, LAYOUT>)",
                         "LAYOUT", "#lane.layout<lane = [[0], [3], [0], [1], [0]]>")),
            "1 2 3 4");
}

TEST_F(Interpreting, AnInexactSumMayOnlyBeStored) {
  const std::string Sum = "%1 = lane.reduce addf %0 axis 0 : tile<2xf16>\n";
  const std::string Exact = load("%0", "[1.0, 2.0]", "2xf16") + Sum;
  const std::string Inexact = load("%0", "[1.0, 4096.0]", "2xf16") + Sum;
  EXPECT_EQ(run(Inexact + "lane.store %1 : tensor<f16>"), "4096");
  for (const char *Use :
       {"arith.negf %1 : tensor<f16>", "lane.scalar %1 : tensor<f16>",
        "lane.broadcast %1 axis 0 : tile<2xf16>", "func.call @f(%1) : (tensor<f16>) -> ()",
        "%b = lane.alloc : !lane.buffer<f16>\n lane.write %1 to %b : tensor<f16> to "
        "!lane.buffer<f16>",
        "%c = arith.constant true\n %r = scf.if %c -> tensor<f16> { scf.yield %1 : tensor<f16> }"
        "else { scf.yield %1 : tensor<f16> }"}) {
    const std::string Callee = "func.func private @f(%a: tensor<f16>) { return }";
    EXPECT_EQ(outputsOf(Callee + kernel(Exact + Use)), "") << Use;
    EXPECT_THAT(outputsOf(Callee + kernel(Inexact + Use)), isRefusal("[a-z.]+", "inexact sum"));
  }
}

TEST_F(Interpreting, ARefusalNamesTheOpAndTheElement) {
  EXPECT_EQ(run(load("%0", "[7, 8]", "2xi8") + "arith.shli %0, %0 : tile<2xi8>"),
            "t.mlir:4:1: 'arith.shli' shifts by the width or more at element 1");
}

TEST_F(Interpreting, OnlyQuietNansAreInputs) {
  EXPECT_EQ(run(load("%0", "[0x7E01, 0x7C00]", "2xf16") + "lane.store %0 : tile<2xf16>"),
            "a NaN +Inf");
  EXPECT_THAT(run(load("%0", "[0x7C00, 0x7C01]", "2xf16")), isRefusal("lane.load", "signalling"));
  EXPECT_THAT(run("arith.constant 0x7F800001 : f32"), isRefusal("arith.constant", "signalling"));
}

TEST_F(Interpreting, SlicesShareLittleEndianBytes) {
  const std::string Words = load("%v", "[0x04030201, 0x3F800000]", "2xi32");
  EXPECT_EQ(reinterpret(Words, "2xi32", "4xi8", 1), "2 3 4 0");
  EXPECT_EQ(reinterpret(Words, "2xi32", "1xf32", 4), "1");
  EXPECT_EQ(reinterpret(Words, "2xi32", "2xbf16", 4), "0 1");
  EXPECT_THAT(reinterpret(Words, "2xi32", "4xi8", 5),
              isRefusal("lane.read", "3, which nothing wrote"));
  EXPECT_EQ(reinterpret(load("%v", "[true, false]", "2xi1"), "2xi1", "1xi16"), "1");
}

TEST_F(Interpreting, BytesMustMakeADefinedValue) {
  auto Undefined = isRefusal("lane.read", "no defined value");
  EXPECT_EQ(reinterpret(load("%v", "[0, 1]", "2xi8"), "2xi8", "2xi1"), "0 1");
  EXPECT_THAT(reinterpret(load("%v", "[0, 2]", "2xi8"), "2xi8", "2xi1"), Undefined);
  EXPECT_EQ(reinterpret(load("%v", "0x7E01", "1xi16"), "1xi16", "1xf16"), "a NaN");
  EXPECT_THAT(reinterpret(load("%v", "0x7C01", "1xi16"), "1xi16", "1xf16"), Undefined);

  const std::string Nans = load("%v", "0x7E00", "2xf16");
  const std::string Zeros = load("%a", "0.0", "2xf16") + load("%b", "-0.0", "2xf16") +
                            "%v = arith.minnumf %a, %b : tile<2xf16>";
  EXPECT_EQ(reinterpret(Nans, "2xf16", "1xf16", 2), "a NaN");
  EXPECT_EQ(reinterpret(Zeros, "2xf16", "1xf16", 2), "a zero");
  EXPECT_EQ(reinterpret(replaced(Zeros, "minnumf", "minimumf"), "2xf16", "1xi16"), "-32768");
  for (const char *Other : {"1xi8", "1xi16", "1xbf16", "1xf32"})
    for (const std::string &Loose : {Nans, Zeros})
      EXPECT_THAT(reinterpret(Loose, "2xf16", Other), Undefined) << Other;
}

TEST_F(Interpreting, AWriteThroughAViewChangesItsBytesAlone) {
  const std::string Text = load("%0", "1.0", "2xf32") + load("%1", "0x4000", "1xi16") + R"(
      %b = lane.alloc : !lane.buffer<2xf32>
      %half = lane.view %b at 4 : !lane.buffer<2xf32> to !lane.buffer<2xi16>
      %top = lane.view %half at 2 : !lane.buffer<2xi16> to !lane.buffer<1xi16>
      lane.write %0 to %b : tile<2xf32> to !lane.buffer<2xf32>
      lane.write %1 to %top : tile<1xi16> to !lane.buffer<1xi16>
      %2 = lane.read %b : !lane.buffer<2xf32> to tile<2xf32>
      lane.store %2 : tile<2xf32>)";
  EXPECT_EQ(run(Text), "1 2");
  EXPECT_THAT(run(replaced(Text, "dense<1.0>", "dense<0x7FC00000>")),
              isRefusal("lane.read", "no defined value at element 1"));
}

TEST_F(Interpreting, OnlyATemporaryOutlivesItsKernel) {
  auto AcrossKernels = [&](const std::string &Make, const std::string &Again, const char *Space) {
    return outputsOf(replaced(kernel(load("%0", "[5, 6]", "2xi8") + "%b = " + Make + " : BUFFER\n" +
                                         "lane.write %0 to %b : tile<2xi8> to BUFFER",
                                     "first") +
                                  kernel("%b = " + Again +
                                         " : BUFFER\n %0 = lane.read %b : BUFFER to tile<2xi8>\n" +
                                         "lane.store %0 : tile<2xi8>"),
                              "BUFFER", std::string("!lane.buffer<2xi8, ") + Space + ">"));
  };
  auto Unwritten = isRefusal("lane.read", "nothing wrote");
  EXPECT_EQ(AcrossKernels("lane.temporary \"t\"", "lane.temporary \"t\"", "global"), "5 6");
  EXPECT_THAT(AcrossKernels("lane.temporary \"t\"", "lane.temporary \"u\"", "global"), Unwritten);
  EXPECT_THAT(AcrossKernels("lane.slice at 0", "lane.slice at 0", "shared"), Unwritten);
}

TEST_F(Interpreting, EachCallHasFreshBuffersAndSharesTheArena) {
  const std::string Text = R"(
      func.func private @exchange(%write: tensor<i1>, %value: tensor<i8>) -> tensor<i8> {
        %b = lane.alloc : !lane.buffer<i8>
        %c = lane.scalar %write : tensor<i1>
        scf.if %c { lane.write %value to %b : tensor<i8> to !lane.buffer<i8> }
        %0 = lane.read %b : !lane.buffer<i8> to tensor<i8>
        return %0 : tensor<i8>
      })" + kernel(R"(
        %yes = arith.constant dense<true> : tensor<i1>
        %no = arith.constant dense<false> : tensor<i1>
        %0 = arith.constant dense<3> : tensor<i8>
        %1 = call @exchange(%yes, %0) : (tensor<i1>, tensor<i8>) -> tensor<i8>
        %2 = arith.addi %1, %1 : tensor<i8>
        %3 = call @exchange(%no, %2) : (tensor<i1>, tensor<i8>) -> tensor<i8>
        lane.store %1 : tensor<i8>
        lane.store %3 : tensor<i8>)");
  EXPECT_THAT(outputsOf(Text), isRefusal("lane.read", "nothing wrote"));
  EXPECT_EQ(outputsOf(replaced(Text, "(%no", "(%yes")), "3 | 6");
  EXPECT_EQ(outputsOf(replaced(Text, "lane.alloc", "lane.slice at 9")), "3 | 3");
}

TEST_F(Interpreting, ACalleeWritesItsCallersBuffer) {
  EXPECT_EQ(outputsOf(R"(
      func.func private @fill(%b: !lane.buffer<2xi8>) {
        %0 = lane.iota axis 0 : tile<2xi8>
        lane.write %0 to %b : tile<2xi8> to !lane.buffer<2xi8>
        return
      })" + kernel(R"(
        %b = lane.alloc : !lane.buffer<2xi8>
        call @fill(%b) : (!lane.buffer<2xi8>) -> ()
        %0 = lane.read %b : !lane.buffer<2xi8> to tile<2xi8>
        lane.store %0 : tile<2xi8>)")),
            "0 1");
}

TEST_F(Interpreting, ALoopCarriesItsValuesAndItsLastStoreCounts) {
  const std::string Text = R"(
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %n = arith.constant TRIPS : i32
      %zero = arith.constant dense<0> : tensor<i8>
      %one = arith.constant dense<1> : tensor<i8>
      %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %one, %b = %zero)
          -> (tensor<i8>, tensor<i8>) : i32 {
        %next = arith.addi %a, %b : tensor<i8>
        lane.store %b : tensor<i8>
        %second = arith.cmpi eq, %i, %c1 : i32
        scf.if %second { lane.store %next : tensor<i8> }
        scf.yield %next, %a : tensor<i8>, tensor<i8>
      }
      lane.store %r#0 : tensor<i8>
      lane.store %r#1 : tensor<i8>)";
  EXPECT_EQ(run(replaced(Text, "TRIPS", "0")), "never | never | 1 | 0");
  EXPECT_EQ(run(replaced(Text, "TRIPS", "6")), "5 | 2 | 13 | 8");
}

TEST_F(Interpreting, ABranchRunsOneSide) {
  const std::string Text = R"(
      %c = arith.constant CONDITION
      %8 = arith.constant dense<8> : tensor<i8>
      %r = scf.if %c -> tensor<i8> {
        %0 = arith.muli %8, %8 : tensor<i8>
        scf.yield %0 : tensor<i8>
      } else {
        %0 = arith.shli %8, %8 : tensor<i8>
        scf.yield %0 : tensor<i8>
      }
      lane.store %r : tensor<i8>)";
  EXPECT_EQ(run(replaced(Text, "CONDITION", "true")), "64");
  EXPECT_THAT(run(replaced(Text, "CONDITION", "false")), isRefusal("arith.shli", "width"));
}

TEST_F(Interpreting, MarkersComeInTheOrderOfEachKernelsRun) {
  Interpretation Wanted = llvm::cantFail(interpret(parse(program(
      "func.func private @f() { lane.record begin \"f\"\n lane.record end \"f\"\n return }" +
      kernel(R"(
        %c0 = arith.constant 0 : i32
        %c1 = arith.constant 1 : i32
        %c2 = arith.constant 2 : i32
        lane.record begin "k"
        scf.for %i = %c0 to %c2 step %c1 : i32 { func.call @f() : () -> () }
        lane.record end "k")") +
      kernel("", "silent") + kernel("call @f() : () -> ()", "last")))));
  std::vector<std::string> Traces;
  for (const std::vector<lane::RecordOp> &Markers : Wanted.Markers) {
    Traces.emplace_back();
    for (lane::RecordOp Marker : Markers)
      Traces.back() += (Marker.getEdge() == lane::Edge::Begin ? "+" : "-") + Marker.getName().str();
  }
  EXPECT_THAT(Traces, testing::ElementsAre("+k+f-f+f-f-k", "", "+f-f"));
}

TEST_F(Interpreting, TheBudgetCoversTheWholeProgram) {
  const std::string Loops = R"(
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %n = arith.constant 1024 : i32
      scf.for %i = %c0 to %n step %c1 : i32 { scf.for %j = %c0 to %n step %c1 : i32 {} })";
  EXPECT_EQ(run(Loops), "");
  EXPECT_THAT(outputsOf(kernel(Loops, "a") + kernel(Loops, "b")), isRefusal("[a-z.]+", "budget"));
  EXPECT_THAT(run("lane.alloc : !lane.buffer<200000000xi8>"), isRefusal("lane.alloc", "budget"));
  EXPECT_THAT(run("lane.temporary \"t\" : !lane.buffer<200000000xi8, global>"),
              isRefusal("lane.temporary", "budget"));
}

TEST_F(Interpreting, AnOpThatFailsLeavesMemoryAsItWas) {
  Operation *Read = lastOp(R"(
      %b = lane.alloc : !lane.buffer<i8>
      %1 = arith.constant dense<1> : tensor<i8>
      %8 = arith.constant dense<8> : tensor<i8>
      %c = arith.constant true
      lane.write %1 to %b : tensor<i8> to !lane.buffer<i8>
      scf.if %c {
        lane.write %8 to %b : tensor<i8> to !lane.buffer<i8>
        arith.shli %8, %8 : tensor<i8>
      }
      lane.read %b : !lane.buffer<i8> to tensor<i8>)");
  Interpreter Machine;
  Machine.startKernel(lane::programOf(Read));
  for (Operation &Op : Read->getBlock()->without_terminator())
    ASSERT_EQ(llvm::errorToBool(Machine.execute(&Op)), isa<scf::IfOp>(Op));
  EXPECT_EQ(Machine.tensor(Read->getResult(0)).describe(0), "1 (0x01)");
}

} // namespace
} // namespace lanesmith
