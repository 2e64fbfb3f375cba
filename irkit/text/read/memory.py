"""What the parser has worked out before. Most of it holds in any text, so it serves later ones."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from irkit.ir import registry

if TYPE_CHECKING:
    from collections.abc import Hashable

Meaning = TypeVar("Meaning")

_MAX_LASTING = 5000


@cache
def _text_bound() -> re.Pattern[str]:
    """Matches an alias, a resource, or a type or attribute that a user may define again."""
    shipped = "|".join(registry.shipped_dialects())
    return re.compile(rf"[#!](?!(?:{shipped})\.)|distinct|dense_resource")


def holds_in_any_text(written: str) -> bool:
    return len(written) <= 1000 and not _text_bound().search(written)


@lru_cache(maxsize=32)
def _lasting(version: int, context: Hashable) -> tuple[dict[Hashable, Any], set[str]]:
    return {}, set()


class Memory(Generic[Meaning]):
    def __init__(self, *context: Hashable) -> None:
        """`context` is all else that decides what text means, such as the default dialect."""
        self.lasting: dict[Hashable, Meaning]
        self.lasting, self._met = _lasting(registry.syntax_version(), context)
        self.own: dict[Hashable, Meaning] = {}
        """What holds only in this text."""

    def find(self, key: Hashable) -> Meaning | None:
        return self.lasting.get(key) or self.own.get(key)

    def has_met(self, written: str) -> bool:
        """Whether this was asked before."""
        if written in self._met:
            return True
        if len(self._met) > _MAX_LASTING:
            self._met.clear()
        self._met.add(written)
        return False

    def keep(self, key: Hashable, meaning: Meaning, lasts: bool) -> None:
        if lasts and len(self.lasting) > _MAX_LASTING:
            self.lasting.clear()
        (self.lasting if lasts else self.own)[key] = meaning
