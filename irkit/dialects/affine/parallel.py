"""The loop nest whose iterations may run in any order."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Self

from irkit import ir
from irkit.define import (
    AllocationScope,
    Index,
    Invalid,
    Loop,
    Value,
    attribute,
    kinds,
    region,
    variadic,
)
from irkit.dialects.affine.applied import (
    AppliedMap,
    format_inline,
    parse_inline,
    verify_input_count,
)
from irkit.dialects.affine.control import Structured
from irkit.dialects.affine.validity import verify_inputs
from irkit.dialects.arith.attributes import AtomicKind
from irkit.ir.affine_expr import constant_value
from irkit.text import Parser, Printer
from irkit.text.read.affine import AffineReader


class _GroupSizes(kinds.Kind):
    """It shows as the attribute, whose splat may be huge until the verifier has seen it."""

    def stores(self, attribute: ir.Attribute) -> bool:
        return isinstance(attribute, ir.DenseElementsAttr) and isinstance(
            attribute.type.element, ir.IntegerType | ir.IndexType
        )

    def wrap(self, value: Sequence[int]) -> ir.Attribute:
        return ir.DenseElementsAttr.of(ir.TensorType((len(value),), ir.i32), value)


_GROUPS_SUMMARY = "32-bit signless integer elements attribute"
_Groups = _GroupSizes(_GROUPS_SUMMARY).requiring(
    _GROUPS_SUMMARY, lambda sizes: sizes.type.element is ir.i32
)
_Reductions = kinds.ArrayOf(AtomicKind, "Reduction ops")


def _can_reduce(kind: str, type: ir.Type) -> bool:
    if kind in ("assign", "maxnumf", "minnumf", "xori"):
        return kind == "assign"
    if kind.endswith("f"):
        return isinstance(type, ir.FloatType)
    return isinstance(type, ir.IntegerType) and kind[-1] in ("i", type.signedness)


def _join(bounds: Iterable[AppliedMap]) -> AppliedMap:
    """One map with the results of all the bounds, which takes each value once."""
    dims: dict[Value, ir.AffineExpr] = {}
    symbols: dict[Value, ir.AffineExpr] = {}
    results: list[ir.AffineExpr] = []
    for bound in bounds:
        new_dims = [dims.setdefault(v, ir.AffineDim(len(dims))) for v in bound.dims]
        new_symbols = [symbols.setdefault(v, ir.AffineSymbol(len(symbols))) for v in bound.symbols]
        results += [result.substitute(new_dims, new_symbols) for result in bound.map.results]
    return AppliedMap(ir.AffineMap(len(dims), len(symbols), tuple(results)), [*dims, *symbols])


def _split(joined: AppliedMap, groups: ir.DenseElementsAttr) -> list[AppliedMap]:
    edges = pairwise(accumulate(groups.expanded(), initial=0))
    return [joined.with_results(joined.map.results[a:b]) for a, b in edges]


def _parse_bounds(parser: Parser, combiner: str) -> list[AppliedMap]:
    def bound() -> AppliedMap:
        if parser.accept(combiner):
            map, uses = parse_inline(parser, "()")
        else:
            reader = AffineReader(parser, over_values=True)
            results = (reader.expr(),)
            map = ir.AffineMap(len(reader.dims), len(reader.symbols), results)
            uses = reader.dims + reader.symbols
        return AppliedMap(map, parser.resolve_all(uses, ir.index))

    return parser.bracketed("(", bound, ")")


def _format_bounds(printer: Printer, bounds: Iterable[AppliedMap], combiner: str) -> str:
    texts = [(format_inline(printer, *bound), len(bound.map.results)) for bound in bounds]
    return ", ".join([text if count == 1 else f"{combiner}({text})" for text, count in texts])


def _parse_steps(parser: Parser) -> list[int]:
    results = parse_inline(parser, "()")[0].results
    steps = [step for step in map(constant_value, results) if step is not None]
    if len(steps) != len(results):
        raise parser.op_error("steps must be constant integers", parser.op_offset)
    return steps


def _parse_reductions(parser: Parser) -> list[str]:
    def reduction() -> str:
        start, kind = parser.pos, kinds.String.parse(parser)
        assert isinstance(kind, ir.StringAttr)
        if kind.value not in AtomicKind.cases:
            raise parser.op_error(f"invalid reduction value: {kind}", start)
        return kind.value

    parser.expect("(")
    reductions = parser.separated(reduction)
    parser.expect(")")
    return reductions


class Parallel(Structured, AllocationScope, Loop, name="affine.parallel"):
    """Runs its body at each point of a box, in any order, and reduces what the body yields.

    %sum = affine.parallel (%k, %l) = (0, 0) to (8, min(%j, 8)) reduce ("addf") -> (f32) {
      %item = affine.load %m[%k, %l] : memref<8x8xf32>
      affine.yield %item : f32
    }
    """

    reductions: Sequence[str] = attribute(_Reductions)
    lower_map: ir.AffineMap = attribute(kinds.Map, key="lowerBoundsMap")
    lower_groups: ir.DenseElementsAttr = attribute(_Groups, key="lowerBoundsGroups")
    upper_map: ir.AffineMap = attribute(kinds.Map, key="upperBoundsMap")
    upper_groups: ir.DenseElementsAttr = attribute(_Groups, key="upperBoundsGroups")
    steps: Sequence[int] = attribute(kinds.Int64Array)
    inputs: Sequence[Value] = variadic(Index, key="mapOperands")
    body: ir.Region = region("one", key="region")

    @classmethod
    def build(
        cls,
        lowers: Sequence[AppliedMap],
        uppers: Sequence[AppliedMap],
        steps: Sequence[int],
        body: ir.Region,
        reductions: Sequence[str] = (),
        result_types: Sequence[ir.Type] = (),
    ) -> Self:
        """From a pair of bounds and a step for each counter."""
        attributes = {
            "reductions": _Reductions.wrap(reductions),
            "steps": kinds.Int64Array.wrap(steps),
        }
        inputs: list[Value] = []
        for side, bounds in ("lower", lowers), ("upper", uppers):
            attributes[f"{side}BoundsMap"], values = _join(bounds)
            attributes[f"{side}BoundsGroups"] = _Groups.wrap([len(b.map.results) for b in bounds])
            inputs += values
        return cls.create(inputs, result_types, attributes, [body])

    @property
    def counters(self) -> Sequence[ir.BlockArgument]:
        return self.body.arguments

    @property
    def lower(self) -> AppliedMap:
        """The lower bounds of all counters, one after another."""
        return AppliedMap(self.lower_map, self.inputs[: self.lower_map.inputs])

    @property
    def upper(self) -> AppliedMap:
        return AppliedMap(self.upper_map, self.inputs[self.lower_map.inputs :])

    def set_bounds(self, lower: AppliedMap, upper: AppliedMap) -> None:
        """Each map must keep its number of results."""
        self.lower_map, self.upper_map = lower.map, upper.map
        self.inputs = [*lower.inputs, *upper.inputs]

    @property
    def lowers(self) -> list[AppliedMap]:
        """For each counter, the map whose greatest result it starts at."""
        return _split(self.lower, self.lower_groups)

    @property
    def uppers(self) -> list[AppliedMap]:
        """For each counter, the map whose least result it stops before."""
        return _split(self.upper, self.upper_groups)

    def _verify_shape(self) -> None:
        arguments, steps = len(self.counters), len(self.steps)
        lowers, uppers = self.lower_groups.type.size, self.upper_groups.type.size
        if not arguments == lowers == uppers == steps:
            raise Invalid(
                f"the number of region arguments ({arguments}) and the number of map groups for "
                f"lower ({lowers}) and upper bound ({uppers}), and the number of steps ({steps}) "
                "must all match"
            )
        for side, map, groups in (
            ("lower", self.lower_map, self.lower_groups),
            ("upper", self.upper_map, self.upper_groups),
        ):
            if any(size <= 0 for size in groups.expanded()):
                raise Invalid(f"expected {side} bound map to have at least one result")
            if (expected := sum(groups.expanded())) != len(map.results):
                raise Invalid(f"expected {side} bounds map to have {expected} results")
        if len(self.reductions) != len(self.outputs):
            raise Invalid("a reduction must be specified for each output")

    def verify(self) -> None:
        self._verify_shape()
        for kind, result in zip(self.reductions, self.outputs, strict=True):
            if not _can_reduce(kind, result.type):
                raise Invalid("result type cannot match reduction attribute", culprit=result.type)
        for map, inputs in self.lower, self.upper:
            verify_inputs(self, inputs, map.dims)

    def verify_regions(self) -> None:
        # MLIR takes all this on trust, and trips over it in later passes.
        for bound in self.lower, self.upper:
            verify_input_count(*bound)
        if any(counter.type is not ir.index for counter in self.counters):
            raise Invalid("expected the induction variables to be of index type")

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counters = parser.bracketed("(", lambda: parser.argument(ir.index), ")", "in argument list")
        parser.expect("=")
        lowers = _parse_bounds(parser, "max")
        parser.expect("to")
        uppers = _parse_bounds(parser, "min")
        steps = _parse_steps(parser) if parser.accept("step") else [1] * len(counters)
        reductions = _parse_reductions(parser) if parser.accept("reduce") else []
        types = parser.optional_arrow_types()
        body = cls.terminate(parser.region(counters))
        extras = parser.attr_dict()
        return cls.build(lowers, uppers, steps, body, reductions, types).with_attributes(extras)

    def format(self, printer: Printer) -> str:
        self._verify_shape()
        text = (
            f" ({printer.values(self.counters)}) = ({_format_bounds(printer, self.lowers, 'max')})"
            f" to ({_format_bounds(printer, self.uppers, 'min')})"
        )
        if any(step != 1 for step in self.steps):
            text += f" step ({', '.join(map(str, self.steps))})"
        if self.outputs:
            reductions = ", ".join([f'"{kind}"' for kind in self.reductions])
            text += f" reduce ({reductions}) -> ({printer.types(self.outputs)})"
        body = printer.region(self.body, entry_arguments=False, implicit_terminator=True)
        return f"{text} {body}{self._format_extras(printer)}"
