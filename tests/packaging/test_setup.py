"""Where scripts/run takes its tools from, on systems that stand-ins for the tools describe."""

import os
import shutil
import unittest

from harness import ROOT, CommandTest

CHOICE = 'source scripts/lib/setup.sh; set_up_for_running; echo "$preset"'


class SetUp(CommandTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "scripts/lib", self.folder / "scripts/lib")
        (self.folder / "bin").mkdir()
        for name in (
            "bash",
            "cksum",
            "cut",
            "dirname",
            "env",
            "flock",
            "mkdir",
            "paste",
            "rm",
            "touch",
        ):
            (self.folder / "bin" / name).symlink_to(shutil.which(name))
        self.environment = {
            "PATH": str(self.folder / "bin"),
            "HOME": str(self.folder),
            "LANESMITH_PTXAS": "unused",
        }
        self.command("dpkg-query", "exit 1")

    def command(self, name, body):
        (self.folder / self.write(f"bin/{name}", f"#!/bin/bash\n{body}\n")).chmod(0o755)

    def test_conda_steps_in_where_apt_lacks_a_package(self):
        self.command("apt-get", "[[ $* == *update ]]")
        self.assertIn("put conda or micromamba on the PATH", self.shell(CHOICE, 3).stderr)
        self.command("micromamba", 'mkdir -p "$5"')
        self.assertEqual(self.shell(CHOICE).stdout, "conda\n")

    @unittest.skipUnless(os.geteuid() == 0, "only root prefers apt-get")
    def test_root_takes_debians_packages_if_it_can(self):
        self.command("apt-get", "exit 0")
        self.command("micromamba", "exit 1")
        self.assertEqual(self.shell(CHOICE).stdout, "default\n")


if __name__ == "__main__":
    unittest.main()
