"""How an op on tensors is run, and how its regions become functions of whole arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from irkit import ir
from irkit.define import Call, Function
from irkit.dialects import stablehlo as hlo
from irkit.dialects.stablehlo.families import Checked, Inferred
from irkit.interpret.errors import RunError, UndefinedBehavior, Unsupported
from irkit.interpret.numbers import width_of
from irkit.interpret.scalars import scalars
from irkit.interpret.semantics import emits
from irkit.interpret.tensors.bodies import ArrayBody, Step
from irkit.interpret.tensors.exchange import constant_tensor
from irkit.interpret.tensors.numbers import Array, dtype_for, unsigned
from irkit.interpret.tensors.values import POISON, Tensor, any_poison, fitting, require_room
from irkit.ir import journal, registry

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler
    from irkit.interpret.machine import Machine

Compute = Callable[["Machine", Sequence[Tensor]], Sequence[Tensor]]
Plan = Callable[["Machine", Any], Callable[..., Any]]
Decorated = TypeVar("Decorated", bound=Callable[..., Any])

makers: dict[str, Callable[[Any], Compute]] = {}
"""By name: what makes an op's function of tensors that broadcast together."""


def meaning_of(name: str) -> Callable[..., Any]:
    """The scalar function of an op of another dialect."""
    registry.load_part(registry.dialect_of(name), "semantics")
    return scalars[name]


def is_unsigned(type: ir.Type) -> bool:
    return isinstance(type, ir.IntegerType) and (type.signedness == "u" or type is ir.i1)


def numbers_in(tensor: Tensor) -> Array:
    """The data, with integers read as their type says. True is 1."""
    return unsigned(tensor.data, tensor.element) if is_unsigned(tensor.element) else tensor.data


def integers_in(machine: Machine, tensor: Tensor, role: str) -> Array:
    """For indices and sizes. What is too large for an `int64` is out of any bounds either way."""
    tensor.defined(machine, role)
    values = numbers_in(tensor)
    if values.dtype == np.uint64:
        values = np.minimum(values, np.uint64(1 << 62))
    return np.asarray(values, np.int64)


def integer_in(machine: Machine, scalar: Tensor, role: str) -> int:
    number: int = scalar.defined(machine, role).item()
    is_wrapped = number < 0 and is_unsigned(scalar.element)
    return number + (1 << width_of(scalar.element)) if is_wrapped else number


def poisoned(tensor: Tensor, where: Any) -> Tensor:
    if not np.any(where):
        return tensor
    marks = np.where(where, np.uint8(POISON), np.uint8(0))
    return Tensor(tensor.data, tensor.element, any_poison([tensor.poison, marks]))


def _with_shapes(op: ir.Op, shapes: Sequence[tuple[int, ...]]) -> ir.Op:
    """A copy without regions whose operands have static types, which the verifier has seen."""
    pairs = zip(op.operands, shapes, strict=True)
    types = [ir.TensorType(shape, ir.element_type(value.type)) for value, shape in pairs]
    with journal.recording(None):
        twin = op.create(ir.Block(types).arguments, ir.types_of(op.results), dict(op.attributes))
    try:
        if isinstance(twin, Inferred):
            twin.infer()
        elif isinstance(twin, Checked) and all(_is_ranked(x.type) for x in op.results):
            twin.check()
    except ir.Invalid as fault:
        raise UndefinedBehavior(fault.message) from None
    return twin


def _is_ranked(type: ir.Type) -> bool:
    return isinstance(type, ir.TensorType)


def _is_static(type: ir.Type) -> bool:
    return isinstance(type, ir.TensorType) and type.is_static


def _for_any_sizes(machine: Machine, op: ir.Op, plan: Plan, bodies: int) -> Callable[..., Any]:
    planned = lru_cache(maxsize=64)(lambda *shapes: plan(machine, _with_shapes(op, shapes)))
    return lambda *values: planned(*[x.shape for x in values[bodies:]])(*values)


def emit_plan(op: ir.Op, code: Compiler, plan: Plan, regions: Sequence[ir.Region] = ()) -> None:
    """See `plans`. `regions` stand in for the op's own."""
    machine, inputs, outputs = code.machine, ir.types_of(op._operands), ir.types_of(op._results)
    for type in inputs + outputs:
        if dtype_for(element := ir.element_type(type)).kind == "O":
            raise Unsupported(f"cannot compute on elements of type '{element}'")
    types: Sequence[Any] = outputs
    for static in filter(_is_static, types):
        require_room(machine, static.shape, static.element)
    bodies = [_region_function(code, region) for region in regions or op._regions]
    if all(map(_is_static, inputs)):
        run = plan(machine, op)
    else:
        run = _for_any_sizes(machine, op, plan, len(bodies))
    call = code.call(run, *bodies, *op._operands)
    if len(types) != 1:
        code.give(code.call(lambda found: list(map(fitting, found, types)), call))
        return

    def fitted(found: Any) -> Tensor:
        found = found[0] if found.__class__ is list else found
        is_plain = found.__class__ is Tensor and found.shape == shape
        return found if is_plain else fitting(found, types[0])

    shape = types[0].shape if _is_static(types[0]) else None
    code.give(code.call(fitted, call))


