"""The passes of TVM 0.26.0."""

from conversation import CASES, AdapterTest, adapter, names
from wheels import main


class TvmPassesTest(AdapterTest):
    command = adapter("tvm", "tvm", "0.26.0")

    def test_each_route_is_traced_through_passes_that_are_listed(self):
        listed = self.adapter.passes()
        self.assertFalse({"sequential", "_pipeline", "FuseTIRInner"} & set(listed))
        (program,) = self.programs(CASES / "tvm/lockstep-tail.mlir")
        for route, scheduler in (("", "schedule"), ("relax", "ApplyDefaultSchedule")):
            passes = self.traced({**program, "route": route})["passes"]
            self.assertLessEqual(set(names(passes)), set(listed))
            changed = {run["name"]: run for run in passes if run["changed"]}
            self.assertNotIn("threadIdx", changed[scheduler]["before"])
            self.assertIn("threadIdx", changed[scheduler]["after"])
            self.assertNotIn("tirx.VerifyMemory", changed)
            self.assertEqual(names(passes)[-2:], ["CodeGenCUDA", "NVRTC"])

    def test_a_wrong_result_goes_away_without_its_pass(self):
        case = [CASES / "tvm/unsigned-widened.mlir"]
        self.assertEqual(self.verdicts(case, ["tirx.UnrollLoop"]), ["wrong-result"])
        self.assertEqual(self.verdicts(case, ["tirx.NarrowDataType"]), ["pass"])

    def test_an_error_names_its_pass(self):
        (program,) = self.programs(CASES / "tvm/sum-of-iota.mlir")
        last = self.traced(program)["passes"][-1]
        self.assertEqual((last["name"], last["failed"]), ("ApplyDefaultSchedule", True))
        files, report = self.reported(program)
        self.assertIn("no GPU", files["repro.py"]["purpose"])
        self.assertIn(report["source"]["text"], files["repro.py"]["text"])


if __name__ == "__main__":
    main()
