"""Kernels of four warps for the instructions that work on tiles. Their inputs are small integers,
so a product has one result in every order of addition."""

from __future__ import annotations

import itertools
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

BYTES = 16384
NUMBERS = (-2, -1, 1, 2)
ELEMENTS = {
    "f16": tuple(struct.pack("<e", each) for each in NUMBERS),
    "bf16": tuple(struct.pack("<f", each)[2:] for each in NUMBERS),
    "tf32": tuple(struct.pack("<f", each) for each in NUMBERS),
    "f64": tuple(struct.pack("<d", each) for each in NUMBERS),
    "e4m3": (b"\xc0", b"\xb8", b"\x38", b"\x40"),
    "e5m2": (b"\xc0", b"\xbc", b"\x3c", b"\x40"),
    # One to a byte, and for e2m1 in its middle bits.
    "e2m1": (b"\x30", b"\x28", b"\x08", b"\x10"),
    "e3m2": (b"\x30", b"\x2c", b"\x0c", b"\x10"),
}
ANY = tuple(bytes([each]) for each in range(256))


@dataclass(frozen=True)
class TileKernel:
    name: str
    # The least compute capability, or the one target that has it.
    needs: int | str
    # %in and %out have BYTES bytes, and so has the shared %tile. %from is the thread's 64 bytes of
    # %in, and %to and %at are its 128 bytes of the other two.
    body: str
    elements: tuple[bytes, ...] = ANY
    ctas: int = 1
    tensor_map: dict[str, Any] | None = None
    mapped: str = "in"

    def target_on(self, capability: int) -> str | None:
        if isinstance(self.needs, str):
            return self.needs if self.needs == f"sm_{capability}a" else None
        target = f"sm_{capability}a" if capability >= 90 else f"sm_{self.needs}"
        return target if capability >= self.needs else None


def _list(first: int, count: int, kind: str = "r") -> str:
    return "{" + ", ".join(f"%{kind}{first + index}" for index in range(count)) + "}"


def _copy(source: str, target: str, size: int = 128) -> str:
    """Each is a state space and a register."""
    (load, start), (store, end) = source.split(), target.split()
    words = _list(60, 4)
    return "".join(
        f"ld.{load}.v4.b32 {words}, [{start}+{at}]; st.{store}.v4.b32 [{end}+{at}], {words}; "
        for at in range(0, size, 16)
    )


def _results(count: int) -> str:
    return "".join(f"st.global.b32 [%to+{4 * index}], %r{index}; " for index in range(count))


def _init(arrivals: int = 1) -> str:
    return f"@%first mbarrier.init.shared.b64 [%bar], {arrivals}; bar.sync 0; "


def _wait(parity: int = 0) -> str:
    return f"{{ poll: mbarrier.test_wait.parity.shared.b64 %p, [%bar], {parity}; @!%p bra poll; }} "


def _expect(size: int) -> str:
    return f"@%first mbarrier.arrive.expect_tx.shared.b64 _, [%bar], {size}; "


FILL = "mad.wide.u32 %d0, %t, 128, %in; " + _copy("global %d0", "shared %at")
FENCE = "fence.proxy.async; bar.sync 0; "
SHOW = "bar.sync 0; " + _copy("shared %at", "global %to")
CLUSTER = "barrier.cluster.arrive; barrier.cluster.wait; "
SIGNAL = "mbarrier::complete_tx::bytes"
DRAIN = "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0; "
FRAGMENTS = "".join(f"ld.global.v4.b32 {_list(32 + 4 * n, 4)}, [%from+{16 * n}]; " for n in (0, 1))


