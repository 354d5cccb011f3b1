"""What is known of TileLang's passes. One that is not named here is never skipped."""

from lanesmith_adapter import Pass

# These three are no passes to TileLang.
FRONT_END = "front-end"
CODEGEN = "CodeGenTileLangCUDA"
BACK_END = "NVRTC"

# Each can be turned off by an option, or only rewrites code into other code of the same kind.
OPTIONAL = frozenset(
    {
        "s_tir.HoistIfThenElse",
        "s_tir.RenormalizeSplitPattern",
        "tirx.NarrowDataType",
        "tirx.RemoveNoOp",
        "tl.DecoupleTypeCast",
        "tl.FuseMBarrierArriveExpectTx",
        "tl.InjectAssumes",
        "tl.LoopUnswitching",
        "tl.LowerLDGSTG",
        "tl.MergeIfStmt",
        "tl.PipelinePlanning",
        "tl.ProducerConsumerWarpSpecialized",
        "tl.StorageRewrite",
        "tl.UnrollLoop",
    }
)


def describe_passes(names: list[str]) -> list[Pass]:
    """None says what it lowers, since the inference of layouts, the lowering of tile operators and
    the templates of CUDA share the work on each op."""
    return [Pass(name, name in OPTIONAL) for name in dict.fromkeys(names)]
