"""Names that a value keeps for a whole trace, so that a diff shows only what changed.

Values keep the names that the source gave them, and a replacement takes over the name of the
value that it ends. The rest get MLIR's hints, or the next free number in their function.
No name passes to a constant that it would lie about, or stays on one that is changed in place.
"""

from __future__ import annotations

import copy
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from irkit import ir
from irkit.debug.diffing.telling_names import gist, lies
from irkit.define import constant_of
from irkit.ir import journal, links
from irkit.ir.symbols import symbol_name
from irkit.text.write.naming import Names, result_hints, sanitize

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence


class _Scope:
    def __init__(self, taken: dict[str, int]) -> None:
        self.taken = taken
        """Each name, and the position at which it was claimed."""
        self._counters: dict[str, int] = {}

    def claim(self, wanted: str | None, stem: str, position: int) -> str:
        """`wanted` if it is free, else a numbered variant of it, or of `stem` if it is a number."""
        if wanted is not None and wanted not in self.taken:
            self.taken[wanted] = position
            return wanted
        name = wanted
        if wanted and not wanted.removeprefix(stem).isdigit():
            stem = wanted + "_"
        while name is None or name in self.taken:
            self._counters[stem] = self._counters.get(stem, -1) + 1
            name = f"{stem}{self._counters[stem]}"
        self.taken[name] = position
        return name


class _NamesWithEntries(Names):
    """Every entry block is `^bb0`. One gets a name of its own when it stops being an entry."""

    def __missing__(self, key: ir.Value | ir.Block) -> str:
        return "^bb0" if isinstance(key, ir.Block) else super().__missing__(key)


class _Renaming(NamedTuple):
    position: int
    value: ir.Value
    old: str
    new: str


