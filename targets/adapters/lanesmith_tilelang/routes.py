"""What TileLang's two routes take."""

from lanesmith_adapter import Route

from .source import STATED

# It takes every buffer to be aligned so.
ALIGNMENT = 64
COMMON = """i1 i8 i16 i32 i64 f16 bf16 f32 f64 add min max and or xor rank-1 rank-2 rank-3 rank-4
    blocked tuples partial all-reduce inexact-sums special-floats broadcast convert elementwise
    casts buffers loops branches division splats transposes scans ranges unrolling pipelining
    while-loops arguments addresses masks atomics reshapes encodings tiles grids assumptions
    library-calls maths rounding fp8 descriptors"""
# A product would overrule a stated layout.
INFERRED = f"{COMMON} flips joins gathers approximations products ragged ragged-threads"

DECLINED = [
    # A minimum or a maximum promises nothing for a NaN, unless it is a reduction of 16-bit floats.
    *(f"{name} nan" for name in ("minnumf", "maxnumf")),
    *(f"{name} {type_}" for name in ("minimumf", "maximumf") for type_ in ("f32", "f64")),
    # Python has no operator for these.
    *(f"cmpf {each}" for each in ("one", "ueq", "ult", "ule", "ugt", "uge", "ord", "uno")),
    "cmpf true",
    "cmpf false",
    *(f"scan {each}" for each in ("minsi", "minui", "minnumf", "minimumf", "maximumf")),
    *(f"scan {each}" for each in ("andi", "ori", "xori", "i1", "rank-3", "rank-4")),
    *(f"atomic {each}" for each in ("andi", "xori", "ori")),
    *(
        f"{each} i1"
        for each in ("shli", "shrsi", "shrui", "divsi", "divui", "remsi", "remui", "absi")
    ),
    *(f"reduce {each} i1" for each in ("addi", "minsi", "minui", "maxsi", "maxui")),
    # CUDA's functions of 16-bit floats are less accurate than a program's bounds allow.
    *(
        f"{name} {type_}"
        for name in ("divf", "sqrt", "rsqrt", "exp", "log")
        for type_ in ("f16", "bf16")
    ),
]


def routes() -> list[Route]:
    def route(name: str, features: str, weight: int) -> Route:
        accepted = {**dict.fromkeys(features.split(), True), "nan-propagation": False}
        return Route(accepted, name, weight, ALIGNMENT, declines=DECLINED, ignores_layouts=not name)

    return [route("", INFERRED, 3), route(STATED, f"{COMMON} mma scrambled", 1)]
