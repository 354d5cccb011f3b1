"""What the tests against the wheels of Triton, TVM and JAX share."""

import os
import sys
import unittest

SKIPPED = 77


def python_with(package, release):
    """Tests call it as they are imported, before `main` can skip them."""
    return os.path.join(
        os.environ.get("LANESMITH_WHEELS", ""), f"{package}-{release}", "bin", "python"
    )


def main():
    if "LANESMITH_WHEELS" not in os.environ:
        print("skipped: LANESMITH_WHEELS names no folder of environments; scripts/test sets it")
        sys.exit(SKIPPED)
    unittest.main()
