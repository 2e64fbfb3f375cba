"""The aliases and locations of IR that a tool has printed, read without parsing it."""

from __future__ import annotations

import re

from irkit.text.read.scanner import STRING

TAG = "irkit:"
"""Starts the name in a location that says which op of the step before this op comes from."""

ALIAS = re.compile(rf"{STRING}|(?<![\w$])([#!][A-Za-z_][\w$-]*+)(?![.<])")
DEFINITION = re.compile(r"([#!][\w$-]+) = (.*)")
_LOCATION_START = re.compile(rf"{STRING}|(?<![=,]) loc\(")
_BRACKET = re.compile(rf"{STRING}|[()]")
_PLACE = re.compile(rf"{STRING}(?::[0-9]+:[0-9]+)?|#[\w$-]+")
_LONGEST_INLINED = 500


def split_resources(text: str) -> tuple[str, str]:
    """The ops with their aliases, and the `{-# ... #-}` section."""
    at = text.find("\n{-#")
    return (text, "") if at < 0 else (text[:at], text[at + 1 :])


def split_locations(line: str) -> tuple[str, str]:
    """The line without the locations of its op and arguments, and the one that ends it."""
    kept, at, last = [], 0, ""
    for found in _LOCATION_START.finditer(line) if " loc(" in line else ():
        if found[0][0] == '"' or found.start() < at:
            continue
        kept.append(line[at : found.start()])
        depth, at = 1, len(line)
        for bracket in _BRACKET.finditer(line, found.end()):
            depth += (bracket[0] == "(") - (bracket[0] == ")")
            if not depth:
                at = bracket.end()
                break
        last = line[found.end() : at - 1]
    return "".join(kept) + line[at:], last if at == len(line) else ""


class Aliases:
    """What each alias stands for, since `#map1` in one dump may be `#map2` in the next."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}
        self._places: dict[str, frozenset[str]] = {}

    def define(self, name: str, text: str) -> bool:
        """False if it is too long to write out at each use."""
        if text.startswith("loc("):
            self._places[name] = self.places(text)
        if len(text := self.inline(text)) <= _LONGEST_INLINED:
            self._texts[name] = text
        return name in self._texts or name in self._places

    def inline(self, line: str) -> str:
        if "#" not in line and "!" not in line:
            return line
        return ALIAS.sub(lambda found: self._texts.get(found[0], found[0]), line)

    def places(self, location: str) -> frozenset[str]:
        """The tags in a location, or if it has none, its names and positions in files."""
        if location in self._places:
            return self._places[location]
        places: set[str] = set()
        for piece in _PLACE.findall(location):
            places.update(self._places.get(piece, ()) if piece[0] == "#" else [piece])
        return frozenset([place for place in places if place.startswith(TAG, 1)] or places)
