"""`cmake --install`, into a prefix that is then moved. long_packages.py has the packages."""

import os
import re
import shlex
import unittest

from harness import CommandTest


class InstallTest(CommandTest):
    def setUp(self):
        super().setUp()
        install = ("--install", os.environ["LANESMITH_BUILD"], "--prefix", self.folder / "first")
        self.execute([os.environ["CMAKE_COMMAND"], *install], 0)
        self.prefix = (self.folder / "first").rename(self.folder / "moved here")
        self.environment["PATH"] = f"{self.prefix}/bin{os.pathsep}{os.environ['PATH']}"

    def completions(self, *words):
        script = shlex.quote(str(self.prefix / "share/bash-completion/completions/lanesmith"))
        state = f"COMP_WORDS=(lanesmith {shlex.join(words)}) COMP_CWORD={len(words)}"
        line = f'source {script}; {state}; _lanesmith; echo "${{COMPREPLY[@]}}"'
        return self.shell(line).stdout.split()

    def test_it_works_with_no_home(self):
        self.environment["HOME"] = str(self.folder / "absent")
        self.assertRegex(self.shell("lanesmith --version").stdout, r"commit \S+, LLVM \d+\.\d+")
        self.assertIn("5 pass", self.shell("lanesmith fuzz --seed 1 --count 5").stdout)
        self.shell("lanesmith replay 'moved here/share/lanesmith/cases/reference' --strict")
        self.shell("lanesmith-slurm --help")
        self.shell(
            "python3 -B -c 'import lanesmith_adapter'", 0, "moved here/share/lanesmith/adapters"
        )
        self.assertFalse((self.folder / "absent").exists())

    def test_the_man_page_and_the_completion_have_every_command_and_option(self):
        page = (self.prefix / "share/man/man1/lanesmith.1").read_text().replace("\\-", "-")
        sections = dict(re.findall(r"^\.SS (\w+)\n(.*?)(?=^\.S[HS] )", page, re.M | re.S))
        commands = [word for word in self.completions("") if not word.startswith("-")]
        self.assertIn("doctor", commands)
        self.assertEqual(list(sections), commands)
        for command in commands:
            usage = self.shell(f"lanesmith {command} --help").stdout
            options = re.findall(r"^  (?:-. \[ )?(--[a-z-]+)", usage, re.M)
            self.assertEqual(
                re.findall(r"^\.TP\n\.B (?:-.,)?(\S+)", sections[command], re.M), options
            )
            self.assertEqual(self.completions(command, "--"), options)

    def test_values_are_completed(self):
        self.assertEqual(self.completions("fuzz", "--on", ""), ["sim", "gpu", "both"])
        self.assertEqual(self.completions("check", "--target", "t"), ["triton", "tvm", "tilelang"])
        self.assertEqual(self.completions("check", "--python", ""), [])


if __name__ == "__main__":
    unittest.main()
