"""Tests CUB's BlockReduce through NVRTC: a whole target for `--target exec:`. See README.md."""

import math
import re
import sys
import tempfile
from pathlib import Path

from cuda.bindings import nvrtc
from cuda.pathfinder import find_nvidia_header_directory

sys.path.append(str(Path(__file__).resolve().parents[1] / "targets/adapters"))
from lanesmith_adapter import (
    Compiled,
    Data,
    Description,
    Failure,
    File,
    Kernel,
    Pointer,
    Program,
    Route,
    serve,
)

# The generator stays within these, so a program has only loads, reductions and stores.
FEATURES = """i8 i16 i32 i64 f32 f64 add mul min max and or xor rank-1 rank-2 rank-3 rank-4
blocked mma scrambled xor-bases tuples partial inexact-sums special-floats"""
ALGORITHMS = {"": "WARP_REDUCTIONS", "raking": "RAKING"}
TYPES = {"i8": "char", "i16": "short", "i32": "int", "i64": "long", "f32": "float", "f64": "double"}
OPERATORS = {"ad": "std::plus", "mu": "std::multiplies", "mi": "minimum", "ma": "maximum"}
OPERATORS |= {"an": "std::bit_and", "or": "std::bit_or", "xo": "std::bit_xor"}

HEAD = """#include <cub/block/block_reduce.cuh>
#include <cuda/functional>
#include <cuda/std/functional>

// Reduces the first `extent` elements of each row of in[rows / stride][length][stride].
template <int Threads, cub::BlockReduceAlgorithm Algorithm, class T, class Op>
__device__ void reduce(const T *in, T *out, int rows, int length, int stride, int extent, Op op) {
  using Block = cub::BlockReduce<T, Threads, Algorithm>;
  __shared__ typename Block::TempStorage scratch;
  for (int row = 0; row < rows; ++row) {
    const T *first = in + row / stride * length * stride + row % stride;
    T value = threadIdx.x < extent ? first[threadIdx.x * stride] : T();
    for (int k = threadIdx.x + Threads; k < extent; k += Threads)
      value = op(value, first[k * stride]);
    value = Block(scratch).Reduce(value, op, min(extent, Threads));
    if (threadIdx.x == 0)
      out[row] = value;
    __syncthreads();  // Before the scratch is used again, or another thread reads the result.
  }
}

__device__ void store(const char *from, char *to, int bytes) {
  for (int i = threadIdx.x; i < bytes; i += blockDim.x)
    to[i] = from[i];
}
"""


def source_of(program: Program) -> str:
    """Ignores layouts: one CTA works on whole tensors in global memory."""
    arrays, code = [], []
    for op in program.functions[program.kernels[0]].ops:
        if op.name == "load":
            code.append(f"char *v{op.results[0].number} = in + {op.attributes['offset']};")
        elif op.name == "store":
            (value,), offset = op.operands, op.attributes["offset"]
            size = f"sizeof({TYPES[value.type.element]}) * {value.type.size}"
            code.append(f"store(v{value.number}, out + {offset}, {size});")
        elif op.name == "reduce" and op.attributes["combiners"]:
            shape, axis = op.operands[0].type.shape, op.attributes["axis"]
            sizes = f"{shape[axis]}, {math.prod(shape[axis + 1 :])}, {op.attributes['extent']}"
            how = f"{32 * program.warps}, cub::BLOCK_REDUCE_{ALGORITHMS[program.route]}"
            for name, x, y in zip(op.attributes["combiners"], op.operands, op.results, strict=True):
                # Unsigned integers wrap, as the program's do.
                sign = "" if name[-1] == "f" else "signed " if "si" in name else "unsigned "
                type_, rows = sign + TYPES[x.type.element], y.type.size
                arrays.append(f"__device__ alignas(8) char v{y.number}[sizeof({type_}) * {rows}];")
                pointers = f"({type_} *)v{x.number}, ({type_} *)v{y.number}"
                operator = f"cuda::{OPERATORS[name[:2]]}<{type_}>()"
                if name in ("minnumf", "maxnumf"):  # These skip a NaN, and cuda::minimum does not.
                    operator = f"[]({type_} a, {type_} b) {{ return f{name[:3]}(a, b); }}"
                code.append(f"reduce<{how}>({pointers}, {rows}, {sizes}, {operator});")
        else:
            raise Failure("unsupported", f"the example cannot translate this '{op.name}'")
    kernel = ['extern "C" __global__ void kernel(char *in, char *out) {', *code]
    return "\n".join([HEAD, *arrays, "\n  ".join(kernel), "}\n"])


class CubAdapter:
    def __init__(self) -> None:
        self.headers = [find_nvidia_header_directory(name) for name in ("cccl", "cudart")]

    def describe(self, features: dict[str, str], seconds: float) -> Description:
        accepted = {**dict.fromkeys(FEATURES.split(), True), "nan-propagation": False}
        header = Path(self.headers[0], "cub/version.cuh").read_text()
        number = int(re.findall(r"#define CUB_VERSION (\d+)", header)[0])
        version = f"{number // 100000}.{number // 100 % 1000}.{number % 100}"
        routes = [Route(accepted, name) for name in ALGORITHMS]
        return Description("cub", version, routes, "NVRTC {1}.{2}".format(*nvrtc.nvrtcVersion()))

    def compile(self, program: Program) -> Compiled:
        options = [f"-arch=compute_{program.arch[3:]}", "-default-device"]
        options += ["-no-cache"] * (nvrtc.nvrtcVersion()[1:] >= (12, 9))
        # Precompiled headers save most of the time.
        options += ["-pch", f"-pch-dir={tempfile.gettempdir()}", *(f"-I{h}" for h in self.headers)]
        _, unit = nvrtc.nvrtcCreateProgram(source_of(program).encode(), b"kernel.cu", 0, [], [])
        (status,) = nvrtc.nvrtcCompileProgram(unit, len(options), [o.encode() for o in options])
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            nvrtc.nvrtcGetProgramLog(unit, log := bytearray(nvrtc.nvrtcGetProgramLogSize(unit)[1]))
            print(log[:-1].decode())  # The library takes its first error for the summary.
            raise Failure("compile-error", "NVRTC failed")
        nvrtc.nvrtcGetPTX(unit, ptx := bytearray(nvrtc.nvrtcGetPTXSize(unit)[1]))
        nvrtc.nvrtcDestroyProgram(unit)
        kernel = Kernel("kernel", (32 * program.warps, 1, 1), [Pointer("input"), Pointer("output")])
        copies = [1 for op in program.walk() if op.name == "store"]
        return Compiled(ptx[:-1].decode(), [kernel], copies)

    def attachments(self, program: Program, data: Data | None, seconds: float) -> list[File]:
        return [File("kernel.cu", source_of(program))]


if __name__ == "__main__":
    serve(CubAdapter)