def _mma() -> Iterator[TileKernel]:
    def kernel(
        opcode: str, needs: int | str, element: str, sizes: str, more: str = ""
    ) -> TileKernel:
        d, a, b = map(int, sizes)
        zeros = "mov.b32 %r48, 0; mov.b32 %r49, 0x807F7E81; "
        zeros += "mov.b32 %r51, 0x38404438; "
        zeros += "and.b32 %r50, %t, 1; xor.b32 %r49, %r49, %r50; "
        operands = f"{_list(0, d)}, {_list(32, a)}, {_list(36, b)}, {{{', '.join(d * ['%r48'])}}}"
        body = f"{FRAGMENTS}{zeros}mma.sync.aligned.{opcode} {operands}{more}; {_results(d)}"
        return TileKernel(f"mma.{opcode}", needs, body, ELEMENTS.get(element, ANY))

    for element, depth, sums, needs in (
        ("f16", 16, "f32", 80),
        ("f16", 16, "f16", 80),
        ("bf16", 16, "f32", 80),
        ("tf32", 8, "f32", 80),
        ("s8", 32, "s32", 80),
        ("u8", 32, "s32", 80),
        ("s4", 64, "s32", 80),
        ("e4m3", 32, "f32", 89),
        ("e5m2", 32, "f32", 89),
    ):
        types, d = f"row.col.{sums}.{element}.{element}.{sums}", 2 if sums == "f16" else 4
        yield kernel(f"m16n8k{depth}.{types}", needs, element, f"{d}42")
        if needs == 80:
            yield kernel(f"m16n8k{depth // 2}.{types}", needs, element, f"{d}21")
    scales = 2 * ", %r49, {0, 1}"
    for element in "e4m3", "e3m2", "e2m1":
        shape, types = "m16n8k32.row.col", f"f32.{element}.{element}.f32"
        yield kernel(f"{shape}.kind::f8f6f4.{types}", "sm_120a", element, "442")
        opcode = f"{shape}.kind::mxf8f6f4.block_scale.scale_vec::1X.{types}.ue8m0"
        yield kernel(opcode, "sm_120a", element, "442", scales)
    for count in 2, 4:
        kind = f"kind::mxf4nvf4.block_scale.scale_vec::{count}X.f32.e2m1.e2m1.f32"
        opcode = f"m16n8k64.row.col.{kind}.{'ue8m0' if count == 2 else 'ue4m3'}"
        scaled = scales if count == 2 else 2 * ", %r51, {0, 1}"
        yield kernel(opcode, "sm_120a", "any", "442", scaled)
    body = "ld.global.v2.f64 {%d0, %d1}, [%from]; "
    body += "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%d2, %d3}, {%d0}, {%d1}, {%d1, %d0}; "
    body += "st.global.v2.f64 [%to], {%d2, %d3}; "
    yield TileKernel("mma.m8n8k4.f64", 80, body, ELEMENTS["f64"])


def _copies() -> Iterator[TileKernel]:
    for opcode, size, taken in ("ca", 4, 4), ("ca", 8, 3), ("cg", 16, 16), ("cg", 16, 0):
        copy = f"cp.async.{opcode}.shared.global [%at], [%from], {size}, {taken}; "
        body = f"{FILL}{copy}cp.async.commit_group; cp.async.wait_group 0; {SHOW}"
        yield TileKernel(f"cp.async.{opcode} {size}, {taken}", 80, body)
    copy = "cp.async.cg.shared.global [%at], [%from], 16; "
    copy += "cp.async.mbarrier.arrive.noinc.shared.b64 [%bar]; "
    yield TileKernel("cp.async.mbarrier.arrive", 80, FILL + _init(128) + copy + _wait() + SHOW)
    states = "@%first mbarrier.arrive.noComplete.shared.b64 %d0, [%bar], 3; "
    states += "@!%first exit; mbarrier.pending_count.b64 %r0, %d0; "
    states += "mbarrier.test_wait.shared.b64 %p, [%bar], %d0; selp.u32 %r1, 7, 9, %p; "
    states += "mbarrier.arrive_drop.shared.b64 _, [%bar]; mbarrier.arrive.shared.b64 _, [%bar]; "
    states += "mbarrier.test_wait.shared.b64 %p, [%bar], %d0; selp.u32 %r2, 7, 9, %p; "
    states += "mbarrier.inval.shared.b64 [%bar]; "
    yield TileKernel("mbarrier states", 80, _init(5) + states + _results(3))

    start = FILL + _init() + FENCE + _expect(512) + CLUSTER
    load = f"cp.async.bulk.shared::cluster.global.{SIGNAL}"
    end = _wait().replace("test_wait", "try_wait") + SHOW + CLUSTER
    yield TileKernel(load, 90, f"{start}@%first {load} [%tile], [%in+48], 512, [%bar]; {end}")
    load += ".multicast::cluster"
    body = f"{start}setp.eq.and.u32 %p, %rank, 1, %first; "
    body += f"@%p {load} [%tile], [%in+48], 512, [%bar], 3; "
    yield TileKernel(load, 90, body + end, ctas=2)
    peer = "xor.b32 %r0, %rank, 1; mapa.shared::cluster.u32 %r1, %at, %r0; "
    peer += "mapa.shared::cluster.u32 %r2, %bar, %r0; "
    for opcode in (
        f"st.async.weak.shared::cluster.{SIGNAL}.b32",
        f"red.async.relaxed.cluster.shared::cluster.{SIGNAL}.add.u32",
    ):
        yield TileKernel(opcode, 90, f"{start}{peer}{opcode} [%r1], %t, [%r2]; {end}", ctas=2)
    for reduction in "", ".add.u32", ".min.s32", ".xor.b64", ".add.noftz.f16", ".max.bf16":
        opcode = f"cp{reduction and '.reduce'}.async.bulk.global.shared::cta.bulk_group{reduction}"
        body = f"{FILL}{FENCE}@%first {opcode} [%out], [%tile+32], 1024; {DRAIN}"
        yield TileKernel(opcode, 90, body, ELEMENTS.get(reduction.split(".")[-1], ANY))


