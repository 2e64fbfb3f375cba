"""Tells which functions of two modules are the same, with no printing and no outline."""

from __future__ import annotations

import re
from collections import Counter
from itertools import chain, count
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.debug.diffing.outline import SYMBOL
from irkit.ir import links
from irkit.ir.interned import MARKER, marked
from irkit.ir.symbols import symbol_name

if TYPE_CHECKING:
    from collections.abc import Iterable

    from irkit.support.errands import Work

RESOURCE = "dense_resource<"
_FUNCTION = re.compile(rf'\n  "?[\w.]+"?{SYMBOL}[^\n]*\{{(?=\n)')


class Part(NamedTuple):
    """An op at the top of a module."""

    symbol: str | None
    """Only of one that can be read alone."""
    size: int
    """In ops or in lines."""
    content: Any
    """Its text, or its fingerprint."""


class Glance(NamedTuple):
    """Two that are equal are of modules that print the same."""

    frame: Any
    """All the text, or the fingerprint of the outermost op."""
    parts: list[Part]
    """Those of a text are cut out only if they are asked for."""

    @property
    def size(self) -> int:
        is_text = isinstance(self.frame, str)
        return self.frame.count("\n") if is_text else sum([part.size for part in self.parts])

    def functions(self) -> dict[str, Part]:
        parts = list(_functions_in(self.frame)) if isinstance(self.frame, str) else self.parts
        counts = Counter([part.symbol for part in parts])
        return {x.symbol: x for x in parts if x.symbol and counts[x.symbol] == 1}

    def names_resource(self) -> bool:
        if isinstance(self.frame, str):
            return RESOURCE in self.frame
        prints = [self.frame, *[part.content for part in self.parts]]
        entries = {id(each): each for x in prints for each in x.attributes}.values()
        attributes = {value for each in entries for value in each.values()}
        return _names_resource(attributes.union(*[x.types for x in prints]))


def _spell_around_bulk(attribute: ir.Attribute) -> str:
    if isinstance(attribute, ir.ResourceElementsAttr):
        return RESOURCE
    return attribute.type.asm if isinstance(attribute, ir.ElementsAttr) else attribute.spell()


def _names_resource(attributes: Iterable[ir.Attribute]) -> bool:
    text = " ".join([x.asm for x in attributes if not isinstance(x, ir.IntegerAttr | ir.FloatAttr)])
    while RESOURCE not in text and (keys := set(MARKER.findall(text))):
        text = " ".join([_spell_around_bulk(marked[key]) for key in keys])
    return RESOURCE in text


class _Fingerprint(NamedTuple):
    """All that the printer reads of some ops, with a number in place of each link."""

    attributes: list[Any]
    types: list[ir.Type]
    rest: list[object]


def _column(name: str, items: Iterable[object]) -> list[Any]:
    return list(map(attrgetter(name), items))


def _fingerprinting(ops: list[ir.Op]) -> Work[_Fingerprint]:
    regions = list(chain.from_iterable(_column("_regions", ops)))
    blocks = list(chain.from_iterable(map(links.nodes, regions)))
    defined = _column("_results", ops) + _column("_arguments", blocks)
    values = list(chain.from_iterable(defined))
    numbers = dict(zip(chain(ops, regions, blocks, values), count()))
    yield
    used = _column("_operands", ops) + _column("_successors", ops)
    linked = chain(_column("_parent", chain(ops[1:], regions, blocks)), *used)
    targets = list(map(numbers.get, linked))
    yield
    rest: list[object] = [targets, list(map(len, defined + used)), list(map(type, ops))]
    # What is defined elsewhere has no number, so it must equal nothing.
    rest += _column("name", values), object() if None in targets else None
    return _Fingerprint(_column("_attributes", ops), _column("_type", values), rest)


def _functions_in(text: str) -> Iterable[Part]:
    at = 0
    while (head := _FUNCTION.search(text, at)) and (end := text.find("\n  }", head.end())) >= 0:
        code = text[head.start() + 1 : (at := text.find("\n", end + 1))]
        if at < 0:
            return
        if not code.endswith("{"):  # else it has further regions
            yield Part((head[1] or head[2]).strip('"'), code.count("\n"), code)


def glancing(module: ir.Op | str) -> Work[Glance]:
    if isinstance(module, str):
        return Glance(module, [])
    tops = module.children()
    frame = yield from _fingerprinting([module])
    frame.rest.append(module._source.resources if module._source else {})
    frame.rest.append([len(links.nodes(x)) for region in module._regions for x in region])
    parts = []
    for top in tops:
        content = yield from _fingerprinting(ops := top.walk())
        is_alone = top.is_isolated and not (top._operands or top._results)
        parts.append(Part(symbol_name(top) if is_alone else None, len(ops), content))
    return Glance(frame, parts)
