"""Mosaic GPU as a lanesmith target. `--target mosaic` runs this with the Python that holds JAX."""

import os
import sys

from lanesmith_adapter import Adapter, serve


def start() -> Adapter:
    # JAX reads these as it is imported. It leaves any GPU alone, and prints what it compiles.
    os.environ.update(JAX_PLATFORMS="cpu", JAX_ENABLE_X64="1", JAX_TRACEBACK_FILTERING="off")
    os.environ.update(MOSAIC_GPU_DUMP_PTX="1", MOSAIC_GPU_DUMP_HOST_LLVM="1")
    os.environ.pop("MOSAIC_GPU_DUMP_TO", None)
    try:
        import jax.experimental.pallas.mosaic_gpu  # noqa: F401
    except ImportError as error:
        sys.exit(f"{sys.executable} cannot import Mosaic GPU ({error}); name another with --python")
    from lanesmith_mosaic.adapter import MosaicAdapter

    return MosaicAdapter()


if __name__ == "__main__":
    serve(start)
