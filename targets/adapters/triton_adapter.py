"""Triton as a lanesmith target. `--target triton` runs this with the Python that holds Triton."""

from lanesmith_adapter import Adapter, serve
from lanesmith_adapter.environment import require, unset
from lanesmith_triton.environment import UNSET


def start() -> Adapter:
    unset(*UNSET)
    require("Triton", "triton")
    from lanesmith_triton.adapter import TritonAdapter

    return TritonAdapter()


if __name__ == "__main__":
    serve(start)
