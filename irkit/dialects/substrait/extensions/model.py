"""What an extension file says."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from irkit.dialects.substrait.extensions.patterns import Pattern

STANDARD_URN = "extension:io.substrait:"
_URN = re.compile(r"extension:[^:\s]+:[^:\s]+")


def is_urn(text: str) -> bool:
    return bool(_URN.fullmatch(text))


class Argument(NamedTuple):
    kind: str
    """`value`, `type` or `options`."""
    name: str
    text: str
    """Its type or its options, as the file spells them."""
    pattern: Pattern | None = None
    options: Sequence[str] = ()
    is_constant: bool = False


@dataclass(frozen=True, eq=False)
class Overload:
    """One of a function's `impls`."""

    name: str
    kind: str
    """`scalar`, `aggregate` or `window`."""
    urn: str
    description: str
    arguments: Sequence[Argument]
    repeats: range | None
    """How often the last argument may come, if it is variadic."""
    is_consistent: bool
    """Whether all repeats have one type."""
    options: Mapping[str, Sequence[str]]
    nullability: str
    is_deterministic: bool
    result: Pattern
    result_text: str
    intermediate: Pattern | None

    @property
    def is_standard(self) -> bool:
        return self.urn.startswith(STANDARD_URN)

    @cached_property
    def signature(self) -> str:
        """Such as `dec_dec`."""
        return "_".join([a.pattern.short_name if a.pattern else "req" for a in self.arguments])

    def __str__(self) -> str:
        listed = [f"{a.name}: {a.text}" if a.name else a.text for a in self.arguments]
        listed += ["…"] * bool(self.repeats)
        return f"{self.name}({', '.join(listed)}) -> {self.result_text}"


@dataclass(frozen=True, eq=False, repr=False)
class Extension:
    urn: str
    """Empty for a file from before the spec had URNs."""
    functions: Mapping[str, Sequence[Overload]]

    def __repr__(self) -> str:
        return f"<{self.urn or 'extension'}: {', '.join(self.functions) or 'no functions'}>"
