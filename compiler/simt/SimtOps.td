include "compiler/simt/SimtEnums.td"
include "ir/dialect/LaneBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Simt_Dialect : Dialect {
  let name = "simt";
  let summary = "What each thread does, in a program that the reference compiler is lowering";
  let cppNamespace = "::lanesmith::simt";
  let dependentDialects = ["::lanesmith::lane::LaneDialect"];
}

class Simt_Op<string mnemonic, list<Trait> traits = []> : Op<Simt_Dialect, mnemonic, traits>;

def Simt_UnpackOp : Simt_Op<"unpack", [Pure]> {
  let summary = "the registers in which this thread holds a tensor";
  let arguments = (ins Lane_Tensor:$input);
  let results = (outs Variadic<Lane_Element>:$registers);
  let assemblyFormat = [{
    $input attr-dict `:` type($input)
    `` custom<RegisterTypes>(ref(type($input)), type($registers))
  }];
  let hasVerifier = 1;
}

def Simt_PackOp : Simt_Op<"pack", [Pure]> {
  let summary = "the tensor of which this thread holds these registers";
  let arguments = (ins Variadic<Lane_Element>:$registers);
  let results = (outs Lane_Tensor:$result);
  let assemblyFormat = [{
    $registers attr-dict `:` type($result)
    `` custom<RegisterTypes>(ref(type($result)), type($registers))
  }];
  let hasVerifier = 1;
}

def Simt_GlobalOp : Simt_Op<"global", [Pure]> {
  let summary = "a typed view of one of the launch's buffers, at a byte offset";
  let description = [{ Each program of the grid has its view `stride` bytes after the one before. }];
  let arguments = (ins Lane_GlobalBuffer:$buffer, I32Attr:$offset,
                       DefaultValuedAttr<I32Attr, "0">:$stride);
  let results = (outs Lane_Buffer:$result);
  let assemblyFormat = [{
    $buffer `at` $offset (`stride` $stride^)? attr-dict `:` qualified(type($result))
  }];
}

// `map` sends a register of a thread to a pair: the CTA whose memory is accessed, and the element
// of the buffer, which is then XORed with `flip`. A thread takes part if it has no bit of `idle`
// set and `guard` holds. Runs of `width` registers move as one vector. With `indices`, each register
// adds its own to the element; they have only bits of `spread`, of which the map has none.
defvar AccessArguments = (ins Optional<I1>:$guard, Variadic<I32>:$indices, Lane_LayoutAttr:$map,
                              DefaultValuedAttr<I32Attr, "0">:$flip,
                              DefaultValuedAttr<I32Attr, "0">:$idle,
                              DefaultValuedAttr<I32Attr, "1">:$width,
                              DefaultValuedAttr<I32Attr, "0">:$spread);
defvar AccessFormat = [{
  $buffer `[` qualified($map) `]`
  (`flip` $flip^)? (`idle` $idle^)? (`width` $width^)? (`if` $guard^)?
  (`plus` `(` $indices^ `)` `within` $spread)?
  attr-dict `:` qualified(type($buffer))
  `` custom<AccessTypes>(ref($map), ref(type($buffer)), type($registers))
}];

def Simt_ScatterOp : Simt_Op<"scatter", [AttrSizedOperandSegments]> {
  let summary = "stores registers, or adds them atomically, at addresses linear in the thread";
  let arguments = !con((ins Variadic<Lane_Element>:$registers,
                            Arg<Lane_Buffer, "", [MemWrite]>:$buffer), AccessArguments,
                       (ins UnitAttr:$adds));
  let assemblyFormat = !strconcat("(`adds` $adds^)? $registers `to` ", AccessFormat);
  let hasVerifier = 1;
}

def Simt_GatherOp : Simt_Op<"gather", [AttrSizedOperandSegments]> {
  let summary = "loads registers from addresses that are linear in the thread; idle threads get 0";
  let arguments = !con((ins Arg<Lane_Buffer, "", [MemRead]>:$buffer), AccessArguments);
  let results = (outs Variadic<Lane_Element>:$registers);
  let assemblyFormat = AccessFormat;
  let hasVerifier = 1;
}

// One element of an array in global memory, where `guard` holds. Elsewhere a result is 0.
class ElementOfBuffer<string name> : TypesMatchWith<"the value is an element of the buffer",
    "buffer", name, "::llvm::cast<::lanesmith::lane::BufferType>($_self).getElementType()">;
defvar ElementArguments = (ins Lane_Buffer:$buffer, AnySignlessInteger:$index, I1:$guard);
defvar ElementFormat =
    "$buffer `[` $index `]` `if` $guard attr-dict `:` qualified(type($buffer)) `,` type($index)";

def Simt_LoadOp : Simt_Op<"load", [MemoryEffects<[MemRead]>, ElementOfBuffer<"result">]> {
  let summary = "loads an element of a global array";
  let arguments = ElementArguments;
  let results = (outs Lane_Element:$result);
  let assemblyFormat = ElementFormat;
}

def Simt_StoreOp : Simt_Op<"store", [MemoryEffects<[MemWrite]>, ElementOfBuffer<"value">]> {
  let summary = "stores an element of a global array";
  let arguments = !con((ins Lane_Element:$value), ElementArguments);
  let assemblyFormat = !strconcat("$value `to` ", ElementFormat);
}

def Simt_AtomicOp : Simt_Op<"atomic", [MemoryEffects<[MemRead, MemWrite]>, ElementOfBuffer<"value">,
                                       ElementOfBuffer<"result">]> {
  let summary = "combines a value into an element of a global array, and gives the old one";
  let arguments = !con((ins Lane_Combiner:$combiner, Lane_Ordering:$ordering, Lane_Element:$value),
                       ElementArguments);
  let results = (outs Lane_Element:$result);
  let assemblyFormat = !strconcat("$combiner $ordering $value `to` ", ElementFormat);
}

def Simt_RelayOp : Simt_Op<"relay", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "releases this program's flag, and acquires that of the program before";
  let description = [{
    The first thread does both. The threads of `released` meet before it does, and all meet after.
  }];
  let arguments = (ins Lane_Buffer:$flag, Simt_Scope:$released);
  let assemblyFormat = "$flag `after` $released attr-dict `:` qualified(type($flag))";
}

def Simt_BarrierOp : Simt_Op<"barrier", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "orders the memory accesses of the threads in a scope";
  let arguments = (ins Simt_Scope:$scope);
  let assemblyFormat = "$scope attr-dict";
}

def Simt_InitOp : Simt_Op<"init"> {
  let summary = "empties each warp's circular buffer of records";
  let arguments = (ins Arg<Lane_Buffer, "", [MemWrite]>:$buffer);
  let assemblyFormat = "$buffer attr-dict `:` qualified(type($buffer))";
}

def Simt_CircularRecordOp : Simt_Op<"circular_record", [MemoryEffects<[MemRead, MemWrite]>]> {
  let summary = "appends a tag and the clock to this warp's buffer, over the oldest if it is full";
  let arguments = (ins Lane_Buffer:$buffer, I32Attr:$tag);
  let assemblyFormat = "$tag `to` $buffer attr-dict `:` qualified(type($buffer))";
}

def Simt_FinalizeOp : Simt_Op<"finalize", [MemoryEffects<[MemWrite]>]> {
  let summary = "copies each warp's buffer to the profile in global memory";
  let arguments = (ins Arg<Lane_Buffer, "", [MemRead]>:$buffer, I32Attr:$kernel);
  let assemblyFormat = "$buffer `kernel` $kernel attr-dict `:` qualified(type($buffer))";
}
