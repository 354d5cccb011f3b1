"""Launches that show how the simulator's cost grows, each for a number of CTAs."""

import json
from pathlib import Path
from typing import NamedTuple

PROLOGUE = """.version 8.7
.target sm_90
.address_size 64
.visible .entry k(.param .u64 first, .param .u64 second) {
  .shared .b32 ticket;
  .reg .pred %p, %leader;
  .reg .b32 %t, %cta, %x, %y, %i;
  .reg .b64 %a, %b, %at;
  ld.param.u64 %a, [first];
  ld.param.u64 %b, [second];
  mov.u32 %t, %tid.x;
  mov.u32 %cta, %ctaid.x;
  setp.eq.u32 %leader, %t, 0;
"""


class Kernel(NamedTuple):
    body: str
    threads: int
    # In each of the two buffers.
    bytes_per_cta: int
    # The larger of the two sizes.
    ctas: int = 10_000

    def write(self, folder: Path, ctas: int) -> Path:
        (folder / "kernel.ptx").write_text(f"{PROLOGUE}{self.body}\n  ret;\n}}\n")
        buffer = {"bytes": max(self.bytes_per_cta * ctas, 8), "fill": 0}
        launch = {"ptx": "kernel.ptx", "entry": "k", "grid": [ctas], "block": [self.threads]}
        (folder / "launch.json").write_text(json.dumps(launch | {"args": [buffer, buffer]}))
        return folder / "launch.json"


LOCK = """
  @!%leader ret;
take:
  atom.global.cas.b32 %x, [%a], 0, 1;
  setp.ne.u32 %p, %x, 0;
  @%p bra take;
  membar.gl;
  ld.global.u32 %x, [%b];
  add.u32 %x, %x, 1;
  st.global.u32 [%b], %x;
  membar.gl;
  atom.global.exch.b32 %x, [%a], 0;
"""

CHAIN = """
  @!%leader ret;
wait:
  ld.acquire.gpu.global.u32 %x, [%a];
  setp.ne.u32 %p, %x, %cta;
  @%p bra wait;
  ld.global.u32 %y, [%b];
  add.u32 %y, %y, %cta;
  st.global.u32 [%b], %y;
  add.u32 %x, %x, 1;
  st.release.gpu.global.u32 [%a], %x;
"""

LAST_BLOCK = """
  mad.wide.u32 %at, %cta, 4, %b;
  @%leader st.global.u32 [%at], %cta;
  membar.gl;
  bar.sync 0;
  @%leader atom.global.add.u32 %x, [%a], 1;
  @%leader st.shared.u32 [ticket], %x;
  bar.sync 0;
  ld.shared.u32 %x, [ticket];
  add.u32 %x, %x, 1;
  setp.ne.u32 %p, %x, %nctaid.x;
  @%p ret;
  membar.gl;
  mov.u32 %y, 0;
  mov.u32 %i, %t;
sum:
  setp.ge.u32 %p, %i, %nctaid.x;
  @%p bra done;
  mad.wide.u32 %at, %i, 4, %b;
  ld.global.u32 %x, [%at];
  add.u32 %y, %y, %x;
  add.u32 %i, %i, %ntid.x;
  bra sum;
done:
  red.global.add.u32 [%a+4], %y;
"""

COPY = """
  mad.lo.u32 %i, %cta, 256, %t;
  mad.wide.u32 %at, %i, 4, %a;
  ld.global.u32 %x, [%at];
  mad.wide.u32 %at, %i, 4, %b;
  st.global.u32 [%at], %x;
"""

KERNELS = {
    "Ten times the CTAs at a spin lock": Kernel(LOCK, 32, 0),
    "Ten times the CTAs in a chain of releases": Kernel(CHAIN, 32, 0),
    "Ten times the CTAs of a last-block reduction": Kernel(LAST_BLOCK, 128, 4),
    "Ten times the bytes of a copy, up to 64 MiB": Kernel(COPY, 256, 1024, ctas=1 << 16),
}
