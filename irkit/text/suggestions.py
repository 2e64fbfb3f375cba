"""Advice for misspelt names, and for spellings from older versions of MLIR."""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit.ir import registry

if TYPE_CHECKING:
    from collections.abc import Iterable

RETIRED_PREFIXES = ("std", "spv", "loop")

_RENAMED = {
    "select": "arith.select",
    "constant": "arith.constant",
    "splat": "vector.broadcast",
    "vector.splat": "vector.broadcast",
    "vector.extractelement": "vector.extract",
    "vector.insertelement": "vector.insert",
    "memref_cast": "memref.cast",
    "and": "arith.andi",
    "or": "arith.ori",
    "xor": "arith.xori",
    "divi_signed": "arith.divsi",
    "divi_unsigned": "arith.divui",
    "remi_signed": "arith.remsi",
    "remi_unsigned": "arith.remui",
    "shift_left": "arith.shli",
    "shift_right_signed": "arith.shrsi",
    "shift_right_unsigned": "arith.shrui",
    "sexti": "arith.extsi",
    "zexti": "arith.extui",
    "fpext": "arith.extf",
    "fptrunc": "arith.truncf",
    "arith.maxf": "arith.maximumf",
    "arith.minf": "arith.minimumf",
    "math.abs": "math.absf",
    "affine.terminator": "affine.yield",
    "llvm.mlir.null": "llvm.mlir.zero",
    "llvm.mlir.cast": "builtin.unrealized_conversion_cast",
    "builtin.func": "func.func",
}
_HEIRS_OF_STD = ("func", "arith", "cf", "memref", "math")
_PREFIX_OPTIONAL = ("builtin.", "func.")


def did_you_mean(word: str, candidates: Iterable[str]) -> str | None:
    """Of candidates that are equally close, the first wins."""
    import difflib

    def likeness(candidate: str) -> float:
        return difflib.SequenceMatcher(None, candidate, word).ratio()

    known = list(candidates)
    close = sorted(difflib.get_close_matches(word, known, cutoff=0.7), key=known.index)
    return f"did you mean '{max(close, key=likeness)}'?" if close else None


def _modern_name(name: str) -> str | None:
    prefix, _, rest = name.partition(".")
    if prefix == "spv":
        return "spirv." + rest.replace("GLSL.", "GL.").replace("OCL.", "CL.")
    if prefix == "loop":
        return "scf." + rest
    bare = name.removeprefix("std.")
    heirs = (f"{dialect}.{bare}" for dialect in _HEIRS_OF_STD)
    return _RENAMED.get(bare) or next(filter(registry.find_op, heirs), None)


def advise_on_op(name: str) -> str | None:
    """What to write instead of an op name that nothing has declared."""
    if modern := _modern_name(name):
        return f"'{name}' is a spelling from older MLIR: write '{modern}'"
    registry.load_all()
    unprefixed = [op.partition(".")[2] for op in registry.ops if op.startswith(_PREFIX_OPTIONAL)]
    return did_you_mean(name, registry.ops if "." in name else [*unprefixed, *registry.ops])
