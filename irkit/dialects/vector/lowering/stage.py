"""All the patterns that break vector ops down, as one set."""

from __future__ import annotations

from irkit import ir
from irkit.dialects import vector
from irkit.dialects.vector.lowering import masks, products, reshaping, rows, slices, transfers
from irkit.dialects.vector.simplify import masks as mask_rules
from irkit.dialects.vector.simplify import memory as memory_rules
from irkit.dialects.vector.simplify import rearranging as rearranging_rules
from irkit.rewrite import PatternSet, Rewrite, Rewriter

_CONTRACTIONS = {"dot": products.by_dot, "outerproduct": products.by_outer_product}
_TRANSPOSES = {"eltwise": PatternSet(), "shuffle1d": reshaping.by_shuffle}

_shortcuts = PatternSet()
"""The canonicalizations that spare the most work later."""
for _rule in (
    mask_rules.create_constant_mask,
    mask_rules.drop_needless_mask,
    memory_rules.read_nothing,
    memory_rules.write_nothing,
    memory_rules.access_everything,
    rearranging_rules.transpose_once,
):
    _shortcuts.add(_rule)


@_shortcuts.add
def slice_constant_mask(op: vector.ExtractStridedSlice, rewriter: Rewriter) -> Rewrite:
    """constant_mask(n)[a:b] -> constant_mask(n - a)"""
    is_constant = isinstance(op.source.op, vector.ConstantMask)
    return mask_rules.slice_mask(op, rewriter) if is_constant else None


def _strategy(name: str, strategies: dict[str, PatternSet], what: str) -> PatternSet:
    if name not in strategies:
        raise ir.Error(f"'{name}' is not a way to lower {what}: use {' or '.join(strategies)}")
    return strategies[name]


def simplifying_patterns(
    lane_type: ir.IntegerType, contractions: str, transposes: str
) -> PatternSet:
    """Leaves ops on 1-D vectors, extracts, inserts, shuffles and broadcasts of scalars."""
    return PatternSet(
        _shortcuts,
        _strategy(contractions, _CONTRACTIONS, "'vector.contract'"),
        _strategy(transposes, _TRANSPOSES, "'vector.transpose'"),
        *(module.patterns for module in (rows, products, masks, reshaping, transfers, slices)),
        masks.comparing_in(lane_type),
    )
