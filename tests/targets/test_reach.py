"""How the library tells what a compiler did: the ops that a pass touched, and the edges it took."""

import ctypes
import re
import shlex
import shutil
import sys
import unittest

from harness import ROOT, CommandTest

sys.path.insert(0, str(ROOT / "targets/adapters"))

from lanesmith_adapter import Tracer
from lanesmith_adapter.changes import Ops
from lanesmith_adapter.edges import counting_edges

BEFORE = """#blocked = #ttg.blocked<{order = [0]}>
%0 = tt.load %p : tensor<4xf32, #blocked>
%1:2 = tt.split %0 : tensor<4xf32, #blocked>
tt.store %p, %1#0 : tensor<4xf32, #blocked>
"""


class Changes(unittest.TestCase):
    def test_new_names_are_no_change(self):
        renamed = BEFORE.replace("#blocked", "#blocked7").replace("%1", "%halves")
        self.assertEqual(Ops(renamed).touched_since(Ops(BEFORE)), set())

    def test_an_op_counts_with_its_old_and_its_new_encoding(self):
        after = "#mma = #ttg.nvidia_mma<{versionMajor = 3}>\n" + BEFORE.replace(
            "%0 : tensor<4xf32, #blocked>", "%0 : tensor<4xf32, #mma>"
        )
        touched = Ops(after).touched_since(Ops(BEFORE))
        self.assertEqual(touched, {"tt.split ttg.blocked", "tt.split ttg.nvidia_mma3"})

    def test_a_lowered_module_has_only_ops(self):
        after = "llvm.func @k() {\n  %12 = llvm.add %3, %4 : i32\n  llvm.return\n}\n"
        touched = Ops(after).touched_since(Ops("llvm.func @k() {\n  llvm.return\n}\n"))
        self.assertEqual(touched, {"llvm.add"})


class Architectures(CommandTest):
    def test_a_route_for_another_architecture_is_no_lost_feature(self):
        picky = shlex.join([sys.executable, str(ROOT / "tests/targets/Inputs/picky_adapter.py")])
        for arch in ("gfx942", "gfx950"):
            summary = self.json("fuzz", "--target", f"exec:{picky}", "--arch", arch, "--count", 1)
            self.assertEqual(summary["findings"], [])


class Edges(CommandTest):
    def test_a_library_that_is_built_as_the_manual_says_gives_its_edges(self):
        if not shutil.which("clang-22"):
            self.skipTest("there is no clang-22 to build the library with")
        manual = (ROOT / "docs/guided.md").read_text()
        self.write("edges.c", re.search(r"```c\n(.*?)```", manual, re.S)[1])
        self.write("sign.c", "int sign(int x) { if (x < 0) return -1; return x > 0; }")
        flag = re.search(r"-fsanitize-coverage=[\w-]+", manual)[0]
        self.shell(f"clang-22 -c -fPIC {flag} sign.c edges.c && clang-22 -shared *.o -o sign.so")
        path, tracer = str(self.folder / "sign.so"), Tracer()

        def edges(number):
            tracer.begin(detail="changes")
            with counting_edges(path, tracer):
                ctypes.CDLL(path).sign(number)
            return tracer.take().edges

        self.assertNotEqual(edges(-1), edges(1))
        self.assertEqual(edges(-1), edges(-2))


if __name__ == "__main__":
    unittest.main()
