"""The whole IR at one time: the last dump of the module, with later dumps put into it."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from irkit.debug.diffing.outline import nodes_before
from irkit.debug.diffing.printed import ALIAS, DEFINITIONS, split_resources
from irkit.debug.tools.logs.pieces import Context, Piece, essence_of, heads_of

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from irkit.debug.tools.logs.dumps import Dump
    from irkit.debug.tools.logs.places import Epoch, Place

_EMPTY = Piece("module {\n}", 0, 10, Context(heads_of(set())))
_SCOPE = "--mlir-print-ir-module-scope --mlir-disable-threading"


class Part(NamedTuple):
    """An op's text, with some of the ops in it replaced or added."""

    piece: Piece
    changes: list[tuple[Piece | None, Part]]

    def total(self, measure: Callable[[Piece], int]) -> int:
        changed = [new.total(measure) - (measure(old) if old else 0) for old, new in self.changes]
        return measure(self.piece) + sum(changed)

    def tally(self) -> Counter[str]:
        tally = self.piece.tally.copy()
        for old, new in self.changes:
            tally.update(new.tally())
            if old is not None:
                tally.subtract(old.tally)
            else:
                tally.update(
                    [
                        new.piece.kind.name,
                        *[f"@{new.piece.kind.symbol}"] * bool(new.piece.kind.symbol),
                    ]
                )
        return tally

    def named(self, symbol: str) -> list[Part]:
        """The outermost ops of that name that have a body."""
        if self.piece.kind.symbol == symbol:
            return [self]
        replaced = [(old, new) for old, new in self.changes if old]
        found = [
            Part(x, [(old, new) for old, new in replaced if x.start < old.start < x.end])
            for x in self.piece.named(symbol)
            if not any(old.start <= x.start < old.end for old, _ in replaced)
        ]
        return found + [x for _, new in self.changes for x in new.named(symbol)]

    def spliced(self, spell: Callable[[str, Context], str]) -> str:
        log, at, end = self.piece.log, self.piece.start, self.piece.end
        context, pieces = self.piece.context, list[str]()
        last_line = max(log.rfind("\n", at, end), at)
        for old, new in sorted(self.changes, key=lambda x: x[0].start if x[0] else last_line):
            indent = old.indent if old else self.piece.indent + "  "
            text = _reindent(new.spliced(spell), new.piece.indent, indent)
            if old is None:
                pieces += spell(log[at:last_line], context), "\n", text
                at = max(at, last_line)
            else:  # `builtin.module` is `module` only in some places
                text = text.replace(new.piece.written_name, old.written_name, 1)
                pieces += spell(log[at : old.start], context), text
                at = old.end
        return "".join([*pieces, spell(log[at:end], context)])

    def is_same(self, other: Part, patience: int) -> bool | None:
        """However each was printed. None if that would take reading more than `patience`."""
        a, b = self.piece, other.piece
        if a is b or (a.context.above == b.context.above and a.text == b.text):
            ours, theirs = (
                {
                    (old.start - x.piece.start) if old else new.piece.kind: (old, new)
                    for old, new in x.changes
                }
                for x in (self, other)
            )
            verdicts: set[bool | None] = {_has_same_blobs(a, b)}
            for key, (old, _) in (ours | theirs).items():
                sides = [x[key][1] if key in x else old and Part(old, []) for x in (ours, theirs)]
                verdicts.add(
                    sides[0].is_same(sides[1], patience) if sides[0] and sides[1] else False
                )
            return None if None in verdicts and False not in verdicts else all(verdicts)
        if not (self.changes or other.changes or a.context.above or b.context.above):
            if a.indent == b.indent and a.log.find(" loc(", a.start, a.end) < 0:
                return False
        if a.end - a.start > patience:
            return None
        one, two = self._written_out(), other._written_out()
        return (
            essence_of(one) == essence_of(two)
            and nodes_before(one, len(one)) == nodes_before(two, len(two))  # ids count lines
            and _has_same_blobs(a, b)
        )

    def _written_out(self) -> str:
        return self.spliced(lambda text, context: context.written_out(text))

    def essence(self) -> str:
        return essence_of(self._written_out())


def _has_same_blobs(a: Piece, b: Piece) -> bool:
    """Only a dump of the whole module has them."""
    if a.context is b.context:
        return True
    ours, theirs = (split_resources(piece.context.below)[1] for piece in (a, b))
    return (
        not ours
        or not theirs
        or ours.partition("external_")[0].strip(", \n")
        == theirs.partition("external_")[0].strip(", \n")
    )


def _reindent(text: str, old: str, new: str) -> str:
    if old == new:
        return text
    lines = text.split("\n")
    return "\n".join([new + x[len(old) :] if x and x.startswith(old) else x for x in lines])


