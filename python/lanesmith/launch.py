"""One launch of a Triton kernel."""

from dataclasses import dataclass

import torch

from . import simulator
from .arguments import Argument
from .simulator import Buffer, Extents, Pointer, Request

Storages = list[torch.UntypedStorage | None]


@dataclass(frozen=True)
class Launch:
    kernel: str
    module: simulator.Module
    # In programs, each of which is a cluster.
    grid: Extents
    warps: int
    ctas: int
    shared: int
    arguments: list[Argument]
    # By buffer. Holding them keeps their memory.
    storages: Storages

    def program_of(self, cta: int) -> Extents:
        rest, x = divmod(cta // self.ctas, self.grid[0])
        return x, rest % self.grid[1], rest // self.grid[1]

    def _pointers(self) -> dict[int, str]:
        return {
            each.value.buffer: each.name
            for each in reversed(self.arguments)
            if isinstance(each.value, Pointer)
        }

    def _request(self, storages: Storages) -> Request:
        names = self._pointers()
        buffers = [
            Buffer(
                names.get(index, f"tensor-{index}"),
                *(() if each is None else (each.data_ptr(), each.nbytes())),
            )
            for index, each in enumerate(storages)
        ]
        grid = self.grid[0] * self.ctas, self.grid[1], self.grid[2]
        values = [each.value for each in self.arguments]
        return Request(
            self.kernel,
            grid,
            (32 * self.warps, 1, 1),
            (self.ctas, 1, 1),
            self.shared,
            values,
            buffers,
        )

    def request(self) -> Request:
        return self._request(self.storages)

    def self_contained_request(self) -> Request:
        """With only the tensors that the arguments lead to."""
        first, apart = simulator.address_of_buffer(0), simulator.BUFFERS_APART
        needed = list(self._pointers())

        def follow(words: torch.Tensor) -> None:
            indices = ((words - first + apart // 2) // apart).unique().tolist()
            needed.extend(
                each for each in indices if 0 <= each < len(self.storages) and each not in needed
            )

        with torch._C.DisableTorchFunction():
            scalars = [each.value for each in self.arguments if isinstance(each.value, bytes)]
            follow(
                torch.tensor(
                    [int.from_bytes(each, "little", signed=True) for each in scalars],
                    dtype=torch.int64,
                )
            )
            for index in needed:
                if (storage := self.storages[index]) is not None:
                    follow(
                        torch.empty(0, dtype=torch.int64).set_(storage, 0, (storage.nbytes() // 8,))
                    )
        kept = self.storages[: max(needed, default=-1) + 1]
        return self._request([each if index in needed else None for index, each in enumerate(kept)])
