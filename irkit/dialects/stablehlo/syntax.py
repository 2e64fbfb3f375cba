"""The pieces of syntax that StableHLO's ops have of their own."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from irkit import ir
from irkit.dialects.stablehlo.attributes import (
    Axes,
    ConvDimensions,
    DotAlgorithm,
    DotDimensions,
    read_axes,
    read_flag,
    spell,
)
from irkit.dialects.stablehlo.families import part_type
from irkit.dialects.stablehlo.fields import Precisions
from irkit.text import Directive, Parser, Printer, Use

SIGNATURE = " attr-dict `:` functional-type(operands, results)"


def _read_types(parser: Parser, count: int, expand: Callable[[ir.Type], Sequence[Any]]) -> Any:
    """Of `count` operands and a result: in full, or as `expand` makes them of the first type."""
    start, type = parser.pos, parser.type()
    if not isinstance(type, ir.FunctionType):
        return expand(type)
    if (len(type.inputs), len(type.results)) != (count, 1):
        raise parser.op_error(f"expected the types of {count} operands and one result", start)
    return (*type.inputs, *type.results)


def _in_full(types: Sequence[ir.Type]) -> str:
    return ir.FunctionType(tuple(types[:-1]), (types[-1],)).asm


class OneType(Directive):
    """One type for the operands and the result if they are alike, or else a function type."""

    @staticmethod
    def parse(parser: Parser, count: str) -> Any:
        return _read_types(parser, int(count), lambda type: (type,) * (int(count) + 1))

    @staticmethod
    def format(printer: Printer, count: str, *types: ir.Type) -> str:
        return types[0].asm if len(set(types)) == 1 else _in_full(types)


class SelectTypes(Directive):
    @staticmethod
    def parse(parser: Parser) -> Any:
        def expand(condition: ir.Type) -> Sequence[ir.Type]:
            parser.expect(",")
            return (condition, *[parser.type()] * 3)

        return _read_types(parser, 3, expand)

    @staticmethod
    def format(printer: Printer, *types: ir.Type) -> str:
        return f"{types[0].asm}, {types[1].asm}" if len(set(types[1:])) == 1 else _in_full(types)


def _from_parts(type: ir.Type) -> tuple[ir.Type, ...]:
    parts = ir.with_element(type, part_type(ir.element_type(type)))
    return parts, parts, type


class ComplexTypes(Directive):
    @staticmethod
    def parse(parser: Parser) -> Any:
        return _read_types(parser, 2, _from_parts)

    @staticmethod
    def format(printer: Printer, *types: ir.Type) -> str:
        return types[2].asm if types == _from_parts(types[2]) else _in_full(types)


class TokenTypes(Directive):
    """`OneType`, for any number of operands."""

    @staticmethod
    def parse(parser: Parser, uses: Sequence[Use]) -> Any:
        *inputs, result = OneType.parse(parser, str(len(uses)))
        return inputs, result

    @staticmethod
    def format(printer: Printer, _: object, inputs: Sequence[ir.Type], result: ir.Type) -> str:
        return OneType.format(printer, "", *inputs, result)


class TupleTypes(Directive):
    @staticmethod
    def parse(parser: Parser) -> Any:
        type = parser.type_of_kind(ir.TupleType)
        return type.types, type

    @staticmethod
    def format(printer: Printer, _: object, result: ir.Type) -> str:
        return result.asm


class PairwiseTypes(Directive):
    """The results have the operands' types."""

    @staticmethod
    def parse(parser: Parser) -> Any:
        return (parser.types(),) * 2

    @staticmethod
    def format(printer: Printer, types: Sequence[ir.Type], _: object) -> str:
        return ", ".join([type.asm for type in types])


class OperandsThenComma(Directive):
    """`%a, %b,`"""

    @staticmethod
    def parse(parser: Parser) -> list[Use]:
        uses = []
        while parser.peek("%"):
            uses.append(parser.operand())
            parser.expect(",")
        return uses

    @staticmethod
    def format(printer: Printer, values: Sequence[ir.Value]) -> str:
        return printer.values(values) + "," * bool(values)


class SliceRanges(Directive):
    """`[0:4, 1:9:2]`"""

    @staticmethod
    def parse(parser: Parser) -> Any:
        def one() -> tuple[int, int, int]:
            start = parser.integer()
            parser.expect(":")
            return start, parser.integer(), parser.integer() if parser.accept(":") else 1

        return tuple(zip(*parser.bracketed("[", one, "]"), strict=True)) or ((), (), ())

    @staticmethod
    def format(printer: Printer, starts: Axes, limits: Axes, strides: Axes) -> str:
        ranges = zip(starts, limits, strides, strict=True)
        return spell([f"{a}:{b}" + f":{step}" * (step != 1) for a, b, step in ranges])


