#include "ir/features/Detect.h"
#include "tests/ir/Programs.h"

namespace lanesmith {
namespace {

/// A program with a feature, and one as like it as can be without.
struct Twins {
  Feature Wanted;
  std::string With, Without;
};

constexpr const char *InLanes = "lane = [[1], [2], [4], [8], [16]]";
constexpr const char *InRegisters = "register = [[1], [2], [4], [8], [16]], "
                                    "lane = [[0], [0], [0], [0], [0]]";
constexpr const char *OneWarp = "sm_90 warps 1 ctas 1 arena 64", *TwoWarps = "sm_90 warps 2 ctas 1",
                     *TwoCtas = "sm_90 warps 1 ctas 2";

std::string laidOut(const std::string &Type, const std::string &Bases) {
  return "tensor<" + Type + ", #lane.layout<" + Bases + ">>";
}

/// `Body` after a load of %0, with T for its type.
std::string after(const std::string &Type, const std::string &Body = "",
                  const std::string &Launch = OneWarp, const std::string &Recipe = "bits") {
  return program(kernel(replaced("%0 = lane.load " + Recipe + " seed 0 : T\n" + Body, "T", Type)),
                 Launch);
}

std::string reduce(const std::string &Combiner, const std::string &Type = "tile<32xi32>",
                   const std::string &Options = "", const std::string &Launch = OneWarp) {
  return after(Type, "lane.reduce " + Combiner + " %0 axis 0 " + Options + " : T", Launch);
}

std::string pair(const std::string &Combiners, const std::string &Second = "tile<32xi32>",
                 const std::string &Uses = "") {
  return after("tile<32xi32>", "%1 = lane.iota axis 0 : " + Second + "\n%2:2 = lane.reduce " +
                                   Combiners + " %0, %1 axis 0 : T, " + Second + "\n" + Uses);
}

std::string convert(const std::string &From, const std::string &To, const char *Launch = OneWarp) {
  return after(laidOut("32xi8", From), "lane.convert %0 : T to #lane.layout<" + To + ">", Launch);
}

/// A kernel, with B for a buffer's type, and callees for it.
std::string plain(const std::string &Body, const std::string &More = "") {
  return replaced(program(kernel(Body) + More + R"(
      func.func private @leaf() { return }
      func.func private @tensor(%a: tensor<i8>) { return }
      func.func private @buffer(%a: B) { return })"),
                  "B", "!lane.buffer<i8>");
}

void addAlternatives(std::vector<Twins> &Table) {
  using enum Feature;
  for (auto [F, Type] : {std::pair(I1, "i1"),
                         {I8, "i8"},
                         {I16, "i16"},
                         {I32, "i32"},
                         {I64, "i64"},
                         {F16, "f16"},
                         {BF16, "bf16"},
                         {F32, "f32"},
                         {F64, "f64"}})
    Table.push_back({F, after(std::string("tensor<") + Type + ">"),
                     after(F == F16 ? "tensor<bf16>" : "tensor<f16>")});
  for (auto [F, Name] : {std::pair(Add, "addi"),
                         {Add, "addf"},
                         {Mul, "muli"},
                         {Mul, "mulf"},
                         {Min, "minsi"},
                         {Min, "minui"},
                         {Min, "minnumf"},
                         {Min, "minimumf"},
                         {Max, "maxsi"},
                         {Max, "maxui"},
                         {Max, "maxnumf"},
                         {Max, "maximumf"},
                         {And, "andi"},
                         {Or, "ori"},
                         {Xor, "xori"}})
    Table.push_back(
        {F, reduce(Name, llvm::StringRef(Name).ends_with("f") ? "tile<2xf32>" : "tile<2xi8>"),
         pair("argmin")});
  Table.insert(Table.end(),
               {{ArgMin, pair("argmin"), pair("argmax")},
                {ArgMax, pair("argmax"), pair("argmin")},
                {Rank1, reduce("ori", "tile<2xi8>"), reduce("ori", "tile<2x1xi8>")},
                {Rank2, reduce("ori", "tile<2x1xi8>"), after("tile<2x1xi8>")},
                {Rank3, reduce("ori", "tile<2x1x2xi8>"), reduce("ori", "tile<2x2xi8>")},
                {Rank4, reduce("ori", "tile<2x1x2x1xi8>"), reduce("ori", "tile<2x1x2xi8>")}});
}

void addLayouts(std::vector<Twins> &Table) {
  using enum Feature;
  const std::string Lanes = InLanes, Swapped = "lane = [[2], [1], [4], [8], [16]]";
  const std::string Half = "lane = [[1], [2], [4], [8], [0]]";
  const std::string High = "lane = [[0], [2], [4], [8], [16]]";
  auto Load = [](const std::string &Bases) { return after(laidOut("32xi8", Bases)); };
  auto Over = [](const std::string &Bases, const char *Launch = OneWarp) {
    return reduce("ori", laidOut("32xi8", Bases), "", Launch);
  };
  Table.insert(
      Table.end(),
      {{Blocked, Load(Lanes), Load(Swapped)},
       {Mma,
        after(laidOut("8x8xi8", "register = [[0, 1]], "
                                "lane = [[0, 2], [0, 4], [1, 0], [2, 0], [4, 0]]")),
        after("tile<8x8xi8>")},
       {Scrambled, Load(Swapped), Load(Lanes)},
       {XorBases, Load("lane = [[1], [3], [4], [8], [16]]"), Load(Lanes)},
       {ZeroBases, after("tile<16xi8>"), Over(Lanes)},
       {InThread, Over(InRegisters), Over(Lanes)},
       {CrossLane, Over(Lanes), Over(InRegisters)},
       {SplitLanes, Over("register = [[16]], lane = [[1], [0], [2], [4], [8]]"), Over(Swapped)},
       {CrossWarp, Over(Half + ", warp = [[16]]", TwoWarps),
        Over(Lanes + ", warp = [[16]]", TwoWarps)},
       {CrossCta, Over(Half + ", block = [[16]]", TwoCtas),
        Over(Lanes + ", block = [[0]]", TwoCtas)},
       {Convert, convert(Lanes, Lanes), Load(Lanes)},
       {ConvertInThread, convert(InRegisters, Lanes), convert(Lanes, InRegisters)},
       {ConvertInWarp, convert(Lanes, Swapped), convert(Lanes, Lanes)},
       {ConvertInCta, convert(Half + ", warp = [[16]]", High + ", warp = [[1]]", TwoWarps),
        convert(Lanes + ", warp = [[0]]", High + ", warp = [[1]]", TwoWarps)},
       {ConvertInCluster, convert(Half + ", block = [[16]]", High + ", block = [[1]]", TwoCtas),
        convert(Lanes + ", block = [[0]]", High + ", block = [[1]]", TwoCtas)}});
}

void addReductions(std::vector<Twins> &Table) {
  using enum Feature;
  auto Drawn = [](const char *Type, const char *Recipe) {
    return after(Type, "lane.reduce addf %0 axis 0 : T", OneWarp, Recipe);
  };
  auto AllOver = [](const char *Type, const std::string &First) {
    return reduce("addi", laidOut(Type, std::string(InLanes) + ", warp = [[32]]"),
                  First + " allreduce", TwoWarps);
  };
  const std::string Sum = reduce("addi"), All = reduce("addi", "tile<32xi32>", "allreduce");
  const std::string First = "lane.store %2#0 : tensor<i32>\n";
  const std::string Twice = "%1 = lane.reduce ori %0 axis 0 : T\n";
  Table.insert(
      Table.end(),
      {{Tuples, pair("addi, ori"), pair("argmin")},
       {Partial, reduce("ori", "tile<4xi8>", "first 3"), reduce("ori", "tile<4xi8>", "first 4")},
       {UnitAxis, reduce("ori", "tile<1xi8>"), reduce("ori", "tile<2x1xi8>")},
       {UnitAxis, reduce("ori", "tile<4xi8>", "first 1"), reduce("ori", "tile<4xi8>", "first 2")},
       {AllReduce, All, Sum},
       {AllReduceWarp, All, AllOver("64xi32", "")},
       {AllReduceWarps, AllOver("64xi32", ""), AllOver("64xi32", "first 33")},
       {AllReduceTree, AllOver("64xi8", ""), AllOver("64xi32", "")},
       {InexactSums, Drawn("tile<4xf32>", "reals"), Drawn("tile<4xf32>", "range(1, 2)")},
       {SpecialFloats, Drawn("tile<4xf32>", "nans(2)"),
        after("tile<4xi8>", "", OneWarp, "edges(2)")},
       {Unsigned, reduce("maxui"), reduce("maxsi")},
       {NanPropagation, reduce("minimumf", "tile<2xf16>"), reduce("minnumf", "tile<2xf16>")},
       {MixedWidths, pair("argmin", "tile<32xi8>"), pair("argmin")},
       {UnusedMember, pair("argmin", "tile<32xi32>", First),
        pair("argmin", "tile<32xi32>", First + "lane.store %2#1 : tensor<i32>")},
       {Chained, after("tile<2x2xi8>", Twice + "lane.reduce ori %1 axis 0 : tile<2xi8>"),
        after("tile<2x2xi8>", Twice + "lane.reduce ori %0 axis 1 : T")},
       {Ternary, reduce("addi", "tile<128xi32>"), reduce("addi", "tile<64xi32>")},
       {Packed, reduce("addf", "tile<128xf32>", "", "sm_100 warps 1 ctas 1"),
        reduce("addf", "tile<128xf32>")},
       {Redux, Sum, reduce("addi", "tile<16xi32>")}});
}

void addConstructs(std::vector<Twins> &Table) {
  using enum Feature;
  const std::string Alloc = "%b = lane.alloc : B\n", Slice = "%s = lane.slice at 1 : B\n";
  const std::string Read = "lane.read %b : B to tensor<i8>\n", Call = "call @leaf() : () -> ()\n";
  const std::string Load = "%0 = lane.load bits seed 0 : tensor<i8>\n";
  const std::string Cast = Load + "arith.extsi %0 : tensor<i8> to tensor<i16>";
  const std::string Square = Load + "arith.muli %0, %0 : tensor<i8>";
  const std::string Loop = "%0 = arith.constant 0 : i32\n %1 = arith.constant 1 : i32\n"
                           "scf.for %i = %0 to %1 step %1 : i32 {}";
  const std::string Branch = "%0 = arith.constant true\n scf.if %0 {}";
  const std::string Keep = "lane.temporary \"t\" : !lane.buffer<i8, global>\n";
  const std::string Keeper = "func.func private @keep() {" + Keep + "return }";
  const std::string CallKeeper = "call @keep() : () -> ()\n";
  const std::string TwoDeep = "func.func private @two() {" + Call + "return }";
  const std::string CallTwo = "call @two() : () -> ()\n";
  const std::string User = "func.func private @user() {" + Alloc + Read + "return }";
  const std::string CallUser = "call @user() : () -> ()\n";
  Table.insert(
      Table.end(),
      {{Broadcast, plain(Load + "lane.broadcast %0 axis 0 : tile<2xi8>"), plain(Load)},
       {Elementwise, plain(Square), plain(Cast)},
       {Elementwise, plain(Square), reduce("addi")},
       {Casts, plain(Cast), plain(Square)},
       {Buffers, plain(Alloc), plain(Slice)},
       {Slices, plain(Slice), plain(Alloc)},
       {Views, plain(Alloc + "lane.view %b at 0 : B to B"), plain(Alloc)},
       {Volatile, plain("lane.alloc : !lane.buffer<i8, volatile>\n" + Alloc), plain(Alloc)},
       {OverlappingSlices,
        plain(Slice + "lane.slice at 8 : B\n lane.slice at 0 : !lane.buffer<i16>"),
        plain(Slice + "lane.slice at 2 : B\n lane.slice at 0 : B")},
       {Calls, plain(Call), plain("")},
       {TensorCalls, plain(Load + "call @tensor(%0) : (tensor<i8>) -> ()"), plain(Load + Call)},
       {BufferCalls, plain(Alloc + "call @buffer(%b) : (B) -> ()"), plain(Alloc + Call)},
       {LiveAcrossCall, plain(Alloc + Call + Read), plain(Call + Alloc + Read + Call)},
       {SharedMemory, plain(Alloc), plain(Keep)},
       {CtaExchange, program(kernel("lane.alloc : !lane.buffer<i8>"), TwoCtas), plain(Alloc)},
       {MemoryBeforeCall, plain(Alloc + Read + CallUser, User), plain(Alloc + Read + Call)},
       {MemoryBeforeCall, plain(CallUser + CallUser, User),
        plain(Alloc + Read + CallUser + Read, User)},
       {MemoryAfterCall, plain(CallUser + Alloc + Read, User),
        plain(Alloc + Read + CallUser, User)},
       {SharedCallee, plain(Call + CallTwo, TwoDeep), plain(CallTwo, TwoDeep)},
       {DeepCalls,
        plain("call @three() : () -> ()",
              TwoDeep + "func.func private @three() {" + CallTwo + "return }"),
        plain(CallTwo, TwoDeep)},
       {Loops, plain(Loop), plain(Branch)},
       {Branches, plain(Branch), plain(Loop)},
       {Markers, plain("lane.record begin \"a\""), plain("")},
       {Stages, plain("", kernel("", "next")), plain("")},
       {Clusters, program(kernel(""), TwoCtas), program(kernel(""), TwoWarps)},
       {Temporaries, plain(Keep), plain(Alloc)},
       {PrivateTemporary, plain(Keep + Keep), plain(Keep, kernel(Keep, "next"))},
       {PrivateTemporary, plain(Keep), plain(CallKeeper, Keeper)},
       {SharedTemporary, plain(Keep, Keeper + kernel(CallKeeper, "next")),
        plain(Keep + CallKeeper, Keeper + kernel("", "next"))}});
}

void addRowsAndRanges(std::vector<Twins> &Table) {
  using enum Feature;
  auto Row = [](const std::string &Op) { return after("tile<32xi32>", Op + " : T"); };
  auto Loop = [](const std::string &Range, const std::string &Hint = "") {
    return plain("%0 = arith.constant 0 : i32\n %1 = arith.constant 1 : i32\n"
                 "%2 = arith.addi %1, %1 : i32\n scf.for %i = " +
                 Range + " : i32 {} " + Hint);
  };
  const std::string Scan = Row("lane.scan addi %0 axis 0"), Sort = Row("lane.sort %0 axis 0");
  const std::string Flip = Row("lane.flip %0 axis 0"), Count = "%0 to %1 step %1";
  const std::string Scalar = "%1 = lane.scalar %0 : T\n";
  const std::string Wide = laidOut("1x2xi8", "lane = [[0, 1], [0, 0], [0, 0], [0, 0], [0, 0]]");
  Table.insert(Table.end(),
               {{Division, Row("arith.remui %0, %0"), Row("arith.muli %0, %0")},
                {Splats, after("tensor<i8>", Scalar + "lane.splat %1 : tile<2xi8>"),
                 after("tensor<i8>", Scalar)},
                {Transposes, after(Wide, "lane.transpose %0 order [1, 0] : T"), after(Wide)},
                {Flips, Flip, Sort},
                {Scans, Scan, reduce("addi")},
                {Recurrences, after("tile<32xi32>", "lane.scan affine %0, %0 axis 0 : T, T"), Scan},
                {Sorts, Sort, Flip},
                {Reversed, Row("lane.scan addi %0 axis 0 reverse"), Scan},
                {Reversed, Row("lane.sort %0 axis 0 descending"), Sort},
                {Ranges, Loop("%1 to %1 step %1"), Loop(Count)},
                {Ranges, Loop("%0 to %2 step %1"), Loop(Count)},
                {Unrolling, Loop(Count, "{loop_unroll_factor = 2 : i32}"), Loop(Count)},
                {Flattening, Loop(Count, "{flatten}"), Loop(Count)},
                {Pipelining, Loop(Count, "{num_stages = 2 : i32}"), Loop(Count)},
                {WarpSpecialization, Loop(Count, "{warp_specialize}"), Loop(Count)},
                {WhileLoops, Loop(Count, "{as_while}"), Loop(Count)},
                {NegativeSteps, Loop(Count, "{downwards}"), Loop(Count)}});
}

void addAddressesAndShapes(std::vector<Twins> &Table) {
  using enum Feature;
  auto With = [](const std::string &Op) {
    return after("tile<32xi32>", "%m = arith.cmpi eq, %0, %0 : T\n" + Op);
  };
  auto Load = [&](const std::string &Rest) {
    return With("lane.load_at bits seed 0 length 1 at %0 " + Rest + " : T at T");
  };
  const std::string Branch = "%0 = arith.constant true\n scf.if %0 {}";
  const std::string Reshape = With("lane.reshape %0 : T to tile<2x16xi32>"),
                    Gather = With("lane.gather %0 at %0 axis 0 : T at T to T"),
                    Read = "%b = lane.alloc : !lane.buffer<2xi8>\nlane.read %b ";
  Table.insert(Table.end(),
               {{EarlyReturn, plain(Branch + " {early_return}"), plain(Branch)},
                {Arguments, plain("lane.argument 3"), plain("arith.constant 3 : i32")},
                {Addresses, Load(""), With("")},
                {Masks, Load("if %m else %0"), Load("")},
                {I1, With("arith.andi %m, %m : tile<32xi1>"), Load("if %m else %0")},
                {Pointers, Load("{pointers}"), Load("")},
                {Atomics, With("lane.atomic ori release %0 to bits seed 0 length 1 at %0 : T at T"),
                 With("lane.store_at %0 to bits seed 0 length 1 at %0 : T at T")},
                {Reshapes, Reshape, Gather},
                {Joins, With("lane.join %0, %0 : T to tile<32x2xi32>"), Reshape},
                {Gathers, Gather, Reshape},
                {Histograms, With("lane.histogram %0 : T to T"), Gather},
                {Encodings, plain("lane.alloc {vec = 2 : i32} : B"), plain("lane.alloc : B")},
                {Tiles, plain(Read + "tile [1] : !lane.buffer<2xi8> to tile<1xi8>"),
                 plain(Read + ": !lane.buffer<2xi8> to tile<2xi8>")}});
}

void addLaunchesAndMaths(std::vector<Twins> &Table) {
  using enum Feature;
  const std::string Inexact = std::string(OneWarp) + " inexact";
  auto With = [&](const std::string &Op) { return after("tile<32xf32>", Op, Inexact); };
  auto Sum = [](const char *Hint) { return reduce("addi", "tile<32xi32>", Hint); };
  auto Load = [](const std::string &Hint) {
    return after("tile<32xi32>", "lane.load_at bits seed 0 length 1 at %0 " + Hint + " : T at T");
  };
  Table.insert(
      Table.end(),
      {{BufferChoice, plain("lane.alloc {indexed} : B"), plain("lane.alloc : B")},
       {Grids, program(kernel(""), "sm_90 warps 1 ctas 1 grid [2]"), plain("")},
       {Ragged, after("tile<4xi32>", "", "sm_90 warps 1 ctas 1 ragged [3]"), after("tile<4xi32>")},
       {RaggedThreads, program(kernel(""), "sm_90 warps 1 ctas 1 attributes {threads = 96 : i32}"),
        plain("")},
       {Grids, plain("lane.program_id axis 0"), plain("lane.argument 0")},
       {Handovers, With("lane.handover %0 : T"), With("lane.num_programs axis 0")},
       {Assumptions, plain("%0 = arith.constant true\nlane.assume %0"), plain("")},
       {CacheHints, Load("{caching = 1 : i32}"), Load("")},
       {LibraryCalls, Sum("{library}"), Sum("")},
       {CompileOptions, program(kernel(""), "sm_90 warps 1 ctas 1 attributes {maxnreg = 32 : i32}"),
        plain("")},
       {Maths, With("math.absf %0 : T"), With("arith.negf %0 : T")},
       {Rounding, With(""), after("tile<32xf32>")},
       {Approximations, With("math.exp %0 : T"), With("math.absf %0 : T")},
       {Fp8, With("lane.to_fp8 e4m3 %0 : T to tile<32xi8>"),
        With("arith.fptosi %0 : T to tile<32xi8>")}});
}

void addProducts(std::vector<Twins> &Table) {
  using enum Feature;
  auto Dot = [](const std::string &Batch, const std::string &Format, const std::string &Scales) {
    return plain(llvm::formatv(R"(%a = lane.load bits seed 0 : tile<{0}32x32xi8>
        %s = lane.load bits seed 0 : tile<{0}32x1xi8>
        %c = lane.load bits seed 0 : tile<{0}32x32x{1}>
        lane.dot %a {2}, %a {2} plus %c {3} : tile<{0}32x32xi8>, tile<{0}32x32xi8> to tile<{0}32x32x{1}> {4})",
                               Batch, Format.empty() ? "i32" : "f32", Format, Scales,
                               Scales.empty() ? "" : "scaled tile<32x1xi8>, tile<32x1xi8>")
                     .str());
  };
  const std::string Window = R"(%0 = arith.constant 0 : i32
      %o, %m = lane.window at [%0] of [9] : tile<32xi32>
      lane.load_at bits seed 0 length 9 at %o if %m else %o : tile<32xi32> at tile<32xi32>)";
  Table.insert(Table.end(),
               {{Products, Dot("", "", ""), plain("")},
                {Batches, Dot("2x", "", ""), Dot("", "", "")},
                {Fp8, Dot("", "as e5m2", ""), Dot("", "", "")},
                {BlockScales, Dot("", "as e4m3", "scaled %s, %s"), Dot("", "as e4m3", "")},
                {Descriptors, plain(Window), plain("")}});
}

