"""The geometry of a sliding window, which convolutions and poolings share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from irkit import ir
from irkit.dialects.stablehlo.attributes import Axes, spell
from irkit.dialects.stablehlo.families import check_lengths

Padding = Sequence[tuple[int, int]]


class Window(NamedTuple):
    """With an entry for each dimension that it slides along, also where the op gives none."""

    sizes: Axes
    strides: Axes
    padding: Padding
    base_dilations: Axes
    dilations: Axes

    @classmethod
    def of(
        cls,
        rank: int,
        sizes: Axes | None,
        strides: Axes | None,
        padding: Padding | None,
        base_dilations: Axes | None = None,
        dilations: Axes | None = None,
    ) -> Window:
        ones, zeros = (1,) * rank, ((0, 0),) * rank
        self = cls(
            sizes or ones,
            strides or ones,
            padding or zeros,
            base_dilations or ones,
            dilations or ones,
        )
        check_lengths(rank, **{f"the window's {name}": v for name, v in self._asdict().items()})
        for steps in (self.strides, self.base_dilations, self.dilations):
            if min(steps, default=1) < 1:
                raise ir.Invalid(f"expects positive strides and dilations, but got {spell(steps)}")
        return self

    def places(self, shape: Sequence[int]) -> list[int]:
        """How many places it takes along each dimension of a tensor."""
        counts = []
        for whole, size, stride, padding, spread, dilation in zip(shape, *self, strict=True):
            padded = max((whole - 1) * spread + 1, 0) + sum(padding)
            reach = max((size - 1) * dilation + 1, 0)
            count = 0 if padded <= 0 or reach > padded else (padded - reach) // stride + 1
            counts.append(ir.DYNAMIC if ir.DYNAMIC in (whole, size) else count)
        return counts
