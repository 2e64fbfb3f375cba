"""Interfaces that passes rely on: constants, casts, branches and loops."""

from __future__ import annotations

from abc import abstractmethod
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from irkit import ir
from irkit.define.inference import quote_types
from irkit.define.stages import signature_only
from irkit.define.traits import Pure, Terminator

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence


class ConstantLike(Pure):
    """Produces the value of its one attribute. If it has several, `value_key` says which."""

    is_constant = True
    value_key = "value"

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        is_said = any("value_key" in vars(x) for x in cls.__mro__ if x not in ConstantLike.__mro__)
        if cls.name and not is_said and len(fields := cls.declaration.attributes) == 1:
            cls.value_key = fields[0].key

    @classmethod
    def materialize(cls, value: ir.Attribute, type: ir.Type) -> Self | None:
        """The op for a value that a fold produced, or None if this class cannot hold it."""
        return None


def constant_of(value: ir.Value) -> ir.Attribute | None:
    """The attribute that a value is known to equal."""
    op = value.op
    return op._attributes.get(op.value_key) if op is not None and op.is_constant else None


def scalar_of(value: ir.Value) -> ir.IntegerAttr | ir.FloatAttr | None:
    """The number that a value, or each of its elements, is known to equal."""
    if (op := value.op) is None or not op.is_constant:
        return None
    constant = op._attributes.get(op.value_key)
    if isinstance(constant, ir.DenseElementsAttr):
        is_number = isinstance(constant.type.element, ir.IntegerType | ir.IndexType | ir.FloatType)
        return constant.item() if constant.is_splat and is_number else None
    return constant if isinstance(constant, (ir.IntegerAttr, ir.FloatAttr)) else None


def integer_of(value: ir.Value) -> int | None:
    """The integer, read as signed, that a value or each of its elements is known to equal."""
    if (op := value.op) is None or not op.is_constant:
        return None
    scalar = scalar_of(value)
    return scalar.value if isinstance(scalar, ir.IntegerAttr) else None


class Cast(ir.Op):
    """Converts between the types that `can_cast` allows. A cast to the same type folds away."""

    @classmethod
    @abstractmethod
    def can_cast(cls, inputs: Sequence[ir.Type], outputs: Sequence[ir.Type]) -> bool: ...

    @signature_only
    def verify(self) -> None:
        inputs, outputs = ir.types_of(self._operands), ir.types_of(self._results)
        if not self.can_cast(inputs, outputs):
            raise ir.Invalid(
                f"operand type{'s' * (len(inputs) != 1)} {quote_types(inputs) or '[]'} and "
                f"result type{'s' * (len(outputs) != 1)} {quote_types(outputs)} "
                "are cast incompatible"
            )


class Branch(Terminator):
    """Passes operands to the arguments of its successors."""

    @abstractmethod
    def forwarded(self, position: int) -> Sequence[ir.Value]:
        """The values that go to the successor at `position`."""

    @abstractmethod
    def forward(self, position: int, values: Sequence[ir.Value]) -> None:
        """Pass other values to the successor at `position`."""

    def case_number(self, position: int) -> int | None:
        """The value for which a switch goes to the successor at `position`."""
        return None

    def verify(self) -> None:
        for position, successor in enumerate(self._successors):
            values, arguments = self.forwarded(position), successor._arguments
            if len(values) != len(arguments):
                raise ir.Invalid(
                    f"branch has {len(values)} operands for successor #{position}, "
                    f"but target block has {len(arguments)}",
                    bare=True,
                )
            for number, value in enumerate(values):
                if value._type is not arguments[number]._type:
                    message = f"type mismatch for bb argument #{number} of successor #{position}"
                    raise ir.Invalid(message, culprit=value, bare=True)


class Edge(NamedTuple):
    """Control, and values, passing between an op and its regions."""

    source: ir.Op | None
    """A terminator, or None for entering the op."""
    values: Sequence[ir.Value]
    target: ir.Region | None
    """None for leaving the op."""
    receivers: Sequence[ir.Value]


class RegionFlow(ir.Op):
    """Runs its regions in an order of its own, passing values along `edges`."""

    @abstractmethod
    def edges(self) -> Iterable[Edge]: ...

    def region_title(self, position: int) -> str | None:
        """What to call a region, such as `case 2`, if the name of its field will not do."""
        return None


