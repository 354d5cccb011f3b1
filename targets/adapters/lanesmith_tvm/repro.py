"""Writes a test that needs only TVM."""

import tvm

from lanesmith_adapter import Data
from lanesmith_adapter.arrays import Array
from lanesmith_adapter.scripts import Script

from .environment import settings
from .nvrtc import EXACT
from .pipeline import DISABLED_PASSES
from .tensors import Source, Tensor

ADVICE = "With --cpu, it runs the same computation through LLVM.\n"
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
        test_kernel({})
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
        imports = "import sys\nimport traceback\n\nimport numpy as np\n"
        parameter, argument, body = "on_cpu=False", '"--cpu" in sys.argv', _run(source, arch, data)
    else:
        imports = "import traceback\n\nimport tvm.support.nvcc\n"
        parameter, argument = "", ""
        body = [
            *_compilation(source, arch),
            f"(kernels,) = built.mod{'.imports[0]' * source.is_relax}.imports",
            f'tvm.support.nvcc.compile_cuda(kernels.inspect_source("cuda"), "cubin", "{arch}")',
        ]
    code = f"import os\nimport shlex\n{imports}{PATHFINDER}{source.text}\n\n{FIND_HEADERS}"
    script = Script(code, body, main=MAIN.format(argument))
    if data:
        script.runs_on, script.parameters, script.advice = arch, parameter, ADVICE
    return script.text("TVM", tvm.__version__, settings())
