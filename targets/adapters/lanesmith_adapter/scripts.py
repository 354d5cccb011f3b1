"""The frame of a `repro.py`: a test that also runs as a script."""

import re
import textwrap
from dataclasses import dataclass

from .comparison import CHECK, IMPORTS
from .environment import Settings, python_that_sets

RUN_NOTE = """Run it with pytest or python on an {arch} GPU. A race may still give the right values:
`compute-sanitizer --tool racecheck python {name}` can show one."""
COMPILE_NOTE = "Run it with pytest or python. It only compiles, so it needs no GPU."
MAIN = 'if __name__ == "__main__":\n    test_kernel()\n'


@dataclass
class Script:
    # The imports and the kernel.
    code: str
    # The statements of the test, which may call `check` if it runs the kernel.
    body: list[str]
    # Empty if it only compiles.
    runs_on: str = ""
    parameters: str = ""
    name: str = "repro.py"
    # Lines to add to the note at its head.
    advice: str = ""
    main: str = MAIN

    def text(self, compiler: str, version: str, settings: Settings) -> str:
        note = RUN_NOTE.format(arch=self.runs_on, name=self.name) if self.runs_on else COMPILE_NOTE
        code = f"{IMPORTS}{self.code}\n\n{CHECK}" if self.runs_on else self.code
        # A version is the compiler's own text, and must not end the docstring.
        release = re.sub(r"[^\w.+-]", "", version)
        head = f'"""Written by lanesmith for {compiler} {release}.\n\n{note}\n{self.advice}"""'
        test = f"def test_kernel({self.parameters}):\n" + textwrap.indent(
            "\n".join(self.body), "    "
        )
        return f"{head}\n\n{python_that_sets(settings)}{code}\n\n{test}\n\n\n{self.main}"