def _make_map(swizzle: int) -> str:
    """The same map as the host's."""
    fields: dict[str, list[object]] = {
        "global_address.b64": ["%in"],
        "rank.b32": [1],
        "box_dim.b32": [f"0, {max(swizzle, 32) // 2}", "1, 16"],
        "global_dim.b32": ["0, 72", "1, 12"],
        "global_stride.b64": ["0, 256"],
        "element_stride.b32": ["0, 1", "1, 1"],
        "elemtype.b32": [6],
        "interleave_layout.b32": [0],
        "swizzle_mode.b32": [(0, 32, 64, 128).index(swizzle)],
        "fill_mode.b32": [0],
    }
    body = "setp.lt.u32 %p, %t, 32; mad.lo.u32 %r0, %t, 4, %spare; @%p st.shared.b32 [%r0], 0; "
    body += "bar.sync 0; "
    for field, values in fields.items():
        opcode = "tensormap.replace.tile." + field.replace(".", ".shared::cta.b1024.")
        body += "".join(f"@%first {opcode} [%spare], {value}; " for value in values)
    body += "bar.sync 0; @%p tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic"
    body += ".release.gpu.sync.aligned [%scratch], [%spare], 128; bar.sync 0; "
    return (
        body
        + "fence.proxy.tensormap::generic.acquire.gpu [%scratch], 128; mov.b64 %map, %scratch; "
    )


