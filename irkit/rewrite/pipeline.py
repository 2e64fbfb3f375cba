"""Pipelines, as `mlir-opt` users spell them: `a,b`, `--a --b=opt=1`, `func.func(a{opt=1})`."""

from __future__ import annotations

import re
import shlex
from typing import TYPE_CHECKING, Any, NamedTuple

from irkit import ir
from irkit.ir import registry
from irkit.rewrite.passes import Pass, find_pass, pass_names
from irkit.text.read.suggestions import advise_on_op, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Iterable

_NAME = re.compile(r"\s*([\w.-]*)\s*")
_RENAMED = {
    "convert-memref-to-llvm": "finalize-memref-to-llvm",
    "convert-scf-to-std": "convert-scf-to-cf",
    "convert-std-to-llvm": "convert-to-llvm",
}
_OPTION_PIECE = re.compile(r"""[{}]|"[^"]*"|'[^']*'|\s+|[^{}\s]""")


class Invocation(NamedTuple):
    """One pass of a pipeline."""

    definition: Pass
    options: dict[str, Any]
    path: tuple[str, ...]
    """The names of the nested ops that it runs on, from below the module down; `any` is any."""
    spelling: str

    @property
    def name(self) -> str:
        return self.definition.name

    @property
    def nested(self) -> str:
        """As a pipeline spells it below the module."""
        return "(".join([*self.path, self.spelling]) + ")" * len(self.path)


Pipeline = list[Invocation]


def _split_options(text: str) -> dict[str, str]:
    words, depth = [""], 0
    for piece in _OPTION_PIECE.findall(text):
        depth += (piece == "{") - (piece == "}")
        if piece.isspace() and not depth:
            words.append("")
        else:
            words[-1] += piece
    pairs = (word.partition("=") for word in words if word)
    return {k: v[1:-1] if v[:1] + v[-1:] in ("{}", '""', "''") else v for k, _, v in pairs}


def _advise_on_pass(name: str, flags: Iterable[str]) -> str:
    if name in _RENAMED:
        return f"'{name}' is a name from older MLIR: write '{_RENAMED[name]}'"
    return did_you_mean(name, [*pass_names(), *flags]) or (
        "`irkit-opt --list-passes` lists irkit's passes; a trace with tool=\"mlir-opt\" runs MLIR's"
    )


def _options_advice(name: str) -> str:
    return f"options go in braces: {name}{{option=value}}"


def _invocation(
    name: str, options: str, path: tuple[str, ...], flags: Iterable[str] = ()
) -> Invocation:
    if (definition := find_pass(name)) is None:
        error = ir.Diagnostic(f"'{name}' does not refer to a registered pass or pass pipeline")
        raise ir.Error(error.suggest(_advise_on_pass(name, flags)))
    anchor = definition.anchor
    if anchor and anchor != (path[-1] if path else "builtin.module"):
        if path and path[-1] not in ("builtin.module", "any"):
            raise ir.Error(f"the pass '{name}' runs on '{anchor}', not on '{path[-1]}'")
        path = (*path[:-1], anchor) if path[-1:] == ("any",) else (*path, anchor)
    spelling = f"{name}{{{options}}}" if options else name
    return Invocation(definition, definition.read_options(_split_options(options)), path, spelling)


def _closing_brace(text: str, start: int) -> int:
    depth = 0
    for piece in _OPTION_PIECE.finditer(text, start):
        depth += (piece[0] == "{") - (piece[0] == "}")
        if not depth:
            return piece.end()
    raise ir.Error("missing closing '}' while processing pass options")


def _checked_anchor(name: str) -> str:
    """A misspelt anchor would match nothing, and its passes would silently not run."""
    if name == "any":
        return name
    if cls := registry.find_op(name):
        if not cls.is_isolated:
            raise ir.Error(f"cannot run passes on '{name}', which is not isolated from above")
        return name
    import difflib

    registry.load_all()
    anchors = [known for known, cls in registry.ops.items() if cls.is_isolated]
    if "." not in name or difflib.get_close_matches(name, anchors, cutoff=0.85):
        error = ir.Diagnostic(f"no op is called '{name}'")
        raise ir.Error(
            error.suggest(_options_advice(name) if find_pass(name) else advise_on_op(name))
        )
    return name


def _read_list(text: str) -> Pipeline:
    pipeline: Pipeline = []
    anchors: list[str] = []
    at = 0
    try:
        while at < len(text):
            found = _NAME.match(text, at)
            assert found is not None
            name, end = found[1], found.end()
            if name and text.startswith("(", end):
                at = found.start(1)
                anchors.append(_checked_anchor(name))
                at = end + 1
                continue
            if name:
                at, end = (
                    found.start(1),
                    _closing_brace(text, end) if text.startswith("{", end) else end,
                )
                is_under_root = anchors[:1] in (
                    ["builtin.module"],
                    ["any"],
                ) and text.lstrip().startswith(anchors[0])
                options = text[found.end() + 1 : end - 1]
                pipeline.append(_invocation(name, options, tuple(anchors[is_under_root:])))
            at = len(text) - len(text[end:].lstrip())
            if text.startswith(")", at) and anchors:
                anchors.pop()
            elif at < len(text) and text[at] != ",":
                error = ir.Diagnostic(f"unexpected '{text[at]}' in the pipeline")
                advice = _options_advice(name) if text[at] == "=" else "separate passes with commas"
                raise ir.Error(error.suggest(advice))
            at += 1
        if anchors:
            at = len(text)
            raise ir.Error("encountered unbalanced parentheses while parsing pipeline")
    except ir.Error as failure:
        fault, source = failure.diagnostics[0], ir.Source(text, "<pipeline>")
        raise ir.Error(ir.Diagnostic(fault.message, source, at, notes=fault.notes)) from None
    return pipeline


def pipeline_from_flags(arguments: Iterable[str], other_flags: Iterable[str] = ()) -> Pipeline:
    """`other_flags` are only for suggestions."""
    pipeline: Pipeline = []
    for argument in arguments:
        name, _, options = argument.lstrip("-").partition("=")
        pipeline += (
            _read_list(options)
            if name == "pass-pipeline"
            else [_invocation(name, options, (), other_flags)]
        )
    return pipeline


def flags_in(text: str) -> list[str] | None:
    """The words of a pipeline that is spelled as a shell takes flags, or else None."""
    if not text.lstrip().lstrip("'\"").startswith("-"):
        return None
    try:
        return shlex.split(text.replace("\\\n", " "))
    except ValueError as error:
        raise ir.Error(f"cannot read the pipeline: {str(error).lower()}") from None


def parse_pipeline(text: str) -> Pipeline:
    return pipeline_from_flags(flags) if (flags := flags_in(text)) else _read_list(text)
