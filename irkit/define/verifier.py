"""Walks IR and reports every independent fault: in ops, blocks, uses and symbols."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from irkit import ir
from irkit.define.reporting import describe, describe_bad_use
from irkit.define.signatures import forget_provisional
from irkit.define.stages import unchanging
from irkit.ir import registry
from irkit.ir.bulk import deep_recursion
from irkit.ir.dominance import Dominance
from irkit.ir.symbols import symbol_name, symbol_references
from irkit.text.syntax.templates import template_of

if TYPE_CHECKING:
    from collections.abc import Callable, Collection


def verify(root: ir.Op) -> None:
    if faults := find_faults(root):
        raise ir.Error(*faults)


def find_faults(root: ir.Op) -> list[ir.Diagnostic]:
    with deep_recursion():
        return faults_as_read(root, (), (), None)


def faults_as_read(
    root: ir.Op,
    unread: Collection[ir.Op],
    doubted: Collection[ir.Op],
    sound: Collection[ir.Op] | None,
) -> list[ir.Diagnostic]:
    """`find_faults` with what the parser knows. The caller allows `deep_recursion`.

    `unread` are stand-ins for ops that did not parse; faults that involve them are left out. The
    ops that use them, and the `doubted` ones, answer only for their own signatures. To give the
    ops that are known to be `sound` also says that there are no branches, and that each value is
    defined before its uses and around them.
    """
    try:
        with unchanging():
            return _Verifier(root, set(unread), doubted, sound).run()
    finally:
        forget_provisional()


class _Scope:
    """An isolated op. MLIR reports the first fault in each, and faults of uses last."""

    def __init__(self, op: ir.Op, sound: Collection[ir.Op] | None) -> None:
        self.op = op
        self.sound = sound
        """If given, every use in it is right, and these ops need no look."""
        self.has_fault = False
        self.isolated: list[ir.Op] = []
        self.crossing_uses: list[ir.Diagnostic] = []
        self.bad_uses: list[ir.Diagnostic] = []
        self.visible: set[ir.Value] = set()
        """Values that plainly dominate the current op. Any other use takes the slow test."""


class _Verifier:
    def __init__(
        self,
        root: ir.Op,
        unread: set[ir.Op],
        doubted: Collection[ir.Op],
        sound: Collection[ir.Op] | None,
    ) -> None:
        self.root = root
        self.unread = unread
        self.doubted = doubted
        self.faults: list[ir.Diagnostic] = []
        self.invalid: set[ir.Op] = set(unread)
        self.crash: Exception | None = None
        self.symbol_users: list[ir.Op] = []
        self.dominance = Dominance()
        self.scope = _Scope(root, sound)

    def run(self) -> list[ir.Diagnostic]:
        self._op(self.root)
        self._isolated_ops()
        self._report_bad_uses()
        self._symbols()
        if self.crash is not None and not self.faults and not self.unread:
            if not any(map(_is_misfit, self.root.walk())):
                raise self.crash
        return self.faults

    def _fail(self, op: ir.Op, error: Exception) -> None:
        is_follow_on = op in self.invalid
        self.invalid.add(op)
        if self.unread and not is_follow_on and self._is_near_unread(op):
            own = _signature_fault(op)
            error, is_follow_on = own or error, own is None
        if not isinstance(error, ir.Invalid):
            # A check may trip over an invalid neighbour. That is a bug only if none turns up.
            self.crash = self.crash or error
        elif not is_follow_on and error.at not in self.unread and not _leans_on_unknown_op(op):
            self._add(describe(op, error))

    def _is_near_unread(self, op: ir.Op) -> bool:
        return (
            op in self.doubted
            or any(value.owner in self.unread for value in op._operands)
            or any(block._parent is None for block in op._successors)
        )

    def _add(self, faults: list[ir.Diagnostic]) -> None:
        for fault in faults:
            fault.beyond_mlir = self.scope.has_fault or bool(self.unread)
            self.faults.append(fault)
        self.scope.has_fault = True

    def _run(self, op: ir.Op, hooks: list[Callable[..., None]], *arguments: object) -> None:
        try:
            for hook in hooks:
                hook(op, *arguments)
        except Exception as error:
            self._fail(op, error)

    def _op(self, op: Any) -> None:
        visible = self.scope.visible
        if not visible.issuperset(op._operands):
            self._uses(op)
        if op.is_isolated and op._regions:
            self.scope.isolated.append(op)
        else:
            self._whole(op)
        visible.update(op._results)

    def _whole(self, op: Any) -> None:
        if op.is_registered:
            try:
                op._check(True)
            except Exception as error:
                self._fail(op, error)
            if op.declaration.symbol_hooks:
                self.symbol_users.append(op)
        if op._regions:
            self._regions(op)

    def _isolated_ops(self) -> None:
        """Like MLIR, verify these after everything around them."""
        outer = self.scope
        waiting, outer.isolated = outer.isolated, []
        may_cross = outer.sound is None or _may_see_values(outer.op, waiting)
        for op in waiting:
            self.scope = _Scope(op, None if may_cross else outer.sound)
            self._whole(op)
            self._report_bad_uses()
        self.scope = outer

    def _regions(self, owner: ir.Op) -> None:
        scope = self.scope
        ends_well = self._blocks(owner) if scope.sound is None else self._rest(owner, scope.sound)
        if scope.isolated and owner is scope.op:
            self._isolated_ops()
        if ends_well and owner not in self.invalid:
            self._run(owner, owner.declaration.region_hooks)

    def _rest(self, owner: ir.Op, sound: Collection[ir.Op]) -> bool:
        """As `_blocks`, with only what is not yet known."""
        ends_well = True
        for region in owner._regions:
            if (block := region._first) is None:
                continue
            op = block._first
            while op is not None:
                if op in sound:
                    pass
                elif op.is_isolated and op._regions:
                    self.scope.isolated.append(op)
                else:
                    self._whole(op)
                op = op._next
            last = block._last
            if last is None or last._successors or not last.is_terminator or self.invalid:
                ends_well &= self._terminator(owner, block)
        return ends_well

    def _blocks(self, owner: ir.Op) -> bool:
        """Whether each ends as it should."""
        scope, ends_well = self.scope, True
        visible = scope.visible
        for region in owner._regions:
            block = entry = region._first
            if entry is not None and entry._users:
                message = "entry block of region may not have predecessors"
                self._fail(owner, ir.Invalid(message, bare=True))
            dominators: list[ir.Block] = []  # the blocks after the entry whose values are visible
            while block is not None:
                while dominators and not self.dominance.is_known_before(dominators[-1], block):
                    _forget(visible, dominators.pop())
                if entry is not region._last or block._users:
                    self._branches(block)
                visible.update(block._arguments)
                op = block._first
                while op is not None:
                    try:
                        following = op._pass(visible)
                    except Exception:
                        following = op
                    if following is op:
                        self._op(op)
                        following = op._next
                    op = following
                last = block._last
                if last is None or last._successors or not last.is_terminator or self.invalid:
                    ends_well &= self._terminator(owner, block)
                if block is not entry:
                    dominators.append(block)
                block = block._next
            if entry is not None and (owner is not scope.op or region is not owner._regions[-1]):
                for done in entry, *dominators:
                    _forget(visible, done)
        return ends_well

    def _branches(self, block: ir.Block) -> None:
        op: Any = block._first
        while op is not block._last:
            if op._successors:
                message = "operation with block successors must terminate its parent block"
                self._fail(op, ir.Invalid(message, bare=True))
            op = op._next

    def _terminator(self, owner: ir.Op, block: ir.Block) -> bool:
        last, region = block._last, block._parent
        assert region is not None
        for successor in () if last is None else last._successors:
            if last is not None and successor._parent is not region:
                self._fail(last, ir.Invalid("branching to block of a different region"))
        if last is not None and (last.is_terminator or not last.is_registered):
            return last not in self.invalid
        if region.has_one_block and not (owner.needs_terminators and owner.is_registered):
            return True
        if last is None:
            self._fail(owner, ir.Invalid("empty block: expect at least a terminator", bare=True))
        elif not any(op.is_terminator or op._successors for op in block):
            text = last.to_text(generic=True, local_scope=True, elide_elements_above=16)
            text = "\n" * ("\n" in text) + text
            self._add(
                describe(last, ir.Invalid(f"block with no terminator, has {text}", bare=True))
            )
        return False

    def _uses(self, op: ir.Op) -> None:
        scope = self.scope
        if op is self.root and op._parent is None:
            return
        for position, value in enumerate(op._operands):
            if value in scope.visible or value.owner in self.unread:
                continue
            if scope.op.is_isolated and op is not scope.op and not scope.op.contains(value):
                is_lost = value.block is None or value.block.parent is None
                scope.crossing_uses.append(
                    describe_bad_use(op, position, None if is_lost else scope.op)
                )
                return
            if not self.dominance.is_available(value, op) and self._is_reachable(op):
                scope.bad_uses.append(describe_bad_use(op, position, None))
                return

    def _is_reachable(self, op: ir.Op) -> bool:
        return op._parent is None or self.dominance.is_reachable(op._parent)

    def _report_bad_uses(self) -> None:
        for fault in self.scope.crossing_uses + self.scope.bad_uses:
            self._add([fault])

    def _symbols(self) -> None:
        lost = {symbol_name(op) for op in self.unread if op.parent and op.parent.is_symbol_table}
        if None in lost:
            return  # what did not parse may have been any symbol
        tables = ir.SymbolTables()
        self.scope.has_fault = bool(self.faults)
        for op in self.symbol_users:
            is_lost = lost and any(named.root in lost for named in symbol_references(op))
            if op not in self.invalid and not is_lost:
                self._run(op, op.declaration.symbol_hooks, tables)


def _signature_fault(op: Any) -> ir.Invalid | None:
    try:
        if op.is_registered:
            op._check(False)
    except ir.Invalid as fault:
        return fault
    return None


def _is_misfit(op: ir.Op) -> bool:
    """An op of a dump that has a known name, but was kept as text. Checks expect the known op."""
    return not op.is_registered and op.name in registry.ops


def _leans_on_unknown_op(op: ir.Op) -> bool:
    """Whether an op of an open dialect is checked against a parent or terminator that is unknown.

    A terminator, or an op with no operands such as `linalg.index`, means what its parent says.
    """
    dialect, parent = registry.dialect_of(op.name), op.parent
    if dialect not in registry.shipped_dialects() or not registry.is_open(dialect):
        return False
    others = [block._last for region in op._regions for block in region]
    if parent is not None and not parent.is_registered and (op.is_terminator or not op._operands):
        if template_of(parent):
            return True
        others.append(parent)
    unknown = [other for other in others if other is not None and not other.is_registered]
    return any(registry.dialect_of(other.name) == dialect for other in unknown)


def _may_see_values(outer: ir.Op, inner: Collection[ir.Op]) -> bool:
    """Whether any value that `outer` defines may be in scope at one of the ops in it."""
    return any(
        block.parent is not outer or block._arguments or any(op._results for op in block)
        for block in {op._parent for op in inner}
        if block is not None
    )


def _forget(visible: set[ir.Value], block: ir.Block) -> None:
    visible.difference_update(block._arguments)
    op = block._first
    while op is not None:
        visible.difference_update(op._results)
        op = op._next
