"""What the verifiers share. A dynamic size agrees with any other."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterable, Sequence

from irkit import ir
from irkit.define import InferType, Invalid, Value, signature_only
from irkit.dialects.stablehlo.attributes import Axes, spell
from irkit.ir.shaped import compatible_shapes, compatible_sizes, spell_size


def shape(value: Value) -> Axes:
    assert isinstance(value._type, ir.TensorType)
    return value._type.shape


def element(value: Value) -> ir.Type:
    return ir.element_type(value._type)


def part_type(type: ir.Type) -> ir.Type:
    """The type of a complex number's parts, or else the type itself."""
    return type.element if isinstance(type, ir.ComplexType) else type


def tensor(sizes: Iterable[int], type: ir.Type) -> ir.Type:
    return ir.TensorType(tuple(sizes), type)


def spell_shape(sizes: Iterable[int]) -> str:
    return f"[{', '.join(map(spell_size, sizes))}]"


def require(condition: object, message: str) -> None:
    if not condition:
        raise Invalid(message)


def agree(one: ir.Type, other: ir.Type) -> bool:
    """Whether a value could have both types. Quantized elements are taken on trust."""
    if one is other:
        return True
    if isinstance(one, ir.TupleType) and isinstance(other, ir.TupleType):
        return all_agree(one.types, other.types)
    elements = ir.element_type(one), ir.element_type(other)
    is_alike = elements[0] is elements[1] or ir.OpaqueType in map(type, elements)
    return is_alike and compatible_shapes((one, other))


def all_agree(some: Sequence[ir.Type], others: Sequence[ir.Type]) -> bool:
    return len(some) == len(others) and all(map(agree, some, others))


def check_types(what: str, found: Iterable[Value], wanted: Sequence[ir.Type]) -> None:
    if not all_agree(types := ir.types_of(tuple(found)), wanted):
        raise Invalid(f"expects {what} to be of types {spell(wanted)}, but got {spell(types)}")


def check_elements(what: str, *values: Value) -> None:
    first = element(values[0])
    for other in map(element, values):
        if not agree(first, other):
            raise Invalid(
                f"expects {what} to have one element type, but got '{first}' and '{other}'"
            )


def common_shape(what: str, *shapes: Sequence[int]) -> Axes:
    """The shape that they all have, as far as any of them tells."""
    found = tuple(shapes[0])
    for other in shapes[1:]:
        if not compatible_sizes(found, other):
            both = f"{spell_shape(found)} and {spell_shape(other)}"
            raise Invalid(f"expects {what} to match, but got {both}")
        found = tuple([b if a == ir.DYNAMIC else a for a, b in zip(found, other, strict=True)])
    return found


def check_axes(what: str, axes: Sequence[int], rank: int, *, is_sorted: bool = False) -> None:
    """They are distinct dimensions of a tensor of that rank."""
    if not all(0 <= axis < rank for axis in axes):
        raise Invalid(f"expects {what} to be in [0, {rank}), but got {spell(axes)}")
    if len(set(axes)) < len(axes):
        raise Invalid(f"expects no dimension twice in {what}, but got {spell(axes)}")
    if is_sorted and list(axes) != sorted(axes):
        raise Invalid(f"expects {what} to be sorted, but got {spell(axes)}")


def check_lengths(length: int, **lists: Sequence[object]) -> None:
    for name, items in lists.items():
        if len(items) != length:
            raise Invalid(f"expects {name} to have {length} entries, but got {len(items)}")


def without(items: Iterable[int], positions: Sequence[int]) -> list[int]:
    return [item for position, item in enumerate(items) if position not in positions]


def is_ranked(op: ir.Op) -> bool:
    """Old files have unranked tensors, of which nothing can be checked."""
    values = (*op._operands, *op._results)
    return not any(isinstance(value._type, ir.UnrankedTensorType) for value in values)


class Checked(ir.Op):
    """Has a `check` of its types and attributes, which may take all tensors to be ranked."""

    @abstractmethod
    def check(self) -> object: ...

    @signature_only
    def verify(self) -> None:
        if is_ranked(self):
            self.check()


class Inferred(InferType):
    """Works out its result from ranked operands, and checks them on the way."""

    @abstractmethod
    def infer(self) -> ir.Type | Sequence[ir.Type]: ...

    def infer_types(self) -> Sequence[ir.Type]:
        if not is_ranked(self):
            require(self._results, "cannot infer its results from unranked operands")
            return ir.types_of(self._results)
        found = self.infer()
        return (found,) if isinstance(found, ir.Type) else found

    def are_compatible(self, inferred: Sequence[ir.Type], declared: Sequence[ir.Type]) -> bool:
        return all_agree(inferred, declared)
