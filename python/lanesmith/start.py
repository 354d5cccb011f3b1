"""Puts the simulator in the place of the GPU, for the rest of the process."""

import argparse
import importlib.util
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from .simulator import SimulatorError, find_architecture

if TYPE_CHECKING:
    from .report import Hazard
    from .session import Session


class CannotStart(Exception):
    pass


def start(
    options: argparse.Namespace,
    stop: Callable[[str], NoReturn],
    announce: Callable[["Hazard"], None] = lambda _: None,
) -> "Session":
    try:
        find_architecture(options.lanesmith_arch)
    except SimulatorError as error:
        raise CannotStart(f"the architecture: {error}") from None
    if missing := [name for name in ("torch", "triton") if not importlib.util.find_spec(name)]:
        raise CannotStart(
            f"the simulator needs PyTorch and Triton: pip install {' '.join(missing)}"
        )
    # They take seconds to import, so only now.
    import triton

    from . import driver
    from .session import Session

    if triton.knobs.runtime.interpret:
        raise CannotStart("TRITON_INTERPRET would leave the simulator nothing to check")
    session = Session(options, stop, announce)
    driver.install(session)
    return session
