"""The source that the adapter writes for TileLang, run on a model of its language."""

import itertools
import json
import subprocess
import sys
import unittest
from types import SimpleNamespace

import tilelang_model as model
from harness import LANESMITH, ROOT

sys.path.insert(0, str(ROOT / "targets/adapters"))

from lanesmith_adapter import Data, Program  # noqa: E402
from lanesmith_tilelang.kernel import print_kernel  # noqa: E402
from lanesmith_tilelang.repro import repro_of  # noqa: E402
from lanesmith_tilelang.routes import routes  # noqa: E402

# The model does not round.
INEXACT = {"inexact-sums", "rounding", "approximations", "special-floats", "fp8"}
CONSTRUCTS = "alloc_shared copy Parallel reduce_ reducer_update cum atomic_ gemm Pipelined Fragment"
TILELANG = SimpleNamespace(layout=SimpleNamespace(make_swizzled_layout=lambda _: None))


def programs(route, count):
    features = [name for name, has in route.features.items() if has and name not in INEXACT]
    rules = [*route.declines, "minimumf", "maximumf"]
    command = [
        LANESMITH.parents[1] / "tests/targets/list_programs",
        "1",
        str(count),
        ",".join(features),
    ]
    for line in subprocess.check_output([*command, *rules]).splitlines():
        fields = json.loads(line)
        yield Program.read(fields["program"] | {"route": route.name}), Data.read(fields["data"])


def run(source, data):
    """Gives each output's cells, by its number."""
    code, arguments = source.text.split("\n\n\n", 1)[1], None
    for block in itertools.product(*map(range, source.program.grid)):
        names = {"T": model.language(block), "tilelang": TILELANG}
        exec(code, names)
        arguments = arguments or list(
            map(
                argument,
                source.parameters,
                names["kernel"].__annotations__.values(),
                itertools.repeat(data),
            )
        )
        names["kernel"](*arguments)
    return {
        x.op.attributes["number"]: (x, y)
        for x, y in zip(source.parameters, arguments or [], strict=True)
        if x.is_output
    }


def argument(parameter, declared, data):
    if not parameter.shape:
        return parameter.op.attributes["value"]
    if start := (data.initial if parameter.is_output else data.inputs)[
        parameter.op.attributes["number"]
    ]:
        declared.cells.update(
            enumerate(model.from_bits(bits, declared.dtype) for bits in start.bits)
        )
    return declared


class SourceTest(unittest.TestCase):
    def check(self, program, data):
        source = print_kernel(program)
        outputs = run(source, data)
        for position, wanted in enumerate(data.outputs):
            row, number = divmod(position, len(outputs))
            found = outputs[number][1]
            for index, bits in enumerate(wanted.bits if wanted else []):
                value = found.cells.get(row * len(wanted.bits) + index)
                self.assertEqual(
                    value,
                    model.from_bits(bits, found.dtype),
                    f"out{number}[{index}]\n{source.text}",
                )
        for each in (data, None):
            compile(
                repro_of(source, {"arch": "sm_90a"}, each).text("TileLang", "1", {}),
                "repro.py",
                "exec",
            )
        return source.text

    def test_it_means_what_the_program_does(self):
        inferred, stated = routes()
        texts = []
        for route, count in ((inferred, 50), (stated, 12)):
            for index, (program, data) in enumerate(programs(route, count)):
                with self.subTest(route=route.name, index=index):
                    texts.append(self.check(program, data))
        for construct in CONSTRUCTS.split():
            self.assertTrue(any(f"T.{construct}" in text for text in texts), construct)


if __name__ == "__main__":
    unittest.main()
