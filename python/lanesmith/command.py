"""The `lanesmith` command of the wheel."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Becomes the executable, which then finds the compilers that are installed beside it."""
    os.environ.setdefault("LANESMITH_PYTHON", sys.executable)
    # Python ignores these, and the executable would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    executable = Path(__file__).with_name("bin") / "lanesmith"
    os.execv(executable, [str(executable), *sys.argv[1:]])
