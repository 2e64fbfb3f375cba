"""Finds ops by their text, and by the names that they have in the user's file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.diffing.piecemeal import laying_out
from irkit.present.graph.nesting import with_signed_cases
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from irkit.present.graph.diagram import Subject
    from irkit.support.errands import Work
    from irkit.text.write.naming import Names

_SEARCHED = PrintOptions(local_scope=True, elide_elements_above=16)
_LABEL = re.compile(r"(\^[\w$.-]+)(?:\([^\n]*\))? *:\s*(?://.*\s*)*(?:%[^=]*=\s*)?").fullmatch
_LONGEST_LABEL = 2000
_LINES_AT_ONCE = 5000


def written_names(subject: Subject) -> list[str]:
    """What the user's file calls it, or its results."""
    if not isinstance(subject, ir.Block):
        values = subject.results if isinstance(subject, ir.Op) else [subject]
        return [value.name for value in values if value.name]
    if (first := subject.first) is None or first._source is None:
        return []
    text, end = first._source.text, first._offset
    label = _LABEL(text, max(text.rfind("^", max(end - _LONGEST_LABEL, 0), end), 0), end)
    return [label[1]] if label else []


def searched_lines(root: ir.Op, names: Names) -> Work[tuple[list[str], list[Subject | None]]]:
    """Lines to search, in the order of the text, and what each one leads to."""
    lines: list[str] = []
    subjects: list[Subject | None] = []
    seen: set[Subject] = set()
    listing = yield from laying_out(root, _SEARCHED, names)
    for number, (line, owner) in enumerate(zip(*listing, strict=True)):
        if not number % _LINES_AT_ONCE:
            yield
        declared: list[ir.BlockArgument] = []
        if isinstance(owner, ir.Block):
            line += " ".join(["", *written_names(owner)])
            declared += owner.arguments
        elif owner is not None and owner not in seen:
            seen.add(owner)
            line += "".join([f" {value.name} =" for value in owner._results if value.name])
            if len(owner._successors) > 1:
                line += with_signed_cases(owner, " 0: ^" * (len(owner._successors) - 1))
            for region in owner._regions:
                declared += () if region.is_empty else region.arguments
        lines.append(line)
        subjects.append(owner)
        for argument in declared:
            if argument.name and argument.name != names[argument]:
                lines.append(argument.name)
                subjects.append(argument)
    return lines, subjects
