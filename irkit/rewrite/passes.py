"""Passes: functions on an op, found by name, whose keyword parameters are their options."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from irkit import ir
from irkit.ir.tables import Table
from irkit.rewrite.steps import Label
from irkit.text.read.suggestions import did_you_mean

Function = TypeVar("Function", bound=Callable[..., None])

SHIPPED = {
    "affine-expand-index-ops": "dialects.affine.expand_index_ops",
    "affine-loop-normalize": "dialects.affine.normalize",
    "affine-loop-tile": "dialects.affine.tile",
    "affine-loop-unroll": "dialects.affine.unroll",
    "arith-expand": "dialects.arith.expand",
    "canonicalize": "passes.canonicalize",
    "convert-arith-to-llvm": "lowerings.llvm.from_arith",
    "convert-arith-to-spirv": "lowerings.spirv.from_arith",
    "convert-bufferization-to-memref": "lowerings.buffers.to_memref",
    "convert-cf-to-llvm": "lowerings.llvm.from_cf",
    "convert-cf-to-spirv": "lowerings.spirv.from_cf",
    "convert-complex-to-llvm": "lowerings.llvm.from_complex",
    "convert-complex-to-standard": "dialects.complex.to_standard",
    "convert-elementwise-to-linalg": "dialects.linalg.from_elementwise",
    "convert-func-to-llvm": "lowerings.llvm.from_func",
    "convert-func-to-spirv": "lowerings.spirv.from_func",
    "convert-index-to-llvm": "lowerings.llvm.from_index",
    "convert-linalg-to-affine-loops": "lowerings.loops.linalg_to_loops",
    "convert-linalg-to-loops": "lowerings.loops.linalg_to_loops",
    "convert-linalg-to-parallel-loops": "lowerings.loops.linalg_to_loops",
    "convert-math-to-llvm": "lowerings.llvm.from_math",
    "convert-math-to-spirv": "lowerings.spirv.from_math",
    "convert-memref-to-spirv": "lowerings.spirv.from_memref",
    "convert-scf-to-cf": "lowerings.loops.scf_to_cf",
    "convert-scf-to-spirv": "lowerings.spirv.from_scf",
    "convert-to-llvm": "lowerings.llvm.from_all",
    "convert-ub-to-llvm": "lowerings.llvm.from_ub",
    "convert-vector-to-llvm": "lowerings.llvm.from_vector",
    "convert-vector-to-scf": "lowerings.loops.vector_to_scf",
    "convert-vector-to-spirv": "lowerings.spirv.from_vector",
    "cse": "passes.cse",
    "expand-strided-metadata": "lowerings.llvm.expand_strided_metadata",
    "finalize-memref-to-llvm": "lowerings.llvm.from_memref",
    "inline": "passes.inline",
    "linalg-decompose": "dialects.linalg.decompose",
    "linalg-fuse-elementwise-ops": "dialects.linalg.fusion",
    "linalg-generalize-named-ops": "dialects.linalg.generalize",
    "linalg-tile": "dialects.linalg.tile",
    "loop-invariant-code-motion": "passes.licm",
    "lower-affine": "lowerings.loops.affine_to_scf",
    "lower-vector-mask": "dialects.vector.lowering.unmask",
    "map-memref-spirv-storage-class": "lowerings.spirv.storage",
    "one-shot-bufferize": "lowerings.buffers.one_shot",
    "reconcile-unrealized-casts": "passes.reconcile_casts",
    "scf-forall-to-for": "lowerings.loops.forall_to_for",
    "spirv-lower-abi-attrs": "dialects.spirv.lower_abi",
    "spirv-prepare-kernel": "lowerings.spirv_kernel",
    "spirv-update-vce": "dialects.spirv.update_vce",
    "spirv-wrap-module": "lowerings.spirv_kernel",
    "stablehlo-legalize-to-linalg": "lowerings.linalg.legalize",
    "substrait-drop-newer-fields": "dialects.substrait.newer_fields",
    "substrait-emit-deduplication": "dialects.substrait.emit_deduplication",
    "substrait-prune-columns": "dialects.substrait.prune_columns",
    "substrait-push-down-filters": "dialects.substrait.push_down_filters",
    "substrait-upgrade": "dialects.substrait.upgrade",
    "symbol-dce": "passes.symbol_dce",
}
"""The module, under `irkit`, to import for each pass."""

_BOOLEANS = {"": True, "1": True, "true": True, "0": False, "false": False}


class Pass(Label):
    def __init__(
        self, function: Callable[..., None], name: str, anchor: str | None, toward: str | None
    ) -> None:
        super().__init__(function, name)
        self.anchor, self.toward = anchor, toward
        self.defaults: dict[str, Any] = {
            key.replace("_", "-"): value for key, value in (function.__kwdefaults__ or {}).items()
        }

    def read_options(self, written: Mapping[str, str]) -> dict[str, Any]:
        """Keyword arguments, each converted to the type of its default."""
        options = {}
        for key, text in written.items():
            if key not in self.defaults:
                known = (
                    f"its options are: {', '.join(self.defaults)}"
                    if self.defaults
                    else "it has none"
                )
                error = ir.Diagnostic(f"'{self.name}' has no option '{key}'")
                raise ir.Error(error.suggest(did_you_mean(key, self.defaults) or known))
            try:
                options[key.replace("-", "_")] = _read_option(text, self.defaults[key])
            except (KeyError, ValueError):
                raise ir.Error(
                    f"'{text}' is not a valid value for the option '{key}' of '{self.name}'"
                ) from None
        return options


def _read_option(text: str, default: object) -> object:
    if isinstance(default, bool):
        return _BOOLEANS[text.lower()]
    if isinstance(default, tuple):
        items = [item.strip() for item in text.split(",") if item.strip()]
        return tuple([int(item) if item.lstrip("-").isdigit() else item for item in items])
    return type(default)(text) if isinstance(default, int | float) else text


def _load(name: str) -> None:
    if name in SHIPPED:
        importlib.import_module(f"irkit.{SHIPPED[name]}")


passes: Table[str, Pass] = Table(_load)
find_pass = passes.find


def define_pass(
    name: str, anchor: str | None = None, *, toward: str | None = None
) -> Callable[[Function], Function]:
    """A decorator for `def run(op, *, some_option=default)`. A pass of that name is replaced.

    With an `anchor`, such as "func.func", the pass runs on each such op in the module.
    `toward` is the dialect that it lowers to: `leftovers` offers it only on the way to a target.
    """
    if not isinstance(name, str):
        raise TypeError('a pass needs a name, as in @define_pass("my-pass")')

    def register(function: Function) -> Function:
        passes[name] = Pass(function, name, anchor, toward)
        return function

    return register


def pass_names() -> list[str]:
    return sorted({*SHIPPED, *passes})


def describe_passes() -> str:
    lines = []
    for found in filter(None, map(find_pass, pass_names())):
        lines += [f"--{found.name}", f"    {found.equation}"]
        lines += [f"      {key}={str(value).lower()}" for key, value in found.defaults.items()]
    return "\n".join(lines)
