"""The adapter for Triton with no list of passes, so that a campaign traces none."""

import dataclasses

from lanesmith_adapter import Description, serve
from lanesmith_triton.adapter import TritonAdapter


class WithoutPasses(TritonAdapter):
    def describe(self, features: dict[str, str], seconds: float) -> Description:
        return dataclasses.replace(super().describe(features, seconds), passes=[])


serve(WithoutPasses)
