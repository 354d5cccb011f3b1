"""What JAX's maintainers ask for in a bug report."""

import jax
import jaxlib

from lanesmith_adapter import Attachments, Data, File, Listing, Program, Report, Section
from lanesmith_adapter.blame import SOURCE_NAME
from lanesmith_adapter.report import environment_of

from .environment import settings
from .kernel import Source
from .repro import print_repro

SECTIONS = [
    Section("Description", ["summary", "source", "expected", "actual", "pass", "steps"]),
    Section("System info (python version, jaxlib version, accelerator, etc.)", ["environment"]),
]
COMPILES = "compiles the kernel, and needs JAX with its CUDA plugin but no GPU"
RUNS = "runs the kernel and compares its result, and needs JAX with CUDA and an NVIDIA GPU"


def attachments(
    source: Source, portable: Source, program: Program, data: Data | None
) -> Attachments:
    """`portable` is the source in a form that later releases take too. With no data, the
    reproducer only compiles."""
    repro = File(
        "repro.py", print_repro(portable, program, data), purpose=RUNS if data else COMPILES
    )
    packages = [f"jax {jax.__version__}", f"jaxlib {jaxlib.__version__}"]
    listing = Listing(SOURCE_NAME, "python", source.text)
    report = Report("JAX", listing, environment_of(packages, settings()), SECTIONS)
    return Attachments([repro], report)
