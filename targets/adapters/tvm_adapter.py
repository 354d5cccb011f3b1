"""Apache TVM as a lanesmith target. `--target tvm` runs this with the Python that holds TVM."""

import os

from lanesmith_adapter import Adapter, serve
from lanesmith_adapter.environment import require, unset
from lanesmith_tvm.environment import UNSET


def start() -> Adapter:
    unset(*UNSET)
    # TVM then stops at CUDA C, even on a machine with a GPU.
    os.environ["TVM_COMPILE_FORCE_FALLBACK"] = "1"
    require("TVM 0.26 or later and cuda-bindings", "cuda.bindings.nvrtc", "tvm.s_tir")
    from lanesmith_tvm.adapter import TvmAdapter

    return TvmAdapter()


if __name__ == "__main__":
    # A reducer cannot be unregistered, and the scheduler may take it for another program's.
    serve(start, calls_per_child=1)
