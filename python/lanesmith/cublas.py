"""Stands in for the cuBLAS binding of Triton, which its tests take as their reference."""

from typing import Any, NoReturn

import torch
from triton._C.libtriton import nvidia

from .session import Session


def install(session: Session) -> None:
    class CublasLt:
        """The second factor is given transposed."""

        def __init__(self, workspace: torch.Tensor) -> None:
            pass

        def matmul(self, a: torch.Tensor, b: torch.Tensor, result: torch.Tensor) -> None:
            result.copy_(a.float() @ b.float().T)

        def gemm(
            self,
            a: torch.Tensor,
            b: torch.Tensor,
            c: torch.Tensor,
            result: torch.Tensor,
            alpha: float,
            beta: float,
        ) -> None:
            result.copy_(alpha * (a.float() @ b.float().T) + beta * c.float())

        def _give_up(self, *_: Any) -> NoReturn:
            session.give_up("cuBLAS has no block-scaled product on a CPU")

        block_scaled_matmul_mxfp8 = block_scaled_matmul_nvfp4 = _give_up

    nvidia.cublas.CublasLt = CublasLt
