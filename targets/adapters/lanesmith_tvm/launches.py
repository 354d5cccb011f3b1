"""Follows TVM's host code, to learn the launches that it would make and the memory they get."""

import math
from collections.abc import Iterable
from typing import Any

import tvm
from tvm import relax, tirx

from lanesmith_adapter import Failure, Kernel, Pointer

LAUNCH_OPS = ("tirx.tvm_call_packed", "tirx.call_ffi_kernel")
# Unwritten bytes between two temporaries, so that a read past the end of one shows.
GAP_BYTES = 256


def _unknown(what: str) -> Failure:
    return Failure("unsupported", f"the adapter cannot follow TVM's host code: {what}")


def _bytes_of(dtype: Any) -> int:
    return math.ceil(int(tvm.DataType(str(dtype)).bits) / 8)


class Host:
    def __init__(self, module: Any) -> None:
        """`module` has its host and device functions split, and its arguments not yet packed."""
        self.module = module
        self.kernels: list[Kernel] = []
        self.temporary_bytes = 0

    def allocate(self, shape: Iterable[Any], dtype: Any) -> Pointer:
        size = math.prod(map(int, shape)) * _bytes_of(dtype)
        pointer = Pointer("temporaries", self.temporary_bytes)
        self.temporary_bytes += (math.ceil(size / GAP_BYTES) + 1) * GAP_BYTES
        return pointer

    def call(self, name: str, arguments: list[Pointer]) -> None:
        function = self.module[name]
        self._run(function.body, dict(zip(function.params, arguments, strict=True)))

    def _run(self, statement: Any, values: dict[Any, Pointer | bytes]) -> None:
        if isinstance(statement, tirx.SeqStmt):
            for each in statement.seq:
                self._run(each, values)
        elif isinstance(statement, tirx.AllocBuffer):
            buffer = statement.buffer
            values[buffer] = self.allocate(buffer.shape, buffer.dtype)
        elif isinstance(statement, tirx.DeclBuffer) and int(statement.buffer.elem_offset) == 0:
            values[statement.buffer] = values[statement.data.args[0]]
        elif isinstance(statement, tirx.For):
            # DLight can leave a reduction's loop on the host, with a launch for each element.
            counter, first = statement.loop_var, int(statement.min)
            for number in range(first, first + int(statement.extent)):
                values[counter] = number.to_bytes(_bytes_of(counter.ty), "little")
                self._run(statement.body, values)
        elif isinstance(statement, tirx.Evaluate) and statement.value.op.name in LAUNCH_OPS:
            self._launch(list(statement.value.args), values)
        else:
            raise _unknown(type(statement).__name__)

    def _launch(self, operands: list[Any], values: dict[Any, Pointer | bytes]) -> None:
        entry = operands[0].value
        kernel = self.module[entry]
        arguments, extents = (
            operands[1 : 1 + len(kernel.params)],
            operands[1 + len(kernel.params) :],
        )
        tags = map(str, kernel.attrs["tirx.kernel_launch_params"])
        sizes = dict(zip(tags, map(int, extents), strict=True))

        def take(name: str) -> tuple[int, int, int]:
            return sizes.pop(f"{name}.x", 1), sizes.pop(f"{name}.y", 1), sizes.pop(f"{name}.z", 1)

        passed = [
            values[each if isinstance(each, tirx.Var) else each.args[0]] for each in arguments
        ]
        self.kernels.append(Kernel(entry, take("threadIdx"), passed, take("blockIdx")))
        if sizes:
            raise _unknown(f"the launch parameter {next(iter(sizes))}")

    def run_graph(self, main: Any, inputs: list[Pointer], outputs: list[Pointer]) -> None:
        """`main` is a Relax function whose memory has been planned."""
        bindings = [binding for block in main.body.blocks for binding in block.bindings]
        # Each tensor is known by the variable of the parameter or the storage that holds it.
        homes: dict[Any, Any] = {each: each for each in main.params}
        sizes, calls = {}, []

        def home_of(value: Any) -> Any:
            if isinstance(value, relax.Tuple):
                return [home_of(each) for each in value.fields]
            if isinstance(value, relax.TupleGetItem):
                return home_of(value.tuple_value)[value.index]
            return homes[value]

        for variable, value in ((each.var, each.value) for each in bindings):
            if not isinstance(value, relax.Call):
                homes[variable] = home_of(value)
            elif isinstance(value.op, tvm.ir.GlobalVar):
                calls.append((value.op.name_hint, [home_of(each) for each in value.args]))
            elif (name := _name_of(value.op)) == "relax.vm.alloc_storage":
                homes[variable], sizes[variable] = variable, value.args[0].values
            elif name == "vm.builtin.reshape" or (
                name == "relax.vm.alloc_tensor" and int(value.args[1]) == 0
            ):
                homes[variable] = home_of(value.args[0])
            elif not name.endswith(("kill_object", "null_value", "match_shape", "_info")):
                raise _unknown(name)

        pointers = dict(
            zip([*main.params, *home_of(main.body.body)], inputs + outputs, strict=True)
        )
        if len(pointers) < len(inputs + outputs):
            raise _unknown("a result shares its memory with another, or with an input")
        pointers |= {
            each: self.allocate(size, "uint8")
            for each, size in sizes.items()
            if each not in pointers
        }
        for callee, arguments in calls:
            self.call(callee, [pointers[each] for each in arguments])


def _name_of(callee: Any) -> str:
    return str(callee.global_symbol if isinstance(callee, relax.ExternFunc) else callee.name)
