"""Every structured op is its maps and its body. `irkit.interpret.tensors.nests` runs those."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.dialects import linalg
from irkit.interpret.semantics import emits, emits_family, leave, nothing
from irkit.interpret.tensors.nests import Nest

if TYPE_CHECKING:
    from irkit.interpret.compiler import Compiler

emits(linalg.Yield)(leave)
emits(linalg.Index)(nothing)  # the nest sets it


@emits_family(linalg.Structured)
def structured(op: linalg.Structured, code: Compiler) -> None:
    code.forbid_poison([x for x in op.operands if isinstance(x.type, ir.BaseMemRefType)])
    counters = {index.result: index.dim for index in op.index_ops}
    results = Nest(op.body, op.indexing_maps, op.body.arguments, counters).emit(code, op.operands)
    code.add(f"[{code.join(op.results)}] = {results}")
