"""The adapter for Triton, which also appends the seconds of Triton's own stages to a file."""

import sys
import time

from lanesmith_adapter import Compiled, Program, Tracer, serve
from lanesmith_triton import adapter, pipeline
from lanesmith_triton.source import Source


def timed(source: Source, tracer: Tracer) -> Compiled:
    times = [time.monotonic()]
    vars(tracer)["stage"] = lambda *_: times.append(time.monotonic())
    try:
        return pipeline.compile_source(source, tracer)
    finally:
        with open(sys.argv[1], "a") as log:
            print(times[-1] - times[0], file=log)


class Timed(adapter.TritonAdapter):
    def compile(self, program: Program) -> Compiled:
        # Only now, so that the probes do not count.
        vars(adapter)["compile_source"] = timed
        return super().compile(program)


serve(Timed)
