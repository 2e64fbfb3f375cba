"""Ops that only arrange elements."""

from __future__ import annotations

import math
from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    AnyFloat,
    Holds,
    InferShape,
    Invalid,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
)
from irkit.define import Shape as Inferred
from irkit.dialects.tosa.checks import (
    agree,
    axis_in_both,
    constant_shape,
    first_known,
    known,
    require,
    same_elements,
)
from irkit.dialects.tosa.families import Operator, TakesShapes
from irkit.dialects.tosa.types import (
    Integer,
    Number,
    Shape,
    Tensor,
    WithAxes,
    element_of,
    length_of,
    scalar,
    shape_of,
)
from irkit.ir import DYNAMIC
from irkit.ir.shaped import compatible_shapes


class Identity(Operator, name="tosa.identity"):
    """Its operand."""

    input1: Value = operand(Tensor)
    output: Value = returns(Tensor)


class Concat(Operator, InferShape, name="tosa.concat"):
    """Joins tensors along an axis."""

    input1: Sequence[Value] = variadic(WithAxes)
    axis: int = attribute(kinds.Int32)
    output: Value = returns(WithAxes)

    def infer_shapes(self) -> Sequence[Inferred]:
        shapes = [shape for shape in map(shape_of, self.input1) if shape]
        sizes = [first_known(*column) for column in zip(*shapes, strict=True)]
        if shapes:
            parts = [shape[self.axis] for shape in shapes]
            is_known = known(*parts) and len(parts) == len(self.input1)
            sizes[self.axis] = sum(parts) if is_known else DYNAMIC
        return [Inferred(sizes or None, element_of(self.input1[0]))]

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        is_alike = ir.element_type(inferred[0]) is ir.element_type(declared[0])
        return is_alike and compatible_shapes([*inferred, *declared])

    @signature_only
    def verify(self) -> None:
        require(self.input1, "expect at least one input")
        for part in self.input1:
            same_elements(part, self.output)
        shapes, axis = list(map(shape_of, self.input1)), self.axis
        if (first := next(filter(None, shapes), None)) is None:
            return
        message = "expect axis to be within range 0 < axis < rank(input1[firstRankedTensorIdx])"
        require(0 <= axis < len(first), f"{message}, got {axis}")
        for n, shape in enumerate(shapes):
            if shape is None:
                continue
            require(
                len(shape) == len(first),
                "expect all operands to have the same rank, "
                f"but got {len(first)} vs {len(shape)} on operands 0 and {n}",
            )
            for i, (size, wanted) in enumerate(zip(shape, first, strict=True)):
                require(
                    i == axis or agree(size, wanted),
                    "expect all operand shapes to have the same sizes on non-axis dimensions, "
                    f"but got {size} vs {wanted} at index {i} on operands 0 and {n}",
                )
        if (result := shape_of(self.output)) and all(shapes):
            message = f"expect output rank to match inputs rank, got {len(result)} vs {len(first)}"
            require(len(result) == len(first), message)
            parts = [shape[axis] for shape in shapes if shape]
            require(
                not known(*parts) or agree(sum(parts), result[axis]),
                "requires sum of axis dimensions of input1 equal to output axis dimension, "
                f"got {sum(parts)} and {result[axis]}",
            )


class _ByShape(TakesShapes):
    input1: Value = operand(WithAxes)
    output: Value = returns(WithAxes)

    @signature_only
    def verify(self) -> None:
        same_elements(self.input1, self.output)


class Pad(_ByShape, name="tosa.pad"):
    """Surrounds a tensor with `pad_const`. `padding` has two amounts for each axis."""

    padding: Value = operand(Shape)
    pad_const: Value = operand(scalar(Number, Integer | AnyFloat))

    def verify(self) -> None:
        same_elements(self.pad_const, self.output)
        source, result = shape_of(self.input1), shape_of(self.output)
        if not (source and result):
            return
        rank = len(source)
        found = f"inputRank: {rank}, outputRank: {len(result)}"
        require(rank == len(result), f"expect same input and output tensor rank, but got {found}")
        if (edges := constant_shape(self.padding)) is None:
            return
        message = f"padding tensor must have {rank} * 2 = {2 * rank} elements, but got {len(edges)}"
        require(len(edges) == 2 * rank, message)
        for i, (size, total) in enumerate(zip(source, result, strict=True)):
            low, high = edges[2 * i : 2 * i + 2]
            require(
                min(low, high) >= -1,
                f"invalid padding values at dimension {i}: values must be non-negative "
                f"or -1 for dynamic padding, got [{low}, {high}]",
            )
            require(
                not known(size, total) or total == size + low + high,
                f"mismatch in output shape at dimension {i}: "
                f"expected {size} + {low} + {high} = {size + low + high}, but got {total}",
            )


