"""A fault, written up for whoever is to fix it."""

from __future__ import annotations

import json
import re
import shlex
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from irkit.debug.hunt.blame.report import SHOWN_DIFFERENCES
from irkit.support.wording import count

if TYPE_CHECKING:
    from collections.abc import Sequence

    from irkit import ir
    from irkit.debug.hunt.blame.differences import Difference

FILE = "reduced.mlir"
_METADATA = re.compile(
    r"\n*\{-#\s*external_resources: \{\s*mlir_reproducer: (?:(?!_resources).)*#-\}", re.DOTALL
)


def spell_argument(value: Any) -> str:
    """As `irkit run` reads it."""
    plain = np.asarray(value).tolist() if not isinstance(value, tuple) else value
    if isinstance(plain, float):
        return repr(plain)
    return json.dumps(plain, separators=(",", ":"), default=str)


def _fenced(language: str, text: str) -> str:
    return f"```{language}\n{text.rstrip()}\n```"


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """It prints as Markdown. `module` shows the fault with this `pipeline` and these `args`."""

    title: str
    module: ir.Op
    command: str
    pipeline: str = ""
    entry: str | None = None
    """None if the fault shows without a run, and empty for a Substrait plan."""
    args: tuple[Any, ...] = ()
    differences: Sequence[Difference] = ()
    failure: str = ""
    """What the passes said, or what stopped the run of their output."""
    check: str = ""
    """A command that compares the two runs."""

    def _comparison(self) -> list[str]:
        given = shlex.join(map(spell_argument, self.args))
        call = f"Calling `@{self.entry}`" + (f" with `{given}`" if given else "")
        call = call if self.entry else "On the tables that were given"
        rows = [("", "Expected, from the input", "Actual, from the output"), ("---",) * 3]
        rows += [(a, f"`{b}`", f"`{c}`") for a, b, c in self.differences[:SHOWN_DIFFERENCES]]
        table = ["| " + " | ".join([x.replace("|", "\\|") for x in row]) + " |" for row in rows]
        more = len(self.differences) - SHOWN_DIFFERENCES
        rest = [f"There {'is' if more == 1 else 'are'} at least {count(more, 'more difference')}."]
        return [f"{call}:", "\n".join(table), *rest * (more > 0)]

    def __repr__(self) -> str:
        text = _METADATA.sub("", str(self.module))  # a reproducer's pipeline is the old one
        parts = [f"### {self.title}", f"`{FILE}`:", _fenced("mlir", text)]
        parts.append(_fenced("sh", self.command))
        if self.entry is not None:
            parts += self._comparison()
        elif self.failure:
            parts.append("Expected: it succeeds. Actual:")
        if self.failure:
            parts += ["The run of the output stops:"] * (self.entry is not None)
            parts.append(_fenced("", self.failure))
        if self.check:
            parts += ["To compare the two runs:", _fenced("sh", self.check)]
        return "\n\n".join(parts)

    def _repr_markdown_(self) -> str:
        return repr(self)
