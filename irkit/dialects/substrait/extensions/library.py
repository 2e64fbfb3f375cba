"""Finds the file that a plan's URN or URI means. An address is only ever compared, never opened."""

from __future__ import annotations

import os
import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects.substrait.extensions.model import STANDARD_URN

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit.dialects.substrait.extensions.model import Extension, Overload

_STANDARD_ADDRESS = re.compile(
    rf"(?:{STANDARD_URN}|/?|.*/substrait-io/substrait/.*/)(\w+)(?:\.yaml)?"
    r"|.*/substrait-io/substrait/.*/extensions/"
)
_FIRST = "functions_comparison", "functions_arithmetic"
"""Where several files have a function, these hold its plainest forms."""
_ONLY_BY_NAME = "functions_aggregate_decimal_output", "unsigned_integers"
"""Variants of other files' functions, which a plan has to ask for."""

_own: dict[str, Extension] = {}
"""The user's files, by URN and by URI."""


@cache
def _standard_texts() -> dict[str, str]:
    import substrait_extensions.extensions as package

    texts = {}
    for name in sorted(os.listdir(folder := next(iter(package.__path__)))):
        if name.endswith(".yaml") and not name.endswith("_schema.yaml"):
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                texts[name.removesuffix(".yaml")] = file.read()
    return {name: texts[name] for name in (*_FIRST, *texts)}


@cache
def _standard(name: str) -> Extension:
    from irkit.dialects.substrait.extensions.reading import read_extension

    return read_extension(ir.Source(_standard_texts()[name], f"{name}.yaml"), is_standard=True)


def standard_file(address: str) -> str | None:
    """Such as `functions_set`; empty for the folder of all standard files, None for any other."""
    if not (found := _STANDARD_ADDRESS.fullmatch(address)):
        return None
    return (found[1] or "") if found[1] is None or found[1] in _standard_texts() else None


def extension_at(address: str) -> Extension | None:
    """The one file that an address names, if irkit has it."""
    name = standard_file(address)
    return _own.get(address) or (_standard(name) if name else None)


def _in_standard_files(name: str) -> list[Overload]:
    mention = re.compile(rf"name: *[\"']?{re.escape(name)}\b")  # spares parsing the other files
    texts = _standard_texts()
    files = [file for file in texts if file not in _ONLY_BY_NAME and mention.search(texts[file])]
    return [overload for file in files for overload in _standard(file).functions.get(name, ())]


@lru_cache(maxsize=4096)
def find_overloads(address: str | None, name: str) -> Sequence[Overload]:
    """With no address, as from DataFusion, a function goes by its name alone."""
    if address is None:
        own = [each.functions.get(name, ()) for each in dict.fromkeys(_own.values())]
        return [overload for overloads in own for overload in overloads] or _in_standard_files(name)
    if (extension := extension_at(address)) and name in extension.functions:
        return extension.functions[name]
    return () if standard_file(address) is None else _in_standard_files(name)


def remove_extension(extension: Extension) -> None:
    for address in [address for address, each in _own.items() if each is extension]:
        del _own[address]
    find_overloads.cache_clear()


def add_extension(source: ir.Source, uri: str | None) -> Extension:
    """Notebook cells get re-run, so it replaces a file that has the same URN or URI."""
    from irkit.dialects.substrait.extensions.reading import read_extension

    extension = read_extension(source)
    if not (addresses := list(filter(None, [extension.urn, uri]))):
        error = ir.Diagnostic("the extension has no 'urn', so no plan can name it", source)
        raise ir.Error(error.suggest("add one, or pass the URI that plans use as uri=..."))
    if replaced := _own.get(addresses[0]):
        remove_extension(replaced)
    _own.update(dict.fromkeys(addresses, extension))
    find_overloads.cache_clear()
    return extension
