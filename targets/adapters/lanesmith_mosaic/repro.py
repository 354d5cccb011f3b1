"""Writes a test that needs only JAX."""

import jax

from lanesmith_adapter import Data, Program
from lanesmith_adapter.scripts import Script

from .environment import settings
from .kernel import Source
from .pipeline import description_of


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
        imports = "import numpy as np\n"
        body += _run(source, data)
    else:
        imports = "from jax.experimental import topologies\n"
        body += ['jax.config.update("jax_platforms", "cpu")', *_compilation(source, program)]
    code = source.text.replace(
        "from jax.experimental import", f"{imports}from jax.experimental import", 1
    )
    return Script(code, body, program.arch if data else "").text("JAX", jax.__version__, settings())
