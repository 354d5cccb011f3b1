"""Runs Triton's own stages as `triton.compile` does, but with no cache and no ptxas."""

import contextlib
import functools
import linecache
import re
import sys
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

from triton._C.libtriton import ir
from triton.compiler.compiler import ASTSource, IRSource, make_backend

from lanesmith_adapter import Compiled, Failure, Kernel, Pointer, Tracer
from lanesmith_adapter.answers import summary_of
from lanesmith_adapter.blame import blaming_compiler
from lanesmith_adapter.sandbox import discard_log

from .blame import checking_source
from .gpus import Gpu
from .hooks import reporting_to
from .passes import FRONT_END
from .proton import instrumentation
from .source import KERNEL, Source, has_markers, signature

# A kernel has 4 KiB of parameters.
MOST_POINTERS = 500
TENSOR_MEMORY_COLUMNS, SCRATCH_ALIGNMENT = 512, 128
OP_NAME = re.compile(r"\b(?:tt|ttg|arith|scf|tl|gl)\.(?!u?int|b?float|ptr|memdesc|slice)[\w.]+")


def _python_source(source: Source, file_name: str) -> Any:
    # Triton reads a function's text through linecache.
    linecache.cache[file_name] = (0, None, source.text.splitlines(keepends=True), file_name)
    module = sys.modules["kernel"] = types.ModuleType("kernel")
    exec(compile(source.text, file_name, "exec"), module.__dict__)
    taken = source.parameters
    kind = ASTSource
    if source.language == "gluon":
        # Only this route fails if it moves.
        from triton.experimental.gluon._runtime import GluonASTSource

        kind = GluonASTSource
    return kind(getattr(module, KERNEL), signature(taken), attrs=source.attributes)


def _front_end(source: Source, target: Any, backend: Any, options: Any) -> tuple[Any, Any]:
    """Triton's view of the source, and its first module."""
    context = ir.context()
    if source.language == "ttgir":
        Path(source.file_name).write_text(source.text)
        try:
            start = IRSource(source.file_name, context, backend)
        except RuntimeError as error:
            raise Failure(
                "unsupported", "Triton rejects the TTGIR that the adapter wrote"
            ) from error
    else:
        ir.load_dialects(context)
        backend.load_dialects(context)
        start = _python_source(source, source.file_name)
    functions = backend.get_codegen_implementation(options)
    module = start.make_ir(target, options, functions, backend.get_module_map(), context)
    module.context = context
    return start, module


def _name_places(ptx: str, source: Source) -> str:
    """Gives each op's name to its file, so that a race names the two ops and not just two lines."""
    own = re.search(rf'^\s*\.file\s+(\d+)\s+"[^"]*{source.file_name}"', ptx, re.MULTILINE)
    if not own:
        return ptx
    lines, files, first = source.text.splitlines(), dict[str, int](), ptx.count(".file") + 1

    def rename(place: re.Match[str]) -> str:
        number = int(place[2])
        op = OP_NAME.search(lines[number - 1]) if 0 < number <= len(lines) else None
        if not op:
            return place[0]
        return f"{place[1]}{files.setdefault(op[0], first + len(files))} {number} "

    ptx = re.sub(rf"(\.loc\s+|inlined_at\s+){own[1]} (\d+) ", rename, ptx)
    return ptx + "".join(f'.file {n} "{op} at {source.file_name}"\n' for op, n in files.items())


def _summary_in(stage: str, error: Exception) -> str:
    # A pass that fails raises this in the same place, whatever the bug.
    return f"{error} in the stage '{stage}'" if type(error) is RuntimeError else summary_of(error)


def compile_source(source: Source, tracer: Tracer) -> Compiled:
    """Writes into the current folder."""
    with contextlib.ExitStack() as scope:
        # Integers wrap on purpose here.
        options: dict[str, Any] = {**source.options, "sanitize_overflow": False}
        if has_markers(source.program):
            device = source.program.shared_limit, source.program.arch
            options["instrumentation_mode"] = scope.enter_context(instrumentation(*device))
        return _compile(source, options, tracer)


def _compile(source: Source, chosen: dict[str, Any], tracer: Tracer) -> Compiled:
    program = source.program
    if len(source.parameters) > MOST_POINTERS:
        raise Failure("unsupported", f"the case has more than {MOST_POINTERS} loads and stores")
    gpu = Gpu(program.arch)
    target = gpu.target
    tracer.start(FRONT_END, source.text)
    with checking_source():
        backend = make_backend(target)
        options = backend.parse_options(chosen)
        start, module = _front_end(source, target, backend, options)
    tracer.finish(True, module)
    # The front end prints errors for types that it only tries.
    discard_log()

    stages: dict[str, Callable[[Any, dict[str, Any]], Any]] = {}
    with blaming_compiler():
        backend.add_stages(stages, options, start.language)
    names = list(stages)
    metadata = {"target": target, **vars(options)}
    first = names.index(start.ext) + (source.language == "ttgir")
    with reporting_to(tracer):
        for name in names[first : names.index([*gpu.stages][-1]) + 1]:
            run = functools.partial(stages[name], module, metadata)
            with blaming_compiler(functools.partial(_summary_in, name)):
                module = (
                    run()
                    if gpu.runs_passes_in(name)
                    else tracer.translate(gpu.stages[name], module, run)
                )
            if not isinstance(module, bytes):
                tracer.stage(name, module)
    if gpu.is_amd:
        raise Failure("compiled", "")

    if (shared := metadata["shared"]) > (limit := program.shared_limit):
        summary = (
            f"the kernel needs {shared} bytes of shared memory, and {program.arch} has {limit}"
        )
        raise Failure("unsupported", summary)
    if (columns := metadata.get("tmem_size") or 0) > TENSOR_MEMORY_COLUMNS:
        raise Failure("unsupported", f"the kernel needs {columns} columns of tensor memory")
    # Triton appends pointers to its own scratch and to Proton's. Only a grid has mailboxes among
    # the temporaries, and it has no markers.
    records = metadata.get("profile_scratch_size", 0) * program.ctas
    scratch = metadata.get("global_scratch_size", 0) * program.ctas * program.programs
    scratch_start = (
        -(-max(records, source.mailboxes_end()) // SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT
    )
    arguments: list[Pointer | bytes] = [
        *(p.argument for p in source.parameters),
        Pointer("temporaries", scratch_start) if scratch else bytes(8),
        Pointer("temporaries") if records else bytes(8),
    ]
    cluster, block = (program.ctas, 1, 1), (32 * metadata["num_warps"], 1, 1)
    grid = (program.grid[0] * program.ctas, *program.grid[1:])
    kernel = Kernel(metadata["name"], block, arguments, grid, cluster, shared)
    copies = [stored.shape[0] for stored in source.stored().values()]
    return Compiled(
        _name_places(module, source),
        [kernel],
        copies,
        scratch_start + scratch if scratch else records,
        profile=False,
    )
