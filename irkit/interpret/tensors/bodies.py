"""A block of scalar ops, run once on whole arrays."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from irkit import ir
from irkit.interpret.errors import RunError, located
from irkit.interpret.scalars import name_of, scalars
from irkit.interpret.tensors.kernels import ArrayKernel
from irkit.interpret.tensors.values import Tensor
from irkit.ir import registry
from irkit.ir.tables import Table

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Sequence

    from irkit.interpret.machine import Machine

    Compute = Callable[[Machine, Sequence[Tensor]], Sequence[Tensor]]
    Lifter = TypeVar("Lifter", bound=Callable[[Any], Compute | None])


def _load_lifters(name: str) -> None:
    for part in "semantics", "arrays":
        registry.load_part(registry.dialect_of(name), part)


_lifters: Table[str, Callable[[Any], Compute | None]] = Table(_load_lifters)


def lifts(*classes: type[ir.Op]) -> Callable[[Lifter], Lifter]:
    """Register `function(op)` for an op on scalars that has no `@scalar` semantics.

    What it returns is called with the machine and a tensor for each operand, like an `ArrayKernel`.
    None leaves the body to run point by point.
    """

    def register(function: Lifter) -> Lifter:
        for cls in classes:
            _lifters[name_of(cls)] = function
        return function

    return register


class Step(NamedTuple):
    op: ir.Op
    compute: Compute


def _step(op: ir.Op) -> Step | None:
    if any(isinstance(result.type, ir.ShapedType) for result in op.results):
        return None
    try:
        if (lifter := _lifters.find(op.name)) and (compute := lifter(op)):
            return Step(op, compute)
        is_scalar = not any(isinstance(value.type, ir.ShapedType) for value in op.operands)
        if is_scalar and op.operands and scalars.find(op.name):
            return Step(op, ArrayKernel.of(op))
    except RunError:
        pass  # the scalar path reports it, if it gets that far
    return None


class ArrayBody:
    def __init__(self, steps: Sequence[Step], yielded: Sequence[ir.Value]) -> None:
        self.steps, self.yielded = steps, yielded
        self.makers = {result: step for step in steps for result in step.op.results}
        last = {value: step.op for step in steps for value in step.op.operands}
        self._last_users = {value: op for value, op in last.items() if value in self.makers}

    @classmethod
    def of(cls, block: ir.Block, given: Collection[ir.Value]) -> ArrayBody | None:
        """None if some op has no form on arrays. The ops that make `given` values are left out."""
        *ops, end = block.ops
        needed = [op for op in ops if not (op.results and op.results[0] in given)]
        return cls.of_ops(needed, end.operands)

    @classmethod
    def of_ops(cls, ops: Sequence[ir.Op], yielded: Sequence[ir.Value]) -> ArrayBody | None:
        steps = list(filter(None, map(_step, ops)))
        return cls(steps, yielded) if len(steps) == len(ops) else None

    def before(self, ops: Collection[ir.Op], wanted: Sequence[ir.Value]) -> ArrayBody:
        """The body without some of its last ops, which gives other values."""
        return ArrayBody([step for step in self.steps if step.op not in ops], wanted)

    def behind(self, values: Iterable[ir.Value]) -> set[ir.Value]:
        """These values, and all that they are computed from."""
        found = set(values)
        for op, _ in reversed(self.steps):
            if not found.isdisjoint(op.results):
                found.update(op.operands)
        return found

    def __call__(self, machine: Machine, given: dict[ir.Value, Tensor]) -> list[Tensor]:
        """The scalars that are given become tensors of one rank, which broadcast together."""
        values = dict(given)
        for op, compute in self.steps:
            with located(op):
                results = compute(machine, [values[operand] for operand in op.operands])
            values.update(zip(op.results, results, strict=True))
            for operand in op.operands:
                if self._last_users.get(operand) is op and operand not in self.yielded:
                    values.pop(operand, None)
        return [values[value] for value in self.yielded]
