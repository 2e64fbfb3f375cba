"""Ops that read or write at computed places."""

from __future__ import annotations

from collections.abc import Mapping

from irkit.define import I32, I64, Value, attribute, operand, returns, signature_only
from irkit.dialects.tosa.attributes import ResizeMode
from irkit.dialects.tosa.checks import (
    agree,
    constant_shape,
    first_known,
    known,
    listed,
    require,
    same_elements,
)
from irkit.dialects.tosa.families import Operator, TakesShapes
from irkit.dialects.tosa.types import (
    Number,
    Tensor3D,
    Tensor4D,
    of_rank,
    shape_of,
    shape_of_length,
    sizes_of,
)

_Indices = of_rank(2, I32 | I64, Number)


def _named_sizes(layouts: Mapping[str, tuple[Value, str]]) -> dict[str, int]:
    """Check that each letter stands for one size, in all the tensors whose axes it names."""
    sizes: dict[str, int] = {}
    for name, (value, axes) in layouts.items():
        for i, (axis, size) in enumerate(zip(axes, sizes_of(value, len(axes)), strict=True)):
            old = sizes[axis] = first_known(sizes.get(axis, size), size)
            require(
                agree(old, size), f"requires {name} dimension {i} to have size {old}, got {size}"
            )
    return sizes


class Gather(Operator, name="tosa.gather"):
    """For each matrix of a batch, its rows at some indices."""

    values: Value = operand(Tensor3D)
    indices: Value = operand(_Indices)
    output: Value = returns(Tensor3D)

    @signature_only
    def verify(self) -> None:
        same_elements(self.values, self.output)
        _named_sizes(
            {
                "values": (self.values, "NKC"),
                "indices": (self.indices, "NW"),
                "output": (self.output, "NWC"),
            }
        )


class Scatter(Operator, name="tosa.scatter"):
    """For each matrix of a batch, replaces its rows at some indices, which must differ."""

    values_in: Value = operand(Tensor3D)
    indices: Value = operand(_Indices)
    input: Value = operand(Tensor3D)
    values_out: Value = returns(Tensor3D)

    @signature_only
    def verify(self) -> None:
        same_elements(self.values_in, self.values_out)
        same_elements(self.input, self.values_out)
        sizes = _named_sizes(
            {
                "values_in": (self.values_in, "NKC"),
                "indices": (self.indices, "NW"),
                "input": (self.input, "NWC"),
                "values_out": (self.values_out, "NKC"),
            }
        )
        k, w = sizes["K"], sizes["W"]
        require(not known(k, w) or k >= w, f"requires dimensions K >= W, got K={k} and W={w}")


class Resize(TakesShapes, name="tosa.resize"):
    """Samples an image anew. `scale` has a numerator and a denominator for each of its axes."""

    input: Value = operand(Tensor4D)
    scale: Value = operand(shape_of_length(4))
    offset: Value = operand(shape_of_length(2))
    border: Value = operand(shape_of_length(2))
    mode: str = attribute(ResizeMode)
    output: Value = returns(Tensor4D)

    def verify(self) -> None:
        scale, offsets, borders = map(constant_shape, self.operands[1:])
        if not (scale and offsets and borders):
            return
        require(min(scale) > 0, f"expect all scale values to be > 0, got {listed(scale)}")
        source, result = shape_of(self.input), shape_of(self.output)
        for i, (axis, x) in enumerate([("height", "y"), ("width", "x")]):
            # MLIR lets an axis of size 1 stretch to any size.
            if not (source and result and known(size := source[i + 1])) or size == 1:
                continue
            (up, down), offset, border = scale[2 * i : 2 * i + 2], offsets[i], borders[i]
            last, rest = divmod((size - 1) * up - offset + border, down)
            require(
                rest == 0,
                f"expected (input_{axis} - 1) * scale_{x}_n - offset_{x} + border_{x} to be wholly "
                f"divisible by scale_{x}_d, "
                f"got (({size} - 1) * {up} - {offset} + {border}) / {down}",
            )
            require(
                agree(last + 1, result[i + 1]),
                f"calculated output {axis} did not match expected: "
                f"calculated={last + 1}, expected={result[i + 1]}",
            )
