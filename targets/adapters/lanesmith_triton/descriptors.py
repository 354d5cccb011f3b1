"""Spells an access through a window with a tensor descriptor, where Triton has one for it."""

from lanesmith_adapter import Op, Program
from lanesmith_adapter.dataflow import Dataflow
from lanesmith_adapter.program import width_of

from .expressions import name_of
from .source import Parameter

LEAST_ROW_BYTES = 16
ATOMICS = {"i32": ("addi", "minsi", "maxsi", "andi", "ori", "xori"), "f32": ("addf",)}


class Descriptors:
    def __init__(self, program: Program) -> None:
        self._flow = Dataflow(program)

    def window_of(self, access: Op) -> Op | None:
        """None unless a descriptor does just what the access does."""
        if not (window := self._flow.window_of(access)):
            return None
        element, offsets = Parameter.of(access).element, window.results[0]
        if access.name == "atomic" and (
            access.results or access.attributes["combiner"] not in ATOMICS.get(element, ())
        ):
            return None
        return window if offsets.type.shape[-1] * width_of(element) >= 8 * LEAST_ROW_BYTES else None

    @staticmethod
    def name_for(access: Op) -> str:
        return f"{Parameter.of(access).name}_tiles"

    def definition(self, access: Op, window: Op) -> str:
        fields, block = window.attributes, list(window.results[0].type.shape)
        arguments = (
            f"{Parameter.of(access).name}, {fields['extents']}, {fields['strides']}, {block}"
        )
        return f"{self.name_for(access)} = tl.make_tensor_descriptor({arguments})"

    def use(self, access: Op, window: Op) -> str:
        name, corner = self.name_for(access), f"[{', '.join(map(name_of, window.operands))}]"
        if access.name == "load_at":
            return f"{name}.load({corner})"
        verb = (
            "store"
            if access.name == "store_at"
            else f"atomic_{access.attributes['combiner'][:-1][:3]}"
        )
        return f"{name}.{verb}({corner}, {name_of(access.operands[0])})"
