"""Mosaic GPU as a lanesmith target. `--target mosaic` runs this with the Python that holds JAX."""

import os
import sys

from lanesmith_adapter import Adapter, serve
from lanesmith_adapter.environment import unset
from lanesmith_mosaic.environment import FIXED, UNSET


def start() -> Adapter:
    unset(*UNSET)
    os.environ.update(FIXED)
    try:
        import jax.experimental.pallas.mosaic_gpu  # noqa: F401
    except ImportError as error:
        sys.exit(f"{sys.executable} cannot import Mosaic GPU ({error}); name another with --python")
    from lanesmith_mosaic.adapter import MosaicAdapter

    return MosaicAdapter()


if __name__ == "__main__":
    serve(start)
