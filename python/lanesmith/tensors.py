"""Makes PyTorch keep in the host's memory what a program puts on "cuda"."""

from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils import _device

from .memory import AddressSpace, Place, place_of, set_place, storage_of

DEVICE = torch.device("cuda", 0)

# What a tensor on the GPU says of itself.
ANSWERS = {
    Tensor.device.__get__: DEVICE,
    Tensor.is_cuda.__get__: True,
    Tensor.is_cpu.__get__: False,
    Tensor.get_device: 0,
    torch.get_device: 0,
}
# These give their argument's own memory, unless it has to move.
SHARING = {torch.as_tensor, torch.asarray}
MOVING = {Tensor.to, Tensor.cuda, Tensor.cpu, Tensor.type_as}
# On a CPU their gradients add up 16-bit floats as such, which is too coarse to check a kernel by.
WIDENED = {torch.nn.functional.layer_norm, torch.nn.functional.group_norm, torch.layer_norm}
# And on most CPUs their products are a hundred times slower.
WIDENED |= {
    torch.matmul,
    torch.mm,
    torch.bmm,
    torch.addmm,
    torch.conv2d,
    torch.nn.functional.linear,
    Tensor.matmul,
    Tensor.__matmul__,
}
HALVES = (torch.float16, torch.bfloat16)


def _tensors_in(value: Any) -> Iterator[Tensor]:
    if isinstance(value, Tensor):
        yield value
    elif isinstance(value, list | tuple):
        for each in value:
            if isinstance(each, Tensor | list | tuple):
                yield from _tensors_in(each)


def _in_single_precision(func: Any, *args: Any, **kwargs: Any) -> Any:
    def widen(value: Any) -> Any:
        return value.float() if isinstance(value, Tensor) else value

    result = func(*map(widen, args), **{name: widen(each) for name, each in kwargs.items()})
    return result.to(args[0].dtype)


def place_named(device: Any) -> Place | None:
    """None for what is no device, or is one such as "meta"."""
    if isinstance(device, int) and not isinstance(device, bool):
        return Place.DEVICE
    if isinstance(device, str | torch.device):
        return {"cuda": Place.DEVICE, "cpu": Place.HOST}.get(torch.device(device).type)
    return None


class SimulatedTensors(TorchFunctionMode):  # type: ignore[misc]
    """Follows each tensor's place, since a move to or from the GPU has to copy."""

    def __init__(
        self,
        addresses: AddressSpace,
        give_up: Callable[[str], NoReturn],
        unknown: Place = Place.UNKNOWN,
    ) -> None:
        super().__init__()
        self._addresses, self._give_up, self._unknown = addresses, give_up, unknown

    def install(self) -> None:
        self.__enter__()
        run_backward = torch.autograd._engine_run_backward

        # No mode is active within `backward`, and we do not see autograd make its gradients.
        def run_backward_on_device(roots: Any, *args: Any, **kwargs: Any) -> Any:
            place = self._common_place(list(_tensors_in(roots)))
            unknown = Place.DEVICE if place == Place.DEVICE else Place.UNKNOWN
            with SimulatedTensors(self._addresses, self._give_up, unknown):
                return run_backward(roots, *args, **kwargs)

        torch.autograd._engine_run_backward = run_backward_on_device

    def _place(self, tensor: Tensor) -> Place:
        place = place_of(tensor)
        return self._unknown if place == Place.UNKNOWN else place

    def _common_place(self, tensors: list[Tensor]) -> Place:
        places = {self._place(each) for each in tensors}
        if Place.DEVICE in places:
            return Place.DEVICE
        return Place.HOST if places == {Place.HOST} else Place.UNKNOWN

    def _move(self, func: Any, tensor: Tensor, args: list[Any], kwargs: dict[str, Any]) -> Any:
        source = target = self._place(tensor)
        if func in (Tensor.cuda, Tensor.cpu):
            target = Place.DEVICE if func is Tensor.cuda else Place.HOST
            func, args, kwargs = (
                Tensor.to,
                [],
                {"memory_format": kwargs.get("memory_format", torch.preserve_format)},
            )
        elif other := [*_tensors_in([*args, *kwargs.values()])]:
            target = self._place(other[0])
        elif named := place_named(kwargs.get("device")):
            target, kwargs = named, kwargs | {"device": "cpu"}
        elif args and (named := place_named(args[0])):
            target, args = named, ["cpu", *args[1:]]
        result = func(tensor, *args, **kwargs)
        if (source == Place.DEVICE) != (target == Place.DEVICE) and result is tensor:
            result = tensor.clone()
        if result is not tensor:
            set_place(result, target)
        return result

    def __torch_function__(
        self,
        func: Any,
        types: Any,
        args: tuple[Any, ...] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        kwargs = dict(kwargs or {})
        if func in ANSWERS and self._place(args[0]) == Place.DEVICE:
            return ANSWERS[func]
        if func is Tensor.data_ptr and self._place(args[0]) == Place.DEVICE:
            return self._addresses.address_of(args[0]) if func(args[0]) else 0
        if func in MOVING:
            return self._move(func, args[0], list(args[1:]), kwargs)
        if func is Tensor.record_stream:
            return None
        # A kernel may use pinned memory.
        if func is Tensor.pin_memory:
            return args[0].clone()
        is_pinned = kwargs.pop("pin_memory", False)

        if kwargs.get("device") is None and func in _device._device_constructors():
            default = None if func in SHARING and isinstance(args[0], Tensor) else "cpu"
            kwargs["device"] = _device.CURRENT_DEVICE or default
        operands = list(_tensors_in([*args, *kwargs.values()]))
        if place := place_named(kwargs.get("device")):
            kwargs["device"] = "cpu"
        else:
            place = self._common_place(operands)
        is_narrow = place == Place.DEVICE and args and func in WIDENED and args[0].dtype in HALVES
        if is_narrow and not kwargs.keys() & {"out", "out_dtype"}:
            func, args = _in_single_precision, (func, *args)
        try:
            result = func(*args, **kwargs)
        except RuntimeError as error:
            if place == Place.DEVICE and '" not implemented for' in str(error):
                self._give_up(f"PyTorch lacks this on a CPU: {error}")
            raise
        if func in SHARING and (place == Place.DEVICE) != (
            self._common_place(operands) == Place.DEVICE
        ):
            result = result.clone()
        for each in _tensors_in(result) if place != Place.UNKNOWN and not is_pinned else ():
            if place_of(each) == Place.UNKNOWN and not any(
                storage_of(each) is storage_of(operand) for operand in operands
            ):
                set_place(each, place)
        return result
