"""The worked example, in the environment that holds TVM and therefore NVRTC."""

import os
import shlex

from harness import ROOT, CommandTest
from wheels import main, python_with

EXAMPLE = ROOT / "examples/cub_adapter.py"
COUNT = int(os.environ.get("LANESMITH_EXAMPLE_PROGRAMS", 6))


def target(adapter):
    return "--target", "exec:" + shlex.join([python_with("tvm", "0.26.0"), "-B", str(adapter)])


class ExampleTest(CommandTest):
    def test_it_is_short(self):
        self.assertLess(len(EXAMPLE.read_text().splitlines()), 150)

    def test_it_passes(self):
        summary = self.json("fuzz", *target(EXAMPLE), "--seed", 1, "--count", COUNT)
        self.assertEqual(summary["verdicts"]["pass"], COUNT)

    def test_doctor_finds_it_sound_and_sees_what_a_newcomer_forgets(self):
        self.lanesmith("doctor", *target(EXAMPLE))
        broken = self.write(
            "broken.py", EXAMPLE.read_text().replace("[kernel], copies)", "[kernel])")
        )
        self.environment["PYTHONPATH"] = str(ROOT / "targets/adapters")
        self.assertIn("Check 'copies'", self.lanesmith("doctor", *target(broken), status=1).stdout)

    def test_without_its_barrier_it_races(self):
        text = EXAMPLE.read_text()
        self.assertEqual(text.count("__syncthreads();"), 1)
        broken = self.write("broken.py", text.replace("__syncthreads();", ""))
        self.environment["PYTHONPATH"] = str(ROOT / "targets/adapters")
        summary = self.json("fuzz", *target(broken), "--seed", 1, "--count", 1, status=1)
        (finding,) = summary["findings"]
        self.assertEqual(finding["verdict"], "race")
        self.assertLessEqual(finding["ops"], 4)
        self.lanesmith("export", finding["id"], "-o", "out")
        self.assertIn("cub::BlockReduce", (self.folder / "out/kernel.cu").read_text())


if __name__ == "__main__":
    main()
