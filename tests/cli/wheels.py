"""What the tests against the wheels of Triton, TVM and JAX share."""

import os
import sys
import unittest

from harness import LANESMITH

SKIPPED = 77


def python_with(package, release):
    """Tests call it as they are imported, before `main` can skip them."""
    return os.path.join(
        os.environ.get("LANESMITH_WHEELS", ""), f"{package}-{release}", "bin", "python"
    )


def use_driver(test, release):
    """Gives a test the build's package, and returns a Python with PyTorch and that Triton."""
    python = python_with("torch_triton", release)
    if not os.path.exists(python):
        test.skipTest("there is no PyTorch, which scripts/test installs with micromamba or conda")
    test.environment.update(
        PYTHONPATH=str(LANESMITH.parents[1] / "python"),
        PYTEST_PLUGINS="lanesmith.plugin",
        PYTHONDONTWRITEBYTECODE="1",
        TRITON_CACHE_DIR=str(test.folder / "triton cache"),
    )
    return python


def main():
    if "LANESMITH_WHEELS" not in os.environ:
        print("skipped: LANESMITH_WHEELS names no folder of environments; scripts/test sets it")
        sys.exit(SKIPPED)
    unittest.main()