class FloatFormat(Directive):
    """`e8m10`"""

    @staticmethod
    def parse(parser: Parser) -> tuple[int, int]:
        start = parser.pos
        if not (found := re.fullmatch(r"e(\d{1,9})m(\d{1,9})", parser.keyword())):
            raise parser.op_error("expected a format such as e8m10", start)
        return int(found[1]), int(found[2])

    @staticmethod
    def format(printer: Printer, exponent: int, mantissa: int) -> str:
        return f"e{exponent}m{mantissa}"


def _setting(parser: Parser, name: str) -> bool:
    if is_given := parser.accept(name):
        parser.expect("=")
    return is_given


def _read_paired(parser: Parser) -> tuple[Axes, Axes]:
    left = read_axes(parser)
    parser.expect("x")
    return left, read_axes(parser)


class DotSettings(Directive):
    """`batching_dims = [0] x [0], contracting_dims = [2] x [1], precision = [...]`"""

    @staticmethod
    def parse(parser: Parser) -> Any:
        batch: tuple[Axes, Axes] = (), ()
        if _setting(parser, "batching_dims"):
            batch = _read_paired(parser)
            parser.expect(",")
        parser.expect("contracting_dims")
        parser.expect("=")
        dimensions, precision, algorithm = DotDimensions(*batch, *_read_paired(parser)), None, None
        while parser.accept(","):
            if _setting(parser, "algorithm"):
                algorithm = DotAlgorithm.parse_body(parser)
            elif _setting(parser, "precision"):
                precision = Precisions.parse(parser)
            else:
                raise parser.op_error("expected 'precision' or 'algorithm'")
        return dimensions, precision, algorithm

    @staticmethod
    def format(
        printer: Printer,
        numbers: DotDimensions,
        precision: Sequence[str] | None,
        algorithm: DotAlgorithm | None,
    ) -> str:
        batch = numbers.lhs_batching_dimensions, numbers.rhs_batching_dimensions
        summed = numbers.lhs_contracting_dimensions, numbers.rhs_contracting_dimensions
        parts = [f"batching_dims = {' x '.join(map(spell, batch))}"] * any(batch)
        parts.append(f"contracting_dims = {' x '.join(map(spell, summed))}")
        if precision is not None:
            parts.append(f"precision = [{', '.join(precision)}]")
        if algorithm is not None:
            parts.append(f"algorithm = {algorithm.spell_body()}")
        return ", ".join(parts)


class ConvLayouts(Directive):
    @staticmethod
    def parse(parser: Parser) -> ir.Attribute:
        return ConvDimensions.parse_layouts(parser)

    @staticmethod
    def format(printer: Printer, numbers: ConvDimensions) -> str:
        return numbers.spell_layouts()


def _read_pair(parser: Parser) -> Axes:
    start = parser.pos
    if len(pair := read_axes(parser)) != 2:
        raise parser.op_error("expected a low and a high padding", start)
    return pair


_WINDOW: dict[str, Callable[[Parser], object]] = {
    "stride": Parser.integer,
    "pad": _read_pair,
    "lhs_dilate": Parser.integer,
    "rhs_dilate": Parser.integer,
    "reverse": read_flag,
}


class WindowSettings(Directive):
    """`stride = [1, 1], pad = [[0, 1], [0, 1]]`, and so on."""

    @staticmethod
    def parse(parser: Parser) -> Any:
        given: dict[str, object] = {}
        while not parser.peek("}"):
            start, name = parser.pos, parser.keyword()
            if name not in _WINDOW or name in given:
                raise parser.op_error(f"expected each of {', '.join(_WINDOW)} at most once", start)
            parser.expect("=")
            given[name] = parser.bracketed("[", lambda: _WINDOW[name](parser), "]")  # noqa: B023
            if not parser.accept(","):
                break
        return tuple(map(given.get, _WINDOW))

    @staticmethod
    def format(printer: Printer, *settings: Any) -> str:
        if settings[-1] is not None:
            settings = (*settings[:-1], tuple(map(bool, settings[-1])))
        named = zip(_WINDOW, settings, strict=True)
        return ", ".join([f"{name} = {spell(value)}" for name, value in named if value is not None])
