"""Gives a test a machine with the stand-in driver, which runs PTX on the simulator."""

import os

from harness import LANESMITH, CommandTest

STAND_IN = LANESMITH.parents[1] / "tests/stand-in"

# Its cubin is the PTX behind a signature, after `EDIT` has had its way with it.
PTXAS = r"""#!/bin/sh
[ "$1" = --version ] && echo "Cuda compilation tools, release RELEASE.0, VRELEASE.0.1" && exit
echo "$@" >> "$0.log"
printf '\177ELF// CUDA RELEASE\n'
sed -e 'EDIT'
printf '\0'
"""


class StandInTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.environment.update(
            LD_LIBRARY_PATH=str(STAND_IN),
            STAND_IN_SIMULATOR=str(STAND_IN / "simulate_launch"),
            STAND_IN_MARK=str(self.folder / "claims"),
            LANESMITH_PTXAS=self.ptxas("ptxas"),
        )

    def gpu(self, *conditions):
        self.environment["STAND_IN_GPU"] = ",".join(conditions)

    def ptxas(self, name, release=12, edit=""):
        return self.executable(name, PTXAS.replace("RELEASE", str(release)).replace("EDIT", edit))

    def executable(self, name, text):
        path = self.folder / self.write(name, text)
        os.chmod(path, 0o755)
        return str(path)
