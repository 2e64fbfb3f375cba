"""The syntax that function-like ops share: `@name(%a: i32 {attrs}) -> (i32 {attrs})`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.text.read.parser import Argument

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.text.read.parser import Parser
    from irkit.text.write.printer import Printer

_EMPTY = ir.DictionaryAttr()


class FunctionHeader(NamedTuple):
    arguments: list[Argument]
    """Empty if the inputs have no names, as in a declaration."""
    inputs: tuple[ir.Type, ...]
    results: tuple[ir.Type, ...]
    is_variadic: bool


def _parse_attributes(parser: Parser, each: dict[int, ir.DictionaryAttr], position: int) -> None:
    if entries := parser.attr_dict():
        each[position] = ir.DictionaryAttr.of(entries)


def _as_array(each: dict[int, ir.DictionaryAttr], count: int) -> ir.ArrayAttr:
    return ir.ArrayAttr(tuple([each.get(position, _EMPTY) for position in range(count)]))


def parse_header(
    parser: Parser, attributes: dict[str, ir.Attribute], allow_variadic: bool = False
) -> FunctionHeader:
    """Read `(inputs) -> results`, and put `arg_attrs` and `res_attrs` into `attributes`."""
    arguments: list[Argument] = []
    inputs: list[ir.Type] = []
    results: list[ir.Type] = []
    of_inputs: dict[int, ir.DictionaryAttr] = {}
    of_results: dict[int, ir.DictionaryAttr] = {}
    is_variadic = False

    def parameter() -> None:
        nonlocal is_variadic
        if is_variadic:
            raise parser.op_error("variadic arguments must be in the end of the argument list")
        if allow_variadic and parser.accept("..."):
            is_variadic = True
            return
        is_named = parser.peek("%")
        if inputs and is_named != bool(arguments):
            raise parser.op_error(
                "expected type instead of SSA identifier" if is_named else "expected SSA identifier"
            )
        if plain := parser.plain_argument():
            arguments.append(plain)
            inputs.append(plain.type)
            return
        if is_named:
            name, offset = parser.operand()
            parser.expect(":")
        type = parser.type()
        _parse_attributes(parser, of_inputs, len(inputs))
        location = parser.trailing_location()
        inputs.append(type)
        if is_named:
            arguments.append(Argument(name, offset, type, location))

    def result() -> None:
        results.append(parser.type())
        _parse_attributes(parser, of_results, len(results) - 1)

    parser.bracketed("(", parameter, ")")
    if parser.accept("->"):
        if parser.peek("("):
            parser.bracketed("(", result, ")")
        else:
            results.append(parser.type())
    if of_inputs:
        attributes["arg_attrs"] = _as_array(of_inputs, len(inputs))
    if of_results:
        attributes["res_attrs"] = _as_array(of_results, len(results))
    return FunctionHeader(arguments, tuple(inputs), tuple(results), is_variadic)


def parse_body(parser: Parser, header: FunctionHeader) -> ir.Region:
    """The body, or an empty region for a declaration."""
    if not parser.peek("{"):
        return ir.Region()
    start, body = parser.pos, parser.region(header.arguments)
    if body.is_empty:
        raise parser.op_error("expected non-empty function body", start)
    return body


def _suffixes(op: ir.Op, key: str, count: int) -> list[str]:
    if not isinstance(array := op._attributes.get(key), ir.ArrayAttr):
        return [""] * count
    return ["" if dictionary is _EMPTY else " " + dictionary.asm for dictionary in array.items]


def format_header(
    printer: Printer,
    op: ir.Op,
    signature: ir.FunctionType,
    arguments: Sequence[ir.BlockArgument] = (),
    is_variadic: bool = False,
) -> str:
    """`(inputs) -> results`, with the op's `arg_attrs` and `res_attrs` in place."""
    suffixes = _suffixes(op, "arg_attrs", len(signature.inputs))
    if arguments:
        if ir.types_of(arguments) != signature.inputs:
            raise ir.Invalid("entry block does not match the function signature")
        inputs = [printer.argument(*pair) for pair in zip(arguments, suffixes, strict=True)]
    else:
        inputs = [
            type.asm + suffix for type, suffix in zip(signature.inputs, suffixes, strict=True)
        ]
    text = f"({', '.join(inputs + ['...'] * is_variadic)})"
    if not signature.results:
        return text
    suffixes = _suffixes(op, "res_attrs", len(signature.results))
    results = ", ".join(
        [t.asm + suffix for t, suffix in zip(signature.results, suffixes, strict=True)]
    )
    is_plain = suffixes == [""] and not isinstance(signature.results[0], ir.FunctionType)
    return f"{text} -> {results}" if is_plain else f"{text} -> ({results})"
