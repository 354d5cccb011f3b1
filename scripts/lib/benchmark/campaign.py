"""What a campaign on the reference compiler costs besides its work."""

from typing import Any

from .bench import Bench, show


def _campaign(bench: Bench, *options: object, times: int = 2) -> Any:
    (bench.folder / "lanesmith.db").unlink(missing_ok=True)
    run = bench.run("fuzz", "--seed", 1, "--count", times * bench.programs, "--json", *options)
    return run.wall, run.json()["seconds"]


def measure(bench: Bench) -> None:
    simulated = ("--on", "sim", "--assemble", "none")
    wall, seconds = _campaign(bench, *simulated, "--jobs", 1)
    stages = sum(spent for stage, spent in seconds.items() if stage != "wall")
    show("A campaign to the sum of its stages", wall, stages, "s", most=1.1)
    show("A campaign to its compile time", wall, seconds["compile"], "s", most=2)
    shared, _ = _campaign(bench, *simulated, "--jobs", 2)
    show("One worker's time to two workers'", wall, shared, "s", least=1.7)


def measure_gpu(bench: Bench) -> None:
    if bench.has_gpu():
        rates = [bench.programs / _campaign(bench, "--on", on, times=1)[0] for on in ("gpu", "sim")]
        show("A campaign on the GPU to one on the simulator", rates[0], rates[1], "programs/s")
