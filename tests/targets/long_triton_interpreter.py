"""Usage: long_triton_interpreter.py LIST_PROGRAMS SEED COUNT

A second opinion on what programs mean: runs them, as plain Triton, on Triton's own interpreter."""

import collections
import json
import linecache
import os
import subprocess
import sys
import types
import warnings
from pathlib import Path

os.environ["TRITON_INTERPRET"] = "1"
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "targets/adapters"))

import numpy as np
import triton.language as tl
from triton.runtime.interpreter import TensorHandle

from lanesmith_adapter import Data, Program, Values
from lanesmith_adapter.comparison import CHECK, IMPORTS
from lanesmith_adapter.program import number_from, width_of
from lanesmith_triton.expressions import dtype
from lanesmith_triton.probes import CERTAIN
from lanesmith_triton.routes import LANGUAGE, source_of

# Where Triton's interpreter differs from its compiler. docs/selftest.md explains each.
LEFT_OUT = {"bf16", "fp8", "handovers", "compile-options"}
UNTOUCHED = 0x5A

judge = {}
exec(IMPORTS + CHECK, judge)


def array_for(parameter, source, data):
    unsigned = np.dtype(f"u{width_of(parameter.element) // 8}")
    if parameter.prefix == "in":
        start = data.inputs[parameter.number]
        return np.array(start.bits if start else [0], unsigned)
    if parameter.is_output and (start := data.initial[parameter.number]):
        return np.array(start.bits, unsigned)
    size = source.writers()[parameter.number].operands[0].type.size
    return np.full(source.program.programs * size, UNTOUCHED, unsigned)


def pointer_to(array, element):
    type_ = tl.pointer_type(getattr(tl, dtype(element).removeprefix("tl.")))
    return tl.tensor(TensorHandle(np.array([array.ctypes.data], np.uint64), type_), type_)


def orders_zeros(source):
    """NumPy's minimum and maximum do not put -0 below +0."""
    return "PropagateNan" in source.text


def has_row_of_one(program):
    """Triton's library gets these wrong, compiled or interpreted."""
    rows = (op for op in program.walk() if op.name in ("sort", "flip"))
    return any(op.operands[0].type.shape[op.attributes["axis"]] == 1 for op in rows)


def compare(output, array, source, data):
    writers = source.writers()
    rows = source.program.programs if writers[output.number].name == "store" else 1
    expected = data.outputs[output.number :: len(writers)]
    for row, wanted in zip(array.reshape(rows, -1), expected, strict=False):
        wanted = wanted or Values([UNTOUCHED], [])
        numbers = [number_from(bits, output.element) for bits in wanted.bits]
        for index, middle, _ in wanted.inexact:
            numbers[index] = middle
        found = [number_from(bits, output.element) for bits in row.tolist()]
        errors = {index: error for index, _, error in wanted.inexact}
        loose = range(len(numbers)) if orders_zeros(source) else set(wanted.either_zero)
        judge["check"](output.name, found, numbers, loose, errors)


def run(source, data, name):
    linecache.cache[name] = (0, None, source.text.splitlines(keepends=True), name)
    module = sys.modules["kernel"] = types.ModuleType("kernel")
    exec(compile(source.text, name, "exec"), module.__dict__)
    taken = source.parameters
    arrays = {each: array_for(each, source, data) for each in taken if each.is_pointer}
    arguments = [pointer_to(arrays[p], p.element) if p.is_pointer else p.value for p in taken]
    module.kernel[source.program.grid](*arguments)
    for each in taken:
        if each.is_output:
            compare(each, arrays[each], source, data)


def main(list_programs, seed, count):
    warnings.simplefilter("ignore")
    features = {*CERTAIN[LANGUAGE], "calls", "tensor-calls"} - LEFT_OUT
    command = [list_programs, seed, str(2 * int(count)), ",".join(features)]
    outcomes = collections.Counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as programs:
        for index, line in enumerate(programs.stdout):
            fields = json.loads(line)
            source = source_of(Program.read(fields["program"]), LANGUAGE)
            if has_row_of_one(source.program):
                continue
            try:
                run(source, Data.read(fields["data"]), f"kernel{index}.py")
                outcomes["agree"] += 1
            except Exception as error:
                outcomes["differ"] += 1
                print(f"program {index}: {error!r}"[:200], flush=True)
                Path(f"kernel{index}.py").write_text(source.text)
            if outcomes.total() == int(count):
                programs.kill()
                break
    print(dict(outcomes))
    return outcomes["agree"] != int(count)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
