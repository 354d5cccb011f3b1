"""The main route: one TE function, with a schedule that binds each reduction's axes to threads."""

from collections.abc import Sequence

from lanesmith_adapter import Op, Program

from .tensors import Printer, Source, Tensor
from .threads import dimensions_of, rows_per_thread

BIND = '''def bind_reduction(sch, name, kept, reduced, rows_per_thread):
    """`kept` and `reduced` give the extent of each of threadIdx.x, y and z that they use."""
    *rows, k = sch.get_loops(sch.get_sblock(name))
    rows = sch.fuse(*rows) if rows else sch.add_unit_loop(k)
    cta, *groups, _ = sch.split(rows, [None, *kept.values(), rows_per_thread])
    _, *lanes = sch.split(k, [None, *reduced.values()])
    sch.bind(cta, "blockIdx.x")
    for loop, dimension in zip([*groups, *lanes], [*kept, *reduced]):
        sch.bind(loop, "threadIdx." + dimension)
'''
SPREAD = """def bind_elementwise(sch, name):
    block = sch.get_sblock(name)
    loops = sch.get_loops(block) or [sch.add_unit_loop(block)]
    cta, thread = sch.split(sch.fuse(*loops), [None, 128])
    sch.bind(cta, "blockIdx.x")
    sch.bind(thread, "threadIdx.x")
"""


class ScheduledPrinter(Printer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.computed: list[Tensor] = []
        self.reductions: dict[Tensor, Op] = {}
        self.kept: set[Tensor] = set()
        self.spares: list[Tensor] = []

    def bind(self, results: list[Tensor], operands: Sequence[Tensor], computation: str) -> None:
        self.lines.append(f"{', '.join(each.name for each in results)} = {computation}")
        self.computed.append(results[0])

    def on_load(self, op: Op) -> list[Tensor]:
        results, array = super().on_load(op), self.inputs[-1]
        self.lines.append(
            f'{array.name} = te.placeholder({array.shape}, "{array.dtype}", "{array.name}")'
        )
        return results

    def on_keep(self, op: Op) -> list[Tensor]:
        self.kept.update(self.operands(op))
        return self.operands(op)

    def on_reduce(self, op: Op) -> list[Tensor]:
        results = super().on_reduce(op)
        self.reductions[results[0]] = op
        # Left to TVM, these would be allocated inside the kernel, which a schedule must not ask.
        pairs = zip(op.results, results, strict=True)
        self.spares += [tensor for value, tensor in pairs if value not in self.used]
        return results

    def schedule(self) -> list[str]:
        """Each reduction, output and temporary gets a kernel, and the rest is inlined."""
        inlined, bound = [], []
        self.kept.update(tensor for _, tensor in self.outputs)
        for tensor in self.computed:
            if tensor in self.reductions:
                bound.append(self._bind_reduction(tensor.name, self.reductions[tensor]))
            elif tensor in self.kept:
                bound.append(f'bind_elementwise(sch, "{tensor.name}")')
            else:
                inlined.append(f'sch.compute_inline(sch.get_sblock("{tensor.name}"))')
        self.helpers += [BIND] * bool(self.reductions)
        self.helpers += [SPREAD] * any(line.startswith("bind_elementwise") for line in bound)
        return ["sch = s_tir.Schedule(module)", *inlined, *bound, "return sch.mod"]

    def _bind_reduction(self, name: str, op: Op) -> str:
        dimensions = dimensions_of(op, self.program.threads)
        named = list(zip("xyz", dimensions, strict=False))
        kept = {letter: each.extent for letter, each in named if not each.reduces}
        reduced = {letter: each.extent for letter, each in named if each.reduces}
        rows = rows_per_thread(op, dimensions)
        return f'bind_reduction(sch, "{name}", {kept=}, {reduced=}, rows_per_thread={rows})'


def print_scheduled(program: Program) -> Source:
    printer = ScheduledPrinter(program)
    printer.translate()
    schedule = printer.schedule()
    names = [each.name for each in printer.inputs] + [each.name for _, each in printer.outputs]
    names += [each.name for each in printer.spares]
    ending = f'return tvm.IRModule({{"main": te.create_prim_func([{", ".join(names)}])}})'
    functions = ("define()", [*printer.lines, ending]), ("schedule(module)", schedule)
    text = printer.text("s_tir, te, tirx", *functions)
    outputs = [array for array, _ in printer.outputs]
    return Source(text, printer.inputs, outputs, is_relax=False, spares=printer.spares)