class _Renamer:
    """Each dump numbers its aliases afresh, so those of the later ones may need other names."""

    def __init__(self, base: Context) -> None:
        self._base = base
        self._by_text = {text: name for name, text in DEFINITIONS.findall(base.above)}
        self._names: dict[tuple[Context, str], str] = {}
        self.added: list[str] = []

    def __call__(self, text: str, context: Context) -> str:
        if context is self._base or not context.definitions:
            return text
        return ALIAS.sub(lambda found: self._name(found[0], context), text)

    def _name(self, alias: str, context: Context) -> str:
        if alias in context.definitions and (context, alias) not in self._names:
            self._names[context, alias] = alias  # a faulty log may define it by itself
            text = self(context.definitions[alias], context)
            if (name := self._by_text.get(text)) is None:
                name = self._by_text[text] = f"{alias}_of{len(self.added)}"
                self.added.append(f"{name} = {text}\n")
            self._names[context, alias] = name
        return self._names.get((context, alias), alias)


class State:
    def __init__(self, root: Place, time: int, whole: Dump | None, model: Sequence[object]) -> None:
        """`whole` is the latest dump by then, if it prints all of the module whatever ran.

        `model` has the kinds of a later module's ops, for the order of those that come alone.
        """
        self._root, self._time, self._whole, self._model = root, time, whole, model

    def _part(self, place: Place, is_ahead: bool = False, base: Piece | None = None) -> Part:
        epoch = place.epoch_at(self._time)
        piece, is_ahead = base or epoch.piece, epoch.is_ahead or (is_ahead and epoch.time < 0)
        if is_ahead and epoch.time < 0 and place.parent and len(place.epochs) > 1:
            first = place.epochs[1]
            piece = first.piece if first.dump and not first.dump.is_after else piece
        piece, changes = piece or _EMPTY, []
        for child in self._in_order(epoch):
            old = child.find_in(piece)
            if base is not None and old is not None:
                if self._is_as_in_whole(child):
                    continue
            elif not is_ahead and not self._has_begun(child):
                continue
            if child.epoch_at(self._time).piece is not None:
                changes.append((old, self._part(child, is_ahead)))
            elif old is None:  # all that is known of it is some of what it holds
                changes += [(None, x) for _, x in self._part(child).changes]
        return Part(piece, changes)

    def _in_order(self, epoch: Epoch) -> list[Place]:
        if epoch.piece is not None:
            return epoch.visited
        rank = {kind: number for number, kind in enumerate(self._model)}
        return sorted(epoch.visited, key=lambda place: rank.get(place.kind, len(rank)))

    def _has_begun(self, place: Place) -> bool:
        epoch = place.epoch_at(self._time)
        return epoch.time >= 0 or any(map(self._has_begun, epoch.visited))

    def _is_as_in_whole(self, place: Place) -> bool:
        assert self._whole is not None
        epoch, index = place.epoch_at(self._time), self._whole.index
        then = [x for x in place.epochs if x.dump and x.dump.index <= index][-1:]
        return [epoch] == (then or place.epochs[:1]) and all(
            map(self._is_as_in_whole, epoch.visited)
        )

    @cached_property
    def part(self) -> Part:
        return self._part(self._root, base=self._whole.root if self._whole else None)

    def text(self) -> str:
        base = self.part.piece.context
        code = self.part.spliced(renamer := _Renamer(base))
        return "".join([base.above, *renamer.added, code, base.below])

    def doubts(self) -> Iterator[str]:
        """What the log leaves to be guessed, and what would settle it."""
        if self._whole is None:
            yield from (f"{x}. Add {_SCOPE}." for x in dict.fromkeys(self._doubts(self._root)))

    def _doubts(self, place: Place) -> Iterator[str]:
        epoch = place.epoch_at(self._time)
        begun = list(filter(self._has_begun, epoch.visited))
        if place.is_guessed:
            yield f"Several ops are a {place.kind}, and which of them was dumped is a guess"
        if epoch.piece is None and place is self._root:
            yield "The module has not been dumped yet, so only these ops of it are known"
        elif epoch.piece and begun and not epoch.is_ahead:
            if new := [child.kind for child in epoch.visited if child.epochs[0].piece is None]:
                yield f"An outer pass makes {new[0]} at some point, and may change more around it"
            elif epoch.closing and not _adds_up(place, epoch):
                yield f"An outer pass changes {place.kind} too, and the log does not tell when"
        for child in begun:
            yield from self._doubts(child)


def _adds_up(place: Place, epoch: Epoch) -> bool:
    """Whether the next dump of an op is just what the passes inside it left."""
    if epoch.adds_up is None:
        assert epoch.closing is not None and epoch.closing.piece is not None
        left = State(place, epoch.closing.time - 1, None, ()).part
        epoch.adds_up = left.essence() == epoch.closing.piece.essence()
    return epoch.adds_up
