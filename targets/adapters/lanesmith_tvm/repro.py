"""Writes a test that needs only TVM."""

import re
import textwrap

import tvm

from lanesmith_adapter import Data
from lanesmith_adapter.arrays import Array
from lanesmith_adapter.comparison import CHECK, IMPORTS
from lanesmith_adapter.environment import python_that_sets

from .environment import settings
from .nvrtc import EXACT
from .pipeline import DISABLED_PASSES
from .tensors import Source, Tensor

RUN_NOTE = """Run it on an {arch} GPU. With --cpu, it runs the same computation
through LLVM. A race may still give the right values: `compute-sanitizer --tool racecheck python
repro.py` can show one."""
COMPILE_NOTE = "It only compiles, so it needs no GPU."
PATHFINDER = "from cuda.pathfinder import find_nvidia_header_directory\n"
FIND_HEADERS = f'''def find_cuda_headers():
    """By itself, TVM finds a toolkit but no wheel. Its fast math would flush subnormal numbers."""
    runtime, cccl = map(find_nvidia_header_directory, ("cudart", "cccl"))
    os.environ.setdefault("CUDA_PATH", os.path.dirname(runtime))
    options = os.environ.get("TVM_CUDA_NVRTC_EXTRA_OPTS", "")
    os.environ["TVM_CUDA_NVRTC_EXTRA_OPTS"] = f"{{options}} {EXACT} -I{{shlex.quote(cccl)}}"
'''
MAIN = """if __name__ == "__main__":
    # TVM can crash as Python shuts down, which would hide the result.
    try:
        test_module({})
    except Exception:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)
"""


def _compilation(source: Source, arch: str) -> list[str]:
    module = "define()" if source.is_relax else "schedule(define())"
    return [
        "find_cuda_headers()",
        f'target = tvm.target.Target({{"kind": "cuda", "arch": "{arch}"}})',
        f"with tvm.transform.PassContext(disabled_pass={DISABLED_PASSES}):",
        f"    built = tvm.compile({module}, target)",
    ]


def _run(source: Source, arch: str, data: Data) -> list[str]:
    inputs = ", ".join(each.name for each in source.inputs)
    lines = [
        "if on_cpu:",
        '    built = tvm.compile(define(), "llvm")',
        "else:",
        *(f"    {line}" for line in _compilation(source, arch)),
        "device = tvm.cpu() if on_cpu else tvm.cuda()",
        *(each.definition(data) for each in source.inputs),
        f"inputs = [tvm.runtime.tensor(x, device) for x in [{inputs}]]",
    ]
    if source.is_relax:
        lines.append('outputs = relax.VirtualMachine(built, device)["main"](*inputs)')
    else:
        results: list[Array | Tensor] = [*source.outputs, *source.spares]
        blank = (f'tvm.runtime.empty({each.shape}, "{each.dtype}", device)' for each in results)
        lines += [f"outputs = [{', '.join(blank)}]", 'built["main"](*inputs, *outputs)']
    for index, each in enumerate(source.outputs):
        lines += [f"{each.name} = outputs[{index}].numpy()", *each.comparison(data)]
    return lines


def print_repro(source: Source, arch: str, data: Data | None) -> str:
    """With no data, the test only compiles."""
    if data:
        note, helpers = RUN_NOTE.format(arch=arch), f"{FIND_HEADERS}\n\n{CHECK}"
        imports = f"{IMPORTS}import sys\nimport traceback\n\nimport numpy as np\n"
        parameter, argument, body = "on_cpu=False", '"--cpu" in sys.argv', _run(source, arch, data)
    else:
        note, helpers = COMPILE_NOTE, FIND_HEADERS
        imports = "import traceback\n\nimport tvm.support.nvcc\n"
        parameter, argument = "", ""
        body = [
            *_compilation(source, arch),
            f"(kernels,) = built.mod{'.imports[0]' * source.is_relax}.imports",
            f'tvm.support.nvcc.compile_cuda(kernels.inspect_source("cuda"), "cubin", "{arch}")',
        ]
    version = re.sub(r"[^\w.+-]", "", tvm.__version__)
    test = f"def test_module({parameter}):\n" + textwrap.indent("\n".join(body), "    ")
    main = MAIN.format(argument)
    head = f'"""Written by lanesmith for TVM {version}.\n\n{note}\n"""'
    imports = f"import os\nimport shlex\n{imports}{PATHFINDER}"
    code = f"{python_that_sets(settings())}{imports}{source.text}\n\n{helpers}"
    return f"{head}\n\n{code}\n\n{test}\n\n\n{main}"