def while_edges(op: ir.Op) -> list[Edge]:
    """For a loop whose first region only tests the values that its second gets and gives."""
    test, body = op.regions
    decision, end = test.entry.terminator, body.entry.terminator
    return [
        Edge(None, op.operands, test, test.arguments),
        Edge(decision, test.arguments, body, body.arguments),
        Edge(decision, test.arguments, None, op.results),
        Edge(end, end.operands, test, test.arguments),
    ]


def choice_edges(op: ir.Op, inputs: Sequence[ir.Value] = ()) -> Iterator[Edge]:
    """For an op that runs one of its regions, each of one block."""
    for body in op.regions:
        end = body.entry.terminator
        yield Edge(None, inputs, body, body.arguments)
        yield Edge(end, end.operands, None, op.results)


class RegionBranch(RegionFlow):
    """Its values keep their number and their types along each edge."""

    def verify_regions(self) -> None:
        for edge in self.edges():
            _, values, _, receivers = edge
            if len(values) != len(receivers):
                raise edge_mismatch(self, edge)
            for position, value in enumerate(values):
                if value._type is not receivers[position]._type:
                    raise edge_mismatch(self, edge)


def edge_mismatch(op: ir.Op, edge: Edge) -> ir.Invalid:
    sent, received = ir.types_of(edge.values), ir.types_of(edge.receivers)
    source = "parent" if edge.source is None else f"Operation {edge.source.name}"
    target = "parent" if edge.target is None else f"Region #{op._regions.index(edge.target)}"
    if len(sent) != len(received):
        fault = (
            f"region branch point has {len(sent)} operands, "
            f"but region successor needs {len(received)} inputs"
        )
    else:
        i = next(i for i, type in enumerate(sent) if type is not received[i])
        fault = (
            f"successor operand type #{i} '{sent[i]}' should match "
            f"successor input type #{i} '{received[i]}'"
        )
    return ir.Invalid(
        f"along control flow edge from {source} to {target}: {fault}",
        notes=[("region branch point", edge.source or op)],
    )


class Loop(ir.Op):
    """Runs its regions repeatedly, so that what does not vary may be hoisted out."""

    def carries(self) -> tuple[Sequence[ir.Value], Sequence[ir.Value]]:
        """The first values of what passes from trip to trip, and the arguments that receive it."""
        return (), ()


class HoldsParallelUpdates(ir.Op):
    """Ends a trip of a parallel loop, with the ops that write that trip's part of the results."""


class ParallelUpdate(ir.Op):
    """Writes into a tensor that the trips of a parallel loop share."""

    @property
    @abstractmethod
    def updated(self) -> ir.Value: ...

    def verify(self) -> None:
        if (parent := self.parent) is not None and not parent.is_registered:
            return  # it may hold such updates, in another dialect or version
        if not isinstance(parent, HoldsParallelUpdates):
            found = "nothing" if parent is None else f"'{parent.name}'"
            raise ir.Invalid(f"expected InParallelOpInterface parent, got: {found}", bare=True)


def verify_carried(
    inits: Sequence[ir.Value],
    carried: Sequence[ir.Value],
    yielded: Sequence[ir.Value],
    results: Sequence[ir.Value],
) -> None:
    """Check that each value that a loop carries has one type all the way round."""
    yielded = yielded or carried  # MLIR reports a bare yield as an `edge_mismatch`
    pairings = (
        ("region iter_args", "yielded values", carried, yielded),
        ("inits", "region iter_args", inits, carried),
        ("loop results", "region iter_args", results, carried),
    )
    for first, second, some, others in pairings:
        if len(some) != len(others):
            counts = f"{len(some)} != {len(others)}"
            raise ir.Invalid(f"different number of {first} and {second}: {counts}")
    for i, argument in enumerate(carried):
        for first, second, one, other in (
            ("init", "region iter_arg", inits[i], argument),
            ("region iter_arg", "yielded value", argument, yielded[i]),
            ("region iter_arg", "loop result", argument, results[i]),
        ):
            if one._type is not other._type:
                raise ir.Invalid(
                    f"{i}-th {first} and {i}-th {second} have different type: "
                    f"'{one._type}' != '{other._type}'"
                )
