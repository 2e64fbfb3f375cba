"""`linalg-fuse-elementwise-ops`: a chain of generic ops on tensors becomes one loop nest."""

from __future__ import annotations

from irkit import ir
from irkit.dialects.linalg.fusion import constants, operands, producers, reshapes
from irkit.rewrite import PatternSet, apply_greedily, define_pass, simplify

_TIDYING = (
    *("erase_identity", "erase_empty_nest", "infer_static_sizes", "cast_init_instead"),
    "absorb_relayout_casts",
)
_TIDIED = ("affine.apply", "tensor.expand_shape", "tensor.collapse_shape")


def _tidies(op: str, pattern: str) -> bool:
    """The canonicalizations that MLIR runs along with fusion."""
    if pattern == "erase_identity":
        return op == "linalg.generic"
    return pattern in _TIDYING or (op in _TIDIED and pattern != "reshape_before_fill")


patterns = PatternSet(
    producers.patterns,
    constants.inlining,
    operands.patterns,
    reshapes.patterns,
    simplify.only(_tidies),
    constants.folding,
)


@define_pass("linalg-fuse-elementwise-ops")
def linalg_fuse_elementwise_ops(op: ir.Op) -> None:
    """Fuse each elementwise `linalg.generic` on tensors into the one op that uses its result."""
    apply_greedily(op, patterns, share_blocks=True)
    if any(map(producers.is_large, op.walk())):
        apply_greedily(op, PatternSet(patterns, producers.leftovers), share_blocks=True)
