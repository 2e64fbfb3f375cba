"""The dumps in a log, a compressed log, or a folder."""

from __future__ import annotations

import codecs
import re
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.tools.logs.dumps import Dump, dumps_in
from irkit.formats.files import read_bytes, read_compressed

if TYPE_CHECKING:
    from pathlib import Path

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_COUNTS = re.compile(r"(?:[0-9]+_)+")
_PHASE = re.compile(r"(?:^|[._-])([0-9]+)(?:[._-](.*))?$")


def tidy(log: str) -> str:
    log = log.replace("\N{NO-BREAK SPACE}", " ")  # as in a log copied from a web page
    log = _COLOUR.sub("", log) if "\x1b" in log else log
    return log.replace("\r\n", "\n").replace("\r", "\n") if "\r" in log else log


def _read(path: Path) -> str:
    data = read_compressed(str(path)) or read_bytes(str(path))
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # as PowerShell redirects
        return tidy(data.decode("utf-16", "replace"))
    return tidy(data.decode("utf-8-sig", "surrogateescape"))


def _tree(files: list[Path]) -> list[Dump]:
    """A file's name starts with how many dumps each op around it has had, and then its own."""
    counted = [
        (tuple(map(int, found[0].split("_")[:-1])), file)
        for file in files
        if (found := _COUNTS.match(file.name))
    ]
    top = min([len(file.parts) for _, file in counted], default=0)
    counted.sort(key=lambda f: (f[0][0], f[1].parent.parts[top - 1 : top], f[0], f[1]))
    dumps = []
    for counts, file in counted:
        for dump in dumps_in(_read(file)):
            dump.looks_whole = len(counts) == 1
            dumps.append(dump)
    return dumps


def _phases(files: list[Path]) -> list[Dump]:
    """Whole modules, in files such as `model.3.flow.mlir` or `03-flow.mlir`."""
    stems = {file: file.name[: file.name.lower().rindex(".mlir")] for file in files}
    numbered = []
    for file, stem in stems.items():
        if found := re.search(r"\.([0-9]+)\.([^.]+)$", stem) or _PHASE.search(stem):
            numbered.append((stem[: found.start()], int(found[1]), found[2] or stem, file))
    dumps = []
    for _, _, name, file in sorted(numbered):
        text = _read(file)
        dumps.append(Dump(text, 0, len(text), name))
        dumps[-1].looks_whole = True
    return dumps


def find_dumps(path: Path) -> list[Dump]:
    if path.is_dir():
        suffixes = ".mlir", ".mlir.gz", ".mlir.xz"
        files = sorted(x for x in path.rglob("*") if x.name.lower().endswith(suffixes))
        dumps = _tree(files) or _phases([file for file in files if file.parent == path])
    else:
        dumps = list(dumps_in(_read(path)))
    if not dumps:
        advice = "run the tool with --mlir-print-ir-after-all, and save its standard error"
        raise ir.Error(ir.Diagnostic(f"found no IR dump in '{path}'").suggest(advice))
    return dumps
