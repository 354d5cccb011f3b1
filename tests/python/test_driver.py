"""`python -m lanesmith` and `pytest --lanesmith`, with the real Triton and PyTorch."""

import re
import signal
import subprocess
import time
from xml.etree import ElementTree

from harness import ROOT, CommandTest
from wheels import main, use_driver

INPUTS = ROOT / "tests/python/Inputs"
FAULTY = (INPUTS / "faulty.py").read_text()
# A space and a letter that PTX has to escape.
NAME = "test faulty é.py"


def marked_lines(test):
    return {
        number for number, line in enumerate(FAULTY.splitlines(), 1) if line.endswith(f"# {test}")
    }


def named_lines(report):
    return {int(number) for number in re.findall(rf'{NAME}", line (\d+)', report)}


class Driver(CommandTest):
    def setUp(self):
        super().setUp()
        self.python = use_driver(self, "3.9.0")
        self.write(NAME, FAULTY)

    def script(self, *arguments, status):
        return self.execute([self.python, "-m", "lanesmith", *arguments], status).stderr

    def pytest(self, *arguments, status):
        command = [self.python, "-m", "pytest", "-p", "no:cacheprovider", "--lanesmith", *arguments]
        return self.execute(command, status).stdout

    def test_a_sound_suite_passes_on_the_oldest_and_the_newest_triton(self):
        for release in "3.6.0", "3.9.0":
            self.python = use_driver(self, release)
            output = self.pytest(INPUTS / "sound.py", status=0)
            self.assertRegex(output, r"launches judged: \d\d, hazards: 0, expected: 1\n")
            self.assertNotIn("skipped", output)

    def test_products_are_right_on_each_generation(self):
        for arch in "sm_80", "sm_90", "sm_100", "sm_120":
            output = self.pytest(
                INPUTS / "products.py", "--lanesmith-arch", arch, "-k", "not deep", status=0
            )
            self.assertRegex(output, r"launches judged: \d+, hazards: 0")
            self.assertNotIn("could not be judged", output)

    def test_pedantic_reports_what_triton_leaves_out(self):
        options = (
            "--lanesmith-arch=sm_100",
            "--lanesmith-pedantic",
            "-k",
            "test_pointers and float16-1",
        )
        output = self.pytest(INPUTS / "products.py", *options, status=1)
        self.assertIn("tcgen05.fence::after_thread_sync is missing", output)

    def test_each_hazard_fails_its_test_and_names_its_lines_under_xdist(self):
        output = self.pytest(NAME, "-n", "2", "--junitxml", "out.xml", status=1)
        self.assertRegex(output, "3 failed, 1 passed, 1 skipped")
        self.assertRegex(output, r"judged: 4, hazards: 3, .*\n.*not be judged: 1\n +1 `vadd")
        reports = {
            case.get("name"): "".join(case.itertext())
            for case in ElementTree.parse(self.folder / "out.xml").iter("testcase")
        }
        for test, phrases in {
            "missing_mask": [
                "bad-access in kernel unmasked",
                "at x + 1000, which is outside",
                "program (3, 0, 0)",
            ],
            "missing_barrier": ["race in kernel reverse: between warps", "a write by", "a read by"],
            "two_writers": [
                "out + 9, which is element [2, 1]",
                "program (0, 2, 0)",
                "program (0, 3, 0)",
            ],
        }.items():
            report = reports[f"test_{test}"]
            self.assertEqual(named_lines(report), marked_lines(test), report)
            for phrase in phrases:
                self.assertIn(phrase, report)

    def test_pytest_fails_if_it_could_judge_no_launch(self):
        self.assertIn("No launch could be judged", self.pytest(NAME, "-k", "exotic", status=1))

    def test_a_hazard_while_a_module_is_imported_fails(self):
        self.write("test_early.py", FAULTY + "test_two_writers()\n")
        self.assertIn(
            "race in kernel collide", self.pytest("test_early.py", "-k", "none", status=2)
        )

    def test_the_exit_status_of_a_script(self):
        self.assertIn("judged: 1, hazards: 0", self.script(NAME, "test_barrier", "leave", status=7))
        self.assertIn("cannot be judged: `vadd", self.script(NAME, "test_exotic", status=3))
        report = self.script(
            "--arch", "sm_100", NAME, *2 * ["test_missing_mask"], "test_exotic", status=1
        )
        self.assertEqual(named_lines(report), marked_lines("missing_mask"))
        self.assertIn("sm_100, launches judged: 2, hazards: 1", report)

    def test_an_expectation_covers_only_its_verdict_and_kernel(self):
        tests = NAME, "test_two_writers", "test_missing_mask"
        self.assertIn(
            "hazards: 0, expected: 2",
            self.script("--expect", "race:col*", "--expect", "bad-access:*", *tests, status=0),
        )
        self.assertIn("hazards: 2", self.script("--expect", "race:unmasked", *tests, status=1))

    def test_a_saved_launch_gets_the_same_verdict(self):
        self.script("--save", "a b", NAME, "test_barrier", "test_missing_barrier", status=1)
        self.lanesmith("run", "a b/1-reverse/launch.json")
        self.assertIn(
            "race between warps",
            self.lanesmith("run", "a b/2-reverse/launch.json", status=1).stdout,
        )
        self.pytest(INPUTS / "sound.py", "-k", "addresses", "--lanesmith-save=saved", status=0)
        [launch] = self.folder.glob("saved/*test_addresses_in_a_tensor/1-gather/launch.json")
        self.lanesmith("run", launch)

    def test_bad_options(self):
        for arguments, message in {
            ("--arch", "sm_70", NAME): "expected one of sm_80,",
            ("--expect", "races:k", NAME): "expected one of race,",
            ("--threads", "0", NAME): "expected 1 to 1024",
            ("absent.py",): "absent.py: no such file",
        }.items():
            self.assertIn(message, self.script(*arguments, status=2))

    def test_an_interrupt_stops_a_long_kernel(self):
        command = [self.python, "-m", "lanesmith", NAME, "forever"]
        with subprocess.Popen(
            command,
            cwd=self.folder,
            env=self.environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as child:
            self.assertEqual(child.stdout.readline(), "compiled\n")
            time.sleep(1)
            child.send_signal(signal.SIGINT)
            # The step budget would end it only after half a minute or more.
            errors = child.communicate(timeout=20)[1]
        self.assertEqual(child.returncode, -signal.SIGINT, errors)
        self.assertRegex(errors, "(?s)in launch\n.*KeyboardInterrupt")


if __name__ == "__main__":
    main()
