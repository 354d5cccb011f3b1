"""Drives an adapter through the protocol, as lanesmith does."""

import json
import shlex
import subprocess

from harness import ROOT, CommandTest
from wheels import python_with

ADAPTERS = ROOT / "targets/adapters"
CASES = ROOT / "corpus/cases"
PARTS = ["summary", "source", "expected", "actual", "pass", "steps", "environment"]


def adapter(name, package, release):
    return [python_with(package, release), "-B", str(ADAPTERS / f"{name}_adapter.py")]


def names(passes):
    return [each["name"] for each in passes]


class Conversation:
    def __init__(self, command):
        self.command = command
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
        assert json.loads(self.process.stdout.readline()) == {"protocol": 1}

    def close(self):
        self.process.communicate()

    def ask(self, request, seconds=300, **fields):
        line = json.dumps({"request": request, "seconds": seconds, **fields})
        print(line, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def passes(self):
        return {each["name"]: each for each in self.ask("describe", features={})["passes"]}

    def compile(self, program, **fields):
        return self.ask("compile", program=program, **fields)

    def attachments(self, program):
        return self.ask("attachments", program=program, data=None)


class AdapterTest(CommandTest):
    """Its tests share one copy of `command`."""

    command = None

    @classmethod
    def setUpClass(cls):
        cls.adapter = Conversation(cls.command)
        cls.addClassCleanup(cls.adapter.close)

    def programs(self, *cases):
        """What lanesmith would send for each case, heard by a command that accepts all."""
        listener = [self.command[0], "-B", ROOT / "tests/targets/Inputs/listener.py", "heard"]
        self.write("heard", "")
        target = "exec:" + shlex.join(map(str, listener))
        self.lanesmith("check", *cases, "--target", target, "--jobs", 1, status=3)
        heard = dict.fromkeys((self.folder / "heard").read_text().splitlines())
        self.assertEqual(len(heard), len(cases))
        return list(map(json.loads, heard))

    def verdicts(self, cases, skip):
        """Of lanesmith's check, when each request skips those passes."""
        edit = f's/^{{/{{"skip": {json.dumps(skip)}, /'
        line = f"sed -u {shlex.quote(edit)} | {shlex.join(self.command)}"
        target = "exec:" + shlex.join(["sh", "-c", line])
        check = ("check", *cases, "--target", target, "--assemble", "none", "--jobs", 1)
        return [each["verdict"] for each in self.json_lines(*check, status=(0, 1, 3))]

    def assert_no_local_path(self, answer):
        text = json.dumps(answer)
        for folder in (ROOT, self.command[0].removesuffix("/bin/python"), "site-packages", "/tmp/"):
            self.assertNotIn(str(folder), text)

    def traced(self, program):
        """Checks all that holds of any trace, and returns the answer with the IR."""
        plain = self.adapter.compile(program)
        changes, full = (self.adapter.compile(program, trace=each) for each in ("changes", "ir"))
        for field in ("ptx", "kernels", "verdict", "summary"):
            self.assertEqual(changes.get(field), plain.get(field), field)
            self.assertEqual(full.get(field), plain.get(field), field)
        self.assertFalse({"passes", "stages"} & set(plain))
        self.assertNotIn("stages", changes)
        texts = ("before", "after")
        bare = [{k: v for k, v in run.items() if k not in texts} for run in full["passes"]]
        self.assertEqual(changes["passes"], bare)
        for run in full["passes"]:
            wanted = texts if run["changed"] else texts[: "failed" in run]
            self.assertEqual(tuple(each for each in texts if each in run), wanted, run["name"])
        self.assertFalse([run for run in full["passes"][:-1] if "failed" in run])
        self.assertEqual(full["stages"][0]["name"], "source")
        self.assert_no_local_path([plain, full])
        return full

    def reported(self, program):
        """Checks all that holds of any attachments, and returns the files and the report."""
        answer = self.adapter.attachments(program)
        self.assert_no_local_path(answer)
        parts = [part for each in answer["report"]["sections"] for part in each.get("parts", [])]
        self.assertEqual(parts[:5], PARTS[:5])
        self.assertCountEqual(parts, PARTS)
        files = {each["name"]: each for each in answer["files"]}
        self.assertIn("needs", files["repro.py"]["purpose"])
        return files, answer["report"]
