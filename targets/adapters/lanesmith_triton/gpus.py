"""What differs between Triton's back ends."""

from dataclasses import dataclass

from triton.backends.compiler import GPUTarget


@dataclass(frozen=True)
class Gpu:
    arch: str

    @property
    def is_amd(self) -> bool:
        return self.arch.startswith("gfx")

    @property
    def lanes(self) -> int:
        return 64 if self.arch.startswith("gfx9") else 32

    @property
    def target(self) -> GPUTarget:
        if self.is_amd:
            return GPUTarget("hip", self.arch, self.lanes)
        return GPUTarget("cuda", int(self.arch.removeprefix("sm_")), self.lanes)

    @property
    def stages(self) -> dict[str, str]:
        """Those that are one pass each, by name. The last one that lanesmith runs is among them."""
        if self.is_amd:
            return {"amdgcn": "llvm-amdgpu", "hsaco": "amdgpu-assembler"}
        return {"ptx": "llvm-nvptx"}

    def runs_passes_in(self, stage: str) -> bool:
        return stage not in self.stages

    @property
    def precisions(self) -> tuple[str, str, str]:
        """Of a product of f32, by the value of the hint `input_precision`."""
        if self.is_amd:
            return "tf32" if self.arch == "gfx942" else "bf16x6", "ieee", "bf16x3"
        return "tf32", "ieee", "tf32x3"
