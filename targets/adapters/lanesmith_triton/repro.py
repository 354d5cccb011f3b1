"""Writes a test in the style of Triton's own, which needs only Triton and PyTorch."""

import math
import re
import textwrap

import triton

from lanesmith_adapter import Data, Values
from lanesmith_adapter.program import number_from

from .expressions import dtype
from .source import KERNEL, Parameter, Source, signature

# Outputs start as a number that a missing store leaves in sight.
FILL = -91

RUN_NOTE = """Run it with pytest or python on an {arch} GPU. A race may still give the right values:
`compute-sanitizer --tool racecheck python {name}` can show one."""
COMPILE_NOTE = "Run it with pytest or python. It only compiles, so it needs no GPU."
TTGIR_IMPORTS = "import pathlib\nimport tempfile\n\nimport triton\n"
MAIN = '\n\n\nif __name__ == "__main__":\n    test_kernel()\n'


def _torch_type(parameter: Parameter) -> str:
    return dtype(parameter.element).replace("tl.", "torch.")


def _tensor(name: str, numbers: list[int | float], keywords: str) -> str:
    """Equal neighbours are written once, since reduced inputs are mostly one value."""
    texts = [repr(each) if math.isfinite(each) else f"float('{each}')" for each in numbers]
    items = f"[{texts[0]}] * {len(texts)}" if len(set(texts)) == 1 else f"[{', '.join(texts)}]"
    line = f"{name} = torch.tensor({items}, {keywords})"
    return textwrap.fill(line, 116, subsequent_indent="    ", break_on_hyphens=False)


def _numbers(values: Values, parameter: Parameter) -> list[int | float]:
    return [number_from(bits, parameter.element) for bits in values.bits]


def _comparison(parameter: Parameter, wanted: Values) -> list[str]:
    numbers, type_, found = _numbers(wanted, parameter), _torch_type(parameter), parameter.name
    for index, center, _ in wanted.inexact:
        numbers[index], type_, found = center, "torch.float64", f"{parameter.name}.double()"
    bound = max((radius for _, _, radius in wanted.inexact), default=0)
    expected = f"expected.expand_as({parameter.name})"
    return [
        _tensor("expected", numbers, f"dtype={type_}, device=device"),
        f"torch.testing.assert_close({found}, {expected}, rtol=0, atol={bound}, equal_nan=True)",
    ]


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
        'aligned = {(i,): [["tt.divisibility", 16]] for i in range(len(signature))}',
        f"triton.compile({kind}({KERNEL}, signature, attrs=aligned), {target}{options})",
    ]


def _run(source: Source, data: Data) -> list[str]:
    lines, checks, stored = [], [], source.stored()
    for each in source.parameters:
        keywords = f"dtype={_torch_type(each)}, device=device"
        values = (data.outputs if each.is_output else data.inputs)[each.number]
        if each.is_output:
            lines.append(
                f"{each.name} = torch.full({stored[each.number].shape}, {FILL}, {keywords})"
            )
            checks += _comparison(each, values) if values else []
        else:
            lines.append(_tensor(each.name, _numbers(values, each) if values else [0], keywords))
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
    note = RUN_NOTE.format(arch=arch, name=name) if data else COMPILE_NOTE
    version = re.sub(r"[^\w.+-]", "", triton.__version__)
    test = f"def test_kernel({head}):\n" + textwrap.indent("\n".join(body), "    ")
    return f'"""Written by lanesmith for Triton {version}.\n\n{note}\n"""\n\n{code}\n\n{test}{MAIN}'
