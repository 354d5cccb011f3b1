"""Usage: stand_in_gpu.py SIMULATE_LAUNCH REPRO

Runs an exported repro.py with the real Triton, but on the simulator, and with just as much of
PyTorch as a repro uses."""

import json
import math
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import triton
from triton.backends.compiler import GPUTarget

sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "targets/adapters"))

from lanesmith_adapter.program import bits_from, number_from, width_of  # noqa: E402

SIMULATOR, REPRO = sys.argv[1:]
DTYPES = ["int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]


class Tensor:
    def __init__(self, numbers, dtype, device="cuda", rows=1):
        self.numbers, self.dtype, self.rows = numbers, dtype, rows
        self.element = dtype.removeprefix("torch.").replace("float", "f").replace("int", "i")
        self.width = width_of(self.element) // 8

    def data_ptr(self):
        return 256

    def __getitem__(self, row):
        size = len(self.numbers) // self.rows
        return Tensor(self.numbers[row * size : (row + 1) * size], self.dtype)

    def flatten(self):
        return self

    def tolist(self):
        return self.numbers

    def save(self, path):
        patterns = (bits_from(each, self.element) for each in self.numbers)
        return path.write_bytes(b"".join(each.to_bytes(self.width, "little") for each in patterns))

    def load(self, path):
        raw = path.read_bytes()
        parts = (raw[at : at + self.width] for at in range(0, len(raw), self.width))
        self.numbers = [number_from(int.from_bytes(p, "little"), self.element) for p in parts]


def launcher(_, metadata):
    def launch(*arguments):
        tensors = [each for each in arguments if isinstance(each, Tensor)]
        # The launch's own fields come first, and a kernel's integers after its pointers.
        numbers = arguments[arguments.index(tensors[-1]) + 1 :]
        (ptx,) = folder.glob("cache/*/*.ptx")
        names = [f"tensor{index}" for index in range(len(tensors))]
        sizes = [tensor.save(folder / name) for tensor, name in zip(tensors, names, strict=True)]
        fields = {
            "ptx": str(ptx),
            "entry": metadata.name,
            "grid": [arguments[0] * metadata.num_ctas, *arguments[1:3]],
            "cluster": [metadata.num_ctas],
            "block": [32 * metadata.num_warps],
            "shared": metadata.shared,
            "buffers": [
                {"name": name, "bytes": size, "init": name}
                for name, size in zip(names, sizes, strict=True)
            ],
            "args": [{"buffer": name} for name in names]
            + [{"s32": each} for each in numbers]
            + 2 * [{"u64": 0}],
        }
        (folder / "launch.json").write_text(json.dumps(fields))
        if subprocess.run([SIMULATOR, folder]).returncode:
            sys.exit("the kernel faults")
        for tensor, name in zip(tensors, names, strict=True):
            tensor.load(folder / name)

    return launch


sys.modules["torch"] = SimpleNamespace(
    **{name: f"torch.{name}" for name in DTYPES},
    Tensor=Tensor,
    tensor=Tensor,
    full=lambda shape, number, **keywords: Tensor(
        [number] * math.prod(shape), rows=shape[0], **keywords
    ),
)
triton.runtime.driver.set_active(
    SimpleNamespace(
        get_current_device=lambda: 0,
        get_current_stream=lambda device: 0,
        get_current_target=lambda: GPUTarget("cuda", 90, 32),
        launcher_cls=launcher,
        utils=SimpleNamespace(
            get_device_properties=lambda device: {"max_shared_mem": 227 << 10},
            load_binary=lambda *_: (1, 1, 0, 0, 1024),
            unload_module=lambda module: None,
        ),
    )
)
with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    os.environ["TRITON_CACHE_DIR"] = str(folder / "cache")
    runpy.run_path(REPRO, run_name="__main__")
