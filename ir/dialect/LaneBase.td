#ifndef LANE_BASE_TD
#define LANE_BASE_TD

include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/OpBase.td"
include "mlir/IR/TensorEncoding.td"

def Lane_Dialect : Dialect {
  let name = "lane";
  let summary = "Reductions over tensors that linear layouts spread across a cluster of threads";
  let cppNamespace = "::lanesmith::lane";
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::func::FuncDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect"
  ];
  let useDefaultAttributePrinterParser = 1;
  let useDefaultTypePrinterParser = 1;
  let extraClassDeclaration = [{
    void registerAttributes();
    void registerTypes();
  }];
}

// Each case is a pair of its C++ name and its keyword.
class Lane_Enum<string name, string summary, list<list<string>> names>
    : I32EnumAttr<name, summary, !foreach(i, !range(names),
                                          I32EnumAttrCase<names[i][0], i, names[i][1]>)> {
  let cppNamespace = "::lanesmith::lane";
}

// The keywords of the rows of support/Architecture.h.
def Lane_Arch : Lane_Enum<"Arch", "GPU architecture",
    [["Sm80", "sm_80"], ["Sm86", "sm_86"], ["Sm89", "sm_89"], ["Sm90", "sm_90"],
     ["Sm100", "sm_100"], ["Sm120", "sm_120"], ["Gfx942", "gfx942"], ["Gfx950", "gfx950"],
     ["Gfx1100", "gfx1100"], ["Gfx1201", "gfx1201"]]>;

def Lane_Space : Lane_Enum<"Space", "memory space",
    [["Shared", "shared"], ["Global", "global"], ["Local", "local"]]>;

// The global buffers of every launch, in the order of a kernel's parameters.
def Lane_GlobalBuffer : Lane_Enum<"GlobalBuffer", "global buffer",
    [["Input", "input"], ["Output", "output"], ["Temporaries", "temporaries"],
     ["Profile", "profile"]]>;

def Lane_Edge : Lane_Enum<"Edge", "end of a profiled region", [["Begin", "begin"], ["End", "end"]]>;

def Lane_Pattern : Lane_Enum<"Pattern", "pattern of input values",
    [["Range", "range"], ["Bits", "bits"], ["Reals", "reals"], ["Edges", "edges"],
     ["Nans", "nans"], ["Factors", "factors"], ["Sparse", "sparse"], ["Holes", "holes"],
     ["Codes", "codes"]]>;

def Lane_Combiner : Lane_Enum<"Combiner", "combiner",
    [["AddI", "addi"], ["MulI", "muli"], ["MinSI", "minsi"], ["MaxSI", "maxsi"],
     ["MinUI", "minui"], ["MaxUI", "maxui"], ["AndI", "andi"], ["OrI", "ori"], ["XOrI", "xori"],
     ["AddF", "addf"], ["MulF", "mulf"], ["MinNumF", "minnumf"], ["MaxNumF", "maxnumf"],
     ["MinimumF", "minimumf"], ["MaximumF", "maximumf"],
     ["ArgMin", "argmin"], ["ArgMax", "argmax"], ["Affine", "affine"]]>;

def Lane_Ordering : Lane_Enum<"Ordering", "memory ordering",
    [["Relaxed", "relaxed"], ["Acquire", "acquire"], ["Release", "release"],
     ["AcquireRelease", "acq_rel"]]>;

def Lane_Fp8 : Lane_Enum<"Fp8", "8-bit float", [["E4M3", "e4m3"], ["E5M2", "e5m2"]]>;

def Lane_Narrow : Lane_Enum<"Narrow", "float of a byte or less",
    [["E4M3", "e4m3"], ["E5M2", "e5m2"], ["E2M1", "e2m1"]]>;

def Lane_LayoutAttr : AttrDef<Lane_Dialect, "Layout",
    [DeclareAttrInterfaceMethods<VerifiableTensorEncoding>]> {
  let mnemonic = "layout";
  let summary = "the basis vector of each bit of register, lane, warp and block";
  // `coordinates` holds the bases one after another, and `counts` how many each level has.
  let parameters = (ins "unsigned":$rank, ArrayRefParameter<"unsigned">:$counts,
                        ArrayRefParameter<"int64_t">:$coordinates);
  let builders = [AttrBuilder<(ins "const ::lanesmith::Layout &":$layout)>];
  let hasCustomAssemblyFormat = 1;
  let extraClassDeclaration = [{
    ::lanesmith::Layout over(const ::lanesmith::Shape &shape) const;
  }];
}

def Lane_RecipeAttr : AttrDef<Lane_Dialect, "Recipe"> {
  let mnemonic = "recipe";
  let summary = "input values as a fixed function of a seed and the element's index";
  let parameters = (ins EnumParameter<Lane_Pattern>:$pattern,
                        ArrayRefParameter<"int64_t">:$arguments, "uint32_t":$seed);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
}

def Lane_Buffer : TypeDef<Lane_Dialect, "Buffer"> {
  let mnemonic = "buffer";
  let summary = "memory that holds a tensor in row-major order";
  let parameters = (ins ArrayRefParameter<"int64_t">:$shape, "::mlir::Type":$elementType,
                        EnumParameter<Lane_Space>:$space, "bool":$isVolatile);
  let hasCustomAssemblyFormat = 1;
  let genVerifyDecl = 1;
  let extraClassDeclaration = [{
    int64_t getNumElements() const;
    int64_t getBytes() const;
  }];
}

def Lane_Element : Type<CPred<"::lanesmith::lane::isElementType($_self)">,
                        "i1, i8, i16, i32, i64, f16, bf16, f32 or f64">;

def Lane_Tensor : Type<CPred<"::lanesmith::lane::isLaneTensor($_self)">,
                       "tensor with a lane layout, or of rank 0", "::mlir::RankedTensorType">;

#endif
