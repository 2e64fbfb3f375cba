"""What an annotation means, however it is spelled."""

from __future__ import annotations

import ast
import types
import typing
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from collections.abc import Mapping


class Unbound(NamedTuple):
    """A part that cannot be evaluated, such as a name that only type checkers import."""

    text: str


def _of_syntax(node: ast.expr, scope: Mapping[str, Any]) -> list[Any]:
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return _of_syntax(node.left, scope) + _of_syntax(node.right, scope)
    try:
        value = eval(compile(ast.Expression(node), "<annotation>", "eval"), {}, scope)
    except NameError:
        return [Unbound(ast.unparse(node))]
    return alternatives(value, scope)


def alternatives(annotation: Any, scope: Mapping[str, Any]) -> list[Any]:
    """The members of a union, with aliases opened. `None` stands for its type."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if isinstance(annotation, str):
        if annotation in scope:
            return alternatives(scope[annotation], scope)
        return _of_syntax(ast.parse(annotation.strip(), mode="eval").body, scope)
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return [x for member in typing.get_args(annotation) for x in alternatives(member, scope)]
    for inner in "__supertype__", "__value__":  # of a `NewType`, and of a `type` statement
        if not isinstance(annotation, type) and hasattr(annotation, inner):
            return alternatives(getattr(annotation, inner), scope)
    return [None if annotation is types.NoneType else annotation]
