"""The oldest and the newest TVM and JAX, for scripts/full/tvm-and-jax, which names them."""

import os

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


if __name__ == "__main__":
    main()
