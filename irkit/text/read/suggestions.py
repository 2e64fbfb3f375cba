"""Advice for misspelt names, spellings from older versions of MLIR, and text that is not MLIR."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from typing import TYPE_CHECKING

from irkit.ir import registry

if TYPE_CHECKING:
    from collections.abc import Iterable

RETIRED_PREFIXES = ("std", "spv", "loop")
_OTHER_DIALECTS = frozenset(
    """acc amdgpu amx arc arm_neon arm_sme arm_sve async bufferization calyx check chlo cir comb
    complex cuf dlti emitc fir firrtl flow fsm gpu hal hlfir hw index irdl krnl linalg llhd lmhlo
    ltl memref_ext mesh mhlo ml_program mpi nvgpu nvvm om omp onnx pdl pdl_interp ptr quant rocdl
    sdy seq shape shard sim smt sparse_tensor stablehlo stream sv tensor test tf tfl torch tosa
    transform tt ttg util vhlo vm wasmssa x86vector xegpu xevm""".split()  # noqa: SIM905
)
"""Real dialects, in MLIR or built on it. None is a misspelling, however like one of ours."""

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
_LONGEST_SLIP = 200

# Bytes that are not UTF-8 are lone surrogates here, or Latin-1 if the caller decoded them so.
_NOT_MLIR = {
    "ML[\xef\udcef]R": (
        "this is MLIR bytecode: have a tool that knows its dialects read it, as in "
        "irkit.load(FILE, tool=TOOL) or `TOOL FILE -o FILE.mlir`. mlir-opt knows LLVM's, and "
        "stablehlo-opt and iree-opt know StableHLO"
    ),
    "[\xfe\xff\udcfe\udcff]{2}|[^\0]\0[^\0]\0": (
        "this is UTF-16, as PowerShell's `>` writes it: save it as UTF-8, or use the tool's `-o`"
    ),
    "\x03\x02#\x07|\x07#\x02\x03": (
        "this is a SPIR-V binary: load it from a .spv file, or use "
        "`irkit-translate --deserialize-spirv`"
    ),
    "\x1f[\x8b\udc8b]": "this is compressed with gzip: unpack it first",
    r'\s*\{\s*"': (
        "this is JSON: if it is a Substrait plan, load it from a .json file, or use "
        "`irkit.substrait.from_plan` or `irkit-translate --protobuf-to-substrait`"
    ),
    r"(?:# .*\n|\s)*+(?:extensions|extension_ur[in]s|relations|version) \{": (
        "this is a Substrait plan in protobuf's text format: load it from a .textpb file, or use "
        "`irkit-translate --protobuf-to-substrait`"
    ),
    "; ModuleID = ": "this is LLVM IR: convert it with `mlir-translate --import-llvm FILE`",
    r"\s*```": "this is Markdown: remove the ``` lines around the IR",
}


def identify_other_format(text: str) -> str | None:
    """What the text is and how to convert it, if it starts as no MLIR text can."""
    return next((said for start, said in _NOT_MLIR.items() if re.match(start, text)), None)


def describe_character(character: str) -> str:
    """For one that cannot be seen, or looks like another."""
    if "\udc80" <= character <= "\udcff":
        return f"it is the byte 0x{ord(character) & 0xFF:02X}, which is not UTF-8"
    unnamed = "the start of a terminal's colour code" if character == "\x1b" else "a control code"
    return f"it is U+{ord(character):04X}, {unicodedata.name(character, unnamed)}"


def did_you_mean(word: str, candidates: Iterable[str]) -> str | None:
    """Of candidates that are equally close, the first wins."""
    import difflib

    if len(word) > _LONGEST_SLIP:
        return None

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


def _is_one_edit_from(word: str, other: str) -> bool:
    """One letter added, dropped or changed, or two neighbours swapped."""
    a, b = word, other
    while a and a[:1] == b[:1]:
        a, b = a[1:], b[1:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


@lru_cache(maxsize=4096)
def _dialects_like(prefix: str) -> list[str]:
    known = () if prefix in _OTHER_DIALECTS else registry.shipped_dialects()
    return [dialect for dialect in known if _is_one_edit_from(prefix.lower(), dialect)]


def _dialects_meant(name: str) -> list[str]:
    """Many short prefixes are one letter apart, so there the rest must name a known op too."""
    prefix, _, rest = name.partition(".")
    like = _dialects_like(prefix)
    return [meant for meant in like if len(meant) > 4 or registry.find_op(f"{meant}.{rest}")]


def is_mistaken_dialect(name: str) -> bool:
    """Whether an op's unknown prefix is retired, missing, or a slip for a closed dialect."""
    if name.partition(".")[0] in ("", *RETIRED_PREFIXES):
        return True
    return not all(map(registry.is_open, _dialects_meant(name)))


def resembles_open_dialect(name: str) -> bool:
    return any(map(registry.is_open, _dialects_meant(name)))


def lacks_punctuation(text: str, at: int, message: str) -> bool:
    """Whether a parser stopped at what it wanted next, for want of a comma or colon before it."""
    wanted = {
        "expected ','": "%",
        "expected ':'": r"[su]?i\d|b?f\d|index\b|(?:vector|memref|tensor)<",
    }
    return message in wanted and bool(re.compile(wanted[message]).match(text, at))


def is_mistaken_op(name: str) -> bool:
    """Whether it is a slip for a declared op of its dialect."""
    return _is_near_an_op(name, registry.syntax_version())


@lru_cache(maxsize=4096)
def _is_near_an_op(name: str, version: int) -> bool:
    prefix = name.partition(".")[0] + "."
    return name not in _RENAMED and any(
        _is_one_edit_from(name, op) for op in registry.ops if op.startswith(prefix)
    )
