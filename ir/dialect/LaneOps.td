#ifndef LANE_OPS_TD
#define LANE_OPS_TD

include "ir/dialect/CaseOp.td"
include "ir/dialect/LaneBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

// `movement` names a member of `Movement`, and `version` is the first case format that has the op.
// The op's source file defines the other methods of CaseOp.
class Lane_Op<string mnemonic, string movement, list<Trait> traits = [], int version = 1>
    : Op<Lane_Dialect, mnemonic, traits # [DeclareOpInterfaceMethods<CaseOp>]> {
  let extraClassDefinition =
      "unsigned $cppClass::getFormatVersion() { return " # version # "; }\n" #
      "Movement $cppClass::getMovement() { return Movement::" # movement # "; }";
}

def Lane_ProgramOp : Lane_Op<"program", "Structure",
    [IsolatedFromAbove, SymbolTable, SingleBlock, NoTerminator, NoRegionArguments]> {
  let summary = "kernels, which run in order, and the functions that they call";
  let description = [{
    Public functions are kernels. Each runs once for each program of the `grid`, as a cluster of
    `ctas` CTAs of `warps` warps. `arena` is the bytes of dynamic shared memory that `lane.slice` may
    view, and `records` is how many profiling records each warp keeps. With `inexact`, float
    arithmetic may round. Each extent in `ragged` takes the place of the next power of two.
  }];
  let arguments = (ins I32Attr:$version, Lane_Arch:$arch, I32Attr:$warps, I32Attr:$ctas,
                       OptionalAttr<DenseI32ArrayAttr>:$grid,
                       DefaultValuedAttr<I32Attr, "0">:$arena,
                       DefaultValuedAttr<I32Attr, "16">:$records, UnitAttr:$inexact,
                       OptionalAttr<DenseI32ArrayAttr>:$ragged);
  let regions = (region SizedRegion<1>:$bodyRegion);
  let assemblyFormat = [{
    `version` custom<Version>($version) $arch `warps` $warps `ctas` $ctas (`grid` $grid^)?
    (`arena` $arena^)? (`records` $records^)? (`inexact` $inexact^)? (`ragged` $ragged^)?
    attr-dict-with-keyword $bodyRegion
  }];
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    unsigned getWarpBits() { return ::llvm::Log2_32(getWarps()); }
    unsigned getBlockBits() { return ::llvm::Log2_32(getCtas()); }
    unsigned getThreadsPerCta() { return getWarps() * ::lanesmith::WarpSize; }
    /// The layout of a tensor type of this program.
    ::lanesmith::Layout layoutOf(::mlir::Type type);
    ::llvm::SmallVector<::mlir::func::FuncOp> getKernels();
    /// Ones stand for the extents that the grid lacks.
    std::array<unsigned, MaxGridRank> getGridExtents();
    unsigned getNumPrograms();
  }];
  let extraClassDefinition = [{
    unsigned $cppClass::getFormatVersion() { return getGrid() || getInexact() || getRagged() ? 2 : 1; }
    Movement $cppClass::getMovement() { return Movement::Structure; }
  }];
}

def Lane_LoadOp : Lane_Op<"load", "Source", [MemoryEffects<[MemRead]>]> {
  let summary = "reads an input, given by a recipe or by its values";
  let arguments = (ins AnyAttrOf<[Lane_RecipeAttr, ElementsAttr]>:$source);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "custom<Source>($source) attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Lane_StoreOp : Lane_Op<"store", "Sink", [MemoryEffects<[MemWrite]>]> {
  let summary = "writes an output of its own, with a slot for every copy of every element";
  let arguments = (ins Lane_Tensor:$value);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

class MaskFits<string tensor> : OptionalTypesMatchWith<"the mask has the layout of " # tensor,
    tensor, "mask", "::lanesmith::lane::maskTypeOf($_self)">;

class Lane_ArrayOp<string mnemonic, list<Trait> traits>
    : Lane_Op<mnemonic, "Addressed", traits # [ArrayOp, MaskFits<"offsets">], 2> {
  let hasVerifier = 1;
}
defvar ArrayArguments = (ins Lane_RecipeAttr:$source, I32Attr:$length, Lane_Tensor:$offsets,
                             Optional<Lane_Tensor>:$mask);
defvar ArrayFormat = "custom<Recipe>($source) `length` $length `at` $offsets";