/// Features that more than one kind of op can give.
void addOtherOps(std::vector<Twins> &Table) {
  using enum Feature;
  auto Both = [](const std::string &Op, const char *Type) {
    return after(Type, "arith." + Op + " %0, %0 : T", OneWarp, "range(1, 2)");
  };
  auto Constant = [](const std::string &Value) { return plain("arith.constant " + Value); };
  auto Listed = [](const std::string &Values) {
    return plain("lane.load values dense<" + Values + "> : tensor<2xf16> : tile<2xf16>");
  };
  const std::string Compare = "%1 = arith.cmpi eq, %0, %0 : T\n";
  const std::string Scalar = "%1 = lane.scalar %0 : T\n";
  Table.insert(
      Table.end(),
      {{NanPropagation, Both("minimumf", "tile<2xf32>"), Both("minnumf", "tile<2xf32>")},
       {NanPropagation, Both("maximumf", "tensor<f16>"), Both("maxnumf", "tensor<f16>")},
       {Unsigned, Both("minui", "tile<2xi8>"), Both("minsi", "tile<2xi8>")},
       {Unsigned, Both("maxui", "tile<2xi8>"), Both("maxsi", "tile<2xi8>")},
       {I64, pair("argmin", "tile<32xi64>"), pair("argmin")},
       {I16, after("tensor<i8>", "arith.extsi %0 : T to tensor<i16>"), after("tensor<i8>")},
       {F64, plain("lane.alloc : !lane.buffer<f64>"), plain("lane.alloc : B")},
       {I1, after("tensor<i8>", Compare + "lane.store %1 : tensor<i1>"),
        after("tensor<i8>", Compare + "arith.select %1, %0, %0 : tensor<i1>, T")},
       {I32, Constant("dense<1> : tensor<i32>"), Constant("1 : i32")},
       {Blocked, Constant("dense<1> : tile<32xi32>"), Constant("dense<1> : tensor<i32>")},
       {SpecialFloats, after("tile<2xf16>"), after("tile<2xf16>", "", OneWarp, "reals")},
       {SpecialFloats, Listed("[1.0, 1.0e-7]"), Listed("[1.0, 0.0]")},
       {SpecialFloats, Constant("dense<0x7C00> : tensor<f16>"), Constant("1.0 : f16")},
       {Elementwise, after("tensor<i8>", Scalar + "arith.addi %1, %1 : i8"),
        after("tensor<i8>", Scalar + "arith.cmpi eq, %1, %1 : i8")}});
}

