"""Triton, with one barrier deleted from its PTX. The argument says which:

call     the first that follows a call whose frame lies at a nonzero offset
cluster  one of those of a cluster, picked by a checksum, in a program that reduces across CTAs

It refuses a program that has no such barrier."""

import re
import sys
import zlib
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "targets/adapters"))

from triton._C.libtriton import ir, nvidia, passes  # noqa: E402

from lanesmith_adapter import Failure, serve  # noqa: E402
from lanesmith_triton.adapter import TritonAdapter  # noqa: E402


def lines_of_shifted_calls():
    """Runs Triton's allocator on the TTGIR that has just been compiled."""
    context = ir.context()
    ir.load_dialects(context)
    nvidia.load_dialects(context)
    module = ir.parse_mlir_module("kernel.ttgir", context)
    module.context = context
    manager = ir.pass_manager(context)
    passes.convert.add_scf_to_cf(manager)
    nvidia.passes.ttgpuir.add_allocate_shared_memory_nv(manager, 90, 87)
    manager.run(module, "allocate")
    text = str(module)
    lines = dict(re.findall(r'^(#loc\d*) = loc\("kernel.ttgir":(\d+)', text, re.M))
    calls = re.findall(r"tt\.call .*allocation\.offset = [1-9].* loc\((#loc\d*)\)$", text, re.M)
    return [lines[each] for each in calls]


def barrier_after_call(program, ptx):
    for line in [] if program.route else lines_of_shifted_calls():
        # Nothing else may end the call's accesses, or take their place.
        quiet = r"(?:(?!call\.uni|\.shared|matrix|\bbar|\bbra|\bret;|\$L__BB).)*"
        call = rf"\.loc\s+\d+ {line} {quiet}call\.uni{quiet}(bar\.sync[^;]*;)"
        if found := re.search(call, ptx, re.S):
            return found.span(1)
    return None


def cluster_barrier(program, ptx):
    reductions = (op for op in program.walk() if op.name == "reduce")
    if not any(
        basis[op.attributes["axis"]]
        for op in reductions
        for basis in op.operands[0].type.layout.block
    ):
        return None
    found = list(re.finditer(r"barrier\.cluster\.arrive[^;]*;\s*barrier\.cluster\.wait[^;]*;", ptx))
    return found[zlib.crc32(ptx.encode()) % len(found)].span() if found else None


class Forgetful(TritonAdapter):
    def compile(self, program):
        compiled = super().compile(program)
        find = {"call": barrier_after_call, "cluster": cluster_barrier}[sys.argv[1]]
        if not (span := find(program, compiled.ptx)):
            raise Failure("refused", "there is no such barrier")
        return replace(compiled, ptx=compiled.ptx[: span[0]] + compiled.ptx[span[1] :])


serve(Forgetful)
