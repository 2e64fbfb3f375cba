"""The same value before and after its type is lowered."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.interpret.errors import Unsupported
from irkit.interpret.layouts import (
    MemRef,
    dense_strides,
    filled,
    is_pointer,
    member_types,
    word_count,
)
from irkit.interpret.numbers import from_bits, to_bits, width_of
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.strides import strides_and_offset

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from irkit.interpret.machine import Machine


def convert(machine: Machine, value: Any, source: ir.Type, target: ir.Type) -> Any:
    if source is target:
        return value
    if isinstance(source, NUMBER_TYPES) and isinstance(target, NUMBER_TYPES):
        has_float = isinstance(source, ir.FloatType) or isinstance(target, ir.FloatType)
        if width_of(source) == width_of(target) or not has_float:
            if value is None:
                return None
            return from_bits(to_bits(value, source) if has_float else value, target)
    elif isinstance(source, ir.BaseTensorType) or isinstance(target, ir.BaseTensorType):
        from irkit.interpret.tensors.exchange import convert_tensor

        if any(is_pointer(type) or _is_descriptor(type) for type in (source, target)):
            buffer = _bufferized(source if isinstance(source, ir.BaseTensorType) else target)
            return convert(machine, convert(machine, value, source, buffer), buffer, target)
        if (converted := convert_tensor(machine, value, source, target)) is not None:
            return converted
    elif isinstance(source, ir.BaseMemRefType):
        if isinstance(target, ir.BaseMemRefType):
            return value
        if is_pointer(target):
            return value and value.aligned
        if _is_descriptor(target):
            if value is None:
                return filled(target, poison=True)
            fields = _descriptor(machine, value, source)
            if len(fields) == len(member_types(target) or ()):
                return fields
    elif isinstance(target, ir.BaseMemRefType):
        if is_pointer(source) or member_types(source):
            return _memref(machine, _flatten(value), target)
    elif all(is_pointer(t) or isinstance(t, ir.FunctionType) for t in (source, target)):
        return value
    elif word_count(source) == word_count(target):
        old, new = _leaf_types(source), _leaf_types(target)
        if len(old) == len(new) and (old, new) != ([source], [target]):
            leaves = zip(_flatten(value), old, new, strict=True)
            return regroup(iter([convert(machine, *leaf) for leaf in leaves]), target)
    raise Unsupported(f"has no known meaning from '{source}' to '{target}'")


def _is_descriptor(type: ir.Type) -> bool:
    members = member_types(type)
    return is_pointer(members[1 % len(members)]) if members else False


def _bufferized(type: ir.Type) -> ir.Type:
    """A tensor reaches LLVM by way of such a memref. Other types stay."""
    if isinstance(type, ir.TensorType):
        return ir.MemRefType(type.shape, type.element)
    return ir.UnrankedMemRefType(type.element) if isinstance(type, ir.BaseTensorType) else type


def convert_all(
    machine: Machine, values: Sequence[Any], sources: Sequence[ir.Type], targets: Sequence[ir.Type]
) -> list[Any]:
    """Convert one by one, or between a memref and the fields of its descriptor."""
    if len(sources) == len(targets):
        return [convert(machine, *each) for each in zip(values, sources, targets, strict=True)]
    if len(targets) == 1 and isinstance(targets[0], ir.BaseMemRefType):
        return [_memref(machine, _flatten(tuple(values)), targets[0])]
    if len(sources) == 1 and isinstance(buffer := _bufferized(sources[0]), ir.BaseMemRefType):
        if field_count(buffer) == len(targets):
            if (memref := convert(machine, values[0], sources[0], buffer)) is None:
                return [None] * len(targets)
            return _flatten(_descriptor(machine, memref, buffer))
    raise Unsupported(f"has no known meaning from {len(sources)} values to {len(targets)}")


def convert_results(
    machine: Machine, values: Sequence[Any], sources: Sequence[ir.Type], targets: Sequence[ir.Type]
) -> list[Any]:
    """Once lowered, a function packs several results into one struct."""
    if len(sources) == 1 < len(targets) and (members := member_types(sources[0])):
        values, sources = values[0], members
    return convert_all(machine, values, sources, targets)


def field_count(type: ir.Type) -> int:
    """How many arguments stand for one of this type, once its function is lowered."""
    if isinstance(type := _bufferized(type), ir.MemRefType):
        return 3 + 2 * type.rank
    return 2 if isinstance(type, ir.UnrankedMemRefType) else 1


def ranked(rank: int) -> ir.MemRefType:
    """Some memref type of this rank, for loading and storing descriptors."""
    return ir.MemRefType((ir.DYNAMIC,) * rank, ir.i8)


def _descriptor(machine: Machine, memref: MemRef, type: ir.Type) -> tuple[Any, ...]:
    rank = len(memref.sizes)
    if isinstance(type, ir.MemRefType):
        return tuple(memref) if rank else memref[:3]
    if memref not in machine.globals:
        machine.globals[memref] = machine.memory.allocate(8 * (3 + 2 * rank), "global")
        machine.memory.store(machine.globals[memref], ranked(rank), memref)
    return rank, machine.globals[memref]


def load_unranked(machine: Machine, rank: int, address: int) -> MemRef | None:
    machine.memory.require_bytes(address, 8 * (3 + 2 * rank), "reads")  # before the rank is used
    memref: MemRef | None = machine.memory.load(address, ranked(max(rank, 0)))
    return memref


def _memref(machine: Machine, fields: list[Any], type: ir.BaseMemRefType) -> MemRef | None:
    if len(fields) == 1 and isinstance(type, ir.MemRefType) and type.is_static:
        strides, offset = strides_and_offset(type) or (dense_strides(type.shape), 0)
        fields = [*fields, *fields, offset, *type.shape, *strides]
    if len(fields) != field_count(type):
        raise Unsupported(f"cannot make a '{type}' from {len(fields)} fields")
    if isinstance(type, ir.MemRefType):
        return MemRef.of_fields(fields)
    return None if None in fields else load_unranked(machine, *fields)


def _flatten(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    if type(value) is tuple:
        return [leaf for member in value for leaf in _flatten(member)]
    return [value]


def _leaf_types(type: ir.Type) -> list[ir.Type]:
    if isinstance(type, ir.VectorType):
        return [type.element] * type.size
    if (members := member_types(type)) is not None:
        return [leaf for member in members for leaf in _leaf_types(member)]
    return [type]


def regroup(leaves: Iterator[Any], type: ir.Type) -> Any:
    """Take enough scalars to make a value of the type."""
    if isinstance(type, ir.VectorType):
        return [next(leaves) for _ in range(type.size)]
    if (members := member_types(type)) is not None:
        return tuple([regroup(leaves, member) for member in members])
    return next(leaves)
