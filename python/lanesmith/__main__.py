"""`python -m lanesmith SCRIPT`."""

import argparse
import runpy
import sys
import traceback
from pathlib import Path
from typing import NoReturn

from .options import add_options
from .start import CannotStart, start

FAILED, BAD_USAGE, NOT_JUDGED = 1, 2, 3


class NotJudged(BaseException):
    """It passes through a script's `except Exception`."""


def _stop(reason: str) -> NoReturn:
    raise NotJudged(reason)


def _say(text: str) -> None:
    sys.stdout.flush()
    print(f"lanesmith: {text.rstrip()}", file=sys.stderr)


def _print_traceback(error: BaseException, script: Path) -> None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != str(script):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)


def _run(script: Path, arguments: list[str]) -> int:
    sys.argv, sys.path[0] = [str(script), *arguments], str(script.resolve().parent)
    try:
        runpy.run_path(str(script), run_name="__main__")
    except SystemExit as request:
        if not isinstance(request.code, int | None):
            print(request.code, file=sys.stderr)
            return FAILED
        return request.code or 0
    except NotJudged:
        pass
    except Exception as error:
        _print_traceback(error, script)
        return FAILED
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m lanesmith",
        allow_abbrev=False,
        description="Checks a script's Triton kernels for races and other hazards, with no GPU.",
        epilog="The exit status is 1 after a hazard, 3 after a launch that could not be judged, "
        "and otherwise the script's.",
    )
    add_options(parser.add_argument, "")
    parser.add_argument("script", metavar="SCRIPT", type=Path)
    parser.add_argument("arguments", metavar="ARGUMENT", nargs=argparse.REMAINDER, default=[])
    options = parser.parse_args()
    if not options.script.is_file():
        parser.error(f"{options.script}: no such file")
    try:
        session = start(options, _stop, lambda hazard: _say(hazard.text))
    except CannotStart as error:
        _say(str(error))
        return BAD_USAGE

    status = _run(options.script.absolute(), options.arguments)
    found = session.take_findings()
    for reason in found.unjudged:
        _say(f"a launch cannot be judged: {reason}")
    counts = f"launches judged: {found.judged}, hazards: {len(found.hazards)}"
    _say(
        f"{session.architecture.name}, {counts}"
        + f", expected: {len(found.expected)}" * bool(found.expected)
    )
    return FAILED if found.hazards else NOT_JUDGED if found.unjudged else status


if __name__ == "__main__":
    sys.exit(main())