def Lane_LoadAtOp : Lane_ArrayOp<"load_at", [MemoryEffects<[MemRead]>, SameVariadicOperandSize,
    OptionalTypesMatchWith<"the fill value has the result's type", "value", "other", "$_self">]> {
  let summary = "reads an input array at offsets, and gives `other` where the mask is false";
  let arguments = !con(ArrayArguments, (ins Optional<Lane_Tensor>:$other));
  let results = (outs Lane_Tensor:$value);
  let assemblyFormat = !strconcat(ArrayFormat, [{
    (`if` $mask^ `else` $other)? attr-dict `:` type($value) `at` type($offsets)
  }]);
}

def Lane_StoreAtOp : Lane_ArrayOp<"store_at", [MemoryEffects<[MemWrite]>]> {
  let summary = "writes an output array at offsets, where the mask is true";
  let arguments = !con((ins Lane_Tensor:$value), ArrayArguments);
  let assemblyFormat = !strconcat("$value `to` ", ArrayFormat, [{
    (`if` $mask^)? attr-dict `:` type($value) `at` type($offsets)
  }]);
}

def Lane_AtomicOp : Lane_ArrayOp<"atomic", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "combines elements into an output array, and may give what was there";
  let arguments = !con((ins Lane_Combiner:$combiner, Lane_Ordering:$ordering, Lane_Tensor:$value),
                       ArrayArguments);
  let results = (outs Optional<Lane_Tensor>:$old);
  let assemblyFormat = !strconcat("$combiner $ordering $value `to` ", ArrayFormat, [{
    (`if` $mask^)? attr-dict `:` type($value) `at` type($offsets) (`->` type($old)^)?
  }]);
}

def Lane_WindowOp : Lane_Op<"window", "InThread", [Pure,
    TypesMatchWith<"the mask has the layout of the offsets", "offsets", "mask",
                   "::lanesmith::lane::maskTypeOf($_self)">], 2> {
  let summary = "the offsets of a tile in a row-major tensor, and which of them lie within it";
  let description = [{ A target may access such a tile through a tensor descriptor. }];
  let arguments = (ins Variadic<I32>:$corner, DenseI32ArrayAttr:$extents);
  let results = (outs Lane_Tensor:$offsets, Lane_Tensor:$mask);
  let assemblyFormat = "`at` `[` $corner `]` `of` $extents attr-dict `:` type($offsets)";
  let hasVerifier = 1;
  let extraClassDeclaration = [{ ::llvm::SmallVector<int64_t> getStrides(); }];
}

def Lane_ArgumentOp : Lane_Op<"argument", "Source", [Pure], 2> {
  let summary = "a scalar argument of the kernel, whose value the compiler does not see";
  let arguments = (ins I32Attr:$value, UnitAttr:$divisible);
  let results = (outs I32:$result);
  let assemblyFormat = "$value (`divisible` $divisible^)? attr-dict";
  let hasVerifier = 1;
}

class Lane_GridOp<string mnemonic> : Lane_Op<mnemonic, "Source", [Pure], 2> {
  let arguments = (ins ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<2>]>:$axis);
  let results = (outs I32:$result);
  let assemblyFormat = "`axis` $axis attr-dict";
}

def Lane_ProgramIdOp : Lane_GridOp<"program_id"> {
  let summary = "the coordinate of the running program along an axis of the grid";
}

def Lane_NumProgramsOp : Lane_GridOp<"num_programs"> {
  let summary = "the extent of the grid along an axis, which the compiler does not see";
}

def Lane_HandoverOp : Lane_Op<"handover", "Addressed",
    [MemoryEffects<[MemRead, MemWrite]>, AllTypesMatch<["input", "result"]>], 2> {
  let summary = "passes a tensor to the next program of the grid, and gives that of the one before";
  let description = [{
    Each program stores its tensor to a mailbox and sets its flag by a release. It then acquires the
    flag of the program before it, and loads that one's tensor. The first program keeps its own.
  }];
  let arguments = (ins Lane_Tensor:$input);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
  let hasVerifier = 1;
}

def Lane_AssumeOp : Lane_Op<"assume", "Marker", [MemoryEffects<[MemWrite]>], 2> {
  let summary = "tells the compiler of a condition that holds";
  let arguments = (ins I1:$condition);
  let assemblyFormat = "$condition attr-dict";
}

// MLIR 21 has no math.clampf.
def Lane_ClampFOp : Lane_Op<"clampf", "Elementwise",
    [Pure, AllTypesMatch<["input", "least", "most", "result"]>], 2> {
  let summary = "the nearest float between two bounds";
  let arguments = (ins FloatLike:$input, FloatLike:$least, FloatLike:$most);
  let results = (outs FloatLike:$result);
  let assemblyFormat = "$input `to` ` ` `[` $least `,` $most `]` attr-dict `:` type($result)";
}

