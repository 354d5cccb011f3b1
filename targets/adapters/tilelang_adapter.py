"""TileLang as a lanesmith target. `--target tilelang` runs this with the Python that holds it."""

from lanesmith_adapter import Adapter, serve
from lanesmith_adapter.environment import require, unset
from lanesmith_adapter.tir import find_cuda_headers
from lanesmith_tilelang.environment import UNSET


def start() -> Adapter:
    unset(*UNSET)
    require("cuda-bindings", "cuda.bindings.nvrtc")
    find_cuda_headers()
    require("TileLang", "tilelang")
    from lanesmith_tilelang.adapter import TileLangAdapter

    return TileLangAdapter()


if __name__ == "__main__":
    serve(start)
