"""Names that a value keeps for a whole trace, so that a diff shows only what changed.

Values keep the names that the source gave them, and a replacement takes over the name of the
value that it ends. The rest get MLIR's hints, or the next free number in their function.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from irkit import ir
from irkit.ir import journal
from irkit.ir.symbols import symbol_name
from irkit.text.write.naming import Names, result_hints, sanitize

if TYPE_CHECKING:
    from collections.abc import Sequence


class _Scope:
    def __init__(self) -> None:
        self.taken = {"^bb0"}
        self._counters: dict[str, int] = {}

    def claim(self, wanted: str | None, stem: str) -> str:
        """`wanted` if it is free, else a numbered variant of it, or of `stem` if it is a number."""
        name = wanted
        if wanted and not wanted.removeprefix(stem).isdigit():
            stem = wanted + "_"
        while name is None or name in self.taken:
            self._counters[stem] = self._counters.get(stem, -1) + 1
            name = f"{stem}{self._counters[stem]}"
        self.taken.add(name)
        return name


class _NamesWithEntries(Names):
    """Every entry block is `^bb0`. One gets a name of its own when it stops being an entry."""

    def __missing__(self, key: ir.Value | ir.Block) -> str:
        return "^bb0" if isinstance(key, ir.Block) else super().__missing__(key)


class SteadyNames:
    def __init__(self, module: ir.Op) -> None:
        self.names = _NamesWithEntries()
        self._module = module
        # By symbol name, so that a function keeps its scope when a lowering replaces the op.
        self._scopes: dict[tuple[str | None, ...], _Scope] = {}
        self._visited: set[ir.Op | ir.Block] = set()
        self._name_all(module, self._scope_in(module))

    def _scope_in(self, op: ir.Op) -> _Scope:
        path = tuple([symbol_name(outer) for outer in (op, *op.ancestors()) if outer.is_isolated])
        return self._scopes.get(path) or self._scopes.setdefault(path, _Scope())

    def _name_all(self, root: ir.Op | ir.Block, scope: _Scope) -> None:
        """Name a node and what is new in it. What is merely moved is not walked again."""
        pending = [(root, scope)]
        while pending:
            node, scope = pending.pop()
            is_new = node not in self._visited
            self._visited.add(node)
            if isinstance(node, ir.Block):
                self._name_block(node, scope)
                pending += [(op, scope) for op in reversed(node.ops)] if is_new else ()
                continue
            if not is_new:
                continue
            self._name_results(node, scope)
            inner = self._scope_in(node) if node.is_isolated else scope
            blocks = [block for region in node._regions for block in region]
            pending += [(block, inner) for block in reversed(blocks)]

    def _name_block(self, block: ir.Block, scope: _Scope) -> None:
        unnamed, earlier = [], block
        while earlier not in self.names and earlier._prev is not None:
            unnamed.append(earlier)
            earlier = earlier._prev
        for new in reversed(unnamed):  # in the order they are read, not the order they were made
            self.names[new] = scope.claim(None, "^bb")
        for argument in block._arguments:
            if argument not in self.names:
                self.names[argument] = scope.claim(argument.name, "%arg" if block.is_entry else "%")

    def _name_results(self, op: ir.Op, scope: _Scope) -> None:
        results = op._results
        if not results or results[0] in self.names:
            return
        wanted = [result.name for result in results]
        if not wanted[0]:
            hints = [hint and "%" + sanitize(hint) for hint in result_hints(op)]
            wanted = hints if len(hints) == len(results) else wanted
        if len(results) == 1 or all(name and "#" not in name for name in wanted):
            for result, name in zip(results, wanted, strict=True):
                self.names[result] = scope.claim(name and name.partition("#")[0], "%")
        else:
            group = scope.claim(wanted[0] and wanted[0].partition("#")[0], "%")
            self.names.update({result: f"{group}#{i}" for i, result in enumerate(results)})

    def _is_present(self, node: ir.Op | ir.Block) -> bool:
        op = node if isinstance(node, ir.Op) else node.parent
        while op is not None and op is not self._module:
            op = op.parent
        return op is not None

    def _is_defined(self, value: ir.Value) -> bool:
        owner = value.owner
        return self._is_present(owner) and (isinstance(owner, ir.Op) or value in owner._arguments)

    def follow(self, changes: Sequence[journal.Change]) -> None:
        """Name what a step made. The module must stand at the end of that step."""
        names = self.names
        for kind, old, new, _ in changes:
            if kind == journal.REPLACE and new not in names and "#" not in names.get(old, "#"):
                is_alone = new.op is None or len(new.op._results) == 1
                if is_alone and not self._is_defined(old) and self._is_defined(new):
                    names[new] = names[old]
        for kind, node, slot, _ in changes:
            if kind != journal.INSERT and not (kind == journal.ASSIGN and slot == "_arguments"):
                continue
            if isinstance(node, ir.Op) and node in self._visited:
                continue
            if (parent := node.parent) is not None and self._is_present(parent):
                self._name_all(node, self._scope_in(parent))
