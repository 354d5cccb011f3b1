"""Writes a test that needs only JAX."""

import re
import textwrap

import jax

from lanesmith_adapter import Data, Program
from lanesmith_adapter.comparison import CHECK, IMPORTS
from lanesmith_adapter.environment import python_that_sets

from .environment import settings
from .kernel import Source
from .pipeline import description_of

RUN_NOTE = """Run it with pytest or python on an {arch} GPU. A race may still give the right values:
`compute-sanitizer --tool racecheck python repro.py` can show one."""
COMPILE_NOTE = "Run it with pytest or python. It only compiles, so it needs no GPU."


def _compilation(source: Source, program: Program) -> list[str]:
    types = (
        f"jax.ShapeDtypeStruct({x.shape}, jnp.{x.dtype}, sharding=sharding)" for x in source.inputs
    )
    return [
        f"device = {description_of(program)!r}",
        'options = dict(target_config=device, topology="1x1x1")',
        'topology = topologies.get_topology_desc("gpu", "cuda", **options)',
        'sharding = jax.NamedSharding(jax.sharding.Mesh(topology.devices, "gpu"), jax.P())',
        f"jax.jit(kernel, out_shardings=sharding).lower({', '.join(types)}).compile()",
    ]


def _run(source: Source, data: Data) -> list[str]:
    inputs, outputs = (", ".join(x.name for x in side) for side in (source.inputs, source.outputs))
    return [
        *(each.definition(data) for each in source.inputs),
        f"[{outputs}] = jax.jit(kernel)({inputs})",
        *(line for each in source.outputs for line in each.comparison(data)),
    ]


def print_repro(source: Source, program: Program, data: Data | None) -> str:
    """With no data, the test only compiles."""
    body = ['jax.config.update("jax_enable_x64", True)']
    if data:
        note, imports = RUN_NOTE.format(arch=program.arch), "import numpy as np\n"
        body += _run(source, data)
    else:
        note, imports = COMPILE_NOTE, "from jax.experimental import topologies\n"
        body += ['jax.config.update("jax_platforms", "cpu")', *_compilation(source, program)]
    version = re.sub(r"[^\w.+-]", "", jax.__version__)
    code = source.text.replace(
        "from jax.experimental import", f"{imports}from jax.experimental import", 1
    )
    if data:
        code = f"{IMPORTS}\n{code}\n\n{CHECK}"
    code = python_that_sets(settings()) + code
    test = "def test_kernel():\n" + textwrap.indent("\n".join(body), "    ")
    main = 'if __name__ == "__main__":\n    test_kernel()\n'
    return (
        f'"""Written by lanesmith for JAX {version}.\n\n{note}\n"""\n\n{code}\n\n{test}\n\n\n{main}'
    )
