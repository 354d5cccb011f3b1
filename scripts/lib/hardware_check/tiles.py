"""Runs the kernels of tensor cores and asynchronous copies, on the simulator and on the GPU."""

from __future__ import annotations

import json
import random
from collections.abc import Sequence
from pathlib import Path

from .product import Disagreement, Machine, Product, Tally, describe
from .tile_kernels import BYTES, TileKernel

FRAME = """\
.version {version}
.target {target}
.address_size 64
// {name}
.visible .entry tile(.param .u64 in, .param .u64 out, .param .u64 scratch{parameter}) {{
  .shared .align 1024 .b8 tile_bytes[{bytes}];
  .shared .align 128 .b8 spare[256];
  .reg .pred %first, %p;
  .reg .b32 %t, %rank, %tile, %bar, %spare, %at, %tensor, %r<64>;
  .reg .b64 %in, %out, %scratch, %map, %from, %to, %d<16>;
  ld.param.u64 %in, [in]; ld.param.u64 %out, [out]; ld.param.u64 %scratch, [scratch];
  mov.u32 %t, %tid.x; mov.u32 %rank, %ctaid.x; setp.eq.u32 %first, %t, 0;
  mov.u32 %tile, tile_bytes; mov.u32 %spare, spare; add.u32 %bar, %spare, 128;
  mad.wide.u32 %out, %rank, {bytes}, %out;
  mad.wide.u32 %from, %t, 64, %in; mad.wide.u32 %to, %t, 128, %out; mad.lo.u32 %at, %t, 128, %tile;
  {body}
  ret;
}}
"""


def write_launch(path: Path, kernel: TileKernel, target: str) -> Path:
    draw = random.Random(kernel.name)
    data = b"".join(draw.choices(kernel.elements, k=BYTES // len(kernel.elements[0])))
    path.with_suffix(".bin").write_bytes(data)
    buffers = [
        {"name": "in", "bytes": BYTES, "init": path.with_suffix(".bin").name},
        {"name": "out", "bytes": BYTES * kernel.ctas, "fill": 1},
        {"name": "scratch", "bytes": 128, "temporary": True},
    ]
    arguments: list[dict[str, object]] = [{"buffer": each["name"]} for each in buffers]
    if kernel.tensor_map:
        arguments.append({"buffer": kernel.mapped, "tensor_map": kernel.tensor_map})
    path.with_suffix(".ptx").write_text(
        FRAME.format(
            version={"sm_80": 8.0, "sm_90a": 8.3, "sm_89": 8.4}.get(target, 8.8),
            target=target,
            name=kernel.name,
            parameter=", .param .align 64 .b8 map[128]" if kernel.tensor_map else "",
            bytes=BYTES,
            body=kernel.body.replace("; ", ";\n  "),
        )
    )
    launch = {"ptx": path.with_suffix(".ptx").name, "entry": "tile", "block": [128]}
    shape = {"grid": [kernel.ctas], "cluster": [kernel.ctas]}
    path.write_text(json.dumps({**launch, **shape, "buffers": buffers, "args": arguments}))
    return path


def check_tiles(
    product: Product, machine: Machine, kernels: Sequence[TileKernel], tally: Tally
) -> None:
    capability = int(machine.target.strip("sm_af"))
    files = {
        write_launch(product.folder / f"{index}.json", kernel, target): kernel.name
        for index, kernel in enumerate(kernels)
        if (target := kernel.target_on(capability))
    }
    results = product.on_each("run", list(files), "--buffers")
    for name, lines in zip(files.values(), results, strict=True):
        if lines[1]["verdict"] in ("unsupported", "compile-error"):
            tally.leave_out(name, "on the GPU, " + describe(lines[1]))
        elif any(line["verdict"] != "pass" for line in lines):
            tally.disagreements.append(Disagreement(name, *map(describe, lines)))
        elif lines[0]["buffers"] == lines[1]["buffers"]:
            tally.agreed += 1
        else:
            one, other = ("".join(each["hex"] for each in line["buffers"]) for line in lines)
            words = range(0, max(len(one), len(other)), 8)
            at = next((at for at in words if one[at : at + 8] != other[at : at + 8]), 0)
            shown = one[at : at + 32], other[at : at + 32]
            tally.disagreements.append(Disagreement(f"{name}, from byte {at // 2}", *shown))
