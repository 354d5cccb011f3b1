"""TVM 0.26.0, whose bugs are known. test_tvm_and_jax_releases.py has the others."""

import sys

from harness import ROOT, CommandTest
from wheels import main, python_with

PYTHON = python_with("tvm", "0.26.0")
TVM = ("--target", "tvm", "--python", PYTHON)
CASES = ROOT / "corpus/cases"
