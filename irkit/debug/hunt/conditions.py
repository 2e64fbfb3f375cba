"""Words a condition from a pattern's source for someone who has not read the lines before it."""

from __future__ import annotations

import ast
import copy
from collections import Counter
from typing import TYPE_CHECKING, Any, cast

from irkit import ir
from irkit.define import constant_of
from irkit.rewrite.rehearsal import mention
from irkit.support.wording import shorten

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

_LONGEST = 110
"""Variables are replaced by their definitions for as long as the text stays this short."""
_MOST_FACTS = 3
_FILLED_LATER = ast.Constant, ast.List, ast.Dict, ast.Set
_SCOPES = ast.FunctionDef, ast.Lambda, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """In the order of the source, without the insides of nested scopes."""
    for child in ast.iter_child_nodes(node):
        yield child
        if not isinstance(child, _SCOPES):
            yield from own_nodes(child)


def _bindings(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        if len(target.elts) == len(value.elts):
            for pair in zip(target.elts, value.elts, strict=True):
                yield from _bindings(*pair)


def _definitions(function: ast.AST) -> dict[str, ast.expr]:
    """Of the variables that are set once, and not filled in afterwards."""
    found, stores = dict[str, ast.expr](), Counter[str]()
    for node in own_nodes(function):
        if isinstance(node, ast.Assign):
            found.update(_bindings(node.targets[0], node.value))
        elif isinstance(node, ast.NamedExpr):
            found[node.target.id] = node.value
        elif isinstance(node, ast.arg):
            stores[node.arg] += 1
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            stores[node.id] += 1
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            stores[ast.unparse(node.value)] += 1
        elif isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
            stores[ast.unparse(call.func).rpartition(".")[0]] += 1  # as in `kept.append(x)`
    return {k: v for k, v in found.items() if stores[k] == 1 and not isinstance(v, _FILLED_LATER)}


class _Expansion(ast.NodeTransformer):
    def __init__(self, definitions: Mapping[str, ast.expr]) -> None:
        self._definitions = definitions

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        return self.visit(node.value)

    def visit_Name(self, node: ast.Name) -> Any:
        if isinstance(node.ctx, ast.Store) or node.id not in self._definitions:
            return node
        return _Expansion({}).visit(copy.deepcopy(self._definitions[node.id]))


def _describe(value: object) -> str | None:
    if isinstance(value, ir.Value):
        if (constant := constant_of(value)) is not None:
            return f"the constant `{shorten(str(constant), 40)}`"
        source = f"from {mention(value.op)}" if value.op else "a block argument"
        return f"`{value.name}`, {source}" if value.name else source
    if isinstance(value, ir.Op):
        return mention(value)
    items = value if type(value) in (tuple, list) else [value]
    assert isinstance(items, tuple | list)
    if items and all(isinstance(item, ir.Value) and item.name for item in items):
        return f"`{shorten(', '.join([item.name for item in items]), 60)}`"
    if all(
        item is None or isinstance(item, ir.Type | ir.Attribute | float | int | str)
        for item in items
    ):
        text = shorten(", ".join(map(str, items)), 60)
        return f"`[{text}]`" if items is value else f"`{text}`"
    return None


class Conditions:
    def __init__(self, function: ast.AST, variables: Mapping[str, Any], root: ir.Op) -> None:
        self._definitions, self._variables, self._root = _definitions(function), variables, root

    def origin(self, node: ast.expr) -> ast.expr:
        """The expression in the source that gave this one its value."""
        if isinstance(node, ast.NamedExpr):
            return node.value
        return self._definitions.get(node.id, node) if isinstance(node, ast.Name) else node

    def missing(self, test: ast.expr, holds: bool) -> ast.expr | None:
        """What may have been None, given how the test came out."""
        match test:
            case ast.Compare(left, [ast.Is() | ast.IsNot() as is_], [ast.Constant(None)]):
                return left if holds == isinstance(is_, ast.Is) else None
        return None if holds else test

    def _expanded(self, node: ast.expr) -> ast.expr:
        node = cast("ast.expr", _Expansion({}).visit(copy.deepcopy(node)))
        for _ in range(4):
            longer = _Expansion(self._definitions).visit(copy.deepcopy(node))
            if len(ast.unparse(longer)) > _LONGEST:
                break
            node = longer
        return node

    def spell(self, node: ast.expr) -> str:
        return shorten(ast.unparse(self._expanded(node)), 200)

    def tell(self, test: ast.expr, holds: bool) -> tuple[str, str]:
        text, facts = self.spell(test), self.facts(test)
        facts = "" if facts == f"`{text}` is `{holds}`" else facts
        return f"{'stops if' if holds else 'needs'} `{text}`", facts

    def _look_up(self, node: ast.expr) -> tuple[ast.expr, object] | None:
        """The longest start of `a.b.c` that has a value worth telling, and that value."""
        if isinstance(node, ast.Name):
            return (node, self._variables[node.id]) if node.id in self._variables else None
        if not isinstance(node, ast.Attribute) or (base := self._look_up(node.value)) is None:
            return None
        if base[0] is not node.value or (isinstance(base[1], ir.Value) and node.attr == "op"):
            return base
        try:
            value = getattr(base[1], node.attr)
        except Exception:  # the test itself may not have come to it
            return base
        return base if callable(value) else (node, value)

    def facts(self, test: ast.expr) -> str:
        found: dict[str, str] = {}
        pending: list[ast.AST] = [self._expanded(test)]
        while pending:
            node = pending.pop()
            known = self._look_up(node) if isinstance(node, ast.expr) else None
            if known is None:
                pending += reversed(list(ast.iter_child_nodes(node)))
            elif known[1] is not self._root and (words := _describe(known[1])):
                found[ast.unparse(known[0])] = words
        return " and ".join([f"`{k}` is {words}" for k, words in found.items()][:_MOST_FACTS])
