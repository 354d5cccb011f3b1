import os
import shutil
from pathlib import Path

import lit.formats

config.name = "lanesmith"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = Path(__file__).parent.as_posix()

build = Path(lit_config.params["build"]).resolve()
config.test_exec_root = (build / "tests" / "lit").as_posix()
config.environment["PATH"] = os.pathsep.join(
    [str(build / "bin"), lit_config.params["llvm_tools"], os.environ["PATH"]]
)
config.substitutions.append(("%{root}", Path(__file__).parents[1].as_posix()))

if shutil.which("ptxas"):
    config.available_features.add("ptxas")
