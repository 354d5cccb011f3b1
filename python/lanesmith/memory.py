"""Which tensors are on the simulated GPU, and at what addresses.

All of them really are in the host's memory. The place belongs to the storage, so views share it.
"""

import enum
import threading
import weakref

import torch

from . import simulator


class Place(enum.Enum):
    HOST = "cpu"
    DEVICE = "cuda"
    # Made where we do not see it, as by `from_numpy` or by an extension.
    UNKNOWN = "unknown"


def storage_of(tensor: torch.Tensor) -> torch.UntypedStorage | None:
    """None for a tensor that is not plain memory of the host."""
    with torch._C.DisableTorchFunction():
        return tensor.untyped_storage() if tensor.is_cpu and torch._C._has_storage(tensor) else None


def place_of(tensor: torch.Tensor) -> Place:
    return getattr(storage_of(tensor), "_lanesmith_place", Place.UNKNOWN)


def set_place(tensor: torch.Tensor, place: Place) -> None:
    if (storage := storage_of(tensor)) is not None:
        storage._lanesmith_place = place


class AddressSpace:
    """Gives each storage a buffer of the simulator, for as long as it lives. Buffers lie far apart,
    so an access past one never lands in another, as it might among the host's addresses."""

    def __init__(self) -> None:
        self._storages: list[weakref.ref[torch.UntypedStorage]] = []
        self._lock = threading.Lock()

    def _buffer_of(self, storage: torch.UntypedStorage) -> int:
        with self._lock:
            if not hasattr(storage, "_lanesmith_buffer"):
                free = (index for index, each in enumerate(self._storages) if each() is None)
                index = storage._lanesmith_buffer = next(free, len(self._storages))
                self._storages[index : index + 1] = [weakref.ref(storage)]
            return int(storage._lanesmith_buffer)

    def pointer_to(self, tensor: torch.Tensor) -> simulator.Pointer:
        with torch._C.DisableTorchFunction():
            offset = tensor.storage_offset() * tensor.element_size()
            return simulator.Pointer(self._buffer_of(tensor.untyped_storage()), offset)

    def address_of(self, tensor: torch.Tensor) -> int:
        pointer = self.pointer_to(tensor)
        return int(simulator.address_of_buffer(pointer.buffer)) + pointer.offset

    def storages(self) -> list[torch.UntypedStorage | None]:
        """By buffer. A kernel can reach any of them, through a tensor that holds addresses."""
        return [each() for each in self._storages]
