"""Files that hold IR."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from irkit import ir

if TYPE_CHECKING:
    from collections.abc import Callable


def _mlir(module: ir.Op) -> str:
    """Locations are written only if the module was given some, so that none are lost."""
    has_locations = any(op._location is not None for op in module.walk()[1:])
    return module.to_text(debug_info=has_locations) + "\n"


def _llvm_ir(module: ir.Op) -> str:
    from irkit.formats.llvm_ir import to_llvm_ir

    module.verify()
    return to_llvm_ir(module)


_WRITERS = {".mlir": _mlir, ".ll": _llvm_ir}


def writer_for(path: str) -> Callable[[ir.Op], str]:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in _WRITERS:
        raise ir.Error(f"cannot tell the format of '{path}': end it in {' or '.join(_WRITERS)}")
    return _WRITERS[suffix]
