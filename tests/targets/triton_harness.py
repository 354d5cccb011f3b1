"""What the tests against real wheels of Triton share."""

from harness import ROOT, CommandTest
from wheels import python_with, use_driver

INPUTS = ROOT / "tests/targets/Inputs"
CASES = ROOT / "corpus/cases/triton"


def python_of(release):
    return python_with("triton", release)


def triton(release):
    return "--target", "triton", "--python", python_of(release)


class TritonTest(CommandTest):
    def generate(self, release, count, *options):
        """Writes the first programs of a campaign, and returns their names."""
        gen = ("gen", "--seed", 1, *triton(release), *options)
        texts = (self.lanesmith(*gen, "--index", index).stdout for index in range(count))
        return [self.write(f"{index}.mlir", text) for index, text in enumerate(texts)]

    def run_repro(self, release, path, status, arch="sm_90"):
        command = [use_driver(self, release), "-m", "lanesmith", "--arch", arch, path]
        return self.execute(command, status).stderr
