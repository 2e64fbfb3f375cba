"""Which value after a step stands for which value before it."""

from __future__ import annotations

from collections import defaultdict
from itertools import pairwise
from typing import TYPE_CHECKING

from irkit import ir
from irkit.debug.hunt.watch.sites import Site, defined_by, sites_of, works_in_bulk
from irkit.define import Function, Loop
from irkit.interpret.layouts import is_pointer
from irkit.ir.elements import NUMBER_TYPES
from irkit.ir.shaped import compatible_sizes
from irkit.text.write.layout import lay_out
from irkit.text.write.naming import Names, number, scope_of
from irkit.text.write.printer import PrintOptions

if TYPE_CHECKING:
    from collections.abc import Iterator

    from irkit.debug.trace.protocol import Step


class Side:
    """A copy of the IR before or after a step."""

    def __init__(self, step: Step, is_after: bool) -> None:
        with step.peek(is_after) as (ops, names):
            originals = next(iter(ops.values())).walk()
            is_copy = step.is_printed
            copies = originals if is_copy else (step.module if is_after else step.before).walk()
            copy_of = dict(zip(originals, copies, strict=True))
            self.module = copies[0]
            self.ops = {owner: copy_of[op] for owner, op in ops.items()}
            """By their `owner` in the step's diff."""
            self._names = (
                {
                    new: names.get(old)
                    for op, copy in copy_of.items()
                    for old, new in zip(defined_by(op), defined_by(copy), strict=True)
                }
                if names
                else step.earlier_names([] if is_after else originals)
            )

    def name(self, value: ir.Value) -> str:
        """As in the diff."""
        return self._names.get(value) or value.name or "%?"

    def line(self, op: ir.Op) -> str:
        names = Names(number(scope_of(op)))
        names.update({value: self.name(value) for value in names if isinstance(value, ir.Value)})
        lines, owners = lay_out(op, PrintOptions(skip_regions=True, elide_elements_above=16), names)
        return lines[owners.index(op)].strip()


def _are_comparable(old: ir.Type, new: ir.Type) -> bool:
    """Addresses are not, since they depend on what else was allocated."""
    if isinstance(old, ir.ShapedType) != isinstance(new, ir.ShapedType):
        return False
    if isinstance(old, ir.RankedType) and isinstance(new, ir.RankedType):
        if not compatible_sizes(old.shape, new.shape):
            return False
    old, new = ir.element_type(old), ir.element_type(new)
    if old is new:
        return isinstance(old, (*NUMBER_TYPES, ir.ComplexType))
    return {old, new} == {ir.index, ir.i64}


def _addresses(module: ir.Op) -> set[ir.Value]:
    """The integers that are computed from where something lies."""
    found: set[ir.Value] = set()
    for op in module.walk():
        is_cast = len(op.operands) == 1 and not op.own_effects() and not op.regions
        type = op.operands[0].type if is_cast else None
        is_place = type is not None and (is_pointer(type) or isinstance(type, ir.BaseMemRefType))
        if is_place or not found.isdisjoint(op.operands):
            found.update(x for x in op.results if isinstance(x.type, ir.IntegerType | ir.IndexType))
    return found


