"""The properties through which fields read and write an op's flat storage."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import accumulate, pairwise, starmap
from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define.codegen import Code
from irkit.define.kinds import Dense32, Kind

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.define.fields import Field

SEGMENTS = "operandSegmentSizes"


def sizes_in(op: ir.Op, key: str) -> tuple[int, ...]:
    return Dense32.unwrap(op._attributes[key])  # type: ignore[arg-type]


def is_segmented(fields: Sequence[Field]) -> bool:
    """Whether it takes an attribute to tell where each operand field starts."""
    return sum(field.arity != "one" for field in fields) > 1


@lru_cache(maxsize=256)
def _segments(sizes: ir.DenseArrayAttr) -> tuple[slice, ...]:
    return tuple(starmap(slice, pairwise(accumulate(sizes.values, initial=0))))


def bounds_of(fields: Sequence[Field], position: int, slot: str) -> Callable[[ir.Op], slice]:
    """A function that tells which of an op's operands, results, ... belong to a field."""
    if is_segmented(fields):
        return lambda op: _segments(op._attributes[SEGMENTS])[position]
    after = len(fields) - position - 1
    if fields[position].arity != "one":
        return lambda op: slice(position, len(getattr(op, slot)) - after)
    if all(field.arity == "one" for field in fields[:position]):
        return lambda _: slice(position, position + 1)
    return lambda op: slice(len(getattr(op, slot)) - after - 1, len(getattr(op, slot)) - after)


def direct_access(fields: Sequence[Field], position: int) -> str | None:
    """An expression for a field of `op`, unless it takes an attribute to find it."""
    field, after = fields[position], len(fields) - position - 1
    slot = f"op._{field.role}s"
    if all(earlier.arity == "one" for earlier in fields[: position + 1]):
        return f"{slot}[{position}]"
    if field.arity != "variadic" or is_segmented(fields):
        return None
    return slot if len(fields) == 1 else f"{slot}[{position}:{-after or ''}]"


@cache
def _reader(expression: str) -> Callable[[ir.Op], Any]:
    code = Code()
    code.add(f"def read(op): return {expression}")
    return code.build("read")


def _getter(fields: Sequence[Field], position: int, slot: str) -> Callable[[ir.Op], Any]:
    if expression := direct_access(fields, position):
        return _reader(expression)
    field, bounds = fields[position], bounds_of(fields, position, slot)
    if field.arity == "variadic":  # and one of several, or it would have had direct access
        return lambda op: op._operands[_segments(op._attributes[SEGMENTS])[position]]
    if field.arity != "groups":
        return lambda op: next(iter(getattr(op, slot)[bounds(op)]), None)

    def groups(op: ir.Op) -> tuple[tuple[ir.Value, ...], ...]:
        edges = accumulate(sizes_in(op, field.sizes), initial=bounds(op).start)
        return tuple([op._operands[start:end] for start, end in pairwise(edges)])

    return groups


def _setter(fields: Sequence[Field], position: int, slot: str) -> Callable[[ir.Op, Any], None]:
    field, bounds = fields[position], bounds_of(fields, position, slot)

    def assign(op: ir.Op, value: Any) -> None:
        if field.arity in ("one", "optional"):
            value = () if value is None else (value,)
        elif field.arity == "groups":
            op.set_attribute(field.sizes, Dense32.wrap(map(len, value)))
            value = [member for group in value for member in group]
        flat = list(getattr(op, slot))
        flat[bounds(op)] = value
        if is_segmented(fields):
            sizes = list(sizes_in(op, SEGMENTS))
            sizes[position] = len(value)
            op.set_attribute(SEGMENTS, Dense32.wrap(sizes))
        op._retarget(slot, tuple(flat))

    return assign


def positional_accessor(fields: Sequence[Field], position: int) -> property:
    role = fields[position].role
    slot = f"_{role}s"
    is_writable = role in ("operand", "successor")
    return property(
        _getter(fields, position, slot), _setter(fields, position, slot) if is_writable else None
    )


def attribute_accessor(field: Field) -> property:
    key, kind, default = field.key, field.kind, None if field.is_required else field.default
    if (wrapped := kind.store(default)) is not None:
        default = kind.unwrap(wrapped)

    def read(op: ir.Op) -> Any:
        attribute = op._attributes.get(key)
        return default if attribute is None else kind.unwrap(attribute)

    def read_as_stored(op: ir.Op) -> Any:
        return op._attributes.get(key, default)

    def write(op: ir.Op, value: Any) -> None:
        op.set_attribute(key, field_attribute(field, value))

    return property(read_as_stored if type(kind).unwrap is Kind.unwrap else read, write)


def field_attribute(field: Field, value: Any) -> ir.Attribute | None:
    """What to store for a field's Python value: nothing, for a default that is not stored."""
    attribute = field.kind.store(value)
    if not (field.stored or field.is_required) and attribute is field.kind.store(field.default):
        return None
    return attribute
