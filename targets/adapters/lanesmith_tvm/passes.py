"""What is known of TVM's passes. One that is not named here is listed, and is never skipped."""

from lanesmith_adapter import Pass

# These four are no passes to TVM, so they have no PassInfo.
FRONT_END = "front-end"
SCHEDULE = "schedule"
CODEGEN = "CodeGenCUDA"
BACK_END = "NVRTC"

# StmtSimplify is not among them: later passes reject some programs without it.
OPTIONAL = frozenset(
    {
        "FuseOps",
        "RewriteDataflowReshape",
        "StaticPlanBlockMemory",
        "s_tir.HoistIfThenElse",
        "s_tir.LoopPartition",
        "s_tir.RenormalizeSplitPattern",
        "tirx.CommonSubexprElim",
        "tirx.NarrowDataType",
        "tirx.RemoveNoOp",
        "tirx.StorageRewrite",
        "tirx.UnrollLoop",
    }
)


def describe_passes(names: list[str]) -> list[Pass]:
    """None says what it lowers. A reduction is made by the legaliser, the schedule and two
    lowerings in turn, and both ThreadSync and LowerThreadAllreduce place barriers."""
    return [Pass(name, name in OPTIONAL) for name in dict.fromkeys([FRONT_END, SCHEDULE, *names])]
