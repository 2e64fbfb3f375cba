"""Aggregation, with its grouping sets."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from irkit.dialects import substrait as ops
from irkit.dialects.substrait import types
from irkit.formats.substrait.sql.building import Builder, union_all
from irkit.formats.substrait.sql.steps import Column, clause
from irkit.formats.substrait.sql.terms import Term, Untranslatable, listed

if TYPE_CHECKING:
    from collections.abc import Sequence

Set = tuple[int, ...]
_MOST_KEYS = 62
"""That `grouping` takes."""


def _mask(members: Set, keys: Sequence[int]) -> int:
    """What SQL's `grouping` of these keys gives in a set: a bit for each that it leaves out."""
    return sum(1 << bit for bit, key in enumerate(reversed(keys)) if key not in members)


def _rounds(sets: Sequence[Set]) -> list[dict[int, Set]]:
    """The sets by their number. SQL cannot tell a set from its repeat, so that goes in the next."""
    rounds, seen = list[dict[int, Set]](), Counter[frozenset[int]]()
    for number, members in enumerate(sets):
        if (turn := seen[frozenset(members)]) == len(rounds):
            rounds.append({})
        rounds[turn][number] = members
        seen[frozenset(members)] += 1
    return rounds


def _by_set(sets: dict[int, Set], keys: dict[int, Term], results: dict[int, int]) -> Term:
    """A number that depends on the set of the row."""
    used = sorted({key for members in sets.values() for key in members})
    if len(sets) == 1:
        return Term(str(results[next(iter(sets))]), types.si32)
    if len(used) > _MOST_KEYS:
        raise Untranslatable(f"DuckDB tells apart the sets of at most {_MOST_KEYS} groupings")
    cases = " ".join([f"WHEN {_mask(each, used)} THEN {results[n]}" for n, each in sets.items()])
    return Term(f"CASE grouping({listed([keys[key] for key in used])}) {cases} END", types.si32)


def _group_by(sets: dict[int, Set], keys: dict[int, Term]) -> str:
    lists = [[keys[key].text for key in members] for members in sets.values()]
    if len(lists) == 1:
        return clause("GROUP BY", lists[0])
    return (
        f"\nGROUP BY GROUPING SETS ({', '.join(['(' + ', '.join(each) + ')' for each in lists])})"
    )


def aggregate(op: ops.Aggregate, build: Builder) -> None:
    input, table, source = build.read_from(op)
    step, hoisted = build.step, list[Column]()
    plain = {column.term.text: column for column in step.columns}
    step.order, step.all_of = (), None

    def hoist(term: Term) -> Term:
        hoisted.append(build.made_up("key", term))
        return hoisted[-1].seen_from()

    # Each key is a column of its own, since SQL takes equal expressions for one key.
    groupings, keys, columns = ops.yielded(op.groupings), dict[int, Term](), list[Column]()
    terms, first, same = build.all(groupings), dict[str, int](), dict[int, int]()
    for i, (value, term) in enumerate(zip(groupings, terms, strict=True)):
        is_new = first.setdefault(term.text, i) == i
        same[i] = first[term.text] if i in op.repeated else i
        if i not in op.repeated:
            is_plain = is_new and term.text in plain
            keys[i] = term if is_plain else hoist(term)
            columns.append(
                plain[term.text] if is_plain else build.computed(value, keys[i], input.columns)
            )
    if not all(same.get(key) in keys for members in op.grouping_sets for key in members):
        raise Untranslatable("a grouping set names a grouping that is not there")
    sets = [tuple(dict.fromkeys([same[key] for key in members])) for members in op.grouping_sets]
    # SQL hands an aggregate of nothing but outer columns to the outer query.
    build.hoist = lambda term: hoist(term) if term.is_outer else term
    measures = ops.yielded(op.measures)
    for value in measures:
        if not (isinstance(value.op, ops.Call) and value.op.is_aggregate):
            raise Untranslatable("a measure is no aggregate function", value.op)
    measured = [build.computed(value, build(value), input.columns) for value in measures]
    if hoisted:
        source = (
            f"(SELECT *, {', '.join([each.item for each in hoisted])} FROM {source}) AS {table}"
        )
    everywhere = set(keys).intersection(*sets)
    build.note_ties(source, input.columns, [keys[key] for key in sorted(everywhere)])
    has_number = len(sets) > 1 and op.set_number != "absent"
    number = [build.column("grouping_set", Term("0", types.si32))] * has_number
    is_own_number = op.set_number == "before_measures"
    step.columns = columns + (number + measured if is_own_number else measured + number)
    selects = list[tuple[list[Term], str]]()
    for turn, chosen in enumerate(_rounds(sets or [()])):
        used = {key for members in chosen.values() for key in members}
        row = [term if key in used else term._replace(text="NULL") for key, term in keys.items()]
        row += [column.term for column in measured]
        if has_number:  # DataFusion's is the mask, with the number of the repeat above it
            masks = {n: _mask(each, list(keys)) | turn << len(keys) for n, each in chosen.items()}
            results = masks if is_own_number else {n: n for n in chosen}
            row.insert(len(keys) if is_own_number else len(row), _by_set(chosen, keys, results))
        grouped = _group_by(chosen, keys) or "\nGROUP BY ()" * (not measures or bool(keys))
        selects.append((row, f"\nFROM {source}{grouped}"))
    if len(selects) > 1:
        step.rest, step.is_select = union_all(step.columns, selects), False
        return
    [(row, step.rest)] = selects
    step.columns = [Column(c.name, term) for c, term in zip(step.columns, row, strict=True)]