using Features = ProgramTest;

TEST_F(Features, EachIsFoundWhereItIsAndNotInItsTwin) {
  std::vector<Twins> Table;
  for (auto AddTo : {addAlternatives, addLayouts, addReductions, addConstructs, addRowsAndRanges,
                     addAddressesAndShapes, addLaunchesAndMaths, addProducts, addOtherOps})
    AddTo(Table);
  FeatureSet Untested = FeatureSet::all();
  for (const auto &[Wanted, With, Without] : Table) {
    SCOPED_TRACE(featureName(Wanted).str());
    EXPECT_TRUE(featuresOf(parse(With)).includes(withPrerequisites({Wanted}))) << With;
    EXPECT_FALSE(featuresOf(parse(Without)).has(Wanted)) << Without;
    Untested.set(Wanted, false);
  }
  EXPECT_EQ(Untested.str(), "");
}

TEST_F(Features, AnEmptyKernelHasNone) { EXPECT_EQ(featuresOf(parse(plain(""))).str(), ""); }

TEST_F(Features, NamesParse) {
  for (Feature F : FeatureSet::all().members())
    EXPECT_EQ(llvm::cantFail(FeatureSet::parse(featureName(F))), FeatureSet{F});
  EXPECT_EQ(llvm::cantFail(FeatureSet::parse(" calls, i8,,calls")).str(), "i8,calls");
  EXPECT_THAT(llvm::toString(FeatureSet::parse("i8,call").takeError()),
              testing::StartsWith("unknown feature 'call'; the features are i1, i8, "));
}

TEST_F(Features, PrerequisitesAreClosed) {
  for (Feature F : FeatureSet::all().members())
    EXPECT_EQ(withPrerequisites(withPrerequisites({F})), withPrerequisites({F}));
}

} // namespace
} // namespace lanesmith