// An 8-bit float is held as its bits, in an i8, since all that a kernel does with one is to move it.
class Lane_Fp8Op<string mnemonic> : Lane_Op<mnemonic, "Elementwise", [Pure], 2> {
  let arguments = (ins Lane_Fp8:$format, Lane_Tensor:$input);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$format $input attr-dict `:` type($input) `to` type($result)";
  let hasVerifier = 1;
}

def Lane_ToFp8Op : Lane_Fp8Op<"to_fp8"> {
  let summary = "the bits of the nearest finite 8-bit float";
}

def Lane_FromFp8Op : Lane_Fp8Op<"from_fp8"> {
  let summary = "the value of the 8-bit float that has these bits";
}

def Lane_IotaOp : Lane_Op<"iota", "Source", [Pure]> {
  let summary = "each element's coordinate along an axis, wrapped to the element type";
  let arguments = (ins I32Attr:$axis);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "`axis` $axis attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Lane_ReduceOp : Lane_Op<"reduce", "Exchange", [Pure, SingleBlock, IsolatedFromAbove]> {
  let summary = "combines tensors along an axis, in any order";
  let description = [{
    The operands share a shape and a layout, and the results have its slice. The combiner takes
    two tuples of elements and yields one. Where it is made of named combiners, the op prints
    their names and no region. `first` leaves out the axis's later elements, and `allreduce` asks
    for the thread all-reduce strategy.
  }];
  let arguments = (ins Variadic<Lane_Tensor>:$inputs, I32Attr:$axis, OptionalAttr<I32Attr>:$first,
                       UnitAttr:$allreduce);
  let results = (outs Variadic<Lane_Tensor>:$results);
  let regions = (region SizedRegion<1>:$combiner);
  let builders = [OpBuilder<(ins "::mlir::ValueRange":$inputs, "unsigned":$axis,
                                 "::llvm::ArrayRef<Combiner>":$combiners)>];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
  let hasRegionVerifier = 1;
  let extraClassDeclaration = [{
    ::mlir::RankedTensorType getInputType() {
      return ::llvm::cast<::mlir::RankedTensorType>(getInputs().front().getType());
    }
    /// How many elements of the axis are combined.
    int64_t getExtent() { return getFirst().value_or(getInputType().getDimSize(getAxis())); }
  }];
}

