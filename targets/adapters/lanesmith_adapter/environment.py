"""The environment variables that a compiler reads. Each is unset, or is part of its build id."""

import importlib
import os
import re
import sys
from collections.abc import Iterable

Settings = dict[str, str]


def unset(*patterns: str) -> None:
    """Call it before the compiler is imported. A pattern matches a whole name."""
    for name in list(os.environ):
        if any(re.fullmatch(pattern, name) for pattern in patterns):
            del os.environ[name]


def require(compiler: str, *modules: str) -> None:
    """Imports them, or exits with a message that says what to do."""
    try:
        for name in modules:
            importlib.import_module(name)
    except ImportError as error:
        sys.exit(f"{sys.executable} cannot import {compiler} ({error}); name another with --python")


def settings_among(names: Iterable[str]) -> Settings:
    return {name: os.environ[name] for name in sorted(names) if os.environ.get(name)}


def build_id(binaries: str, settings: Settings) -> str:
    return ", ".join([binaries, *(f"{name}={value}" for name, value in settings.items())])


def python_that_sets(settings: Settings) -> str:
    """For the head of a reproducer, before it imports the compiler."""
    if not settings:
        return ""
    return f"import os\n\n# The compiler ran with these.\nos.environ.update({settings!r})\n\n"
