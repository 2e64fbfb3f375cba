"""The sequential loop, the conditional, and the op that ends their regions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, Self

from irkit import ir
from irkit.define import (
    AllocationScope,
    Derived,
    Edge,
    ImplicitTerminator,
    Index,
    Invalid,
    Loop,
    NoRegionArguments,
    Pure,
    RecursiveEffects,
    RegionBranch,
    ReturnLike,
    Value,
    attribute,
    kinds,
    region,
    variadic,
    variadic_returns,
)
from irkit.define.effects import contents_are_speculatable
from irkit.define.interfaces import verify_carried
from irkit.dialects.affine.applied import (
    SYMBOL_IDENTITY,
    AppliedMap,
    CountedMap,
    format_call,
    parse_checked_inputs,
    verify_input_count,
)
from irkit.dialects.affine.validity import verify_inputs
from irkit.text import Argument, Parser, Printer
from irkit.text.syntax.loops import bind_assignments, format_assignments, parse_assignments


class _CountedSet(kinds.Kind):
    @staticmethod
    def fingerprint(set: Any) -> object:
        return (set.dims, set.symbols) if type(set) is ir.IntegerSet else set


_Set = _CountedSet("IntegerSet attribute", ir.IntegerSet)
_UNPAIRED_RESULTS = "mismatch between the number of loop-carried values and results"
_NEGATIVE_STEP = "expected step to be representable as a positive signed integer"
_NEEDS_COUNTER = "expected body to have a single index argument for the induction variable"


class Structured(ImplicitTerminator, RecursiveEffects):
    """Its regions end in `affine.yield`."""

    outputs: Sequence[Value] = variadic_returns(key="results")
    terminator = "affine.yield"

    def is_speculatable(self) -> bool:
        return contents_are_speculatable(self)

    def _format_extras(self, printer: Printer) -> str:
        return printer.attr_dict(self, self.declaration.attribute_keys)


class Yield(Pure, ReturnLike, name="affine.yield"):
    """Passes values to the next iteration or to a reduction, or out of the enclosing op.

    affine.for %k = 0 to 8 { affine.yield }
    """

    values: Sequence[Value] = variadic(key="operands", default=())
    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify(self) -> None:
        if not isinstance(parent := self.parent, Structured):
            raise Invalid("only terminates affine.if/for/parallel regions")
        results, values = parent._results, self._operands
        if len(results) != len(values):
            raise Invalid("parent of yield must have same number of results as the yield operands")
        for position, value in enumerate(values):
            if value._type is not results[position]._type:
                raise Invalid("types mismatch between yield op and its parent", culprit=value)


def _parse_bound(parser: Parser, side: str, combiner: str) -> AppliedMap:
    has_combiner = parser.accept(combiner)
    if uses := parser.operands():
        if len(uses) > 1:
            raise parser.op_error("expected only one loop bound operand", parser.op_offset)
        return AppliedMap.of(parser.resolve(uses[0], ir.index))
    start, bound = parser.pos, parser.attribute(ir.index)
    if isinstance(bound, ir.IntegerAttr):
        return AppliedMap.of(bound.value)
    if not isinstance(bound, ir.AffineMap):
        message = "expected valid affine map representation for loop bounds"
        raise parser.op_error(message, parser.op_offset)
    inputs = parse_checked_inputs(parser, bound)
    if len(bound.results) > 1 and not has_combiner:
        message = f"{side} loop bound affine map with multiple results requires '{combiner}' prefix"
        raise parser.op_error(message, start)
    return AppliedMap(bound, inputs)


def _format_bound(
    printer: Printer, map: ir.AffineMap, inputs: Sequence[Value], combiner: str
) -> str:
    if not inputs and not map.inputs and (constant := map.single_constant) is not None:
        return str(constant)
    if map is SYMBOL_IDENTITY and len(inputs) == 1:
        return printer.names[inputs[0]]
    call = format_call(printer, map, inputs)
    return call if len(map.results) == 1 else f"{combiner} {call}"


def _parse_step(parser: Parser) -> int:
    if not parser.accept("step"):
        return 1
    start, step = parser.pos, kinds.IndexValue.parse(parser)
    assert isinstance(step, ir.IntegerAttr)
    if step.value < 0:
        raise parser.op_error(_NEGATIVE_STEP, start)
    return step.value


class _CarriesValues(Loop):
    """Comes before `RegionBranch`, whose check finds the same faults in other words."""

    def verify_regions(self) -> None:
        assert isinstance(self, For)
        if not (arguments := self.body.arguments):
            raise Invalid(_NEEDS_COUNTER)
        carried = arguments[1:]
        verify_carried(self.inits, carried, self.body.entry.terminator._operands, carried)


class For(Structured, AllocationScope, _CarriesValues, RegionBranch, name="affine.for"):
    """Counts from the greatest result of `lower` up to the least result of `upper`, exclusive.

    %sum = affine.for %k = 0 to %j step 2 iter_args(%s = %x) -> (f32) {
      %next = arith.addf %s, %y : f32
      affine.yield %next : f32
    }
    """

    lower_inputs: Sequence[Value] = variadic(Index, key="lowerBoundOperands")
    upper_inputs: Sequence[Value] = variadic(Index, key="upperBoundOperands")
    inits: Sequence[Value] = variadic()
    lower_map: ir.AffineMap = attribute(CountedMap, key="lowerBoundMap")
    upper_map: ir.AffineMap = attribute(CountedMap, key="upperBoundMap")
    step: int = attribute(kinds.IndexValue)
    body: ir.Region = region("one", key="region")
    rules = (Derived("outputs", "inits", tuple),)

    @classmethod
    def build(
        cls,
        lower: AppliedMap | Value | int,
        upper: AppliedMap | Value | int,
        step: int = 1,
        inits: Sequence[Value] = (),
        body: ir.Region | None = None,
    ) -> Self:
        """Without a `body`, the loop gets one that yields the carried values unchanged."""
        if body is None:
            block = ir.Block([ir.index, *ir.types_of(inits)])
            block.insert(Yield(block.arguments[1:]))
            body = ir.Region(block)
        lower, upper = AppliedMap.of(lower), AppliedMap.of(upper)
        return cls(lower.inputs, upper.inputs, inits, lower.map, upper.map, step, body)

    @property
    def lower(self) -> AppliedMap:
        return AppliedMap(self.lower_map, self.lower_inputs)

    @lower.setter
    def lower(self, bound: AppliedMap) -> None:
        self.lower_map, self.lower_inputs = bound

    @property
    def upper(self) -> AppliedMap:
        return AppliedMap(self.upper_map, self.upper_inputs)

    @upper.setter
    def upper(self, bound: AppliedMap) -> None:
        self.upper_map, self.upper_inputs = bound

    @property
    def counter(self) -> ir.BlockArgument:
        return self.body.arguments[0]

    @property
    def carried(self) -> Sequence[ir.BlockArgument]:
        return self.body.arguments[1:]

    @property
    def trip_count(self) -> int | None:
        """How often the body runs, if both bounds are constants."""
        lower, upper = self.lower_map.single_constant, self.upper_map.single_constant
        if lower is None or upper is None or self.step <= 0:
            return None
        return max(0, -((lower - upper) // self.step))

    def is_speculatable(self) -> bool:
        return self.step == 1 and contents_are_speculatable(self)

    def edges(self) -> Iterator[Edge]:
        body, inits, outputs, trips = self.body, self.inits, self._results, self.trip_count
        end, carried = body.entry.terminator, self.carried
        if trips != 0:
            yield Edge(None, inits, body, carried)
        if not trips:
            yield Edge(None, inits, None, outputs)
        if trips not in (0, 1):
            yield Edge(end, end._operands, body, carried)
        yield Edge(end, end._operands, None, outputs)

    def verify_regions(self) -> None:
        if self.counter._type is not ir.index:
            raise Invalid(_NEEDS_COUNTER)
        if self.step < 0:
            raise Invalid(_NEGATIVE_STEP)
        lower, upper = self.lower_map, self.upper_map
        bounds = (lower, self.lower_inputs), (upper, self.upper_inputs)
        for map, inputs in bounds:
            if inputs and map.inputs:
                verify_inputs(self, inputs, map.dims)
        if not (lower.results and upper.results):
            side = "upper" if lower.results else "lower"
            raise Invalid(f"expected {side} bound map to have at least one result")
        results = self._results
        if results and len(self._operands) - lower.inputs - upper.inputs != len(results):
            raise Invalid(_UNPAIRED_RESULTS)
        for map, inputs in bounds:
            verify_input_count(map, inputs)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        counter = parser.argument(ir.index)
        parser.expect("=")
        lower = _parse_bound(parser, "lower", "max")
        parser.expect("to", "between bounds")
        upper = _parse_bound(parser, "upper", "min")
        step = _parse_step(parser)
        arguments, inits = list[Argument](), list[Value]()
        if parser.accept("iter_args"):
            assignments = parse_assignments(parser)
            parser.expect("->")
            if len(types := parser.result_types()) != len(assignments):
                raise parser.op_error(_UNPAIRED_RESULTS, parser.op_offset)
            arguments, inits = bind_assignments(parser, assignments, types)
        body = cls.terminate(parser.region([counter, *arguments]))
        extras = parser.attr_dict()
        return cls.build(lower, upper, step, inits, body).with_attributes(extras)

    def format(self, printer: Printer) -> str:
        (counter, *carried), inits, outputs = self.body.arguments, self.inits, self._results
        text = (
            f" {printer.argument(counter, typed=False)} = "
            f"{_format_bound(printer, self.lower_map, self.lower_inputs, 'max')} to "
            f"{_format_bound(printer, self.upper_map, self.upper_inputs, 'min')}"
        )
        if (step := self.step) != 1:
            text += f" step {step}"
        if inits or carried or outputs:
            assignments = format_assignments(printer, carried, inits)
            text += f" iter_args{assignments} -> ({printer.types(outputs)})"
        body = printer.region(self.body, entry_arguments=False, implicit_terminator=not inits)
        return f"{text} {body}{self._format_extras(printer)}"


class If(Structured, NoRegionArguments, RegionBranch, name="affine.if"):
    """Runs `then` if the inputs lie in an integer set, and `otherwise` if they do not.

    %r = affine.if affine_set<(d0)[s0] : (s0 - d0 - 1 >= 0)>(%i)[%j] -> f32 {
      affine.yield %x : f32
    } else {
      affine.yield %y : f32
    }
    """

    inputs: Sequence[Value] = variadic()
    condition: ir.IntegerSet = attribute(_Set)
    then: ir.Region = region("one", key="thenRegion")
    otherwise: ir.Region = region(key="elseRegion", default=None)

    @property
    def constraints(self) -> AppliedMap:
        """The values that the condition compares with 0."""
        dims, symbols = self.condition.dims, self.condition.symbols
        return AppliedMap(ir.AffineMap(dims, symbols, self.condition.constraints), self.inputs)

    def edges(self) -> Iterator[Edge]:
        for body in self.regions:
            yield Edge(None, (), None, self.outputs) if body.is_empty else Edge(None, (), body, ())
        for body in self.regions:
            for block in body:
                yield Edge(block.terminator, block.terminator.operands, None, self.outputs)

    def verify(self) -> None:
        verify_input_count(self.condition, self.inputs)
        verify_inputs(self, self.inputs, self.condition.dims)

    @classmethod
    def parse(cls, parser: Parser) -> Self:
        condition = _Set.parse(parser)
        assert isinstance(condition, ir.IntegerSet)
        inputs = parse_checked_inputs(parser, condition)
        types = parser.optional_arrow_types()
        regions = [cls.terminate(parser.region())]
        regions.append(cls.terminate(parser.region()) if parser.accept("else") else ir.Region())
        return cls.create(inputs, types, parser.attr_dict({"condition": condition}), regions)

    def format(self, printer: Printer) -> str:
        bodies = " else ".join(
            printer.region(body, implicit_terminator=True)
            for body in self.regions
            if not body.is_empty
        )
        return (
            f" {format_call(printer, self.condition, self.inputs)}"
            f"{printer.optional_arrow_types(self.outputs)} {bodies}{self._format_extras(printer)}"
        )
