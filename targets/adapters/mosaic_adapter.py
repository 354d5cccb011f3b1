"""Mosaic GPU as a lanesmith target. `--target mosaic` runs this with the Python that holds JAX."""

import os

from lanesmith_adapter import Adapter, serve
from lanesmith_adapter.environment import require, unset
from lanesmith_mosaic.environment import FIXED, UNSET


def start() -> Adapter:
    unset(*UNSET)
    os.environ.update(FIXED)
    require("Mosaic GPU", "jax.experimental.pallas.mosaic_gpu")
    from lanesmith_mosaic.adapter import MosaicAdapter

    return MosaicAdapter()


if __name__ == "__main__":
    serve(start)
