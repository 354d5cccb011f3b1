"""Usage: long_deletions.py LANESMITH FOLDER...

Deletes each wait, fence and barrier in turn from the launches in the folders, and prints what came
of it. It fails if a kernel can lose all the waits for its asynchronous work unnoticed."""

import collections
import concurrent.futures
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

LANESMITH, *FOLDERS = sys.argv[1:]
# Each kind, and the instruction whose work cannot do without it.
KINDS = {
    "cp.async.wait_": r"cp\.async\.c[ag]",
    "cp.async.bulk.wait_group": r"\.bulk_group",
    "mbarrier.try_wait": r"complete_tx|tcgen05\.commit",
    "wgmma.wait_group": r"wgmma\.mma_async",
    "wgmma.fence": r"wgmma\.mma_async",
    "tcgen05.wait::ld": r"tcgen05\.ld",
    "tcgen05.wait::st": r"tcgen05\.st",
    "fence.proxy.tensormap": r"tensormap\.cp_fenceproxy",
    "fence.proxy.async": None,
    "bar.warp.sync": None,
    "bar.sync": None,
    "barrier.sync": None,
}
STATEMENT = re.compile(r"^(\s*(?:@!?%?\w+\s+)?)([a-z][\w.:]*)\s*([%\w]*)[^;]*;")
OUTCOMES = ("flagged", "never runs", "pedantic", "another covers it", "spare")


class Kernel:
    def __init__(self, launch, scratch):
        self.folder = shutil.copytree(launch.parent, Path(scratch) / "launch")
        self.lines = (self.folder / "kernel.ptx").read_text().split("\n")

    def problems(self, deleted, *options, instead=""):
        def without(found):
            passes = f"setp.eq.u32 {found[3]}, 0, 0;" if "try_wait" in found[2] else ""
            return found[1] + (instead or passes or "nanosleep.u32 0;")

        lines = (
            STATEMENT.sub(without, each) if at in deleted else each
            for at, each in enumerate(self.lines)
        )
        (self.folder / "kernel.ptx").write_text("\n".join(lines))
        command = [LANESMITH, "run", "--on", "sim", "--json", *options, self.folder / "launch.json"]
        result = json.loads(subprocess.run(command, capture_output=True).stdout)
        assert result["verdict"] not in (None, "unsupported", "timeout"), result
        return {each["summary"] for each in result["problems"]}

    def places(self, kind):
        found = (STATEMENT.match(line) for line in self.lines)
        return [at for at, each in enumerate(found) if each and each[2].startswith(kind)]

    def needed_once_others_are_gone(self, places):
        needed = set()
        for order in places, places[::-1]:
            gone = set()
            for at in order:
                (needed if self.problems(gone | {at}) else gone).add(at)
        return needed

    def outcomes(self, kind):
        counts, left = collections.Counter(), []
        for at in self.places(kind):
            if self.problems({at}):
                counts["flagged"] += 1
            elif not self.problems({at}, instead="trap;"):
                counts["never runs"] += 1
            elif self.problems({at}, "--pedantic") - self.problems((), "--pedantic"):
                counts["pedantic"] += 1
            else:
                left.append(at)
        covered = len(self.needed_once_others_are_gone(left)) if len(left) > 1 else 0
        return counts + collections.Counter(
            {OUTCOMES[3]: covered, OUTCOMES[4]: len(left) - covered}
        )


def examine(launch):
    with tempfile.TemporaryDirectory() as scratch:
        kernel = Kernel(launch, scratch)
        assert not kernel.problems(()), launch
        for kind, work in KINDS.items():
            if work and re.search(work, "\n".join(kernel.lines)):
                assert kernel.problems(set(kernel.places(kind))), f"{launch} passes with no {kind}"
        return {kind: kernel.outcomes(kind) for kind in KINDS}


by_text = {
    text: launch
    for folder in FOLDERS
    for launch in sorted(Path(folder).rglob("launch.json"))
    if re.search(r"cp\.async|wgmma|tcgen05", text := launch.with_name("kernel.ptx").read_text())
}
assert len(by_text) >= 30, f"only {len(by_text)} kernels have asynchronous work"
with concurrent.futures.ThreadPoolExecutor(2) as pool:
    results = list(pool.map(examine, by_text.values()))
print(f"{len(results)} kernels\n\n| Deleted | {' | '.join(OUTCOMES)} |\n{'|---' * 6}|")
for kind in KINDS:
    total = sum((each[kind] for each in results), collections.Counter())
    print(f"| `{kind}` | {' | '.join(str(total[each]) for each in OUTCOMES)} |")
