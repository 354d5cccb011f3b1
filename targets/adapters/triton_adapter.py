"""Triton as a lanesmith target. `--target triton` runs this with the Python that holds Triton."""

import sys

from lanesmith_adapter import Adapter, serve
from lanesmith_adapter.environment import unset
from lanesmith_triton.environment import UNSET


def start() -> Adapter:
    unset(*UNSET)
    try:
        import triton  # noqa: F401
    except ImportError as error:
        sys.exit(f"{sys.executable} cannot import Triton ({error}); name another with --python")
    from lanesmith_triton.adapter import TritonAdapter

    return TritonAdapter()


if __name__ == "__main__":
    serve(start)