def _tensor_copies() -> Iterator[TileKernel]:
    host = "mov.b64 %map, map; cvta.param.u64 %map, %map; "

    def load(mode: str, size: int, corner: str, more: str = "") -> str:
        opcode = f"cp.async.bulk.tensor.{mode}.shared::cluster.global.{SIGNAL}"
        copy = f"@%first {opcode} [%tile], [%map, {{{corner}}}], [%bar]{more}; "
        return FILL + _init() + FENCE + _expect(size) + copy + _wait() + SHOW

    def store(opcode: str, corner: str) -> str:
        return f"{FILL}{FENCE}@%first {opcode}.bulk_group [%map, {{{corner}}}], [%tile]; {DRAIN}"

    matrix: dict[str, Any] = {"type": "f16", "extents": [72, 12], "strides": [256]}
    for swizzle in 0, 32, 64, 128:
        width = max(swizzle, 32)
        fields = matrix | {"box": [width // 2, 16], "swizzle": swizzle}
        name, body = "cp.async.bulk.tensor.2d load", load("2d", 16 * width, "16, -2")
        yield TileKernel(f"{name}, host {swizzle}", 90, host + body, tensor_map=fields)
        yield TileKernel(f"{name}, tensormap.replace {swizzle}", 90, _make_map(swizzle) + body)
        for opcode in "cp.async.bulk.tensor.2d", "cp.reduce.async.bulk.tensor.2d.max":
            body = host + store(opcode + ".global.shared::cta", "64, 3")
            yield TileKernel(
                f"{opcode} store {swizzle}", 90, body, ELEMENTS["f16"], 1, fields, "out"
            )
    fields = matrix | {"box": [16, 16], "fill_nan": True}
    body = host + load("2d", 512, "64, 0")
    yield TileKernel("cp.async.bulk.tensor.2d NaN", 90, body, tensor_map=fields)
    fields = matrix | {"type": "tf32", "extents": [32, 12], "box": [16, 8]}
    finite = tuple(each for each in ANY if each[0] % 128 not in (0, 127))
    body = host + load("2d", 512, "4, 0")
    yield TileKernel("cp.async.bulk.tensor.2d tf32", 90, body, finite, tensor_map=fields)
    image: dict[str, Any] = {"type": "f16", "extents": [16, 5, 4, 3], "strides": [32, 160, 640]}
    fields = image | {"box": [8, 4, 2, 2], "steps": [1, 2, 1, 1]}
    body = host + load("4d", 128, "8, 2, 1, 0")
    yield TileKernel("cp.async.bulk.tensor.4d", 90, body, tensor_map=fields)
    fields = image | {"box": [16, 32], "lower_corner": [-1, -1], "upper_corner": [-1, -1]}
    body = host + load("4d.im2col", 1024, "0, -1, 0, 0", ", {1, 2}")
    yield TileKernel("cp.async.bulk.tensor.im2col", 90, body, tensor_map=fields)
    fields, rows = matrix | {"box": [32, 1], "swizzle": 64}, "8, 7, 1, 20, 4"
    body = host + load("2d.tile::gather4", 256, rows)
    yield TileKernel("cp.async.bulk.tensor.gather4", "sm_100a", body, tensor_map=fields)
    body = host + store("cp.async.bulk.tensor.2d.tile::scatter4.global.shared::cta", rows)
    yield TileKernel("cp.async.bulk.tensor.scatter4", "sm_100a", body, ANY, 1, fields, "out")


def _describe(swizzle: int, more: int = 0) -> str:
    """%d1 is a matrix at the start of the tile, and %d2 one that is 4 KiB on."""
    mode = {0: 0, 32: 3, 64: 2, 128: 1}[swizzle]
    bits = mode << 62 | more | max(swizzle, 32) // 2 << 32 | 8 << 16
    body = "and.b32 %r0, %tile, 0x3FFFF; shr.u32 %r0, %r0, 4; cvt.u64.u32 %d1, %r0; "
    return f"{body}or.b64 %d1, %d1, {bits:#x}; add.u64 %d2, %d1, 256; "


def _wgmma() -> Iterator[TileKernel]:
    def kernel(element: str, sums: str, swizzle: int, a: str, flags: str) -> TileKernel:
        count, depth = 4 if sums == "f16" else 8, 32 // len(ELEMENTS.get(element, ANY)[0])
        opcode = f"wgmma.mma_async.sync.aligned.m64n16k{depth}.{sums}.{element}.{element}"
        body = FILL + FENCE + FRAGMENTS + _describe(swizzle) + "wgmma.fence.sync.aligned; "
        body += "".join(f"{opcode} {_list(0, count)}, {a}, %d2, {adds}{flags}; " for adds in (0, 1))
        body += "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; "
        name = f"{opcode} {swizzle}, {a}{flags}"
        return TileKernel(name, "sm_90a", body + _results(count), ELEMENTS.get(element, ANY))

    for swizzle, transposes in itertools.product((0, 32, 64, 128), ("0, 0", "1, 1")):
        yield kernel("f16", "f32", swizzle, "%d1", f", 1, -1, {transposes}")
    yield kernel("f16", "f16", 128, _list(32, 4), ", 1, 1, 0")
    yield kernel("bf16", "f32", 64, _list(32, 4), ", 1, 1, 1")
    for element in "tf32", "e4m3", "e5m2":
        yield kernel(element, "f32", 128, "%d1", ", 1, 1")
    yield kernel("s8", "s32", 32, "%d1", "")


def _in_tensor_memory(name: str, work: str, element: str = "", ctas: int = 1) -> TileKernel:
    """The first 16 of 32 columns start as the thread's fragments, and `work` ends with its results
    in registers. %tensor is their address, and %r40 that of the warp's lanes."""
    group = f"cta_group::{ctas}.sync.aligned"
    sync = "tcgen05.fence::before_thread_sync; " + CLUSTER + "tcgen05.fence::after_thread_sync; "
    body = FILL + _init() + FENCE + FRAGMENTS + _describe(128, 1 << 46) + CLUSTER
    body += f"setp.lt.u32 %p, %t, 32; @%p tcgen05.alloc.{group}.shared::cta.b32 [%spare], 64; "
    body += f"@%p tcgen05.relinquish_alloc_permit.{group}; {sync}ld.shared.b32 %tensor, [%spare]; "
    body += (
        "and.b32 %r40, %t, 96; mad.lo.u32 %r40, %r40, 65536, %tensor; mov.b32 %r41, 0x807F7E80; "
    )
    for column in range(0, 40, 8):
        body += f"tcgen05.st.sync.aligned.32x32b.x8.b32 [%r40+{column}], {_list(32, 8)}; "
    body += f"tcgen05.st.sync.aligned.32x32b.x8.b32 [%r40+48], {{{', '.join(8 * ['%r41'])}}}; "
    body += f"tcgen05.wait::st.sync.aligned; {sync}{work}tcgen05.wait::ld.sync.aligned; "
    body += f"{sync}setp.lt.u32 %p, %t, 32; @%p tcgen05.dealloc.{group}.b32 %tensor, 64; "
    return TileKernel(name, "sm_100a", body + _results(8), ELEMENTS.get(element, ANY), ctas)


def _tcgen05() -> Iterator[TileKernel]:
    def load(shape: str, more: str = "") -> str:
        return f"tcgen05.ld.sync.aligned.{shape}.b32 {_list(0, 8)}, [%r40]{more}; "

    def issued(opcode: str, operands: str, element: str = "", ctas: int = 1) -> TileKernel:
        opcode = opcode.replace("GROUP", f"cta_group::{ctas}")
        commit = f"tcgen05.commit.cta_group::{ctas}.mbarrier::arrive::one.shared::cluster"
        commit += ".b64 [%bar]" if ctas == 1 else ".multicast::cluster.b64 [%bar], %both"
        work = ".reg .b16 %both; mov.b16 %both, 3; setp.eq.and.u32 %p, %rank, 0, %first; "
        work += f"@%p {opcode} [%tensor], {operands}; "
        work += f"@%p {commit}; {_wait()}tcgen05.fence::after_thread_sync; {load('32x32b.x8')}"
        return _in_tensor_memory(f"{opcode} {operands}", work, element, ctas)

    for shape in "32x32b.x8", "32x32b.x8.pack::16b", "16x64b.x8", "16x128b.x4", "16x256b.x2":
        yield _in_tensor_memory(f"tcgen05.ld.{shape}", load(shape))
    yield _in_tensor_memory("tcgen05.ld.16x32bx2", load("16x32bx2.x8", ", 12"))
    for shape in "128x256b", "128x128b", "64x128b.warpx2::02_13", "32x128b.warpx4":
        yield issued(f"tcgen05.cp.GROUP.{shape}", "%d1")

    # The instruction descriptor has the types, then N / 8 and M / 16.
    def product(
        kind: str, types: int, rows: int, element: str, a: str = "%d1", ctas: int = 1
    ) -> TileKernel:
        description = types | 4 << 17 | rows // 16 << 24
        return issued(
            f"tcgen05.mma.GROUP.kind::{kind}", f"{a}, %d2, {description:#x}, 0", element, ctas
        )

    for rows, ctas in (64, 1), (128, 1), (128, 2), (256, 2):
        yield product("f16", 0x10, rows, "f16", ctas=ctas)
    yield product("f16", 0x18010, 128, "f16")
    yield product("f16", 0x490, 128, "bf16", "[%tensor+32]")
    yield product("tf32", 0x910, 128, "tf32")
    yield product("f8f6f4", 0x10, 128, "e4m3")
    yield product("f8f6f4", 0x1690, 128, "e2m1")
    yield product("i8", 0x4A0, 128, "s8")
    for kind, types, element in ("mxf8f6f4", 0x20000020, "e4m3"), ("mxf4", 0x480, "any"):
        operands = (
            f"%d1, %d2, {types | 4 << 17 | 1 << 23 | 1 << 27:#x}, [%tensor+48], [%tensor+52], 0"
        )
        yield issued(f"tcgen05.mma.GROUP.kind::{kind}.block_scale", operands, element)


def all_tile_kernels() -> list[TileKernel]:
    return [*_mma(), *_copies(), *_tensor_copies(), *_wgmma(), *_tcgen05()]
