"""The aliases and locations of IR that a tool has printed, read without parsing it."""

from __future__ import annotations

import re

from irkit.text.read.scanner import STRING

ALIAS = re.compile(rf"{STRING}|(?<![\w$])([#!][A-Za-z_][\w$-]*+)(?![.<])")
DEFINITION = re.compile(r"([#!][\w$-]+) = (.*(?:(?<=[\[(,<{])\n.*|\n[\])>].*)*+)")
DEFINITIONS = re.compile(f"^{DEFINITION.pattern}", re.MULTILINE)
_LOCATION_START = re.compile(rf"{STRING}|(?<![=,]) loc\(")
_COMPOUND = re.compile(rf"callsite\(|fused(?:<.*?>(?=\[))?\[|{STRING}\(")
_SEPARATOR = re.compile(rf"{STRING}|[()\[\]]|, | at ")
_QUALIFIER = re.compile(r"\(#\w+\.[\w.]+(?=<)")
_BRACKET = re.compile(rf"{STRING}|[()]")


def unqualified(text: str) -> str:
    """Some ops print an attribute as its alias if it has one, and else without its name."""
    return _QUALIFIER.sub("(", text) if "(#" in text else text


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

    def define(self, name: str, text: str, longest: int = 20_000) -> bool:
        """False if it is too long to write out at each use."""
        if len(text := self.inline(text)) <= longest:
            self._texts[name] = text
        return name in self._texts

    def inline(self, text: str) -> str:
        if not self._texts or ("#" not in text and "!" not in text):
            return text
        return ALIAS.sub(lambda found: self._texts.get(found[0], found[0]), text)


def definitions_for(code: str, text: str) -> str:
    """Those of the aliases in `text` that a part of it needs."""
    needed, kept = set(ALIAS.findall(code)) - {""}, list[str]()
    for name, meaning in reversed(DEFINITIONS.findall(text) if needed else ()):
        if name in needed:
            needed.update(ALIAS.findall(meaning))
            kept.append(f"{name} = {meaning}\n")
    return "".join(reversed(kept))


def origins(location: str) -> list[str]:
    """The locations of the ops that one was made from, if its own says so: `location` is written
    out, and a fused one stands for each of its parts, and a call site for its callee."""
    if not (found := _COMPOUND.match(location)):
        return []
    parts, depth, start = [], 0, found.end()
    for mark in _SEPARATOR.finditer(location, start):
        depth += (mark[0] in "([") - (mark[0] in ")]")
        if depth < 0 or (not depth and mark[0] in (", ", " at ")):
            parts.append(location[start : mark.start()])
            start = mark.end()
            if depth < 0 or mark[0] == " at ":
                break
    return parts
