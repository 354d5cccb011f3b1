"""Holds every #include of the product to the layers of the architecture."""

import re
import unittest
from pathlib import Path, PurePosixPath

ROOT = Path(__file__).resolve().parents[2]

# What each folder may include, besides itself and `support`.
MAY_USE = {
    "support": [],
    "ir": [],
    "process": [],
    "device": ["process"],
    "generator": ["ir"],
    "compiler": ["ir", "device"],
    "targets": ["ir", "process", "compiler", "device/launch"],
    "oracle": ["ir", "process", "targets", "device"],
    "reduce": ["ir", "process"],
    "store": ["device/launch"],
    "python": ["device/launch", "device/simulator"],
}
MAY_USE["corpus"] = ["store", "device/launch"]
MAY_USE["triage"] = ["ir", "oracle", "reduce", "store", "device/launch"]
MAY_USE["campaign"] = list(MAY_USE)
MAY_USE["cli"] = list(MAY_USE)

# What each may not reach, even by way of another header.
MUST_NOT_REACH = {
    "support": ["mlir", "mlir-c"],
    "ir/layout": ["mlir", "mlir-c"],
    "process": ["mlir", "mlir-c"],
    "device": ["mlir", "mlir-c"],
    "store": ["mlir", "mlir-c"],
    "python": ["mlir", "mlir-c"],
    # A verdict rests on these being independent of the compiler.
    "compiler": ["ir/interpreter", "device/simulator"],
}

# Folders that are layers of their own, each with all that it may include from its top folder.
SIMULATOR_LAYERS = ["ptx", "state", "report", "machine", "ops", "parser"]
MAY_USE_WITHIN = {"device/memory-model": ["device/memory-model/"]} | {
    f"device/simulator/{layer}": [
        "device/launch/",
        "device/memory-model/",
        "device/simulator/Options.h",
        *(f"device/simulator/{lower}/" for lower in SIMULATOR_LAYERS[: index + 1]),
    ]
    for index, layer in enumerate(SIMULATOR_LAYERS)
}

NOT_PRODUCT = re.compile(r"tests|cmake|scripts|docs|build(-.*)?|\..*")
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)[">]', re.MULTILINE)


def within(path, folders):
    return any(path.startswith(folder + "/") for folder in folders)


def read_includes():
    return {
        path.relative_to(ROOT).as_posix(): INCLUDE.findall(path.read_text())
        for folder in ROOT.iterdir()
        if folder.is_dir() and not NOT_PRODUCT.fullmatch(folder.name)
        for path in folder.rglob("*")
        if path.suffix in (".h", ".cpp", ".inc", ".def")
    }


def reached_from(file, includes):
    reached, pending = set(), [file]
    while pending:
        fresh = set(includes.get(pending.pop(), [])) - reached
        reached |= fresh
        pending += fresh
    return sorted(reached)


def violations(includes):
    for file, headers in includes.items():
        folder = file.split("/")[0]
        if folder not in MAY_USE:
            yield f"{file} is in no layer"
            continue
        allowed = [folder, "support", *MAY_USE[folder]]
        for header in headers:
            if ".." in header or str(PurePosixPath(file).parent / header) in includes:
                yield f"{file} does not name {header} from the root"
            elif within(header, [*MAY_USE, "tests"]) and not within(header, allowed):
                yield f"{file} may not include {header}"
        for layer, usable in MAY_USE_WITHIN.items():
            for header in headers if within(file, [layer]) else []:
                if within(header, [folder]) and not header.startswith(tuple(usable)):
                    yield f"{file} may not include {header}"
        for layer, banned in MUST_NOT_REACH.items():
            if within(file, [layer]):
                for header in reached_from(file, includes):
                    if within(header, banned):
                        yield f"{file} may not reach {header}"


class Layering(unittest.TestCase):
    maxDiff = None

    def test_the_project_keeps_to_its_layers(self):
        includes = read_includes()
        self.assertIn("process/Worker.h", includes["process/Worker.cpp"])
        self.assertEqual(list(violations(includes)), [])

    def test_each_rule_can_fail(self):
        includes = {
            "cli/Fine.cpp": ["compiler/A.h", "mlir/IR/Builders.h", "vector"],
            "compiler/A.h": ["ir/B.h"],
            "corpus/A.cpp": ["compiler/A.h"],
            "device/memory-model/A.h": ["device/simulator/ptx/B.h"],
            "device/simulator/ptx/B.h": ["device/memory-model/A.h", "device/simulator/ops/C.h"],
            "ir/B.h": ["ir/interpreter/C.h"],
            "ir/B.cpp": ["B.h", "../cli/D.h"],
            "ir/layout/A.cpp": ["mlir/IR/Types.h"],
            "targets/A.cpp": ["device/launch/Launch.h", "device/cuda/Ptxas.h"],
            "utils/A.cpp": [],
        }
        self.assertEqual(
            list(violations(includes)),
            [
                "compiler/A.h may not reach ir/interpreter/C.h",
                "corpus/A.cpp may not include compiler/A.h",
                "device/memory-model/A.h may not include device/simulator/ptx/B.h",
                "device/simulator/ptx/B.h may not include device/simulator/ops/C.h",
                "ir/B.cpp does not name B.h from the root",
                "ir/B.cpp does not name ../cli/D.h from the root",
                "ir/layout/A.cpp may not reach mlir/IR/Types.h",
                "targets/A.cpp may not include device/cuda/Ptxas.h",
                "utils/A.cpp is in no layer",
            ],
        )


if __name__ == "__main__":
    unittest.main()
