"""Gives ops that irkit only keeps as text their true types and attributes, from a generic form."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import TYPE_CHECKING

from irkit import ir
from irkit.formats.files import read_bytes
from irkit.ir import journal
from irkit.ir.op import UNKNOWN_PROPERTIES
from irkit.support.sequences import line_up
from irkit.text.read.file import parse_module
from irkit.text.syntax.templates import template_of, unknown_type

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from irkit.debug.tools.tool import Tool

_WEIGHTS = re.compile(r'"0x[0-9A-Fa-f]{1000,}+"')
_ELIDED = '"0x..."'


def _copy_types(values: Sequence[ir.Value], models: Sequence[ir.Value]) -> None:
    for value, model in zip(values, models, strict=True) if len(values) == len(models) else ():
        if value.type is unknown_type:
            value.set_type(model.type)


def _complete(op: ir.Op, model: ir.Op) -> list[tuple[ir.Op, ir.Op]]:
    """Gives the pairs of ops inside. Custom syntax may leave out terminators and whole regions."""
    _copy_types(op.results, model.results)
    if len({operand.type for operand in model.operands}) == 1:  # the text may reorder them
        _copy_types(op.operands, model.operands)
    if template_of(op):
        given = dict(model.attributes)
        properties = given.pop(UNKNOWN_PROPERTIES, None)
        given |= properties.mapping if isinstance(properties, ir.DictionaryAttr) else {}
        op.with_attributes({key: x for key, x in given.items() if key not in op.attributes})
    blocks = [[block for region in x.regions for block in region] for x in (op, model)]
    pairs = []
    for block, other in zip(*blocks, strict=True) if len(blocks[0]) == len(blocks[1]) else ():
        if len({argument.type for argument in other.arguments}) == 1:  # else their uses tell
            _copy_types(block.arguments, other.arguments)
        ours, theirs = block.ops, other.ops
        names = [x.name for x in ours], [x.name for x in theirs]
        pairs += [(ours[i], theirs[j]) for i, j in line_up([names])]
    return pairs


def read_printed(source: ir.Source, generic_form: Callable[[], str | None]) -> ir.Op:
    """What a compiler has printed, and so has verified by its own rules.

    `generic_form` gives the same IR so, and is asked only if some op is kept as text.
    """
    module = parse_module(source, verify=False, lenient=True)
    if any(map(template_of, module.walk())) and (text := generic_form()):
        try:
            pending = [(module, parse_module(ir.Source(text), verify=False, lenient=True))]
        except ir.Error:
            return module
        with journal.recording(None):
            while pending:
                pending += _complete(*pending.pop())
    return module


def forget_weights(module: ir.Op, source: ir.Source) -> None:
    """Shorten the large constants in the text that a module was read from.

    In hex they take twice the room of the numbers, which the module holds anyway.
    """
    ends, cuts, kept = [0], [0], []
    for found in _WEIGHTS.finditer(source.text):
        kept.append(source.text[ends[-1] : found.start()] + _ELIDED)
        ends.append(found.end())
        cuts.append(cuts[-1] + found.end() - found.start() - len(_ELIDED))
    if not kept:
        return
    short = ir.Source("".join([*kept, source.text[ends[-1] :]]), source.name)
    short.resources = source.resources
    for op in module.walk():
        arguments = [x for region in op.regions for block in region for x in block.arguments]
        for item in list[ir.Op | ir.BlockArgument]([op, *arguments]):
            if item._source is source:
                item._source = short
                item._offset -= cuts[bisect_right(ends, item._offset) - 1]


def generic_form(tool: Tool, given: str | bytes) -> str | None:
    outcome = tool.run(given, "--mlir-print-op-generic")
    return None if outcome.failed else outcome.output


def contents(path: str) -> str | bytes:
    """Of a file for a tool: its text, or its bytes if it is bytecode."""
    data = read_bytes(path)
    return data if data.startswith(b"ML\xefR") else data.decode("utf-8-sig", "surrogateescape")


def read_through(tool: Tool, name: str) -> ir.Op:
    """What a tool makes of a file of text or bytecode."""
    given = contents(name)
    if (outcome := tool.run(given, "--mlir-print-debuginfo")).failed:
        sources = {"<stdin>": ir.Source(given, name)} if isinstance(given, str) else {}
        raise ir.Error(*outcome.diagnostics(sources))
    text = outcome.output.replace('loc("<stdin>":', f"loc({ir.StringAttr(name)}:")
    source = ir.Source(text, f"<{name}, as {tool.name} prints it>")
    return read_printed(source, lambda: generic_form(tool, given))
