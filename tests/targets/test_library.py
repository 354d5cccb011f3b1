"""The parts of the adapters' library that need no compiler."""

import math
import sys
import unittest

from harness import ROOT

sys.path.insert(0, str(ROOT / "targets/adapters"))

from lanesmith_adapter import Failure, Values  # noqa: E402
from lanesmith_adapter.blame import SOURCE_NAME, blaming_compiler, blaming_front_end  # noqa: E402
from lanesmith_adapter.comparison import CHECK, IMPORTS, print_check  # noqa: E402


class Found(list):
    def flatten(self):
        return self

    def tolist(self):
        return self


def accepts(found, expected, inexact=(), either_zero=()):
    call = print_check("out", expected, Values([], list(inexact), list(either_zero)))
    try:
        exec(IMPORTS + CHECK + call, {"out": Found(found)})
    except AssertionError:
        return False
    return True


class Comparison(unittest.TestCase):
    def test_a_zero_has_its_sign_unless_that_is_free(self):
        self.assertTrue(accepts([0.0, -0.0], [0.0, -0.0]))
        self.assertFalse(accepts([0.0, 0.0], [0.0, -0.0]))
        self.assertFalse(accepts([-0.0], [0.0]))
        self.assertTrue(accepts([0.0, 0.0], [0.0, -0.0], either_zero=[1]))
        self.assertFalse(accepts([-0.0, 0.0], [0.0, -0.0], either_zero=[1]))
        self.assertFalse(accepts([5e-324], [0.0], either_zero=[0]))

    def test_any_nan_stands_for_all_and_for_nothing_else(self):
        self.assertTrue(accepts([-math.nan, -math.inf], [math.nan, -math.inf]))
        self.assertFalse(accepts([math.inf], [math.nan]))
        self.assertFalse(accepts([math.nan], [1.0]))

    def test_each_inexact_sum_has_a_bound_of_its_own(self):
        inexact = [(0, 10.0, 0.5), (1, 20.0, 0.01)]
        self.assertTrue(accepts([10.4, 20.005, 3.0], [0, 0, 3.0], inexact))
        for found in ([10.4, 20.4, 3.0], [10.0, 20.0, 3.001], [math.nan, 20.0, 3.0]):
            self.assertFalse(accepts(found, [0, 0, 3.0], inexact), found)

    def test_every_copy_and_every_bit_of_an_integer_counts(self):
        large = [2**62 + n for n in range(40)]
        self.assertTrue(accepts(2 * large, large))
        self.assertFalse(accepts(large + large[:-1] + [2**62], large))


class Blame(unittest.TestCase):
    def verdict(self, context, code, file="compiler.py"):
        with self.assertRaises(Failure) as caught, context:
            exec(compile(code, file, "exec"))
        return caught.exception.verdict

    def test_only_a_front_end_may_reject_a_program(self):
        for code, wanted in (
            ("raise ValueError('the axis is out of range')", "unsupported"),
            ("assert False, 'the shapes differ'", "unsupported"),
            ("assert False", "compile-error"),
            ("raise KeyError('i1')", "compile-error"),
            ("int('x')", "compile-error"),
            ("None + 1", "compile-error"),
        ):
            self.assertEqual(self.verdict(blaming_front_end("it"), code), wanted, code)
            self.assertEqual(self.verdict(blaming_compiler(), code), "compile-error", code)

    def test_a_slip_in_the_adapters_own_source_is_not_the_compilers(self):
        self.assertEqual(self.verdict(blaming_front_end("it"), "[][0]", SOURCE_NAME), "unsupported")


if __name__ == "__main__":
    unittest.main()