def Lane_YieldOp : Lane_Op<"yield", "Structure", [Pure, Terminator, HasParent<"ReduceOp">]> {
  let summary = "the result of a combiner";
  let arguments = (ins Variadic<Lane_Element>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}

def Lane_ScanOp : Lane_Op<"scan", "Exchange", [Pure], 2> {
  let summary = "combines each element with those before it along an axis, in any grouping";
  let description = [{
    The operands share a shape and a layout, which the results keep. With `reverse`, the axis is
    taken from its end.
  }];
  let arguments = (ins Variadic<Lane_Tensor>:$inputs,
                       TypedArrayAttrBase<Lane_Combiner, "combiners">:$combiners, I32Attr:$axis,
                       UnitAttr:$reverse);
  let results = (outs Variadic<Lane_Tensor>:$results);
  let builders = [OpBuilder<(ins "::mlir::ValueRange":$inputs, "unsigned":$axis,
                                 "::llvm::ArrayRef<Combiner>":$combiners, "bool":$reverse)>];
  let assemblyFormat = [{
    custom<CombinerList>($combiners) $inputs `axis` $axis (`reverse` $reverse^)? attr-dict `:`
    type($inputs) `` custom<SameTypes>(ref(type($inputs)), type($results))
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{ ::llvm::SmallVector<Combiner, 2> getNamed(); }];
}

def Lane_SortOp : Lane_Op<"sort", "Exchange", [Pure, AllTypesMatch<["input", "result"]>], 2> {
  let summary = "orders the elements along an axis, integers as signed";
  let arguments = (ins Lane_Tensor:$input, I32Attr:$axis, UnitAttr:$descending);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$input `axis` $axis (`descending` $descending^)? attr-dict `:` type($input)";
  let hasVerifier = 1;
}

def Lane_FlipOp : Lane_Op<"flip", "Exchange", [Pure, AllTypesMatch<["input", "result"]>], 2> {
  let summary = "reverses the elements along an axis";
  let arguments = (ins Lane_Tensor:$input, I32Attr:$axis);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$input `axis` $axis attr-dict `:` type($input)";
  let hasVerifier = 1;
}

def Lane_GatherOp : Lane_Op<"gather", "Exchange", [Pure], 2> {
  let summary = "takes elements along an axis, at indices modulo its extent";
  let arguments = (ins Lane_Tensor:$input, Lane_Tensor:$indices, I32Attr:$axis);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = [{
    $input `at` $indices `axis` $axis attr-dict `:` type($input) `at` type($indices) `to`
    type($result)
  }];
  let hasVerifier = 1;
}

def Lane_HistogramOp : Lane_Op<"histogram", "Exchange", [Pure, MaskFits<"input">], 2> {
  let summary = "counts the elements whose mask is true, by their value modulo the bins";
  let arguments = (ins Lane_Tensor:$input, Optional<Lane_Tensor>:$mask);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$input (`if` $mask^)? attr-dict `:` type($input) `to` type($result)";
  let hasVerifier = 1;
}

def Lane_DotOp : Lane_Op<"dot", "Exchange",
    [Pure, SameVariadicOperandSize, AllTypesMatch<["sums", "result"]>], 2> {
  let summary = "adds the product of two matrices, or of two batches of them, to a third";
  let description = [{
    With formats, the factors are the bits of narrow floats, and two of `e2m1` share a byte along the
    depth. Scales are biased exponents, with a row for each row or column of the result.
  }];
  let arguments = (ins Lane_Tensor:$left, Lane_Tensor:$right, Lane_Tensor:$sums,
                       Optional<Lane_Tensor>:$left_scales, Optional<Lane_Tensor>:$right_scales,
                       OptionalAttr<Lane_Narrow>:$left_format, OptionalAttr<Lane_Narrow>:$right_format);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = [{
    $left (`as` $left_format^)? `,` $right (`as` $right_format^)? `plus` $sums
    (`scaled` $left_scales^ `,` $right_scales)? attr-dict `:` type($left) `,` type($right) `to`
    type($result) (`scaled` type($left_scales)^ `,` type($right_scales))?
  }];
  let hasVerifier = 1;
  let extraClassDeclaration = [{ int64_t getDepth(); }];
}

def Lane_ReshapeOp : Lane_Op<"reshape", "Exchange", [Pure], 2> {
  let summary = "the same elements in row-major order, in any other shape and layout";
  let arguments = (ins Lane_Tensor:$input);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($result)";
  let hasVerifier = 1;
}

def Lane_JoinOp : Lane_Op<"join", "Exchange", [Pure, AllTypesMatch<["first", "second"]>], 2> {
  let summary = "pairs two tensors along a new last dimension, in any layout";
  let arguments = (ins Lane_Tensor:$first, Lane_Tensor:$second);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$first `,` $second attr-dict `:` type($first) `to` type($result)";
  let hasVerifier = 1;
}

def Lane_SplitOp : Lane_Op<"split", "Exchange", [Pure, AllTypesMatch<["first", "second"]>], 2> {
  let summary = "the inverse of a join";
  let arguments = (ins Lane_Tensor:$input);
  let results = (outs Lane_Tensor:$first, Lane_Tensor:$second);
  let assemblyFormat = "$input attr-dict `:` type($input) `to` type($first)";
  let hasVerifier = 1;
}

def Lane_TransposeOp : Lane_Op<"transpose", "InThread", [Pure], 2> {
  let summary = "permutes the dimensions, and leaves each element in its register";
  let arguments = (ins Lane_Tensor:$input, DenseI32ArrayAttr:$order);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = [{
    $input `order` $order attr-dict `:` type($input)
    `` custom<TransposedType>(ref($order), ref(type($input)), type($result))
  }];
  let hasVerifier = 1;
}

def Lane_SplatOp : Lane_Op<"splat", "InThread", [Pure,
    TypesMatchWith<"the operand is the tensor's element", "result", "input",
                   "::mlir::getElementTypeOrSelf($_self)">], 2> {
  let summary = "a tensor whose every element is the scalar";
  let arguments = (ins Lane_Element:$input);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = "$input attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Lane_BroadcastOp : Lane_Op<"broadcast", "InThread", [Pure]> {
  let summary = "repeats a slice along the axis that it lacks";
  let arguments = (ins Lane_Tensor:$input, I32Attr:$axis);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = [{
    $input `axis` $axis attr-dict `:` type($result)
    `` custom<SliceType>(ref($axis), ref(type($result)), type($input))
  }];
  let hasVerifier = 1;
}

def Lane_ConvertOp : Lane_Op<"convert", "Exchange", [Pure]> {
  let summary = "moves tensors of one layout to another";
  let arguments = (ins Variadic<Lane_Tensor>:$inputs);
  let results = (outs Variadic<Lane_Tensor>:$results);
  let builders = [OpBuilder<(ins "::mlir::ValueRange":$inputs,
                                 "const ::lanesmith::Layout &":$layout)>];
  let assemblyFormat = [{
    $inputs attr-dict `:` type($inputs) `to` custom<NewLayout>(ref(type($inputs)), type($results))
  }];
  let hasVerifier = 1;
}

def Lane_ScalarOp : Lane_Op<"scalar", "InThread", [Pure,
    TypesMatchWith<"the result is the tensor's element", "input", "result",
                   "::mlir::getElementTypeOrSelf($_self)">]> {
  let summary = "the element of a rank-0 tensor, which is the same in every thread";
  let arguments = (ins 0DTensorOf<[Lane_Element]>:$input);
  let results = (outs Lane_Element:$result);
  let assemblyFormat = "$input attr-dict `:` type($input)";
}

def Lane_AllocOp : Lane_Op<"alloc", "Buffer"> {
  let summary = "an unwritten buffer that lives until its last use";
  let description = [{ Allocation sets `offset`, the place in the function's frame. }];
  let arguments = (ins OptionalAttr<I32Attr>:$offset);
  let results = (outs Res<Lane_Buffer, "", [MemAlloc]>:$result);
  let assemblyFormat = "(`at` $offset^)? attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Lane_SliceOp : Lane_Op<"slice", "Buffer", [Pure]> {
  let summary = "a typed view of the kernel's arena, at a byte offset";
  let arguments = (ins I32Attr:$offset);
  let results = (outs Lane_Buffer:$result);
  let assemblyFormat = "`at` $offset attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

def Lane_ViewOp : Lane_Op<"view", "Buffer", [Pure]> {
  let summary = "a typed view of a buffer, at a byte offset";
  let arguments = (ins Lane_Buffer:$source, I32Attr:$offset);
  let results = (outs Lane_Buffer:$result);
  let assemblyFormat = [{
    $source `at` $offset attr-dict `:` qualified(type($source)) `to` qualified(type($result))
  }];
  let hasVerifier = 1;
}

def Lane_TemporaryOp : Lane_Op<"temporary", "Buffer", [Pure]> {
  let summary = "the buffer of this name, which outlives the kernel";
  let arguments = (ins StrAttr:$name);
  let results = (outs Lane_Buffer:$result);
  let assemblyFormat = "$name attr-dict `:` qualified(type($result))";
  let hasVerifier = 1;
}

// With `tile`, the buffer is cut into tiles of the tensor's size, and these are the coordinates of
// the one that is accessed. With `order`, the tensor is the transpose of that part.
defvar PartArguments = (ins OptionalAttr<DenseI32ArrayAttr>:$tile,
                            OptionalAttr<DenseI32ArrayAttr>:$order);
defvar PartFormat = "$buffer (`tile` $tile^)? (`order` $order^)? attr-dict `:` ";

class Lane_AccessOp<string mnemonic> : Lane_Op<mnemonic, "Access"> {
  let hasVerifier = 1;
  let extraClassDefinition = [{
    unsigned $cppClass::getFormatVersion() { return getTile() || getOrder() ? 2 : 1; }
    Movement $cppClass::getMovement() { return Movement::Access; }
  }];
}

def Lane_WriteOp : Lane_AccessOp<"write"> {
  let summary = "fills a buffer, or a tile of it, with a tensor";
  let arguments = !con((ins Lane_Tensor:$value, Arg<Lane_Buffer, "", [MemWrite]>:$buffer),
                       PartArguments);
  let builders = [OpBuilder<(ins "::mlir::Value":$value, "::mlir::Value":$buffer),
                            "build($_builder, $_state, value, buffer, nullptr, nullptr);">];
  let assemblyFormat =
      !strconcat("$value `to` ", PartFormat, "type($value) `to` qualified(type($buffer))");
}

def Lane_ReadOp : Lane_AccessOp<"read"> {
  let summary = "reads a buffer, or a tile of it, in any layout";
  let arguments = !con((ins Arg<Lane_Buffer, "", [MemRead]>:$buffer), PartArguments);
  let results = (outs Lane_Tensor:$result);
  let builders = [OpBuilder<(ins "::mlir::Type":$result, "::mlir::Value":$buffer),
                            "build($_builder, $_state, result, buffer, nullptr, nullptr);">];
  let assemblyFormat = !strconcat(PartFormat, "qualified(type($buffer)) `to` type($result)");
}

// The catch-all effects keep a marker in its place among the memory accesses.
def Lane_RecordOp : Lane_Op<"record", "Marker", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "marks an end of a profiled region; it has no storage and changes no value";
  let arguments = (ins Lane_Edge:$edge, StrAttr:$name);
  let assemblyFormat = "$edge $name attr-dict";
}

#endif
