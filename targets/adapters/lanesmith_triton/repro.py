"""Writes a test in the style of Triton's own, which needs only Triton and PyTorch."""

import dataclasses
import inspect

import triton

from lanesmith_adapter import Data, Values
from lanesmith_adapter.comparison import list_of, print_check, wrapped
from lanesmith_adapter.program import number_from
from lanesmith_adapter.scripts import Script

from .environment import settings
from .expressions import dtype
from .gpus import Gpu
from .proton import instrumentation
from .source import KERNEL, Parameter, Source, aligned, has_markers, signature

# Outputs start as a number that a missing store leaves in sight.
FILL = -91

ADVICE = "With no GPU, `python -m lanesmith --arch {} {}` runs it and checks it for races.\n"
TTGIR_IMPORTS = "import pathlib\nimport tempfile\n\nimport triton\n"
STAND_IN_IMPORTS = (
    "import contextlib\nfrom collections.abc import Iterator\nfrom unittest import mock\n\n"
)


def _torch_type(parameter: Parameter) -> str:
    return dtype(parameter.element).replace("tl.", "torch.")


def _numbers(values: Values, parameter: Parameter) -> list[int | float]:
    return [number_from(bits, parameter.element) for bits in values.bits]


def _compilation(source: Source, target: str) -> list[str]:
    options = f"options={source.options}".replace("'", '"')
    if source.language == "ttgir":
        return [
            "with tempfile.TemporaryDirectory() as folder:",
            f'    path = pathlib.Path(folder, "{source.file_name}")',
            "    path.write_text(IR)",
            f"    {KERNEL} = triton.compile(str(path), {target}{options})",
        ]
    kind = "GluonASTSource" if source.language == "gluon" else "triton.compiler.ASTSource"
    lines = [
        f"signature = {signature(source.parameters)}",
        f'aligned = {{(i,): [["tt.divisibility", 16]] for i in {aligned(source.parameters)}}}',
    ]
    gpu = Gpu(source.program.arch)
    if gpu.is_amd:
        lines += [
            "for i, type_ in enumerate(signature.values()):",
            '    if type_.startswith("*"):',
            '        aligned[(i,)].append(["tt.pointer_range", 32])',
        ]
    call = f"triton.compile({kind}({KERNEL}, signature, attrs=aligned), {target}{options}"
    if not has_markers(source.program):
        return [*lines, f"{call})"]
    head = f"with instrumentation({source.program.shared_limit}, {gpu.arch!r}) as mode:"
    return [*lines, head, f'    {call} | {{"instrumentation_mode": mode}})']


def _checks(source: Source, data: Data, output: Parameter) -> list[str]:
    """Each program of a grid has its own row of a store's output."""
    writers, checks = source.writers(), []
    rows = source.program.programs if writers[output.number].name == "store" else 1
    for row, values in enumerate(data.outputs[output.number :: len(writers)][:rows]):
        # A store that never runs leaves the output as it was.
        numbers = _numbers(values, output) if values else [FILL]
        name = output.name + f"[{row}]" * (rows > 1)
        checks.append(print_check(name, numbers, values or Values([], [])))
    return checks


def _initial(source: Source, data: Data, pointer: Parameter) -> str:
    keywords = f"dtype={_torch_type(pointer)}, device=device"
    start = None
    if pointer.prefix != "mail":
        start = (data.initial if pointer.is_output else data.inputs)[pointer.number]
    if pointer.prefix == "in" or (start and set(_numbers(start, pointer)) != {FILL}):
        return f"torch.tensor({list_of(_numbers(start, pointer) if start else [0])}, {keywords})"
    writer, programs = source.writers()[pointer.number], source.program.programs
    shape = source.stored()[pointer.number].shape
    if pointer.prefix == "mail":
        shape = (programs, writer.operands[0].type.size)
    elif writer.name == "store" and programs > 1:
        shape = (programs, *shape)
    return f"torch.full({shape}, {FILL}, {keywords})"


def _run(source: Source, data: Data) -> list[str]:
    lines, checks = [], []
    for each in source.parameters:
        value = _initial(source, data, each) if each.is_pointer else each.value
        lines.append(wrapped(f"{each.name} = {value}"))
        if each.is_output:
            checks += _checks(source, data, each)
    if "make_tensor_descriptor" in source.text:
        allocate = "torch.empty(size, dtype=torch.int8, device=device)"
        lines.append(f"triton.set_allocator(lambda size, alignment, stream: {allocate})")
    arguments = [each.name for each in source.parameters]
    if source.language == "ttgir":
        lines += _compilation(source, "")
    else:
        arguments += [f"{name}={value}" for name, value in source.options.items()]
    launch = [f"{KERNEL}[{source.program.grid}]({', '.join(arguments)})"]
    if has_markers(source.program):
        launch = ['proton.start("repro", backend="instrumentation")', *launch, "proton.finalize()"]
    return [*lines, *launch, *checks]


def print_repro(name: str, source: Source, data: Data | None) -> str:
    """With no data, the test only compiles."""
    arch = source.program.arch
    if data:
        imports, head, body = "import torch\n", 'device="cuda"', _run(source, data)
    else:
        imports, head = "from triton.backends.compiler import GPUTarget\n", ""
        target = str(dataclasses.astuple(Gpu(arch).target)).replace("'", '"')
        body = _compilation(source, f"target=GPUTarget{target}, ")
        if source.language == "gluon":
            imports = "import triton\n" + imports
            imports += "from triton.experimental.gluon._runtime import GluonASTSource\n"
    code = imports + source.text
    if has_markers(source.program) and data:
        code = f"{imports}import triton.profiler as proton\n{source.text}"
    elif has_markers(source.program):
        code = f"{STAND_IN_IMPORTS}{code}\n\n{inspect.getsource(instrumentation)}"
    if source.language == "ttgir":
        code = f'{TTGIR_IMPORTS}{imports}\nIR = """\\\n{source.text}"""\n'
    script = Script(code, body)
    if data:
        script = Script(code, body, arch, head, name, ADVICE.format(arch, name))
    return script.text("Triton", triton.__version__, settings())
