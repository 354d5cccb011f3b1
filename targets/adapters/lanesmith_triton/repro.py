"""Writes a test in the style of Triton's own, which needs only Triton and PyTorch."""

import re
import textwrap

import triton

from lanesmith_adapter import Data, Values
from lanesmith_adapter.comparison import CHECK, IMPORTS, list_of, print_check, wrapped
from lanesmith_adapter.environment import python_that_sets
from lanesmith_adapter.program import number_from

from .environment import settings
from .expressions import dtype
from .source import KERNEL, Parameter, Source, aligned, signature

# Outputs start as a number that a missing store leaves in sight.
FILL = -91

RUN_NOTE = """Run it with pytest or python on an {arch} GPU. A race may still give the right values:
`compute-sanitizer --tool racecheck python {name}` can show one."""
COMPILE_NOTE = "Run it with pytest or python. It only compiles, so it needs no GPU."
TTGIR_IMPORTS = "import pathlib\nimport tempfile\n\nimport triton\n"
MAIN = '\n\n\nif __name__ == "__main__":\n    test_kernel()\n'


def _torch_type(parameter: Parameter) -> str:
    return dtype(parameter.element).replace("tl.", "torch.")


def _numbers(values: Values, parameter: Parameter) -> list[int | float]:
    return [number_from(bits, parameter.element) for bits in values.bits]


def _compilation(source: Source, target: str) -> list[str]:
    program = source.program
    options = f'options={{"num_warps": {program.warps}, "num_ctas": {program.ctas}}}'
    if source.language == "ttgir":
        return [
            "with tempfile.TemporaryDirectory() as folder:",
            '    path = pathlib.Path(folder, "kernel.ttgir")',
            "    path.write_text(IR)",
            f"    {KERNEL} = triton.compile(str(path), {target}{options})",
        ]
    kind = "GluonASTSource" if source.language == "gluon" else "triton.compiler.ASTSource"
    return [
        f"signature = {signature(source.parameters)}",
        f'aligned = {{(i,): [["tt.divisibility", 16]] for i in {aligned(source.parameters)}}}',
        f"triton.compile({kind}({KERNEL}, signature, attrs=aligned), {target}{options})",
    ]


def _run(source: Source, data: Data) -> list[str]:
    lines, checks, stored = [], [], source.stored()
    for each in source.parameters:
        if not each.is_pointer:
            lines.append(f"{each.name} = {each.value}")
            continue
        keywords = f"dtype={_torch_type(each)}, device=device"
        start = (data.initial if each.is_output else data.inputs)[each.number]
        if each.is_output and (not start or set(_numbers(start, each)) == {FILL}):
            shape = stored[each.number].shape
            lines.append(f"{each.name} = torch.full({shape}, {FILL}, {keywords})")
        else:
            items = list_of(_numbers(start, each) if start else [0])
            lines.append(wrapped(f"{each.name} = torch.tensor({items}, {keywords})"))
        if each.is_output:
            # A store that never runs leaves the output as it was.
            values = data.outputs[each.number]
            numbers = _numbers(values, each) if values else [FILL]
            checks.append(print_check(each.name, numbers, values or Values([], [])))
    arguments = [each.name for each in source.parameters]
    if source.language == "ttgir":
        lines += _compilation(source, "")
    else:
        arguments += [f"num_warps={source.program.warps}", f"num_ctas={source.program.ctas}"]
    return [*lines, f"{KERNEL}[(1, 1, 1)]({', '.join(arguments)})", *checks]


def print_repro(name: str, source: Source, data: Data | None) -> str:
    """With no data, the test only compiles."""
    arch = source.program.arch
    if data:
        imports, head, body = "import torch\n", 'device="cuda"', _run(source, data)
    else:
        imports, head = "from triton.backends.compiler import GPUTarget\n", ""
        body = _compilation(source, f'target=GPUTarget("cuda", {arch[3:]}, 32), ')
        if source.language == "gluon":
            imports = "import triton\n" + imports
            imports += "from triton.experimental.gluon._runtime import GluonASTSource\n"
    code = imports + source.text
    if source.language == "ttgir":
        code = f'{TTGIR_IMPORTS}{imports}\nIR = """\\\n{source.text}"""\n'
    if data:
        code = f"{IMPORTS}{code}\n\n{CHECK}"
    code = python_that_sets(settings()) + code
    note = RUN_NOTE.format(arch=arch, name=name) if data else COMPILE_NOTE
    version = re.sub(r"[^\w.+-]", "", triton.__version__)
    test = f"def test_kernel({head}):\n" + textwrap.indent("\n".join(body), "    ")
    return f'"""Written by lanesmith for Triton {version}.\n\n{note}\n"""\n\n{code}\n\n{test}{MAIN}'