def emit_call(
    op: ir.Op, code: Compiler, function: Callable[..., Any], regions: Sequence[ir.Region] = ()
) -> None:
    """See `runs`."""
    emit_plan(op, code, lambda machine, static: partial(function, machine, static), regions)


def runs(*classes: type[ir.Op]) -> Callable[[Decorated], Decorated]:
    """Register `function(machine, op, *bodies, *operands)`, for an op on tensors only.

    Where sizes are dynamic they are verified first, and `op` has them in its operands' types.
    """

    def register(function: Decorated) -> Decorated:
        emits(*classes)(lambda op, code: emit_call(op, code, function))
        return function

    return register


def plans(*classes: type[ir.Op]) -> Callable[[Plan], Plan]:
    """As `runs`, for `plan(machine, op)(*bodies, *operands)`. A loop repeats only the second."""

    def register(plan: Plan) -> Plan:
        emits(*classes)(lambda op, code: emit_plan(op, code, plan))
        return plan

    return register


class Body:
    """A region on scalars, as a function of tensors that broadcast together."""

    def __init__(self, machine: Machine, block: ir.Block, on_scalars: Callable[..., Any]) -> None:
        self.machine, self.block, self._on_scalars = machine, block, on_scalars

    def __call__(self, *operands: Tensor) -> list[Tensor]:
        shape = np.broadcast_shapes(*[operand.shape for operand in operands])
        wholes = [operand.broadcast(shape) for operand in operands]
        rows = [self._on_scalars(*[x.part(point) for x in wholes]) for point in np.ndindex(shape)]
        elements = [ir.element_type(value.type) for value in self.block.terminator.operands]
        return [
            Tensor.of([row[at].scalars()[0] for row in rows], element, shape)
            for at, element in enumerate(elements)
        ]


class LiftedBody(Body):
    """One whose ops all work on whole arrays."""

    def __init__(
        self, machine: Machine, block: ir.Block, lifted: ArrayBody, outer: dict[ir.Value, Tensor]
    ) -> None:
        self.machine, self.block, self.lifted, self._outer = machine, block, lifted, outer
        if machine.probe:
            machine.probe.ran_on_arrays(block)

    def evaluate(self, part: ArrayBody, operands: Sequence[Tensor]) -> list[Tensor]:
        given = dict(zip(self.block.arguments, operands, strict=True))
        shape = np.broadcast_shapes(*{operand.shape for operand in operands})
        found = part(self.machine, {**self._outer, **given})  # type: ignore[dict-item]
        return [x if x.shape == shape else x.broadcast(shape) for x in found]

    def __call__(self, *operands: Tensor) -> list[Tensor]:
        return self.evaluate(self.lifted, operands)


def _compute(machine: Machine, op: ir.Op, callers: tuple[ir.Op, ...]) -> Compute | None:
    values = (*op.operands, *op.results)
    if not all(isinstance(x.type, ir.TensorType) and not x.type.shape for x in values):
        return None
    if any(dtype_for(ir.element_type(x.type)).kind == "O" for x in values):
        return None
    registry.load_part(op.dialect, "semantics")
    if op.name in makers and op.is_registered:
        return makers[op.name](op)
    if isinstance(op, hlo.Reshape | hlo.BroadcastInDim):
        return lambda machine, operands: operands
    if isinstance(op, hlo.Literal):
        constant = [constant_tensor(machine, op.value)]
        return lambda machine, operands: constant
    if isinstance(op, Call) and isinstance(op.target, str) and op not in callers:
        callee = machine.symbols.lookup(op, op.target)
        if isinstance(callee, Function) and callee.regions[0].has_one_block:
            block = callee.regions[0].entry
            if inner := _lift(machine, block, (*callers, op)):
                names: Sequence[ir.Value] = block.arguments
                return lambda machine, given: inner(machine, dict(zip(names, given, strict=True)))
    return None


def _lift(machine: Machine, block: ir.Block, callers: tuple[ir.Op, ...] = ()) -> ArrayBody | None:
    *ops, end = block.ops
    steps = []
    for op in ops:
        try:
            compute = _compute(machine, op, callers)
        except RunError:  # it is reported if the region is ever run
            return None
        if compute is None:
            return None
        steps.append(Step(op, compute))
    return ArrayBody(steps, end.operands)


def _region_function(code: Compiler, region: ir.Region) -> str:
    """The expression for a `Body`."""
    machine, block = code.machine, region.entry
    if any(not isinstance(x.type, ir.TensorType) or x.type.shape for x in block.arguments):
        raise Unsupported("has a body that does not work on scalars")
    if lifted := _lift(machine, block):
        outer = [*{x: None for op in block for x in op.operands if x.block is not block}]

        def bound(*values: Tensor) -> Body:
            return LiftedBody(machine, block, lifted, dict(zip(outer, values, strict=True)))

        return code.call(bound, *outer)
    name, results = code.temporary(), [code.temporary() for _ in block.terminator.operands]
    with code.block(f"def {name}({code.join(block.arguments)})"):
        code.add("global steps")
        code.region(region, results)
        code.add(f"return [{code.join(results)}]")
    return code.call(Body, machine, block, name)
