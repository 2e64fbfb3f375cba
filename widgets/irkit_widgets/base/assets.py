"""A view's script and style sheet, packed with those of the modules that it imports.

anywidget loads a script from a string, where a relative import has nothing to resolve against. So
the modules travel as text, and `linker.js` gives each a URL in the browser.
"""

from __future__ import annotations

import re
from pathlib import Path

from irkit_widgets.base.rows import COLOURS

_PACKAGE = Path(__file__).resolve().parents[1]
_IMPORTED = re.compile(
    r"""^(?:import|(?:import|export)\s[\w$\s,{}*]*\bfrom)\s*["'](\.\.?/[^"']+)["']""", re.MULTILINE
)
_COMMENT = re.compile(
    r"""^[ ]*(?: //.* | /\*(?s:(?!\*/).)*\*/ )\n  # on lines of its own
      | /\*\*[ ]@type[ ].*?\*/[ ]                # or a type within a line""",
    re.MULTILINE | re.VERBOSE,
)
_INDENT = re.compile(r"^\s+", re.MULTILINE)
_SPECIAL_IN_LITERAL = re.compile(r"\\|`|\$(?=\{)|(?<=<)[/!]")
"""With what could end a `<script>`, or keep it from ending."""


def _read(file: Path) -> str:
    """Without comments, since it is sent again for every widget."""
    return _COMMENT.sub("", file.read_text(encoding="utf-8"))


def _gather(file: Path, modules: dict[Path, list[str | Path]], importers: list[Path]) -> None:
    """Add a module after those that it imports: its text, with each import's file in its place."""
    if file in importers:
        circle = " -> ".join([module.name for module in [*importers, file]])
        raise ImportError(f"a view's modules cannot import each other in a circle: {circle}")
    if file in modules:
        return
    text, end = _read(file), 0
    parts: list[str | Path] = []
    for found in _IMPORTED.finditer(text):
        imported = (file.parent / found[1]).resolve()
        _gather(imported, modules, [*importers, file])
        parts += [text[end : found.start(1)], imported]
        end = found.end(1)
    modules[file] = [*parts, text[end:]]


def _script(modules: dict[Path, list[str | Path]]) -> str:
    def spell(part: str | Path) -> str:
        if isinstance(part, Path):
            return str(list(modules).index(part))
        return "`" + _SPECIAL_IN_LITERAL.sub(r"\\\g<0>", part) + "`"

    packed = ",".join([f"[{','.join(map(spell, parts))}]" for parts in modules.values()])
    return f"{_read(_PACKAGE / 'base/linker.js')}export default asWidget(link([{packed}]));\n"


def _palette() -> list[str]:
    return [
        f".irkit {{ --{style}: color-mix(in oklab, {colour} 85%, var(--ink)); "
        f"--pure-{style}: {colour}; .ir-{style} {{ color: var(--{style}); }} }}\n"
        for style, colour in COLOURS.items()
    ]


def _sheets(modules: dict[Path, list[str | Path]]) -> list[Path]:
    return list(filter(Path.exists, [module.with_suffix(".css") for module in modules]))


def _style(modules: dict[Path, list[str | Path]]) -> str:
    return "".join(_palette() + [_INDENT.sub("", _read(file)) for file in _sheets(modules)])


def assets(entry: str | Path) -> tuple[str, str]:
    """The `_esm` and `_css` of a script, whose path is absolute or starts at `irkit_widgets`."""
    modules: dict[Path, list[str | Path]] = {}
    _gather((_PACKAGE / entry).resolve(), modules, [])
    return _script(modules), _style(modules)


def lab_sheets() -> dict[Path, str]:
    """The extension has no kernel to pack these views' styles, so it loads them from these."""
    modules: dict[Path, list[str | Path]] = {}
    for view in "stepper", "editor":
        _gather(_PACKAGE / view / "view.js", modules, [])
    paths = [f"../{file.relative_to(_PACKAGE).as_posix()}" for file in _sheets(modules)]
    imports = [f'@import "{path}";\n' for path in ["palette.css", *paths]]
    heading = "/* Written by `python -m irkit_widgets.base.assets`. */\n"
    sheets = {"saved.css": imports, "palette.css": _palette()}
    return {_PACKAGE / "lab" / name: "".join([heading, *lines]) for name, lines in sheets.items()}


if __name__ == "__main__":
    for sheet, text in lab_sheets().items():
        sheet.write_text(text, encoding="utf-8")