class SteadyNames:
    def __init__(self, module: ir.Op) -> None:
        self.names = _NamesWithEntries()
        self._module = module
        # By symbol name, so that a function keeps its scope when a lowering replaces the op.
        self._scopes: dict[tuple[str | None, ...], _Scope] = {}
        self._visited: dict[ir.Op | ir.Block, None] = {}
        self._position = 0
        """In the journal, of the step that is being named."""
        self._renamings: list[_Renaming] = []
        self._renamed = 0
        """How many of those are in force."""
        self._stands_for: dict[ir.Value, ir.Attribute] = {}
        """For a value that is no constant, the one that it has its name from."""
        self._name_all(module, self._scope_in(module))
        self._sizes = {0: (len(self.names), len(self._visited))}

    def stand_at(self, position: int) -> None:
        """Give constants that are changed in place the names that they have at a position."""
        renamings = self._renamings
        while self._renamed < len(renamings) and renamings[self._renamed].position <= position:
            self.names[renamings[self._renamed].value] = renamings[self._renamed].new
            self._renamed += 1
        while self._renamed and renamings[self._renamed - 1].position > position:
            self._renamed -= 1
            self.names[renamings[self._renamed].value] = renamings[self._renamed].old

    def every_name(self) -> list[str]:
        """That was ever given."""
        renamed = [name for each in self._renamings for name in (each.old, each.new)]
        return [*self.names.values(), *renamed, "^bb0"]

    def until(self, position: int) -> SteadyNames:
        """A copy that knows nothing of later steps."""
        self.stand_at(position)
        early, (names, nodes) = copy.copy(self), self._sizes[position]
        early.names = _NamesWithEntries(islice(self.names.items(), names))
        early._visited = dict.fromkeys(islice(self._visited, nodes))
        early._renamings, early._stands_for = self._renamings[: self._renamed], {**self._stands_for}
        early._sizes = {at: sizes for at, sizes in self._sizes.items() if at <= position}
        early._scopes = {
            path: _Scope({name: at for name, at in scope.taken.items() if at <= position})
            for path, scope in self._scopes.items()
        }
        return early

    def _scope_in(self, op: ir.Op) -> _Scope:
        path = tuple([symbol_name(outer) for outer in (op, *op.ancestors()) if outer.is_isolated])
        return self._scopes.get(path) or self._scopes.setdefault(path, _Scope({"^bb0": 0}))

    def _name_all(self, root: ir.Op | ir.Block, scope: _Scope) -> None:
        """Name a node and what is new in it. What is merely moved is not walked again."""
        visited, pending = self._visited, [(iter([root]), scope)]
        while pending:
            nodes, scope = pending[-1]
            for node in nodes:
                is_new = node not in visited
                visited[node] = None
                if isinstance(node, ir.Block):
                    self._name_block(node, scope)
                    if is_new:
                        pending.append((iter(node.ops), scope))
                        break
                elif is_new:
                    self._name_results(node, scope)
                    if node._regions:
                        inner = self._scope_in(node) if node.is_isolated else scope
                        pending.append((chain(*map(links.nodes, node._regions)), inner))
                        break
            else:
                pending.pop()

    def _name_block(self, block: ir.Block, scope: _Scope) -> None:
        unnamed, earlier = [], block
        while earlier not in self.names and earlier._prev is not None:
            unnamed.append(earlier)
            earlier = earlier._prev
        for new in reversed(unnamed):  # in the order they are read, not the order they were made
            self.names[new] = scope.claim(None, "^bb", self._position)
        for argument in block._arguments:
            if argument not in self.names:
                stem = "%arg" if block.is_entry else "%"
                self.names[argument] = scope.claim(argument.name, stem, self._position)

    def _name_results(self, op: ir.Op, scope: _Scope) -> None:
        results = op._results
        if not results or results[0] in self.names:
            return
        if len(results) == 1 and (name := results[0].name) and not self._position:
            self.names[results[0]] = scope.claim(name.partition("#")[0], "%", 0)
            return
        wanted = [result.name for result in results]
        if self._position and op.is_constant and lies(wanted[0] or "", constant_of(results[0])):
            wanted = [None]
        if not wanted[0]:
            hints = [hint and "%" + sanitize(hint) for hint in result_hints(op)]
            wanted = hints if len(hints) == len(results) else wanted
        if len(results) == 1 or all(name and "#" not in name for name in wanted):
            for result, name in zip(results, wanted, strict=True):
                self.names[result] = scope.claim(
                    name and name.partition("#")[0], "%", self._position
                )
        else:
            group = scope.claim(wanted[0] and wanted[0].partition("#")[0], "%", self._position)
            self.names.update({result: f"{group}#{i}" for i, result in enumerate(results)})

    def _is_present(self, node: ir.Op | ir.Block) -> bool:
        op = node if isinstance(node, ir.Op) else node.parent
        while op is not None and op is not self._module:
            op = op.parent
        return op is not None

    def _is_defined(self, value: ir.Value) -> bool:
        owner = value.owner
        return self._is_present(owner) and (isinstance(owner, ir.Op) or value in owner._arguments)

    def _inherit(self, old: ir.Value, new: ir.Value) -> None:
        was, now = constant_of(old) or self._stands_for.get(old), constant_of(new)
        if now is not None:
            if lies(self.names[old], now) or (was is not None and gist(was) != gist(now)):
                return
        elif was is not None:
            self._stands_for[new] = was
        self.names[new] = self.names[old]

    def _rename_constant(self, op: ir.Op, attributes: Mapping[str, ir.Attribute]) -> None:
        """For one that had these attributes before the step."""
        value, was = op._results[0], attributes.get(op.value_key)
        now, parent = constant_of(value), op.parent
        if was is None or now is None or parent is None or not self._is_present(op):
            return
        if gist(was) != gist(now) or (lies(self.names[value], now) and was is not now):
            hint = next(iter(result_hints(op)), None)
            name = self._scope_in(parent).claim(hint and "%" + sanitize(hint), "%", self._position)
            self._renamings.append(_Renaming(self._position, value, self.names[value], name))

    def follow(self, changes: Sequence[journal.Change], position: int) -> None:
        """Name what a step made. The module must stand at the end of that step, its `position`."""
        names, self._position = self.names, position
        edited = {x: b[0] for _, x, slot, b in reversed(changes) if slot == "_attributes"}
        for op, attributes in reversed(edited.items()):
            if op.is_constant and op._results and op._results[0] in names:
                self._rename_constant(op, attributes)
        self.stand_at(position)
        for kind, old, new, _ in changes:
            if kind == journal.REPLACE and new not in names and "#" not in names.get(old, "#"):
                is_alone = new.op is None or len(new.op._results) == 1
                if is_alone and not self._is_defined(old) and self._is_defined(new):
                    self._inherit(old, new)
        for kind, node, slot, _ in changes:
            if kind != journal.INSERT and not (kind == journal.ASSIGN and slot == "_arguments"):
                continue
            if isinstance(node, ir.Op) and node in self._visited:
                continue
            if (parent := node.parent) is not None and self._is_present(parent):
                self._name_all(node, self._scope_in(parent))
        self._sizes[position] = len(names), len(self._visited)
