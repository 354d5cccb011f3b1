"""How Triton runs ptxas, so that the same assembly is tested as its users get."""

import contextlib
from unittest import mock

from triton.backends.compiler import GPUTarget
from triton.compiler.compiler import make_backend

# They change no instruction, or lanesmith gives its own.
LEFT_OUT = ("-v", "-lineinfo", "-suppress-debug-info")


class _Intercepted(Exception):
    pass


def ptxas_options() -> list[str]:
    """Lets Triton's last stage build its command, and stops it there."""
    backend = make_backend(GPUTarget("cuda", 90, 32))
    options = backend.parse_options({})
    with (
        mock.patch("subprocess.run", side_effect=_Intercepted) as run,
        contextlib.suppress(_Intercepted),
    ):
        backend.make_cubin("", {}, options, 90)
    _, *words, _source, _, _output = run.call_args.args[0]
    return [word for word in words if word not in LEFT_OUT and not word.startswith("--gpu-name")]
