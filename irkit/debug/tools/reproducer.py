"""The pipeline that a crash reproducer brings, in its `mlir_reproducer` resource."""

from __future__ import annotations

import re

from irkit import ir
from irkit.ir.strings import unquote
from irkit.text.read.scanner import STRING

_PIPELINE = re.compile(rf"mlir_reproducer: *\{{(?:{STRING}|[^}}\"])*?\bpipeline: *({STRING})")


def own_pipeline(module: ir.Op | str) -> str | None:
    if isinstance(module, str):
        found = _PIPELINE.search(module, max(module.rfind("{-#"), 0))
        written = found and found[1]
    else:
        sections = module._source.resources if module._source else {}
        written = sections.get("external_resources", {}).get("mlir_reproducer", {}).get("pipeline")
    return unquote(written) if written else None


def pipeline_of(module: ir.Op | str) -> str:
    if (pipeline := own_pipeline(module)) is None:
        error = ir.Diagnostic("name the passes to run, such as --canonicalize")
        raise ir.Error(error.suggest("only a crash reproducer brings a pipeline of its own"))
    return pipeline
