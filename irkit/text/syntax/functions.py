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


def _keep(attributes: dict[str, ir.Attribute], key: str, each: Sequence[ir.DictionaryAttr]) -> None:
    if any(dictionary.entries for dictionary in each):
        attributes[key] = ir.ArrayAttr(tuple(each))


def parse_header(
    parser: Parser, attributes: dict[str, ir.Attribute], allow_variadic: bool = False
) -> FunctionHeader:
    """Read `(inputs) -> results`, and put `arg_attrs` and `res_attrs` into `attributes`."""
    arguments: list[Argument] = []
    is_variadic = False

    def typed() -> tuple[ir.Type, ir.DictionaryAttr]:
        type = parser.type()
        return type, ir.DictionaryAttr.of(parser.attr_dict()) if parser.peek("{") else _EMPTY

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
        use = parser.operand() if is_named else None
        if is_named:
            parser.expect(":")
        inputs.append(typed())
        location = parser.trailing_location()
        if use:
            arguments.append(Argument(*use, inputs[-1][0], location))

    inputs: list[tuple[ir.Type, ir.DictionaryAttr]] = []
    parser.bracketed("(", parameter, ")")
    results = []
    if parser.accept("->"):
        results = (
            parser.bracketed("(", typed, ")") if parser.peek("(") else [(parser.type(), _EMPTY)]
        )
    _keep(attributes, "arg_attrs", [dictionary for _, dictionary in inputs])
    _keep(attributes, "res_attrs", [dictionary for _, dictionary in results])
    input_types, result_types = (tuple([type for type, _ in pairs]) for pairs in (inputs, results))
    return FunctionHeader(arguments, input_types, result_types, is_variadic)


def parse_body(parser: Parser, header: FunctionHeader) -> ir.Region:
    """The body, or an empty region for a declaration."""
    if not parser.peek("{"):
        return ir.Region()
    start, body = parser.pos, parser.region(header.arguments)
    if body.is_empty:
        raise parser.op_error("expected non-empty function body", start)
    return body


def _suffixes(op: ir.Op, key: str, count: int) -> list[str]:
    array = op.attributes.get(key)
    each = array.items if isinstance(array, ir.ArrayAttr) else (_EMPTY,) * count
    return ["" if dictionary is _EMPTY else " " + dictionary.asm for dictionary in each]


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
