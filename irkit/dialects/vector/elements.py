"""Ops that build vectors, and that read or replace their elements."""

from __future__ import annotations

from collections.abc import Sequence

from irkit import ir
from irkit.define import (
    AnyVector,
    Derived,
    Holds,
    Index,
    InferType,
    Invalid,
    Pure,
    SameType,
    Value,
    attribute,
    kinds,
    operand,
    returns,
    signature_only,
    variadic,
    variadic_returns,
    vector_of,
)
from irkit.dialects.vector.shapes import (
    POISON_INDEX,
    Dim,
    FixedVector,
    dims_of,
    same_element,
    vector_or_scalar,
    vector_type,
)
from irkit.text.syntax.index_lists import merge_indices, split_indices

_MOST_ELEMENTS = 1 << 20
"""Bounds the values that one short line, such as a `to_elements`, can ask for."""


def _verify_not_0d(value: Value, role: str) -> None:
    if isinstance(value.type, ir.VectorType) and not value.type.rank:
        raise Invalid(f"expected a scalar instead of a 0-d vector as the {role}", bare=True)


def _verify_dynamic_count(dynamic: Sequence[Value], static: Sequence[int]) -> None:
    if static.count(ir.DYNAMIC) != len(dynamic):
        raise Invalid(
            "mismatch between dynamic and static positions (kDynamic marker but no corresponding "
            "dynamic position) -- this can only happen due to an incorrect fold/rewrite"
        )


def _verify_in_bounds(static: Sequence[int], vector: ir.VectorType, bound: str) -> None:
    for number, (index, size) in enumerate(zip(static, vector.shape, strict=False), 1):
        if index != ir.DYNAMIC and not POISON_INDEX <= index < size:
            raise Invalid(
                f"expected position attribute #{number} to be a non-negative integer smaller "
                f"than the corresponding {bound}"
            )


class Extract(Pure, InferType, name="vector.extract"):
    """The element or the smaller vector at a position.

    %r = vector.extract %grid[1, %i] : f32 from vector<2x4xf32>
    """

    source: Value = operand(AnyVector)
    dynamic_position: Sequence[Value] = variadic(Index)
    static_position: Sequence[int] = attribute(kinds.Dense64)
    result: Value = returns()
    rules = (same_element("source", "result", "operand and result"),)
    syntax = """$source `` custom<DynamicIndexList>($dynamic_position, $static_position)
        attr-dict `:` type($result) `from` type($source)"""

    @classmethod
    def at(cls, source: Value, position: Sequence[Value | int]) -> Extract:
        return cls(source, *split_indices(position))

    @property
    def position(self) -> list[Value | int]:
        return merge_indices(self.dynamic_position, self.static_position)

    def infer_types(self) -> Sequence[ir.Type]:
        source = vector_type(self.source)
        return [vector_or_scalar(dims_of(source)[len(self.static_position) :], source.element)]

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        # A vector of one element passes for that element, and the other way round.
        def unwrapped(type: ir.Type) -> ir.Type:
            return type.element if isinstance(type, ir.VectorType) and type.shape == (1,) else type

        (a,), (b,) = inferred, declared
        return a is b or unwrapped(a) is b or a is unwrapped(b)

    @signature_only
    def verify(self) -> None:
        source = vector_type(self.source)
        _verify_not_0d(self.result, "result type")
        _verify_dynamic_count(self.dynamic_position, self.static_position)
        if len(self.static_position) > source.rank:
            raise Invalid("expected position attribute of rank no greater than vector rank")
        _verify_in_bounds(self.static_position, source, "vector dimension or poison (-1)")


