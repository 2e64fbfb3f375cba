"""Spells what depends on the whole file: aliases, distinct ids, large constants, resources."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.elements import UNTYPED
from irkit.ir.interned import MARKER, marked
from irkit.ir.strings import bare_or_quoted
from irkit.text.write.printer import QUIET

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from irkit.ir.elements import Resource
    from irkit.support.errands import Work
    from irkit.text.write.printer import PrintOptions

_ALIASES_AT_ONCE = 5000
_MENTION = re.compile(f"(?<!{QUIET}){MARKER.pattern}")
_ANY_MARKER = re.compile(f"{QUIET}?{MARKER.pattern}({UNTYPED})?")


def _mentioned_in(text: str) -> list[ir.Attribute]:
    if "\x01" not in text:
        return []
    return [marked[key] for key in dict.fromkeys(_MENTION.findall(text))]


def _stored_size(elements: ir.DenseElementsAttr | ir.SparseElementsAttr) -> int:
    if isinstance(elements, ir.SparseElementsAttr):
        return max(len(elements.indices.data), len(elements.values.data))
    return len(elements.data)


class LateSpelling:
    """Fills in the markers that attributes left in the printed text."""

    def __init__(self, options: PrintOptions) -> None:
        self.options = options
        self.aliases: dict[ir.Attribute, str] = {}
        self._depths: dict[ir.Attribute, int] = {}
        self._children: dict[ir.Attribute, list[ir.Attribute]] = {}
        self._needed_early: set[ir.Attribute] = set()
        self._distinct: dict[ir.Attribute, int] = {}
        self._resources: dict[Resource, str] = {}
        self._spellings: dict[ir.Attribute, str] = {}
        self._filled: dict[str, str] = {}

    def meet(self, mentions: Iterable[str | ir.Location]) -> None:
        """A location is a mention by an op's `loc`."""
        for mention in mentions:
            is_text = isinstance(mention, str)
            for attribute in _mentioned_in(mention) if isinstance(mention, str) else [mention]:
                self._visit(attribute)
                if is_text:
                    self._mark_early(attribute)

    def choosing_aliases(self) -> Work[None]:
        """Name attributes in the order they were met."""
        stems = {attribute: stem for attribute in self._depths if (stem := attribute.alias())}
        counts: Counter[str] = Counter()
        for attribute in sorted(stems, key=lambda a: (self._depths[a], a.sigil, stems[a])):
            if not len(self.aliases) % _ALIASES_AT_ONCE:
                yield
            name = attribute.sigil + stems[attribute]
            suffix = f"{'_' * name[-1].isdigit()}{counts[name]}" if counts[name] else ""
            self.aliases[attribute] = name + suffix
            counts[name] += 1

    def _visit(self, attribute: ir.Attribute) -> int:
        if attribute not in self._depths:
            self._depths[attribute] = 0
            if isinstance(attribute, ir.Location):
                children = _mentioned_in(attribute.spell(lambda child: child.asm))
            elif isinstance(attribute, ir.ElementsAttr):
                children = _mentioned_in(attribute.type.asm)
            else:
                children = _mentioned_in(self._spellings.setdefault(attribute, attribute.spell()))
            self._children[attribute] = children
            deepest = max(map(self._visit, children)) if children else 0
            self._depths[attribute] = deepest + 1 if deepest or attribute.alias() else 0
            if isinstance(attribute, ir.Type):  # a type alias cannot be used before its definition
                self._mark_early(attribute)
        return self._depths[attribute]

    def _mark_early(self, attribute: ir.Attribute) -> None:
        if attribute not in self._needed_early:
            self._needed_early.add(attribute)
            for child in self._children[attribute]:
                self._mark_early(child)

    def definitions(self, early: bool) -> Iterator[str]:
        """The alias definitions above the ops, or those only locations use, which go below."""
        return (
            f"{alias} = {self.in_full(attribute)}"
            for attribute, alias in self.aliases.items()
            if early == (attribute in self._needed_early)
        )

    def fill(self, text: str) -> str:
        return _ANY_MARKER.sub(self._spell, text) if "\x01" in text else text

    def _spell(self, marker: re.Match[str]) -> str:
        key, attribute = marker[1], marked[marker[1]]
        if key not in self._filled:
            self._filled[key] = self.aliases.get(attribute) or self.in_full(attribute)
        if marker[2] and isinstance(attribute, ir.ElementsAttr):
            return self._filled[key].removesuffix(f" : {self.fill(attribute.type.asm)}")
        return self._filled[key]

    def location(self, location: ir.Location) -> str:
        """What stands inside `loc(...)`."""
        return self.aliases.get(location) or self.fill(location.spell_inner(self.location))

    def in_full(self, attribute: ir.Attribute) -> str:
        if isinstance(attribute, ir.Location):
            return self.fill(attribute.spell(self.location))
        if isinstance(attribute, ir.DistinctAttr):
            return self.fill(
                attribute.spell(self._distinct.setdefault(attribute, len(self._distinct)))
            )
        if isinstance(attribute, ir.ResourceElementsAttr):
            return self.fill(attribute.spell(self._resource_key(attribute.resource)))
        if isinstance(attribute, ir.DenseElementsAttr | ir.SparseElementsAttr):
            limit = self.options.elide_elements_above
            if limit is not None and _stored_size(attribute) > max(limit, 1):
                return self.fill(f"dense_resource<__elided__> : {attribute.type.asm}")
            return self.fill(attribute.spell(self.options.hex_elements_above))
        return self.fill(self._spellings.get(attribute) or attribute.spell())

    def _resource_key(self, resource: Resource) -> str:
        """Blobs from different files may share a key, so later ones get a suffix."""
        if resource not in self._resources:
            key, taken = resource.key, set(self._resources.values())
            while key in taken and resource.blob is not None:
                key = f"{resource.key}_{len(taken)}" if key == resource.key else key + "_"
            self._resources[resource] = key
        return self._resources[resource]

    def trailer(self, carried: Mapping[str, Mapping[str, Mapping[str, str]]]) -> list[str]:
        """The `{-# ... #-}` section, with the blobs in use and the `carried` entries."""
        if not self._resources and not carried:
            return []
        limit = self.options.elide_resources_above
        blobs = {
            key: f'"0x{resource.blob.hex().upper()}"'
            for resource, key in self._resources.items()
            if resource.blob is not None and (limit is None or 2 * len(resource.blob) + 4 <= limit)
        }
        sections = {"dialect_resources": {}, **carried}
        if blobs:
            sections["dialect_resources"] = {"builtin": blobs, **sections["dialect_resources"]}
        body = _nested({name: groups for name, groups in sections.items() if groups}, "  ")
        has_blobs = any(resource.blob is not None for resource in self._resources)
        return ["", "{-#", *body.split("\n"), "#-}"] if body or has_blobs else []


def _nested(entries: Mapping[str, object], indent: str) -> str:
    return ",\n".join(
        f"{indent}{bare_or_quoted(key)}: "
        + (
            f"{{\n{_nested(value, indent + '  ')}\n{indent}}}"
            if isinstance(value, dict)
            else str(value)
        )
        for key, value in entries.items()
    )
