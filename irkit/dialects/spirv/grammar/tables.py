"""Reads the notation that the grammar's tables share."""

from __future__ import annotations

import re
from collections.abc import Iterator

Need = tuple[str, ...]
"""Capabilities, extensions or a version such as `v1.3`. Any one of them will do."""

_REPEATED = re.compile(r"(id|literal)([0-9]+)")


def entries(text: str) -> Iterator[tuple[str, str]]:
    """The two sides of each `names: facts;`."""
    for entry in text.split(";")[:-1]:
        names, _, facts = entry.partition(":")
        yield names, facts


def kinds_in(text: str) -> tuple[str, ...]:
    return tuple(_REPEATED.sub(lambda found: f"{found[1]} " * int(found[2]), text).split())


def needs_in(text: str) -> tuple[Need, ...]:
    """`x|y z` is x or y, and z."""
    return tuple([tuple(need.split("|")) for need in re.sub(r"\|\s+", "|", text).split()])


def need_table(text: str) -> dict[str, tuple[Need, ...]]:
    return {name: needs_in(needs) for names, needs in entries(text) for name in names.split()}
