"""The options of `one-shot-bufferize`, once they are checked."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import bufferization

if TYPE_CHECKING:
    from collections.abc import Collection

INFERRED, IDENTITY, DYNAMIC = "infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"


def one_of(option: str, given: str, *choices: str) -> str:
    if given not in choices:
        error = ir.Diagnostic(f"'{given}' is not a valid value for '{option}'")
        raise ir.Error(error.suggest(f"it is one of: {', '.join(choices)}"))
    return given


@dataclass(frozen=True)
class Options:
    has_boundaries: bool
    boundary_layout: str
    unknown_layout: str
    alignment: int | None
    dialects: Collection[str]
    """If there are any, the ops of others stay as they are."""
    is_top_down: bool
    checks_parallel_regions: bool
    allows_new_buffers_from_loops: bool

    def admits(self, op: ir.Op) -> bool:
        return self.exclusion(op) is None

    def exclusion(self, op: ir.Op) -> str | None:
        """Why these options leave an op as it is, if they do."""
        if op.dialect == "func" and not self.has_boundaries:
            return "bufferize-function-boundaries is off"
        is_own = isinstance(op, bufferization.Border | bufferization.AllocTensor)
        if not self.dialects or op.dialect in self.dialects or is_own:
            return None
        return "its dialect is not in the dialect-filter"
