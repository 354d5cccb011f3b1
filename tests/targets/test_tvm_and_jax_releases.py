"""The oldest and the newest TVM and JAX, for scripts/full/tvm-and-jax, which names them."""

import os
import re

import test_mosaic
from conversation import adapter
from harness import ROOT, CommandTest
from wheels import main, python_with

CASES = ROOT / "corpus/cases"
PACKAGES = {"tvm": "tvm", "mosaic": "jax"}
RELEASES = {
    name: os.environ.get(f"LANESMITH_{name.upper()}_RELEASES", "").split() for name in PACKAGES
}


def target(name, release):
    return "--target", name, "--python", python_with(PACKAGES[name], release)


class ReleasesTest(CommandTest):
    patience = None

    def test_the_corpus_has_the_verdicts_that_it_expects(self):
        for name, releases in RELEASES.items():
            self.assertTrue(releases)
            for release in releases:
                with self.subTest(f"{name} {release}"):
                    self.lanesmith("replay", CASES, *target(name, release), "--strict")

    def test_a_bug_is_a_regression_only_against_a_release_with_the_fix(self):
        old, new = RELEASES["tvm"]
        self.write("corpus/case.mlir", (CASES / "tvm/argmax-of-one.mlir").read_text())
        campaign = ("fuzz", *target("tvm", old), "--corpus", "corpus", "--count", 1)
        summary = self.json(*campaign, "--baseline", python_with("tvm", new), status=1)
        self.assertEqual([each["regression"] for each in summary["findings"]], [True])
        summary = self.json(*campaign, "--baseline", python_with("tvm", old), "--db", "same.db")
        self.assertEqual(summary["failed_on_baseline"], 1)

    def test_one_process_of_jax_serves_several_architectures(self):
        older = CASES / "upstream/funky-1.mlir"
        newer = [
            self.write(f"{arch}.mlir", older.read_text().replace("sm_90", arch))
            for arch in ("sm_100", "sm_120")
        ]
        for release in RELEASES["mosaic"]:
            check = ("check", older, *newer, *target("mosaic", release), "--jobs", 1)
            results = self.json_lines(*check)
            self.assertEqual([each["verdict"] for each in results], 3 * ["pass"])

    def test_jax_needs_no_gpu_for_the_repro_of_an_error(self):
        old, new = RELEASES["mosaic"]
        self.write("corpus/case.mlir", (CASES / "mosaic/tiny-buffer.mlir").read_text())
        campaign = ("fuzz", *target("mosaic", old), "--corpus", "corpus", "--count", 1)
        summary = self.json(*campaign, "--baseline", python_with("jax", new), status=1)
        self.assertTrue(all(each["regression"] for each in summary["findings"]))
        # The newer release accepts more features, and each of those is a finding too.
        (finding,) = (each for each in summary["findings"] if "no longer" not in each["title"])
        self.lanesmith("export", finding["id"], "-o", "out")
        failed = self.execute([python_with("jax", old), "-B", "out/repro.py"], 1)
        self.assertIn("ZeroDivisionError", failed.stderr)
        self.execute([python_with("jax", new), "-B", "out/repro.py"], 0)

    def finds_and_reduces(self, name, count, message):
        """On the oldest release, with no hint. Returns the reduced case."""
        campaign = ("fuzz", *target(name, RELEASES[name][0]), "--seed", 1, "--count", count)
        summary = self.json(*campaign, status=1)
        self.assertLess(summary["verdicts"].get("refused", 0), count / 10)
        self.assertNotIn("unsupported", summary["verdicts"])
        (finding,) = (each for each in summary["findings"] if message in each["title"])
        self.assertLessEqual(finding["ops"], 4)
        return self.json("findings", finding["id"])["case"]

    def test_tvms_argmin_of_one_element_is_found(self):
        case = self.finds_and_reduces("tvm", 20, "Cannot allocate global memory")
        shape, axis = re.search(r"argm.* axis (?P<a>\d) : tensor<([\dx]+)x", case).group(2, "a")
        self.assertEqual(shape.split("x")[int(axis)], "1")

    def test_jaxs_missing_scratch_is_found(self):
        self.finds_and_reduces("mosaic", 1000, "scratch must be provided")


class NewestJaxTest(test_mosaic.MosaicTest):
    """The hooks reach into JAX's private modules, which change from release to release."""

    release = (RELEASES["mosaic"] or [""])[-1]
    command = adapter("mosaic", "jax", release)


if __name__ == "__main__":
    main()