class Reshape(_ByShape, name="tosa.reshape"):
    """The same elements in another shape, of which one size may be -1 to be worked out."""

    input1: Value = operand(Tensor)
    shape: Value = operand(Shape)
    output: Value = returns(Tensor)

    def verify(self) -> None:
        source, result = shape_of(self.input1), shape_of(self.output)
        if (sizes := constant_shape(self.shape)) is None:
            return
        require(sizes.count(-1) < 2, "expected at most one target dimension to be -1")
        if result is None:
            return
        require(len(sizes) == len(result), "new shape does not match result rank")
        for size, declared in zip(sizes, result, strict=True):
            require(
                size == -1 or agree(size, declared), "new shape is inconsistent with result shape"
            )
            require(
                size >= -1 or size == DYNAMIC, f"new shape has invalid tensor dimension size {size}"
            )
        if source is not None and known(*source):
            count, given = math.prod(source), math.prod([size for size in sizes if size > 0])
            if known(*result):
                total = math.prod(result)
                require(count == total, f"cannot reshape {count} elements into {total}")
            fits = count == given if min(sizes, default=1) > 0 else given <= count
            require(fits, f"cannot reshape {count} elements into {given}")


class Slice(_ByShape, name="tosa.slice"):
    """The block of `size` that begins at `start`."""

    start: Value = operand(Shape)
    size: Value = operand(Shape)

    @signature_only
    def verify(self) -> None:
        if source := shape_of(self.input1):
            rank = len(shape_of(self.output) or source)
            message = (
                f"expect input1 and output to have the same ranks, got {len(source)} and {rank}"
            )
            require(rank == len(source), message)
            for name, value in ("start", self.start), ("size", self.size):
                message = f"length of {name} is not equal to rank of input shape"
                require(length_of(value) == rank, message)


class Tile(_ByShape, name="tosa.tile"):
    """Repeats a tensor along each axis."""

    multiples: Value = operand(Shape)

    def verify(self) -> None:
        source, result = shape_of(self.input1), shape_of(self.output)
        length = length_of(self.multiples)
        if source:
            message = f"expect 'multiples' to have rank {len(source)} but got {length}."
            require(length == len(source), message)
            require(len(result or source) == length, "expect same input and output tensor rank.")
        elif result:
            message = f"expect 'multiples' array to have length {len(result)} but got {length}."
            require(length == len(result), message)
        if any(count < 1 and count != -1 for count in constant_shape(self.multiples) or ()):
            raise Invalid("expect element of 'multiples' to be positive integer or -1.")


class Reverse(Operator, name="tosa.reverse"):
    """Mirrors a tensor along an axis."""

    input1: Value = operand(WithAxes)
    axis: int = attribute(kinds.Int32)
    output: Value = returns(WithAxes)

    @signature_only
    def verify(self) -> None:
        same_elements(self.input1, self.output)
        require(self.axis >= 0, "expected non-negative reverse axis")
        axis_in_both("reverse", self.axis, self.input1, self.output)


class Transpose(Operator, name="tosa.transpose"):
    """Axis `i` of the result is axis `perms[i]` of the operand."""

    input1: Value = operand(WithAxes)
    perms: Sequence[int] = attribute(kinds.Dense32)
    output: Value = returns(WithAxes)
    rules = (
        Holds(
            "all of {input1, output} have same element type",
            lambda op: element_of(op.input1) is element_of(op.output),
        ),
    )

    @signature_only
    def verify(self) -> None:
        source, result, perms = shape_of(self.input1), shape_of(self.output), self.perms
        wrong = "expected perms attribute to have size {} ({} rank) but got size " + str(len(perms))
        if source:
            require(len(source) == len(perms), wrong.format(len(source), "input"))
            message = "expected input tensor rank to equal result tensor rank"
            require(len(result or source) == len(source), message)
        if result:
            require(len(result) == len(perms), wrong.format(len(result), "output"))
        require(sorted(perms) == list(range(len(perms))), "expected valid permutation indices")
        if not (source and result):
            return
        a, b = math.prod(source), math.prod(result)
        message = f"expected input1 and output to have same numbers of elements, got {a} and {b}"
        require(not known(*source, *result) or a == b, message)
        for i, axis in enumerate(perms):
            require(
                agree(source[axis], result[i]),
                f"expected output tensor dim {i} to match input dim {axis} "
                f"with value of {source[axis]}",
            )
