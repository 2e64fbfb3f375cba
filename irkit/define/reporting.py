"""Turns what the verifier finds into located diagnostics."""

from __future__ import annotations

import re

from irkit import ir

_SEARCH_WINDOW = 2000


def _span(op: ir.Op, culprit: ir.Value | ir.Type | None) -> tuple[int, int] | None:
    """Where the op's text spells the culprit, or failing that the op's own name."""
    if op._source is None:
        return None
    text, start = op._source.text, op._offset
    end = start + _SEARCH_WINDOW
    if op._next is not None and op._next._source is op._source and op._next._offset > start:
        end = min(end, op._next._offset)
    spelling = culprit.name if isinstance(culprit, ir.Value) else culprit and str(culprit)
    if spelling:
        pattern = re.compile(rf"(?<![\w%<.]){re.escape(spelling)}(?![\w$.#<-])")
        line_end = text.find("\n", start, end)
        found = list(pattern.finditer(text, start, end if line_end < 0 else line_end))
        found = found or list(pattern.finditer(text, start, end))[:1]
        if found:  # result types come last on the line
            return found[0 if isinstance(culprit, ir.Value) else -1].span()
    name = re.compile(r'"[^"\n]*"|[\w$.]+').match(text, start)
    return name and name.span()


def describe(op: ir.Op, fault: ir.Invalid) -> list[ir.Diagnostic]:
    place = fault.at or op
    prefix = f"'{place.name if isinstance(place, ir.Op) else op.name}' op "
    first = ir.Diagnostic.at(place, fault.message if fault.bare else prefix + fault.message)
    if isinstance(place, ir.Op):
        first.span = _span(place, fault.culprit)
    first.notes = [ir.Diagnostic.at(at or place, note, "note") for note, at in fault.notes]
    first.suggest(fault.advice)
    return [first, ir.Diagnostic.at(place, prefix + fault.then)] if fault.then else [first]


def _relation(definition: ir.Block, use: ir.Block) -> str:
    if definition is use:
        return "in the same block"
    if definition.region is use.region:
        return "in the same region"
    for outer, inner, word in (definition, use, "parent"), (use, definition, "child"):
        owner = inner.parent
        if owner and any(
            op.block and op.block.region is outer.region for op in (owner, *owner.ancestors())
        ):
            return f"in a {word} region"
    return "neither in a parent nor in a child region"


def describe_bad_use(op: ir.Op, position: int, isolated: ir.Op | None) -> ir.Diagnostic:
    """A use that crosses into the `isolated` op, or else one that is not dominated."""
    value = op.operands[position]
    if isolated is not None:
        notes = [("required by region isolation constraints", isolated)]
        fault = ir.Invalid("using value defined outside the region", culprit=value, notes=notes)
        return describe(op, fault)[0]
    home, message = value.block, f"operand #{position} does not dominate this use"
    note: tuple[str, ir.Op | ir.BlockArgument | None]
    if home is None or home.region is None or op.block is None:
        note = "what defines it was erased, or never inserted", value.op
    elif isinstance(value, ir.BlockArgument):
        where = f"block #{home.region.blocks.index(home)} {_relation(home, op.block)}"
        note = f"operand defined as a block argument ({where})", home.parent or value
    else:
        note = f"operand defined here (op {_relation(home, op.block)})", value.op
    return describe(op, ir.Invalid(message, culprit=value, bare=True, notes=[note]))[0]
