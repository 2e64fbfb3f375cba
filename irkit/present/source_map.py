"""Links ops to the lines that their locations name, in the files of one folder."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir.source import LINE_END

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_MAX_BYTES = 20_000_000


class SourceFolder:
    """Locations come from IR, which anyone may have written, so they never lead outside."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(os.path.realpath(Path(path).expanduser()))
        if not self.path.is_dir():
            raise ir.Error(f"the source folder '{os.fspath(path)}' is not a folder")
        self._files: dict[str, list[str] | None] = {}

    def lines(self, file: str) -> list[str] | None:
        """None unless it is a readable file in the folder, once links are followed."""
        if file not in self._files:
            self._files[file] = self._read(file)
        return self._files[file]

    def _read(self, file: str) -> list[str] | None:
        try:
            path = Path(os.path.realpath(self.path / file, strict=True))
            if not path.is_relative_to(self.path) or not path.is_file():
                return None
            if path.stat().st_size > _MAX_BYTES:
                return None
            text = path.read_text(encoding="utf-8-sig", errors="replace")
        except (OSError, ValueError):
            return None
        return LINE_END.split(text.removesuffix("\n"))


def _positions(location: ir.Location) -> Iterator[ir.FileLocation]:
    """Callees come before their callers. Aliases can share parts, so each is visited once."""
    pending, seen = [location], set()
    while pending:
        if (location := pending.pop()) not in seen:
            seen.add(location)
            if isinstance(location, ir.FileLocation):
                yield location
            pending += reversed(location.children())


class SourceMap:
    def __init__(self, ops: Iterable[ir.Op], folder: SourceFolder) -> None:
        self.folder = folder
        self.ops: dict[tuple[str, int], list[ir.Op]] = {}
        """The ops that come from each file and line."""
        for op in ops:
            for key in dict.fromkeys([(place.file, place.line) for place in self.places(op)]):
                self.ops.setdefault(key, []).append(op)

    def places(self, op: ir.Op) -> list[ir.FileLocation]:
        """Those of an op's positions that the folder has."""
        return [
            place
            for place in _positions(op.location)
            if 0 < place.line <= len(self.folder.lines(place.file) or ())
        ]