class Insert(Pure, name="vector.insert"):
    """A copy of a vector with the element or the smaller vector at a position replaced.

    %r = vector.insert %v, %grid [1] : vector<4xf32> into vector<2x4xf32>
    """

    value: Value = operand(key="valueToStore")
    dest: Value = operand(AnyVector)
    dynamic_position: Sequence[Value] = variadic(Index)
    static_position: Sequence[int] = attribute(kinds.Dense64)
    result: Value = returns(AnyVector)
    rules = (
        same_element("value", "result", "source operand and result"),
        SameType("dest", "result"),
    )
    syntax = """$value `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position)
        attr-dict `:` type($value) `into` type($dest)"""

    @classmethod
    def at(cls, value: Value, dest: Value, position: Sequence[Value | int]) -> Insert:
        return cls(value, dest, *split_indices(position))

    @property
    def position(self) -> list[Value | int]:
        return merge_indices(self.dynamic_position, self.static_position)

    @signature_only
    def verify(self) -> None:
        dest, depth = vector_type(self.dest), len(self.static_position)
        _verify_not_0d(self.value, "source operand")
        if depth > dest.rank:
            raise Invalid("expected position attribute of rank no greater than dest vector rank")
        if not isinstance(self.value.type, ir.VectorType):
            if depth != dest.rank:
                raise Invalid("expected position attribute rank to match the dest vector rank")
        elif depth + self.value.type.rank != dest.rank:
            raise Invalid(
                "expected position attribute rank + source rank to match dest vector rank"
            )
        _verify_in_bounds(self.static_position, dest, "dest vector dimension")
        _verify_dynamic_count(self.dynamic_position, self.static_position)


def _element_types(vector: ir.VectorType) -> list[ir.Type]:
    if vector.size > _MOST_ELEMENTS:
        raise Invalid(f"'{vector}' has too many elements to give each a value")
    return [vector.element] * vector.size


def _are_elements_of(vector: Value, elements: Sequence[Value]) -> bool:
    type = vector_type(vector)
    return len(elements) == type.size and all(value.type is type.element for value in elements)


class FromElements(Pure, name="vector.from_elements"):
    """A vector of the given scalars, in row-major order.

    %r = vector.from_elements %x, %y : vector<2xf32>
    """

    elements: Sequence[Value] = variadic()
    result: Value = returns(FixedVector, key="dest")
    rules = (
        Derived("elements", "result", _element_types),
        Holds(
            "shaped type 'dest' matches 'elements' element count and types",
            lambda op: _are_elements_of(op.result, op.elements),
        ),
    )
    syntax = "$elements attr-dict `:` type($result)"


class ToElements(Pure, InferType, name="vector.to_elements"):
    """Every scalar of a vector, in row-major order.

    %r:4 = vector.to_elements %v : vector<4xf32>
    """

    source: Value = operand(AnyVector)
    elements: Sequence[Value] = variadic_returns()
    rules = (
        Holds(
            "shaped type 'source' matches 'elements' element count and types",
            lambda op: _are_elements_of(op.source, op.elements),
        ),
    )
    syntax = "$source attr-dict `:` type($source)"

    def infer_types(self) -> Sequence[ir.Type]:
        source = self.source.type
        if not isinstance(source, ir.VectorType):
            raise Invalid(f"operand #0 must be {AnyVector.summary}, but got '{source}'")
        return _element_types(source)


def broadcast_fault(source: ir.Type, result: ir.VectorType) -> str | None:
    """Why `source` cannot be broadcast to the shape of `result`, if it cannot."""
    if source is result.element:
        return None
    if not isinstance(source, ir.VectorType):
        return "source type is not a vector"
    if source.rank > result.rank:
        return "source rank higher than destination rank"
    trailing = dims_of(result)[result.rank - source.rank :]
    for before, after in zip(dims_of(source), trailing, strict=True):
        if before not in (after, Dim(1)):
            return f"dimension mismatch ({before} vs. {after})"
    return None


class Broadcast(Pure, name="vector.broadcast"):
    """Repeats a scalar or a vector along new leading dimensions and those of size 1.

    %r = vector.broadcast %v : vector<4xf32> to vector<2x4xf32>
    """

    source: Value = operand()
    result: Value = returns(AnyVector, key="vector")
    rules = (same_element("source", "result", "source operand and result"),)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    @signature_only
    def verify(self) -> None:
        if fault := broadcast_fault(self.source.type, vector_type(self.result)):
            raise Invalid(fault, culprit=self.source)


class Step(Pure, name="vector.step"):
    """The indices 0, 1, 2, ... as a vector.

    %r = vector.step : vector<4xindex>
    """

    result: Value = returns(
        vector_of(Index).where("vector of index values of ranks 1", lambda type: type.rank == 1)
    )
    syntax = "attr-dict `:` type($result)"


class VScale(Pure, name="vector.vscale"):
    """The factor by which the machine multiplies each scalable dimension.

    %r = vector.vscale
    """

    result: Value = returns(Index, key="res")
    syntax = "attr-dict"

    def result_names(self) -> Sequence[str | None]:
        return ("vscale",)
