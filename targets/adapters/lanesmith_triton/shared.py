"""Spells shared buffers in Gluon: the encoding that the hints ask for, and views of parts."""

from lanesmith_adapter import Op, Program, Type, Value
from lanesmith_adapter.program import width_of

from .expressions import dtype, name_of
from .gpus import Gpu

# The rows of one swizzled tile of a tensor core.
CORE_ROWS = 8


def _encoding_of(alloc: Op, program: Program) -> str:
    """Each CTA holds the whole buffer. A hint that does not fit its shape is left out."""
    hints, type_ = alloc.attributes, alloc.results[0].type
    rank, bits = len(type_.shape), width_of(type_.element)
    is_transposed = "transposed" in hints
    order = list(range(rank))[:: 1 if is_transposed else -1]
    copies = [[0] * rank] * (program.ctas.bit_length() - 1)
    extents = [type_.shape[axis] for axis in order]
    width = None if Gpu(program.arch).is_amd else hints.get("swizzle_byte_width")
    if width and rank == 2 and extents[0] * bits >= width * 8 and extents[1] >= CORE_ROWS:
        fields = f"{width}, {bits}, {rank}, transposed={is_transposed}"
        return f"gl.NVMMASharedLayout({fields}{f', cga_layout={copies}' * bool(copies)})"
    if "interval" in hints and "padding" in hints:
        steps = [
            [(1 << bit) * (each == axis) for each in range(rank)]
            for axis in order
            for bit in range(type_.shape[axis].bit_length() - 1)
        ]
        pairs = [[hints["interval"], hints["padding"]]]
        return f"gl.PaddedSharedLayout({pairs}, {steps}, {copies}, {list(type_.shape)})"
    swizzle = ", ".join(str(hints.get(name, 1)) for name in ("vec", "per_phase", "max_phase"))
    return f"gl.SwizzledSharedLayout({swizzle}, {order}{f', {copies}' * bool(copies)})"


def allocation_of(alloc: Op, program: Program) -> str:
    type_, is_indexed = alloc.results[0].type, "indexed" in alloc.attributes
    shape = [2] * is_indexed + list(type_.shape)
    arguments = f"{dtype(type_.element)}, {shape}, {_encoding_of(alloc, program)}"
    return f"gl.allocate_shared_memory({arguments})" + ".index(gl.num_programs(0) % 2)" * is_indexed


def part_of(access: Op, buffer: Value, tensor: Type) -> str:
    order = access.attributes.get("order", range(len(tensor.shape)))
    text = name_of(buffer)
    for axis, extent in sorted(zip(order, tensor.shape, strict=True)):
        if extent < buffer.type.shape[axis]:
            text += f".slice({access.attributes['tile'][axis] * extent}, {extent}, dim={axis})"
    return text + f".permute({order})" * ("order" in access.attributes)