class Pairing:
    def __init__(self, step: Step) -> None:
        self.sides = Side(step, False), Side(step, True)
        self.before, self.after = (side.module for side in self.sides)
        olds, news = (side.ops for side in self.sides)
        self._kept = {olds[owner]: news[owner] for owner in olds if owner in news}
        self._heirs: dict[ir.Value, ir.Value] = {}
        for (old, i), (new, j) in step.replacements().items():
            if old in olds and new in news:
                self._heirs[olds[old].results[i]] = news[new].results[j]
        self._pair_by_location()
        for old_op, new_op in self._kept.items():
            self._pair_definitions(old_op, new_op)
        by_definition = dict(self._heirs)
        for old_op, new_op in self._kept.items():
            self._pair_operands(old_op, new_op)
        if step.is_printed:
            self._drop_lookalikes(by_definition)

    def _pair_by_location(self) -> None:
        """Of the new ops that have an erased op's location, the last of its types stands for it."""
        taken = set(self._kept.values())
        gone, made = defaultdict(list), defaultdict(list)
        for op in self.before.walk():
            if op not in self._kept and not op.is_constant:
                gone[op.location, bool(op.results), op.is_terminator].append(op)
        for op in self.after.walk():
            if op not in taken:
                made[op.location, bool(op.results), op.is_terminator].append(op)
        for key, (old, *others) in gone.items():
            fitting = [new for new in made[key] if _give_alike(old, new)]
            if fitting and not others and key[0] is not ir.unknown_location:
                holders = set(fitting)
                self._kept[old] = [x for x in fitting if holders.isdisjoint(x.ancestors())][-1]

    def _pair_definitions(self, old: ir.Op, new: ir.Op) -> None:
        groups = [(old.results, new.results)] if _give_alike(old, new) else []
        if old.name == new.name or isinstance(old, Function):
            for a, b in zip(old.regions, new.regions, strict=False):
                if len(a.blocks) == len(b.blocks):
                    groups += [(x.arguments, y.arguments) for x, y in zip(a, b, strict=True)]
        for olds, news in groups:
            if len(olds) == len(news):
                for value, heir in zip(olds, news, strict=True):
                    self._heirs.setdefault(value, heir)

    def _pair_operands(self, old: ir.Op, new: ir.Op) -> None:
        """What took a value's place in an op that is otherwise the same, or that has no result."""
        is_same = old.name == new.name or (old.is_terminator and new.is_terminator)
        if is_same and len(old.operands) == len(new.operands):
            pairs = zip(old.operands, new.operands, strict=True)
            changed = {a: b for a, b in pairs if self._heirs.get(a) is not b}
            if len(changed) == 1 or not old.results:
                for value, heir in changed.items():
                    if value.op and value.op.regions:  # a loop may have left some work to another
                        self._heirs[value] = heir
                    elif not (old.results and value.op and value.op.is_constant):
                        self._heirs.setdefault(value, heir)

    def _drop_lookalikes(self, by_definition: dict[ir.Value, ir.Value]) -> None:
        """A diff pairs ops that look alike. The users know better, if its operands are others."""
        claimed = {heir for value, heir in self._heirs.items() if value not in by_definition}
        for value, heir in by_definition.items():
            if heir in claimed and value.op and heir.op:
                if [self._heirs.get(x) for x in value.op.operands] != list(heir.op.operands):
                    del self._heirs[value]

    def is_in_step(self, old: Site, new: Site) -> bool:
        """Whether the same loops are around both, so that their trips come in the same order."""
        olds, news = (
            [op for op in (site.block.parent, *site.op.ancestors()) if isinstance(op, Loop)]
            for site in (old, new)
        )
        return not news or (
            {*map(self._kept.get, olds)} == {*news} and self._kept[olds[0]] is news[0]
        )

    def _candidates(self) -> Iterator[tuple[Site, Site]]:
        for old, new in self._heirs.items():
            if not isinstance(old.type, ir.BaseMemRefType):  # a new one holds nothing yet
                if not isinstance(new.type, ir.BaseMemRefType):
                    yield Site.of(old), Site.of(new)
        for old_op, new_op in self._kept.items():
            for old_body, new_body in zip(old_op.regions, new_op.regions, strict=False):
                if old_body.has_one_block and new_body.has_one_block:
                    yield from self._writes(old_body.entry, new_body.entry)

    def _writes(self, old: ir.Block, new: ir.Block) -> Iterator[tuple[Site, Site]]:
        """A memref after the ops that write to it, unless the step moved work to the next one."""
        later = _writers(new)
        for memref, olds in _writers(old).items():
            if (heir := self._heirs.get(memref)) is None:
                continue
            following = dict(pairwise(news := later.get(heir, [])))
            pairs = [
                (op, twin)
                for op, next in pairwise(olds)
                if (twin := self._kept.get(op)) in following
                and self._kept.get(next) is following[twin]
            ]
            if last := news[-1] if news else self._kept.get(olds[-1]):
                pairs.append((olds[-1], last))
            for a, b in pairs:
                if isinstance(old.parent, Function) or (works_in_bulk(a) and works_in_bulk(b)):
                    yield Site(a, memref), Site(b, heir)

    def sites(self) -> list[tuple[Site, Site]]:
        addresses = _addresses(self.before)
        return [
            (old, new)
            for old, new in self._candidates()
            if old.value not in addresses and _are_comparable(old.value.type, new.value.type)
        ]


def _writers(block: ir.Block) -> dict[ir.Value, list[ir.Op]]:
    found: dict[ir.Value, list[ir.Op]] = {}
    for op in block:
        for site in sites_of(op):
            if not site.is_definition:
                found.setdefault(site.value, []).append(op)
    return found


def _give_alike(old: ir.Op, new: ir.Op) -> bool:
    pairs = zip(old.results, new.results, strict=False)
    is_alike = all(a.type is b.type or _are_comparable(a.type, b.type) for a, b in pairs)
    return is_alike and len(old.results) == len(new.results)
