"""Named ops become `linalg.generic`."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import linalg
from irkit.dialects.linalg.building import ports_of, rewired
from irkit.rewrite import Declined, PatternSet, Rewrite, Rewriter, apply_greedily, define_pass

patterns = PatternSet()


def as_generic(op: linalg.Structured) -> linalg.Generic:
    """It takes the body of `op`."""
    return rewired(op.body, *ports_of(op), op.iterator_types)


@patterns.add
def generalize(op: linalg.Structured, rewriter: Rewriter) -> Rewrite:
    """A named op spells out its indexing maps, its loops and its body."""
    return Declined("it is generic already") if isinstance(op, linalg.Generic) else as_generic(op)


@define_pass("linalg-generalize-named-ops")
def linalg_generalize_named_ops(op: ir.Op) -> None:
    """Turn named ops into `linalg.generic`."""
    apply_greedily(op, patterns, top_down=False, share_blocks=True, may_loop=False)
